/* How the front end repairs source that clang refuses, and which kernels that damages. */
#include "tests/lowered.h"

#include "frontend/frontend.h"
#include "replay/replay.h"

TEST(what_only_nvcc_takes_is_read) {
  assert_holds("__device__ float max(float, float); __device__ float fabs(float);",
               "\n__device__ __shared__ float a[2];\n__shared__ __device__ int b; assert(max(1.f, 2.f) == 2);"
               "assert(fabs(-1.f - t) == t + 1); unsigned lane, sum;\n"
               "asm(\"mov.u32 %0, %laneid;\" : \"=r\"(lane)); assert(lane == t);\n"
               "asm(\"add.u32 %0, %1, %2;\" : \"=r\"(sum) : \"r\"(lane) \"r\"(2)); assert(sum == t + 2);");
}

TEST(old_spellings_keep_their_meaning) {
  assert_holds("__device__ unsigned any(unsigned), all(unsigned), ballot(unsigned);",
               "extern __shared__ int sized[32]; sized[t] = any(t == 3); assert(sized[t] == 1);"
               "assert(!all(t) && all(t + 1) && !any(0) && ballot(t < 2) == 3);");
}

TEST(member_templates_need_no_keyword) {
  assert_holds("struct S { template <int N> __device__ int plus(int a) { return a + N; }"
               "           template <class U> __device__ int size() { return sizeof(U); } };\n"
               "template <class T> __device__ int use(T s, T *p) { return s.plus<3>(1) * 10 + p->size<short>(); }",
               "S s; assert(use(s, &s) == 42);");
}

TEST(a_class_keeps_its_semicolon_when_the_next_declaration_goes) {
  g_autoptr(FrontendResult) result =
      lower_with("struct Kept { int n; };\ntemplate <> struct Absent<Unknown> { int n; };\n"
                 "template <> int absent<Unknown>() {}\n"
                 "__global__ void k(Kept *p) { p->n = 1; }",
                 (FrontendOptions){0});
  assert_true(function_named(result, "k")->body);
}

TEST(the_helpers_of_the_samples_have_a_substitute) {
  g_autoptr(FrontendResult) result =
      lower_with("#include <helper_cuda.h>\n#include \"helper_timer.h\"\nint main() { StopWatchInterface *watch;"
                 "sdkCreateTimer(&watch); checkCudaErrors(cudaDeviceSynchronize()); }",
                 (FrontendOptions){0});
  assert_int_equal(result->problems->len, 0);
}

TEST(a_function_goes_with_its_pragmas) {
  g_autoptr(FrontendResult) result = lower_with("template <class T> __device__ void broken() { undeclared();\n"
                                                "#pragma unroll 4\nfor (;;) {} }\n__global__ void k() {}",
                                                (FrontendOptions){0});
  assert_true(function_named(result, "k")->body);
}

TEST(a_kernel_that_the_compiler_skips_is_listed) {
  assert_true(g_file_set_contents("stray.h", "#pragma unroll\n", -1, NULL));
  g_autoptr(FrontendResult) result = lower_with("#include \"stray.h\"\n__global__ void k() {}", (FrontendOptions){0});
  assert_true(function_named(result, "k")->range);
}

/* The compiler reports none of these errors inside the kernel that they change. */
TEST(errors_damage_exactly_the_kernels_that_use_them) {
  g_autoptr(FrontendResult) result = lower_with(
      "typedef Unknown U; __device__ Unknown f(int); enum { E = UNDEFINED }; const int N = UNDEFINED + 1;\n"
      "template <class T> struct Trait { enum { size = 1 }; }; template <> struct Trait<int> { enum { size = BAD }; "
      "};\n"
      "const int M = 1; namespace inner { const Unknown M = 2; __global__ void shadowed(int *p) { p[M] = 1; } }\n"
      "__global__ void by_type(int *p) { U u = 1; p[u] = 1; } __global__ void by_call(int *p) { p[f(1)] = 1; }\n"
      "__global__ void by_enum(int *p) { p[E] = 1; } __global__ void by_constant(int *p) { p[N] = 1; }\n"
      "__global__ void by_trait(int *p) { p[Trait<int>::size] = 1; } __global__ void by_head(Unknown *p) {}\n"
      "__global__ void by_syntax(int *p) { p[0] = 1 p[1] = 2; }\n"
      "__global__ void sound(int *p) { p[0] = 1; } __global__ void lost_launch(int *p) {}\n"
      "#define LAUNCH(kind) lost_##kind<<<1, undeclared>>>(0)\n"
      "void broken() { LAUNCH(launch); } int main() { sound<<<1, 1>>>(0); }",
      (FrontendOptions){0});
  const char *const damaged[] = {"shadowed",    "by_type",  "by_call", "by_enum",
                                 "by_constant", "by_trait", "by_head", "by_syntax"};
  for (size_t i = 0; i < G_N_ELEMENTS(damaged); i++) {
    const IrFunction *kernel = function_named(result, damaged[i]);
    if (!kernel->damage || kernel->body || !kernel->range) fail_msg("%s is trusted", damaged[i]);
  }
  assert_true(function_named(result, "sound")->body && !function_named(result, "sound")->hidden_uses);
  assert_true(function_named(result, "lost_launch")->body && function_named(result, "lost_launch")->hidden_uses);
  assert_true(function_named(result, "main")->body && !function_named(result, "broken")->body);
}

TEST(a_lost_overload_redirects_no_call) {
  g_autofree char *text = printed("__device__ int f(Unknown) { return 1; } __device__ int f(long) { return 2; }\n"
                                  "__global__ void k(int *p) { p[f(1)] = 1; }");
  assert_contains(text, "opaque<a call of a function that has an overload with an error>");
}

TEST(a_macro_that_the_file_needs_is_guessed) {
  const char *source =
      "#ifdef OTHER\n#define SIZE Unknown\n#elif 0\n#endif\n#if defined(WITH_GPU)\n#define SIZE 77\n#endif\n"
      "__global__ void k(int *p) { *p = SIZE; }";
  g_autofree char *cured = printed(source);
  assert_contains(cured, "assuming the build defines WITH_GPU");
  assert_contains(cured, ", 77)");
  g_autofree char *refused = printed_with(source, (FrontendOptions){.arguments = (const char *[]){"-UWITH_GPU", NULL}});
  assert_contains(refused, "damaged");
  g_autofree char *hidden = printed("#if WITH_GPU\n__global__ void k() {}\n#endif");
  assert_contains(hidden, "kernel k() -> void {");
  g_autofree char *optional = printed("#ifdef EXTRA\n__global__ void extra() {}\n#endif\n__global__ void k() {}");
  assert_null(strstr(optional, "extra"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(what_only_nvcc_takes_is_read),
      cmocka_unit_test(old_spellings_keep_their_meaning),
      cmocka_unit_test(member_templates_need_no_keyword),
      cmocka_unit_test(a_class_keeps_its_semicolon_when_the_next_declaration_goes),
      cmocka_unit_test(the_helpers_of_the_samples_have_a_substitute),
      cmocka_unit_test(a_function_goes_with_its_pragmas),
      cmocka_unit_test(a_kernel_that_the_compiler_skips_is_listed),
      cmocka_unit_test(errors_damage_exactly_the_kernels_that_use_them),
      cmocka_unit_test(a_lost_overload_redirects_no_call),
      cmocka_unit_test(a_macro_that_the_file_needs_is_guessed),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
