/* What the front end's tests share: lowering a text, and checking what it means. */
#ifndef PARASOT_TESTS_LOWERED_H
#define PARASOT_TESTS_LOWERED_H

#include "tests/harness.h"

#include "frontend/frontend.h"
#include "replay/replay.h"

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

static inline FrontendResult *lower_with(const char *source, FrontendOptions options) {
  assert_true(g_file_set_contents("case.cu", source, -1, NULL));
  if (!options.architecture) options.architecture = gpu_find_architecture("sm_80");
  if (!options.cuda_path) options.cuda_path = "none";
  FrontendResult *result = frontend_lower("case.cu", &options, NULL);
  assert_non_null(result);
  return result;
}

static inline char *printed_with(const char *source, FrontendOptions options) {
  g_autoptr(FrontendResult) result = lower_with(source, options);
  GString *text = g_string_new(NULL);
  ir_print(result->module, text);
  return g_string_free(text, FALSE);
}

static inline char *printed(const char *source) { return printed_with(source, (FrontendOptions){0}); }

static inline const IrFunction *function_named(const FrontendResult *result, const char *name) {
  for (IrId id = 1; id < result->module->functions->len; id++)
    if (g_str_equal(ir_string(result->module, ir_function(result->module, id)->name), name))
      return ir_function(result->module, id);
  fail_msg("no function is named %s", name);
  return NULL;
}

/* The kernel ends in a false assertion, which must be the first to fail: so the others ran, and hold. */
static inline void assert_holds(const char *declarations, const char *body) {
  g_autofree char *source =
      g_strdup_printf("%s\n__global__ void kernel() { int t = threadIdx.x;\n%s\n__syncthreads();\n"
                      "__builtin_assume(t < 0); }",
                      declarations, body);
  g_autoptr(FrontendResult) lowered = lower_with(source, (FrontendOptions){0});
  if (lowered->problems->len) fail_msg("%s", ((FrontendProblem *)lowered->problems->pdata[0])->message);
  const IrModule *module = lowered->module;
  g_autoptr(GString) text = g_string_new(NULL);
  ir_print(module, text);
  if (strstr(text->str, "opaque")) fail_msg("%s", strstr(text->str, "opaque"));
  ReplayInput input = {.module = module,
                       .architecture = gpu_find_architecture("sm_80"),
                       .kernel = function_named(lowered, "kernel") - ir_function(module, 0),
                       .grid = {1, 1, 1},
                       .block = {32, 1, 1},
                       .thread_count = 1,
                       .step_budget = 10000000};
  g_autoptr(GArray) faults = replay_run(&input).faults;
  assert_true(faults->len);
  const ReplayFault *fault = &g_array_index(faults, ReplayFault, 0);
  const IrRange *range = ir_range(module, ir_node(module, fault->sites[0].node)->range);
  g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
  if (range->line != g_strv_length(lines))
    fail_msg("fault %d at %u:%u of\n%s", fault->kind, range->line, range->column, source);
}

/* One test spoils the cache, so these have their own. */
static inline int set_up(void **state) {
  return enter_scratch_folder(state) || !g_setenv("XDG_CACHE_HOME", *state, TRUE);
}

static inline int tear_down(void **state) {
  g_autoptr(GDir) folder = g_dir_open("parasot/prelude", 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *file = g_build_filename("parasot/prelude", name, NULL);
    g_remove(file);
  }
  g_rmdir("parasot/prelude");
  return remove_scratch_folder(state);
}

#endif
