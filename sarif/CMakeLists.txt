pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)
parasot_library(sarif findings PkgConfig::CJSON PkgConfig::ZLIB)
