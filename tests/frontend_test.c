/* What lowered code means is checked by replaying kernels whose assertions hold in C++; what the front end admits not
 * to know, by reading the printed module. */
#include "tests/lowered.h"

#include "frontend/frontend.h"
#include "replay/replay.h"

static void append_path(const IrLayout *scalar G_GNUC_UNUSED, uint64_t offset G_GNUC_UNUSED, const char *path,
                        void *names) {
  g_string_append_printf(names, "%s ", path);
}

TEST(arithmetic_converts_as_in_c) {
  assert_holds("enum Small : unsigned char { TOP = 255 }; template <class T> constexpr int width = sizeof(T);",
               "unsigned char c = 250; c += 10; assert(c == 4); short s = -1; s >>= 1; assert(s == -1);"
               "int n = 7; n *= 0.5; assert(n == 3); assert(-7 / n == -2 && -7 % n == -1); assert(!(-n < 0u));"
               "bool b = false; b += 2; assert(b == 1); assert(~c == -5); assert((1ull << 40 + n) >> 43 == 1);"
               "Small e = TOP; assert(e + 1 == 256); assert(width<double> == 8); assert((n ?: 9) == 3);"
               "assert(__builtin_ctz(8 * n) == 3 && __builtin_clzll(n) == 62 && __builtin_ffs(0 * n) == 0);"
               "assert(\"ab\\n\"[n - 1] == 10);");
}

TEST(operands_are_evaluated_once_and_in_order) {
  assert_holds("__device__ int bump(int &n) { return ++n; }",
               "int a[4] = {}, i = 0; a[i++] += 5; assert(i == 1 && a[0] == 5); a[i++] = i; assert(a[1] == 1);"
               "a[i] = bump(i); assert(a[3] == 3); i += bump(i); assert(i == 8); (i > 3 ? a[0] : a[1]) = 7;"
               "assert(a[0] == 7); ++++i; (i = 2) += 1; assert(i == 3); if (i < 0 && bump(i)) i = 0; assert(i == 3);"
               "int *p = a + 3; assert(*p-- == 3 && p - a == 2 && 1[a] == 1); assert((i++, i) == 4);");
}

TEST(parameters_written_as_arrays_are_pointers) {
  assert_holds("typedef int Row[2]; __device__ int twice(int n) { return 2 * n; }"
               "__device__ int sum(const int a[4], Row m[], int f(int)) {"
               "  auto p = a + 1; a++; m[1][1] = *a; return [=] { return a[0]; }() + p[1] + (*f)(*(a + 2)); }",
               "int a[4] = {1, 2, 3, 4}; Row m[2]; assert(sum(a, m, twice) == 13 && m[1][1] == 2);");
}

TEST(jumps_land_where_they_should) {
  assert_holds(
      "#define UNTIL(c) for (; !(c);)\n"
      "__device__ int pick(int n) { int r = 0; switch (n) { case 1: r += 1; case 2: r += 2; break;"
      "  default: r = 9; case 5 ... 7: { r += 5; break; } case 8: return -1; } return r; }",
      "assert(pick(1) == 3 && pick(2) == 2 && pick(3) == 14 && pick(6) == 5 && pick(8) == -1);"
      "int n = 0; for (n = 5;;) { if (++n > 7) break; } assert(n == 8);"
      "for (;; n++) { if (n < 10) continue; break; } assert(n == 10); UNTIL(n == 12) n++; assert(n == 12);"
      "do { if (++n < 20) continue; break; } while (n < 15); assert(n == 15);"
      "for (int i = 0; i < 9; i++) for (;;) { if (i == 2) goto out; n = i; break; } n = -1; out: assert(n == 1);"
      "bool b; if (b = true; n == 0) n = 4; assert(n == 1); if (n == 0) b = true; else b = false; assert(!b);"
      "while (int left = 3 - n) n += left > 0; assert(n == 3); assert(({ int k = n; k * 2; }) == 6);"
      "{ int k = 0; again: if (++k < 3) goto again; assert(k == 3); }"
      "int a[3] = {1, 2, 3}; for (int &x : a) x *= 2; for (int x : {1, 2}) n += x; assert(a[2] == 6 && n == 6);");
}

TEST(device_code_that_cannot_run_is_left_out) {
  g_autofree char *text = printed(
      "__device__ void dead(), live(); struct Shape { int rows; }; constexpr Shape shape(int n) { return {2 * n}; }\n"
      "template <int N> __global__ void k(int *p) { if (N > 4 && *p) dead(); if (shape(N).rows != 6) dead();\n"
      "switch (N) { case 2: dead(); case 3: live(); break; default: dead(); } *p = INT_MAX + N; return; dead(); }\n"
      "template __global__ void k<3>(int *);");
  assert_null(strstr(text, "dead"));
  assert_contains(text, "call(live)");
  assert_contains(text, "add.i32(2147483647, 3)");
  g_autofree char *entered = printed("__global__ void k(int n) { switch (n) { case 0: if (0) { case 1: n--; } } }");
  assert_contains(entered, "opaque<a case inside another statement>");
  assert_holds("", "int n = 0; switch (2) { int k; case 1: n = 9; case 2: k = 1; n += k; default: n += 2; }"
                   "assert(n == 3); goto on; n = 0; on: assert(n == 3);");
}

TEST(constant_calls_keep_their_effects) {
  assert_holds("__device__ int counts[32];"
               "__device__ constexpr int count(int n) { if (n) counts[threadIdx.x]++; return n; }"
               "struct Box { int *p; }; constexpr int mark(const Box &b) { *b.p = 5; return 1; }",
               "counts[t] = 0; assert(count(1) == 1 && counts[t] == 1);"
               "const Box box = {counts + t}; assert(mark(box) == 1 && counts[t] == 5);");
}

TEST(library_objects_have_the_names_of_their_accessors) {
  g_autoptr(FrontendResult) result =
      lower_with("#include <torch/extension.h>\nvoid f(torch::Tensor x, std::vector<int> v) {}", (FrontendOptions){0});
  g_autoptr(GString) names = g_string_new(NULL);
  for (IrId i = 0; i < 2; i++) {
    IrId layout = ir_variable(result->module, function_named(result, "f")->first_parameter + i)->layout;
    ir_visit_scalars(result->module, layout, append_path, names);
  }
  assert_contains(names->str, ".data_ptr() .numel() .dim() .size(0) .size(1) ");
  assert_true(g_str_has_suffix(names->str, ".is_contiguous() .size() "));
  assert_null(strstr(names->str, "__"));
}

TEST(aggregates_are_filled_and_copied) {
  assert_holds(
      "struct P { int x, y = x + 1; }; struct Q { P p[2]; char c; }; struct R { int &r; };"
      "struct Bits { unsigned a : 3; int b : 5; bool c : 1; };"
      "struct U { int tag; union { unsigned word; struct { unsigned short low, high; }; }; };"
      "__device__ P made(int n) { return {n}; } __device__ int changed(P p) { return ++p.x; }"
      "__constant__ const int table[2][2] = {{1}, {3, 4}};",
      "Q q = {1, 5, 3}; assert(q.p[0].y == 5 && q.p[1].y == 4 && q.c == 0); Q c = q; c.p[0] = made(7);"
      "assert(c.p[0].y == 8 && changed(q.p[0]) == 2 && q.p[0].x == 1); P d = {.y = 2}; assert(d.x == 0);"
      "U u; u.word = 0x20001; assert(u.high == 2); R r{d.x}; r.r = 6; assert(d.x == 6);"
      "auto [x, y] = d; auto &[rx, ry] = d; rx = 1; assert(x == 6 && d.x == 1);"
      "Bits b{}; b.a = 9; b.b = -3; b.c = true; b.b--; assert(b.a == 1 && b.b == -4 && b.c);"
      "union { int whole; char first; }; whole = 258; assert(first == 2);"
      "assert(table[t % 2][1] == t % 2 * 4); dim3 shapes[] = {{2, 3}, 4}; assert(shapes[1].x + shapes[0].z == 5);"
      "float f = 1; assert(reinterpret_cast<int &>(f) == 0x3f800000 && (int)f == 1);");
}

TEST(classes_are_built_and_destroyed) {
  assert_holds(
      "struct Log { int &n; int digit; __device__ Log(int &n, int d = 1) : n(n), digit(d) {}"
      "  __device__ ~Log() { n = 10 * n + digit; } };"
      "struct Pair { Log first, second; __device__ Pair(int &n) : first(n, 1), second(n, 2) {} };"
      "__device__ int early(int &n) { Log a(n, 3); for (;;) { Log b(n, 4); return n; } }"
      "struct A { char a = 1; }; struct B { long b; __device__ B() : b(2) {} __device__ long get() { return b; } };"
      "struct C : A, B { int c = 3; };"
      "template <class T> struct Base { T v; __device__ Base(T v) : v(v) {} };"
      "template <class T> struct Derived : Base<T> { T w = 1; __device__ Derived() : Base<T>(5) {}"
      "  __device__ T &operator[](int i) { return i ? w : this->v; } __device__ operator int() const { return w; } };",
      "int n = 0; { Pair p(n); } assert(n == 21); n = 0; assert(early(n) == 0); assert(n == 43);"
      "n = 0; Log(n, 7).n++; assert(n == 17); C c[2]; B *b = &c[1];"
      "assert(c[1].a + c[1].get() + static_cast<C *>(b)->c == 6 && (char *)b - (char *)(c + 1) == 8);"
      "Derived<short> d; d[1] += d[0]; assert(d == 6);");
}

TEST(hidden_calls_of_members_are_made) {
  assert_holds(
      "struct Count { int *p; __device__ Count(int *p) : p(p) {} __device__ Count(const Count &o) : p(o.p) { ++*p; }"
      "  __device__ void operator=(const Count &) { *p += 10; } }; struct Holder { Count c; int z[2]; };"
      "struct Five { int q = 5; }; template <class B> struct Mixed : B { int m = this->q + 2; };"
      "struct Step { int i; __device__ int operator*() const { return i; } __device__ void operator++() { i++; }"
      "  __device__ bool operator!=(Step o) const { return i != o.i; } };"
      "struct Range { __device__ Step begin() { return {1}; } __device__ Step end() { return {4}; } };",
      "int n = 0; Count c(&n); Holder h{c, {1, 2}}, g{&n}; assert(n == 1); g = h; assert(n == 11 && g.z[1] == 2);"
      "Mixed<Five> m; assert(m.m == 7); n = 0; for (int i : Range{}) n += i; assert(n == 6);"
      "Step s; new (&s) Step{8}; assert(*s == 8);");
}

TEST(library_values_work_on_the_device) {
  assert_holds("#include <algorithm>\n#include <array>\n#include <cuda_fp16.h>\n#include <tuple>",
               "std::array<int, 3> a{1, 2, t}; auto [x, y, z] = a; assert(a[1] == 2 && z == t && std::min(t, 40) == t);"
               "auto pair = std::make_pair(t, 2); auto &[first, second] = pair; assert(first == t && second == 2);"
               "assert(std::get<0>(std::make_tuple(t, 'a')) == t); half2 h[2] = {{0.f, 1.f}};"
               "char text[8] = \"ab\"; assert(text[1] == 'b' && text[5] == 0);");
}

TEST(lambdas_and_templates_keep_their_meaning) {
  assert_holds(
      "template <class... T> __device__ int sum(T... n) { return [=] { return (0 + ... + n); }(); }"
      "template <int (*F)(int), class G> __device__ int apply(G g) {"
      "  if constexpr (sizeof(G) > 64) return 0; else return g(F(1)); }"
      "__device__ int next(int n) { return n + 1; }"
      "struct S { int m = 4; __device__ int get() { return [this] { return [&] { return m++; }(); }() + m; } };",
      "int a = 1, b = 2; constexpr int table[] = {5, 6};"
      "auto f = [a, &b, c = a + b](int n) mutable { b += a++; return n + c + table[1]; };"
      "a = 9; assert(f(1) == 10 && f(0) == 9 && b == 5 && a == 9);"
      "assert(sum(1, 2, a) == 12 && apply<next>([&](auto n) { return n * a; }) == 18); S s; s.get(); assert(s.m == "
      "5);");
}

TEST(inline_ptx_is_exact) {
  assert_holds(
      "", "__shared__ __align__(16) int s[128]; unsigned lane, at, low, high; int x, y; long wide;"
          "asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(lane)); assert(lane == t);"
          "asm(\"{ .reg .u64 p; cvta.to.shared.u64 p, %1; cvt.u32.u64 %0, p; }\" : \"=r\"(at) : \"l\"(s + 4 * t));"
          "asm volatile(\"st.shared.v2.b32 [%0+8], {%1, 7};\" :: \"r\"(at), \"r\"(t)); asm volatile(\"bar.sync 0;\");"
          "assert(s[4 * (t ^ 1) + 2] == (t ^ 1));"
          "asm(\"ld.shared.v2.s32 {%0, %1}, [%2 + %3];\" : \"=r\"(x), \"=r\"(y) : \"r\"(at), \"n\"(8)); assert(x == t "
          "&& y == 7);"
          "asm(\"{.reg .pred p; setp.lt.s32 p, %1, 4; @!p add.s32 %0, %0, -2;}\" : \"+r\"(y) : \"r\"(t));"
          "assert(y == (t < 4 ? 7 : 5)); asm(\"mad.wide.s32 %0, %1, -3, 1;\" : \"=l\"(wide) : \"r\"(t + 1));"
          "asm(\"mov.b64 {%0, %1}, %2;\" : \"=r\"(low), \"=r\"(high) : \"l\"(wide)); assert(low == -3 * t - 2 && high "
          "== ~0u);"
          "asm(\"shfl.sync.down.b32 %0, %1, 3, 0x101f, -1;\" : \"=r\"(x) : \"r\"(t)); assert(x == (t % 16 < 13 ? t + 3 "
          ": t));"
          "asm(\"shfl.sync.up.b32 %0, %1, 2, 0, -1;\" : \"=r\"(x) : \"r\"(t)); assert(x == (t < 2 ? t : t - 2));"
          "asm(\"mov.u32 %0, %%lanemask_le;\" : \"=r\"(low)); assert(__popc(low) == t + 1);");
}

TEST(what_is_not_understood_is_opaque) {
  g_autofree char *text = printed("__global__ void k(int *p, int n) {\n"
                                  "goto inside; if (n) { inside: n--; }\n"
                                  "switch (p[0]++; n) {}\n"
                                  "switch (n) { case 0: while (n) { case 1: n--; } }\n"
                                  "asm volatile(\"bar.arrive 1, 64;\");\n"
                                  "asm volatile(\"L: bra L;\");\n"
                                  "n = (__int128)n * n >> 64; }");
  assert_contains(text, "opaque<a goto into a block or back past another label>!may_access!may_synchronize!may_jump");
  assert_contains(text, "opaque<a switch with an initializer>!may_access!may_synchronize!may_jump");
  assert_contains(text, "opaque<a case inside another statement>(&n");
  assert_contains(text, "opaque<the PTX instruction bar.arrive>!may_synchronize\n");
  assert_contains(text, "opaque<inline assembly>!may_access!may_synchronize");
  assert_contains(text, "opaque<a value of type __int128>.i32");
}

TEST(accesses_have_the_range_of_their_object) {
  g_autoptr(FrontendResult) result = lower_with("\xef\xbb\xbf// marked\r\n#define SET(a) a = 1\r\n"
                                                "__global__ void k(volatile int *p) {\r\n\tSET(p[2 + 3]); }\r\n",
                                                (FrontendOptions){0});
  const IrNode *store = ir_node(result->module, function_named(result, "k")->body);
  while (store->operation != IR_STORE) store = ir_node(result->module, ir_child(result->module, store, 0));
  const IrRange *range = ir_range(result->module, store->range);
  assert_memory_equal(&range->line, ((uint32_t[]){4, 6, 4, 14}), 4 * sizeof(uint32_t));
  assert_int_equal(store->flags, IR_FLAG_VOLATILE);
}

TEST(launches_are_found_in_every_form) {
  g_autofree char *text = printed(
      "__global__ void a(int) {} __global__ void b(int) {} __global__ void c(int) {} __global__ void d(int) {}\n"
      "__global__ void child() {} __global__ void parent() { __device__ __shared__ int s; child<<<1, 2>>>(); }\n"
      "void keep(void *);\n"
      "int main(int, char **words) { int n = atoi(words[1]); void *values[] = {&n};\n"
      "#ifndef __CUDA_ARCH__\n a << <1, 2, 3>> > (n);\n#endif\n"
      "cudaLaunchKernel((void *)b, 1, 2, values, 0, 0); cudaLaunchConfig_t shape = {1, 2};"
      "cudaLaunchKernelEx(&shape, c, 4); keep((void *)d); cudaFuncSetCacheConfig(a, cudaFuncCachePreferL1); }");
  const char *const parts[] = {"input.i32",
                               "launch(a,",
                               "launch(b,",
                               "launch(c,",
                               "launch(child,",
                               "kernel a(%1: int) -> void {",
                               "kernel b(%2: int) -> void {",
                               "kernel d(%4: int) -> void hidden_uses",
                               "kernel child() -> void hidden_uses"};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) assert_contains(text, parts[i]);
}

TEST(every_template_is_accounted_for) {
  const char *source = "constexpr int WARP = 32; template <class T, unsigned N>\n"
                       "__global__ void __launch_bounds__(WARP * (N + 1), 2) k(T *) {}\n"
                       "template <int N> __global__ void unused() {}\n"
                       "template __global__ void k<float, 3>(float *);";
  g_autofree char *text = printed(source);
  assert_contains(text, "kernel k<float, 3>(%1: float *) -> void max_threads 128");
  assert_contains(text, "--kernel 'unused<N>'");
  g_autoptr(FrontendResult) chosen = lower_with(source, (FrontendOptions){.kernel = "unused<2>"});
  assert_true(function_named(chosen, "unused<2>")->body);
  g_autoptr(FrontendResult) other = lower_with(source, (FrontendOptions){.kernel = "elsewhere<2>"});
  assert_int_equal(other->problems->len, 0);
}

TEST(defaults_and_lost_launches_give_instances) {
  g_autofree char *text = printed("namespace n { template <class T = int, int N = 4> __global__ void usual() {} }\n"
                                  "template <int N, int M = 1> __global__ void open() {}\n"
                                  "template <int N = 1> __global__ void lost(int) {}\n"
                                  "void run() { lost<7><<<1, 1>>>(undeclared); }");
  assert_contains(text, "kernel usual<int, 4>() -> void {");
  assert_contains(text, "--kernel 'open<N,M>'");
  assert_contains(text, "kernel lost<7>(");
  assert_null(strstr(text, "lost<1>"));
  g_autoptr(FrontendResult) broken =
      lower_with("template <int N = 0> __global__ void k() { static_assert(N); }", (FrontendOptions){0});
  assert_int_equal(broken->problems->len, 0);
  assert_true(function_named(broken, "k")->damage);
}

TEST(the_target_sets_the_macro) {
  const char *const arguments[] = {"-D", "__CUDA_ARCH__=350", "-DEXTRA=5", NULL};
  g_autofree char *text = printed_with("__global__ void k(int *p) { *p = __CUDA_ARCH__ + EXTRA; }",
                                       (FrontendOptions){gpu_find_architecture("sm_120"), .arguments = arguments});
  assert_contains(text, ", 1205)");
  assert_null(strstr(text, "assuming"));
  g_autofree char *two_sided = printed("#ifdef __CUDA_ARCH__\nconst int N = 1;\n#endif\n__global__ void k() {}");
  assert_contains(two_sided, "assuming no launch depends on a test of __CUDA_ARCH__");
}

TEST(ptx_copies_and_matrices_are_intrinsics) {
  g_autofree char *text =
      printed("__global__ void k(unsigned s, int *g, int n, int a, int b) {\n"
              "asm(\"cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;\" :: \"r\"(s), \"l\"(g), \"r\"(n));\n"
              "asm(\"cp.async.commit_group; cp.async.wait_group %0;\" :: \"n\"(1));\n"
              "asm(\"ldmatrix.sync.aligned.x2.m8n8.shared.b16 {%0, %1}, [%2];\" : \"=r\"(a), \"=r\"(b) : \"r\"(s)); }");
  const char *const parts[] = {"async_copy(cast.pointer(", "16.u32, cast.u32(",         "async_commit\n",
                               "async_wait(1.u32)",        "matrix_load(cast.pointer(", "2.u32)"};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) assert_contains(text, parts[i]);
}

TEST(iterators_may_be_classes_inside_templates) {
  assert_holds(
      "template <class T> struct Upto { struct Place { T i; __device__ T operator*() const { return i; }"
      "  __device__ void operator++() { i++; } __device__ bool operator!=(Place end) const { return i < end.i; } };"
      "  T n; __device__ Place begin() const { return {0}; } __device__ Place end() const { return {n}; } };",
      "int sum = 0; for (int i : Upto<int>{5}) sum += i; assert(sum == 10);");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arithmetic_converts_as_in_c),
      cmocka_unit_test(operands_are_evaluated_once_and_in_order),
      cmocka_unit_test(parameters_written_as_arrays_are_pointers),
      cmocka_unit_test(jumps_land_where_they_should),
      cmocka_unit_test(device_code_that_cannot_run_is_left_out),
      cmocka_unit_test(constant_calls_keep_their_effects),
      cmocka_unit_test(library_objects_have_the_names_of_their_accessors),
      cmocka_unit_test(aggregates_are_filled_and_copied),
      cmocka_unit_test(classes_are_built_and_destroyed),
      cmocka_unit_test(hidden_calls_of_members_are_made),
      cmocka_unit_test(library_values_work_on_the_device),
      cmocka_unit_test(lambdas_and_templates_keep_their_meaning),
      cmocka_unit_test(inline_ptx_is_exact),
      cmocka_unit_test(what_is_not_understood_is_opaque),
      cmocka_unit_test(accesses_have_the_range_of_their_object),
      cmocka_unit_test(launches_are_found_in_every_form),
      cmocka_unit_test(every_template_is_accounted_for),
      cmocka_unit_test(defaults_and_lost_launches_give_instances),
      cmocka_unit_test(the_target_sets_the_macro),
      cmocka_unit_test(ptx_copies_and_matrices_are_intrinsics),
      cmocka_unit_test(iterators_may_be_classes_inside_templates),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
