/* What the front end reads: headers, the precompiled prelude, and files that it must refuse. */
#include "tests/lowered.h"

#include <utime.h>

#include "frontend/frontend.h"
#include "replay/replay.h"

TEST(missing_headers_are_sought_and_then_assumed_empty) {
  assert_int_equal(g_mkdir("common", 0700), 0);
  assert_true(g_file_set_contents("common/sizes.h", "#define SIZE 77\n", -1, NULL));
  const char *source = "#include <sizes.h>\n#include \"absent/header.h\"\n__global__ void k(int *p) { *p = SIZE; }";
  g_autofree char *text = printed_with(source, (FrontendOptions){.project_root = "."});
  assert_contains(text, "assuming the header absent/header.h");
  assert_contains(text, ", 77)");
  g_autoptr(FrontendResult) rootless = lower_with(source, (FrontendOptions){0});
  assert_true(((FrontendProblem *)rootless->problems->pdata[0])->missing_header);
  assert_true(function_named(rootless, "k")->damage);
  g_remove("common/sizes.h");
}

TEST(a_toolkit_supplies_only_what_is_not_bundled) {
  const char *const headers[][2] = {{"include/extra.h", "#define SIZE 77\n"},
                                    {"include/broken.h", "Unknown x;\n"},
                                    {"include/cuda_fp16.h", "#error not bundled\n"}};
  assert_int_equal(g_mkdir("include", 0700), 0);
  for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
    assert_true(g_file_set_contents(headers[i][0], headers[i][1], -1, NULL));
  g_autofree char *text = printed_with("#include <broken.h>\n#include <cuda_fp16.h>\n#include <extra.h>\n"
                                       "__global__ void k(half *, int *p) { *p = SIZE; }",
                                       (FrontendOptions){.cuda_path = "."});
  assert_contains(text, "assuming the header broken.h, which cannot be read");
  assert_contains(text, ", 77)");
  for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) g_remove(headers[i][0]);
}

TEST(headers_that_were_not_included_clash_with_nothing) {
  g_autoptr(FrontendResult) result = lower_with("#include <array>\nusing namespace std; struct map { int at; };\n"
                                                "__global__ void k(map *m) { m->at = 1; }",
                                                (FrontendOptions){0});
  assert_int_equal(result->problems->len, 0);
  assert_true(function_named(result, "k")->body);
}

TEST(a_corrupt_prelude_changes_nothing) {
  const char *source = "__global__ void k(int *p) { p[threadIdx.x] = min(1, 2); }";
  g_autofree char *before = printed(source);
  g_autofree char *path = g_build_filename(g_get_user_cache_dir(), "parasot", "prelude", NULL);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  unsigned spoiled = 0;
  for (const char *name; (name = g_dir_read_name(folder));) {
    g_autofree char *file = g_build_filename(path, name, NULL);
    spoiled += g_str_has_suffix(name, ".pch") && g_file_set_contents(file, "CPCH spoiled", -1, NULL);
  }
  assert_true(spoiled);
  g_autofree char *after = printed(source);
  assert_string_equal(before, after);
}

TEST(old_preludes_are_removed) {
  enum { OLD_FILES = 40 };
  g_autofree char *first = printed("");
  for (int i = 0; i < OLD_FILES; i++) {
    g_autofree char *file = g_strdup_printf("parasot/prelude/old-%d.pch", i);
    assert_true(g_file_set_contents(file, "", -1, NULL));
    assert_int_equal(g_utime(file, &(struct utimbuf){i, i}), 0);
  }
  g_autofree char *second = printed_with("", (FrontendOptions){.architecture = gpu_find_architecture("sm_86")});
  assert_false(g_file_test("parasot/prelude/old-0.pch", G_FILE_TEST_EXISTS));
  assert_true(g_file_test("parasot/prelude/old-39.pch", G_FILE_TEST_EXISTS));
}

static char *repeated(const char *before, const char *unit, int count, const char *after) {
  GString *text = g_string_new(before);
  for (int i = 0; i < count; i++) g_string_append(text, unit);
  return g_string_free(g_string_append(text, after), FALSE);
}

TEST(deep_nests_are_refused) {
  const char *const nests[][2] = {{"!", "case.cu:2: operators are nested more than 1000 deep"},
                                  {"n ? 1 : ", "nested more than 1000"},
                                  {"n + ", "more than 10000 operators"},
                                  {"if (n) { if (n) n++; } else ", "more than 1000 arms"}};
  FrontendOptions options = {.architecture = gpu_find_architecture("sm_80"), .cuda_path = "none"};
  for (size_t i = 0; i < G_N_ELEMENTS(nests); i++) {
    g_autofree char *source = repeated("__global__ void k(int n) {\n", nests[i][0], 20000, "n; }");
    assert_true(g_file_set_contents("case.cu", source, -1, NULL));
    g_autoptr(GError) error = NULL;
    assert_null(frontend_lower("case.cu", &options, &error));
    assert_contains(error->message, nests[i][1]);
  }
  g_autofree char *cycle = printed("#include \"case.cu\"\n__global__ void k() {}");
  assert_contains(cycle, "damaged");
}

TEST(kernels_after_too_many_brackets_are_not_forgotten) {
  g_autofree char *opened = repeated("__global__ void before() {}\n__global__ void deep(int n) { ", "(", 10000, "n");
  g_autofree char *source = repeated(opened, ")", 10000, "; }\n__global__ void after() {}");
  g_autoptr(FrontendResult) result = lower_with(source, (FrontendOptions){0});
  assert_true(function_named(result, "before")->body);
  assert_contains(ir_string(result->module, function_named(result, "deep")->damage), "maximum of 256");
  assert_true(function_named(result, "after")->damage);
}

TEST(any_header_of_a_bundled_library_gives_the_library) {
  g_autoptr(FrontendResult) result =
      lower_with("#include <ATen/ops/some_operator.h>\n#if 1\n#include <thrust/some_algorithm.h>\n#endif\n"
                 "#include <cuda/std/optional>\n"
                 "void f(at::Tensor x, thrust::device_vector<int> v, cuda::std::optional<int> n) {}",
                 (FrontendOptions){0});
  assert_int_equal(result->problems->len, 0);
}

TEST(what_is_no_source_file_is_refused) {
  FrontendOptions options = {.architecture = gpu_find_architecture("sm_80")};
  const char *const paths[] = {"absent.cu", "."};
  for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
    g_autoptr(GError) error = NULL;
    assert_null(frontend_lower(paths[i], &options, &error));
    assert_contains(error->message, paths[i]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(missing_headers_are_sought_and_then_assumed_empty),
      cmocka_unit_test(a_toolkit_supplies_only_what_is_not_bundled),
      cmocka_unit_test(headers_that_were_not_included_clash_with_nothing),
      cmocka_unit_test(a_corrupt_prelude_changes_nothing),
      cmocka_unit_test(old_preludes_are_removed),
      cmocka_unit_test(deep_nests_are_refused),
      cmocka_unit_test(kernels_after_too_many_brackets_are_not_forgotten),
      cmocka_unit_test(any_header_of_a_bundled_library_gives_the_library),
      cmocka_unit_test(what_is_no_source_file_is_refused),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
