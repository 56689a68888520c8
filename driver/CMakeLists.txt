parasot_library(driver frontend prove rules sarif PkgConfig::INIH PkgConfig::CJSON PkgConfig::ZLIB)
target_compile_definitions(driver PRIVATE _GNU_SOURCE DRIVER_VERSION="${PROJECT_VERSION}")

# The program runs its own copy of the Python package. The installed one is for type checkers and editors.
set(python ${PROJECT_SOURCE_DIR}/integrations/python)
parasot_embed(driver python_sources ${python} "*.py")
install(DIRECTORY ${python}/parasot DESTINATION share/parasot/python PATTERN __pycache__ EXCLUDE)
