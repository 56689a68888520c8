/* Replays small kernels, lowered by the front end, and compares their faults with what each should have. */
#include "frontend/frontend.h"
#include "replay/replay.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* Each body is that of `kernel(int *out, int *in, int n)`, with `t` for threadIdx.x and `s` for 64 shared ints. `out`
 * holds 1024 ints, `in` has no known size, and in[0] is supplied as 7. */
typedef struct {
  const char *name, *body;
  const char *expected; /* as `describe` writes it */
  uint32_t threads;     /* else 64 */
  uint32_t second;      /* the witness besides thread 0, else 1 */
  bool two_blocks, varied;
  int n;
  /* The goal is the first node of the kernel with this operation. */
  ReplayFaultKind goal;
  IrOperation at;
  uint32_t goal_cost;
  uint64_t budget; /* else 50 million */
} Case;

static const char prelude[] =
    "#include <cooperative_groups.h>\n"
    "#include <cuda_pipeline.h>\n"
    "#define CHECK(condition) if (!(condition)) out[-1] = 0\n"
    "#define ALL 0xffffffffu\n"
    "struct Padded { char c; int i; };\n"
    "struct Holder { int *p; int k; };\n"
    "__device__ const int table[4] = {3, 1, 2000, 0};\n"
    "__constant__ int settable[2] = {2000, 0};\n"
    "__device__ unsigned tickets;\n"
    "__device__ int fibonacci(int k) { return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2); }\n"
    "__device__ int endless(int k) { return endless(k + 1) + 1; }\n"
    "__device__ int twice(int k) { return 2 * k; }\n"
    "__device__ void meet() { __syncthreads(); }\n"
    "__device__ void meet_some(int t) { if (t > 3) return; __syncthreads(); }\n"
    "__device__ int through(Holder h) { h.k++; return h.p[h.k]; }\n"
    "__device__ int positive(int k) { if (k > 0) return 1; return 0; }\n"
    "extern __device__ void elsewhere();\n";

static const Case cases[] = {
    /* Values. */
    {"integers",
     "int a = -7 + n; unsigned u = a; CHECK(a / 2 == -3 && a % 2 == -1 && a >> 1 == -4 && u >> 28 == 15);"
     "CHECK((signed char)(200 + n) == -56 && (long long)a * 1000000000 == -7000000000ll && u > 5 && min(a, 2) == a);"
     "CHECK(__popc(u) == 30 && __clz(n + 1) == 31); int i = n; int j = i++; CHECK(j == 0 && i == 1);",
     .expected = ""},
    {"check_can_fail", "CHECK(n == 1);", .expected = "bounds@-4"},
    {"floats", "float f = n + 10; CHECK((int)sqrtf(f * f) == 10 && (int)ceilf(f / 4) == 3 && (unsigned)-f == 0);",
     .expected = ""},
    {"control",
     "int k = 0; for (int i = 0; i < 10; i++) { if (i == 2) continue; if (i == 5) break; k += i; } CHECK(k == 8);"
     "switch (k) { case 8: k++; case 9: k++; break; default: k = 0; } do k++; while (k < 5); CHECK(k == 11);",
     .expected = ""},
    {"calls", "int (*f)(int) = t % 2 ? twice : fibonacci; CHECK(f(10) == (t % 2 ? 20 : 55));", .expected = ""},
    {"endless_recursion", "out[t] = endless(0);", .expected = "stuck"},
    {"unknown_callee", "out[0] = t; elsewhere();", .expected = "race stuck"},
    {"assertion", "__builtin_assume(n > 0); out[-1] = 0;", .expected = "assumption stuck"},
    {"budget", "for (;;) out[t]++;", .expected = "out-of-steps", .budget = 10000},
    {"million_iterations", "int k = 0; if (t < 2) for (int i = 0; i < 1000000; i++) { k += i % 7 * t; out[t] += k; }",
     .expected = ""},

    /* Bounds and alignment. */
    {"past_buffer", "out[1024 - 63 + t] = 0;", .expected = "bounds@4096"},
    {"unknown_size", "in[-(1ll << 36) - t] = in[(1ll << 36) + t];", .expected = ""},
    {"far_past_shared", "s[t - 1u] = 0;", .expected = "bounds@17179869180"},
    {"past_local", "int a[4] = {}; out[t] = a[n + 4];", .expected = "bounds@16"},
    {"pointer_in_structure", "Holder h = {out, 1023}; in[t] = through(h); CHECK(h.k == 1023);",
     .expected = "bounds@4096"},
    {"pointer_as_integer", "*(int *)(((size_t)out + 4090) / 16 * 16 + 16) = 0;", .expected = "bounds@4096"},
    {"shared_address_in_32_bits", "unsigned a = (size_t)s; *(int *)(size_t)(a + 4 * t + 4) = 0;",
     .expected = "bounds@256"},
    {"dynamic_shared", "extern __shared__ int d[]; d[t] = 0;", .expected = "bounds@128"},
    {"misaligned_vector", "if (!t) *(int4 *)(out + 2) = make_int4(0, 0, 0, 0);", .expected = "misaligned@8"},
    {"misaligned_local", "int a[8] = {}; ((int4 *)out)[t] = *(int4 *)(a + 1);", .expected = "misaligned@4"},
    {"aligned_aggregates",
     "int a[4] = {}; Holder h = {}; ((int4 *)out)[t] = *(int4 *)(t % 3 ? t % 2 ? (void *)a : &h : table);",
     .expected = ""},
    {"copied_bytes",
     "int a[2]; memset(a, 1, 8); long b = 0; memcpy(&b, (char *)a + 1, 3); CHECK(b == 0x10101); memcpy(in + 2 * t, a, "
     "9 + n);",
     .expected = "bounds@0", .threads = 1},
    {"null", "int *p = n ? out : nullptr; p[t] = 0;", .expected = ""},

    /* Taint. */
    {"constant_table", "out[table[2]] = 0;", .expected = "bounds@8000"},
    {"settable_table", "out[settable[0]] = 0;", .expected = "bounds@8000?"},
    {"supplied_index", "out[in[0] - 8] = 0;", .expected = "bounds@-4?"},
    {"filler_index", "out[in[1] - 8] = 0;", .expected = ""},
    {"under_data_branch", "if (in[0] > 0) out[-1] = 0;", .expected = "bounds@-4?"},
    {"after_data_branch", "if (in[t] > 0) out[t] = 1; out[-1] = 0;", .expected = "bounds@-4"},
    {"after_data_return", "if (in[t] < 0) return; out[-1] = 0;", .expected = "bounds@-4?"},
    {"after_data_return_in_callee", "out[t] = positive(in[t]); out[-1] = 0;", .expected = "bounds@-4"},
    {"chosen_by_data", "out[positive(in[1]) - 1] = 0;", .expected = "bounds@-4?"},
    {"not_assigned_by_data", "int k = -1; if (in[1]) k = t; out[k] = 0;", .expected = "bounds@-4?"},

    {"zero_filler", "if (in[t + 1]) out[-1] = 0;", .expected = ""},
    {"varied_integers", "CHECK(in[0] == 7 && in[t] >= 0 && in[t] < 8); if (in[t + 1] != in[t + 2]) out[-2] = 0;",
     .expected = "bounds@-8?", .varied = true},
    {"varied_floats",
     "float4 f = ((float4 *)out)[t]; CHECK(f.y == ((float *)out)[4 * t + 1]);"
     "if (f.x < -1) out[-2] = 0; if (f.w > 1) out[-3] = 0;",
     .expected = "bounds@-12? bounds@-8?", .varied = true},
    {"varied_index", "out[in[t + 1] - 8] = 0;", .expected = "", .varied = true},

    /* Races. */
    {"neighbour", "s[t] = t; out[t] = s[t ^ 1];", .expected = "race uninitialized"},
    {"neighbour_after_barrier", "s[t] = t; __syncthreads(); out[t] = s[t ^ 1];", .expected = ""},
    {"back_edge", "for (int i = 0; i < 2; i++) { s[t] = i; __syncthreads(); out[t] = s[t ^ 1]; }", .expected = "race"},
    {"barrier_skipped_by_data", "out[t] = t; if (in[1]) meet(); in[t + 2] = out[t ^ 1];", .expected = "race?"},
    {"adjacent_bytes", "((char *)out)[t] = t;", .expected = ""},
    {"same_value", "out[0] = 1; if (in[t] >= 0) out[1] = 1; out[2] = in[5] * 3;", .expected = ""},
    {"same_butterfly",
     "float v = in[t]; v += __shfl_xor_sync(ALL, v, 1); v = fmaxf(v, __shfl_xor_sync(ALL, v, 2));"
     "out[t / 4] = v;",
     .expected = ""},
    {"different_butterfly", "float v = in[t]; v -= __shfl_xor_sync(ALL, v, 1); out[t / 2] = v;", .expected = "race"},
    {"different_filler", "out[0] = in[t + 1];", .expected = "race"},
    {"chosen_values", "out[0] = in[t + 1] > 0 ? 1 : 2;", .expected = "race"},
    {"last_reader", "int k = out[0]; if (t == 63) out[0] = k + 1;", .expected = "race", .second = 63},
    {"across_blocks", "out[t] = blockIdx.x; __syncthreads(); s[t] = blockIdx.x;", .expected = "race",
     .two_blocks = true},
    {"grid_barrier",
     "out[blockIdx.x * 64 + t] = t; cooperative_groups::this_grid().sync(); CHECK(out[!blockIdx.x * 64 + t] == t);",
     .expected = "", .two_blocks = true},
    {"atomics", "atomicAdd(out, 1); atomicAdd_block(out + 1 + blockIdx.x, 1);", .expected = "", .two_blocks = true},
    {"narrow_atomics", "atomicAdd_block(out, 1);", .expected = "race", .two_blocks = true},
    {"atomic_and_read", "atomicAdd(out, 1); if (t == 1) in[1] = out[0];", .expected = "race"},
    {"warp_barrier", "s[t] = t; __syncwarp(); out[t] = s[t ^ 1];", .expected = ""},
    {"warp_barrier_other_warp", "in[t] = t; __syncwarp(); out[t] = in[t ^ 32];", .expected = "race"},
    {"warp_barrier_chain",
     "if (!t) s[0] = 1; if (t < 2) __syncwarp(3); if (t == 1 || t == 2) __syncwarp(6); if (t == 2) out[0] = s[0];",
     .expected = ""},
    {"shuffle_orders_nothing", "s[t] = t; __shfl_sync(ALL, t, 0); out[t] = s[t ^ 1];", .expected = "race"},
    {"write_then_exit", "s[t] = t; if (t > 31) return; __syncthreads(); out[t] = s[t + 32];",
     .expected = "exit race+exit"},
    {"read_then_exit", "out[t] = in[t]; if (t > 31) return; __syncthreads(); in[t + 32] = 0;", .expected = "exit"},
    {"last_block",
     "if (t) return; in[blockIdx.x] = 1; __threadfence();"
     "if (atomicInc(&tickets, 2) == 1) { out[0] = in[0] + in[1]; tickets = 0; }",
     .expected = "", .two_blocks = true},
    {"last_block_without_fence", "if (t) return; in[blockIdx.x] = 1; if (atomicInc(&tickets, 2) == 1) out[0] = in[0];",
     .expected = "race?", .two_blocks = true},
    {"lock", "while (atomicCAS(in + 1, 0, 1)); out[0] += 1; __threadfence(); atomicExch(in + 1, 0);", .expected = "",
     .two_blocks = true},
    {"spin_for_later_thread",
     "if (!t) { while (!atomicAdd(in + 1, 0)); out[1] = out[0]; }"
     "if (t == 63) { out[0] = 1; __threadfence(); atomicExch(in + 1, 1); }",
     .expected = ""},
    {"spin_for_ever", "while (!((volatile int *)in)[1]);", .expected = "stuck"},
    {"copy_awaited",
     "__pipeline_memcpy_async(s + t, in + t, 4); __pipeline_commit(); __pipeline_wait_prior(0); __syncthreads();"
     "out[t] = s[t ^ 1];",
     .expected = ""},
    {"copy_awaited_after_barrier",
     "__pipeline_memcpy_async(s + t, in + t, 4); __pipeline_commit(); __syncthreads(); __pipeline_wait_prior(0);"
     "out[t] = s[t ^ 1];",
     .expected = "race+async"},
    {"copy_still_pending",
     "__pipeline_memcpy_async(s + t, in + t, 4); __pipeline_commit(); __pipeline_wait_prior(1); out[t] = s[t];",
     .expected = "race+async"},

    /* Barriers. */
    {"skipped_barrier", "if (t < 5) __syncthreads();", .expected = "divergence"},
    {"two_call_paths", "if (t < 5) meet(); else meet();", .expected = "divergence"},
    {"two_iterations", "for (int i = 0; i < 2; i++) if (i == t % 2) __syncthreads();", .expected = "divergence"},
    {"return_in_tail_call", "meet_some(t);", .expected = "exit"},
    {"return_in_inner_call", "meet_some(t); out[t] = 0;", .expected = "divergence"},
    {"barrier_on_data", "if (in[t]) __syncthreads(); __syncthreads();", .expected = "divergence? divergence?"},
    {"barrier_count", "CHECK(__syncthreads_count(t < 5) == 5);", .expected = ""},

    /* Warp operations. */
    {"shuffle_and_ballot",
     "int k = t; for (int d = 16; d; d /= 2) k += __shfl_xor_sync(ALL, k, d); CHECK(k == 496 + t / 32 * 1024);"
     "CHECK(__ballot_sync(ALL, t % 32 < 3) == 7);",
     .expected = ""},
    {"caller_outside_mask", "__syncwarp(1);", .expected = "mask"},
    {"lane_at_barrier", "if (t < 5) __syncwarp(); __syncthreads();", .expected = "mask"},
    {"exited_lanes", "if (t > 4) return; out[t] = __shfl_sync(ALL, t, 0);", .expected = ""},
    {"ended_lanes", "if (t < 5) out[t] = __shfl_sync(ALL, t, 0);", .expected = "mask+ended"},
    {"ended_lanes_unnamed", "if (t < 5) out[t] = __shfl_sync(31, t, 0);", .expected = ""},
    {"ended_by_data", "if (t < 5) __syncwarp(); else if (in[1]) __syncwarp();", .expected = "mask+ended?"},
    {"active_mask",
     "if (t % 2) { unsigned m = __activemask(); CHECK(m == 0xaaaaaaaa); __syncwarp(m); } __syncthreads();",
     .expected = ""},
    {"absent_lane_used", "out[t] = __shfl_down_sync(ALL, t, 1) + 1;", .expected = "lane", .threads = 20},
    {"absent_lane_unused", "int k = __shfl_down_sync(ALL, t, 1); if (t < 19) out[t] = k;", .expected = "",
     .threads = 20},

    /* Unwritten shared memory. */
    {"unwritten_unused", "int k = s[t] + 1; s[t] = k; if (n) out[t] = k;", .expected = ""},
    {"unwritten_tested", "if (s[t] > 0) n++;", .expected = "uninitialized"},
    {"unwritten_atomic", "atomicAdd(s, 1); __syncthreads(); out[t] = s[0];", .expected = "uninitialized"},
    {"unwritten_by_data", "if (in[t + 1]) s[t] = 1; out[t] = s[t];", .expected = "uninitialized?"},
    {"written_at_filler", "s[in[t + 1]] = 1; __syncthreads(); out[t] = s[t];", .expected = ""},
    {"padding", "__shared__ Padded p[64]; p[t].c = 1; p[t].i = 2; ((Padded *)out)[t] = p[t];", .expected = ""},

    /* Goals. */
    {"race_goal", "out[t / 2] = t; for (;;);", .expected = "race goal", .goal = REPLAY_RACE, .at = IR_STORE},
    {"overflow", "in[n * n] = 0;", .expected = "overflow goal", .n = 50000, .goal = REPLAY_OVERFLOW, .at = IR_MULTIPLY},
    {"no_overflow", "in[n * n] = 0;", .expected = "", .n = 40000, .goal = REPLAY_OVERFLOW, .at = IR_MULTIPLY},
    {"bank_conflict", "for (;;) s[t % 2 * 32] = 0;", .expected = "request=2/1 goal", .goal = REPLAY_REQUEST,
     .at = IR_STORE, .goal_cost = 2},
    {"costliest_request", "for (int i = 1; i < 5; i++) if (t < 16) in[t * i] = 0;", .expected = "request=8/2",
     .goal = REPLAY_REQUEST, .at = IR_STORE},
    {"matrix_rows", "__shared__ int m[256]; __parasot_matrix_load(m + t * 32, 1);", .expected = "request=8/1",
     .goal = REPLAY_REQUEST, .at = IR_INTRINSIC},
    {"index_from_wrapped", "int i = n * n; in[i + 1] = in[twice(i)];", .expected = "overflow goal", .n = 50000,
     .goal = REPLAY_OVERFLOW, .at = IR_CALL},
    {"copied_vectors", "((int4 *)in)[t * 2] = ((int4 *)out)[t];", .expected = "request=32/16", .goal = REPLAY_REQUEST,
     .at = IR_COPY},
};

static const char *const kind_names[] = {"divergence",    "exit", "mask",     "race",       "bounds", "misaligned",
                                         "uninitialized", "lane", "overflow", "assumption", "request"};
static const char *const end_names[] = {NULL, "goal", "out-of-steps", "stuck"};

static int compare_strings(gconstpointer a, gconstpointer b) { return strcmp(*(char *const *)a, *(char *const *)b); }

/* The faults in alphabetical order, each with `?` if it is tainted, and then how the run ended unless it finished. */
static char *describe(ReplayResult result) {
  g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < result.faults->len; i++) {
    const ReplayFault *fault = &g_array_index(result.faults, ReplayFault, i);
    GString *word = g_string_new(kind_names[fault->kind]);
    if (fault->kind == REPLAY_OUT_OF_BOUNDS || fault->kind == REPLAY_MISALIGNED)
      g_string_append_printf(word, "@%" G_GINT64_FORMAT, fault->offset);
    if (fault->kind == REPLAY_REQUEST) g_string_append_printf(word, "=%u/%u", fault->cost.cost, fault->cost.ideal);
    if (fault->after_exit) g_string_append(word, "+exit");
    if (fault->lane_ended) g_string_append(word, "+ended");
    if (fault->asynchronous) g_string_append(word, "+async");
    if (fault->tainted) g_string_append_c(word, '?');
    g_ptr_array_add(words, g_string_free(word, FALSE));
  }
  g_ptr_array_sort(words, compare_strings);
  g_ptr_array_add(words, g_strdup(end_names[result.end]));
  g_ptr_array_add(words, NULL);
  return g_strjoinv(" ", (char **)words->pdata);
}

static int lower_cases(void **state) {
  g_autoptr(GString) source = g_string_new(prelude);
  g_string_append(source, "#define t ((int)threadIdx.x)\n");
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    g_string_append_printf(source, "__global__ void %s(int *out, int *in, int n) { __shared__ int s[64]; %s }\n",
                           cases[i].name, cases[i].body);
  g_autofree char *path = NULL;
  g_close(g_file_open_tmp("replay-XXXXXX.cu", &path, NULL), NULL);
  assert_true(g_file_set_contents(path, source->str, -1, NULL));
  FrontendOptions options = {gpu_find_architecture("sm_80"), (const char *const[]){NULL}, .cuda_path = "none"};
  FrontendResult *lowered = frontend_lower(path, &options, NULL);
  g_unlink(path);
  assert_non_null(lowered);
  if (lowered->problems->len) fail_msg("%s", ((FrontendProblem *)lowered->problems->pdata[0])->message);
  *state = lowered;
  return 0;
}

static int free_cases(void **state) {
  if (*state) frontend_result_free(*state);
  return 0;
}

static IrId find_kernel(const IrModule *module, const char *name) {
  for (IrId id = 1; id < module->functions->len; id++)
    if (g_str_equal(ir_string(module, ir_function(module, id)->name), name)) return id;
  fail_msg("%s was not lowered", name);
  return IR_NONE;
}

static IrId find_goal(const IrModule *module, IrId id, IrOperation operation) {
  const IrNode *node = ir_node(module, id);
  bool assigns_variable =
      node->operation == IR_STORE && ir_node(module, ir_child(module, node, 0))->operation == IR_ADDRESS;
  if (node->operation == operation && !assigns_variable) return id;
  IrId found = IR_NONE;
  for (uint32_t i = 0; i < node->child_count && !found; i++)
    found = find_goal(module, ir_child(module, node, i), operation);
  return found;
}

static ReplayResult run(const IrModule *module, const Case *test) {
  const ReplayBuffer buffers[] = {{.size = 4096}, {.size = -1}};
  const ReplayValue values[] = {
      {.in_parameter = true, .owner = 0, .type = IR_POINTER, .buffer = 0},
      {.in_parameter = true, .owner = 1, .type = IR_POINTER, .buffer = 1},
      {.in_parameter = true, .owner = 2, .type = IR_I32, .bits = test->n, .buffer = -1},
      {.owner = 1, .type = IR_I32, .bits = 7, .buffer = -1},
  };
  ReplayInput input = {
      .module = module,
      .architecture = gpu_find_architecture("sm_80"),
      .kernel = find_kernel(module, test->name),
      .grid = {2, 1, 1},
      .block = {test->threads ? test->threads : 64, 1, 1},
      .shared_bytes = 128,
      .threads = {[1] = {{test->two_blocks}, {MAX(test->second, 1)}}},
      .thread_count = 2,
      .buffers = buffers,
      .buffer_count = G_N_ELEMENTS(buffers),
      .values = values,
      .value_count = G_N_ELEMENTS(values),
      .varied_filler = test->varied,
      .step_budget = test->budget ? test->budget : 50000000,
      .goal = test->goal,
      .goal_cost = test->goal_cost,
  };
  if (test->at) input.goal_site.node = find_goal(module, ir_function(module, input.kernel)->body, test->at);
  return replay_run(&input);
}

static void finds_exactly_the_expected_faults(void **state) {
  const FrontendResult *lowered = *state;
  int wrong = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    ReplayResult result = run(lowered->module, &cases[i]);
    g_autofree char *found = describe(result);
    g_array_unref(result.faults);
    if (g_str_equal(found, cases[i].expected)) continue;
    print_error("%s: expected \"%s\", found \"%s\"\n", cases[i].name, cases[i].expected, found);
    wrong++;
  }
  assert_int_equal(wrong, 0);
}

static void names_the_witnesses_of_a_race(void **state) {
  const IrModule *module = ((const FrontendResult *)*state)->module;
  ReplayResult result = run(module, &(Case){"last_reader", .second = 63});
  const ReplayFault *race = &g_array_index(result.faults, ReplayFault, 0);
  assert_int_equal(race->threads[0].thread[0], 0);
  assert_int_equal(race->threads[1].thread[0], 63);
  assert_true(!race->writes[0] && race->writes[1]);
  assert_int_equal(ir_node(module, race->sites[0].node)->operation, IR_LOAD);
  assert_int_equal(race->sites[1].place, ir_node(module, race->sites[1].node)->range);
  assert_int_equal(race->buffer, 0);
  g_array_unref(result.faults);
}

static void places_a_library_fault_at_the_users_call(void **state) {
  const IrModule *module = ((const FrontendResult *)*state)->module;
  ReplayResult result = run(module, &(Case){"absent_lane_used", .threads = 20});
  const ReplayFault *fault = &g_array_index(result.faults, ReplayFault, 0);
  assert_int_equal(ir_node(module, fault->sites[0].node)->value, IR_INTRINSIC_SHUFFLE);
  assert_false(ir_file(module, ir_range(module, fault->sites[0].place)->file)->library);
  assert_int_equal(fault->threads[0].thread[0], 19);
  assert_int_equal(fault->threads[1].thread[0], 20);
  g_array_unref(result.faults);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(finds_exactly_the_expected_faults),
      cmocka_unit_test(names_the_witnesses_of_a_race),
      cmocka_unit_test(places_a_library_fault_at_the_users_call),
  };
  return cmocka_run_group_tests(tests, lower_cases, free_cases);
}
