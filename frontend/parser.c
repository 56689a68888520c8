/* The compiler's command line: one parse for the device shows host code too. */
#include "frontend/parser.h"

#include <glib/gstdio.h>
#include <string.h>

#include "frontend/bundle.h"
#include "frontend/text.h"

static void add(GPtrArray *arguments, const char *argument) { g_ptr_array_add(arguments, g_strdup(argument)); }

static bool holds_toolkit(const char *include) {
  g_autofree char *header = g_build_filename(include, "crt", "host_defines.h", NULL);
  return g_file_test(header, G_FILE_TEST_EXISTS);
}

char *parser_toolkit_folder(const char *chosen) {
  if (!chosen) chosen = g_getenv("CUDA_PATH");
  if (!chosen) chosen = g_getenv("CUDA_HOME");
  if (chosen) return g_str_equal(chosen, "none") ? NULL : g_build_filename(chosen, "include", NULL);
  g_autofree char *compiler = g_find_program_in_path("nvcc");
  char *beside = compiler ? g_canonicalize_filename("../../include", compiler) : NULL;
  if (beside && holds_toolkit(beside)) return beside;
  g_free(beside);
  return g_strdup("/usr/local/cuda/include");
}

/* Those that the precompiled prelude depends on. */
static void add_language(GPtrArray *arguments, const FrontendOptions *options) {
  /* libclang 19 refuses the newest architectures, so it always gets sm_80 and the macro alone tells the target. */
  const char *const fixed[] = {"-xcuda",
                               "--cuda-device-only",
                               "-nocudainc",
                               "-nocudalib",
                               ("--cuda-path=" BUNDLE_FOLDER),
                               "--cuda-gpu-arch=sm_80",
                               "-U__CUDA_ARCH__",
                               "-ferror-limit=0",
                               "-fno-spell-checking",
                               "-fbracket-depth=256", /* what libclang 22 allows by default overflows the stack */
                               "-Xclang",
                               "-fno-cxx-modules", /* or C++20 takes a host and a device overload for one function */
                               "-fpch-instantiate-templates",
                               "-Wno-everything",
                               ("-resource-dir=" CLANG_RESOURCES),
                               ("-isystem" BUNDLE_FOLDER)};
  for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++) add(arguments, fixed[i]);
  g_autofree char *target = g_strdup_printf("-D__CUDA_ARCH__=%u0", options->architecture->number);
  add(arguments, target);
  /* The bundled headers need C++17, which reads nearly all older code. */
  const char *standard = "-std=c++17";
  for (const char *const *argument = options->arguments; argument && *argument; argument++)
    if (g_str_has_prefix(*argument, "-std=c++2") || g_str_has_prefix(*argument, "-std=gnu++2")) standard = *argument;
  add(arguments, standard);
}

/* The target alone sets this macro, as under nvcc. */
static bool sets_architecture(const char *flag, const char *value) {
  return (g_str_has_prefix(flag, "-D") || g_str_has_prefix(flag, "-U")) && g_str_has_prefix(value, "__CUDA_ARCH__");
}

/* A toolkit among the user's folders must not hide the bundled headers. */
static void add_user_arguments(Parser *parser, const char *const *arguments) {
  for (; arguments && *arguments; arguments++) {
    bool apart = strlen(*arguments) == 2 && arguments[1];
    const char *value = apart ? arguments[1] : *arguments + MIN(strlen(*arguments), 2);
    bool system = g_str_has_prefix(*arguments, "-isystem");
    if (system) value = *arguments + strlen("-isystem");
    if ((system || g_str_has_prefix(*arguments, "-I")) && holds_toolkit(value)) {
      g_free(parser->toolkit);
      parser->toolkit = g_canonicalize_filename(value, NULL);
      arguments += apart;
    } else if (sets_architecture(*arguments, value)) {
      arguments += apart;
    } else if (!g_str_has_prefix(*arguments, "-std=")) {
      add(parser->arguments, *arguments);
    }
  }
}

static bool is_same_file(const char *first, const char *second) {
  GStatBuf a, b;
  return g_stat(first, &a) == 0 && g_stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

GString *parser_overlay(const Parser *parser, const char *path) {
  GHashTableIter overlays;
  void *name, *text;
  for (g_hash_table_iter_init(&overlays, parser->overlays); g_hash_table_iter_next(&overlays, &name, &text);)
    if (g_str_equal(name, path) || is_same_file(name, path)) return text;
  return NULL;
}

static GString *read_source(const char *path, const Overlay *overlays, const GPtrArray *instances, GError **error) {
  /* Reading a pipe or a device might never end. */
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s is not a regular file", path);
    return NULL;
  }
  g_autofree char *contents = NULL;
  gsize length;
  if (!g_file_get_contents(path, &contents, &length, error)) return NULL;
  g_autoptr(GString) checked = g_string_new_len(contents, (gssize)length);
  for (const Overlay *overlay = overlays; overlay && overlay->path; overlay++)
    if (is_same_file(overlay->path, path)) g_string_assign(checked, overlay->text);
  if (!limits_hold(path, checked, error)) return NULL;
  GString *text = g_steal_pointer(&checked);
  if (!instances->len) return text;
  g_string_append(text, "\n\nvoid " PARSER_INSTANCE_NAME "() {");
  for (guint i = 0; i < instances->len; i++) g_string_append_printf(text, " (void)&%s;", (char *)instances->pdata[i]);
  return g_string_append(text, " }\n");
}

Parser *parser_new(const char *path, const FrontendOptions *options, const GPtrArray *instances, GError **error) {
  GString *source = read_source(path, options->overlays, instances, error);
  if (!source) return NULL;
  Parser *parser = g_new(Parser, 1);
  /* Excluding the declarations of precompiled headers also lists the instances of templates, which nothing else does.
   */
  *parser = (Parser){.path = path,
                     .index = clang_createIndex(1, 0),
                     .language = g_ptr_array_new_with_free_func(g_free),
                     .arguments = g_ptr_array_new_with_free_func(g_free),
                     .toolkit = parser_toolkit_folder(options->cuda_path),
                     .overlays = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, text_free)};
  add_language(parser->language, options);
  add_user_arguments(parser, options->arguments);
  add(parser->arguments, "-I" PARSER_SUPPLIED_FOLDER);
  if (parser->toolkit) {
    g_ptr_array_add(parser->arguments, g_strconcat("-idirafter", parser->toolkit, NULL));
    g_ptr_array_add(parser->arguments, g_strconcat("-idirafter", parser->toolkit, "/cccl", NULL));
  }
  g_hash_table_insert(parser->overlays, g_strdup(path), source);
  for (const Overlay *overlay = options->overlays; overlay && overlay->path; overlay++)
    if (!parser_overlay(parser, overlay->path))
      g_hash_table_insert(parser->overlays, g_strdup(overlay->path), g_string_new(overlay->text));
  return parser;
}

void parser_free(Parser *parser) {
  clang_disposeIndex(parser->index);
  g_ptr_array_unref(parser->language);
  g_ptr_array_unref(parser->arguments);
  g_free(parser->prelude);
  g_hash_table_unref(parser->overlays);
  g_free(parser->toolkit);
  g_free(parser);
}

void parser_use_prelude(Parser *parser, Prelude prelude) {
  g_free(parser->prelude);
  parser->prelude = precompiled_prelude(parser->index, parser->language, prelude);
}

/* At the end of a unit the compiler loads every device function of the prelude, which is most of the time that a small
 * file takes. Short of that end, templates are instantiated all the same, but for their virtual methods. */
static bool can_stop_short(const Parser *parser) {
  const GString *source = g_hash_table_lookup(parser->overlays, parser->path);
  for (guint i = 0; i < parser->arguments->len; i++) {
    const char *argument = parser->arguments->pdata[i];
    if (g_str_has_prefix(argument, "-include") || strstr(argument, "virtual")) return false;
  }
  return strlen(source->str) == source->len && !strstr(source->str, "include") && !strstr(source->str, "virtual");
}

CXTranslationUnit parser_parse(const Parser *parser) {
  g_autoptr(GPtrArray) arguments = g_ptr_array_new();
  g_ptr_array_extend(arguments, parser->language, NULL, NULL);
  g_ptr_array_add(arguments, parser->prelude ? "-include-pch" : "-include");
  g_ptr_array_add(arguments, parser->prelude ? parser->prelude : BUNDLE_FOLDER "/prelude.h");
  g_ptr_array_extend(arguments, parser->arguments, NULL, NULL);
  g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
  g_array_append_vals(files, bundle_files, bundle_file_count);
  GHashTableIter overlays;
  void *path, *text;
  for (g_hash_table_iter_init(&overlays, parser->overlays); g_hash_table_iter_next(&overlays, &path, &text);) {
    struct CXUnsavedFile file = {path, ((GString *)text)->str, ((GString *)text)->len};
    g_array_append_val(files, file);
  }
  return clang_parseTranslationUnit(parser->index, parser->path, (const char *const *)arguments->pdata,
                                    (int)arguments->len, (struct CXUnsavedFile *)files->data, files->len,
                                    CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing |
                                        CXTranslationUnit_VisitImplicitAttributes |
                                        (can_stop_short(parser) ? CXTranslationUnit_Incomplete : 0));
}
