/* A file goes through three nested processes, so that each failure costs as little as it can. The first lowers it. The
 * second runs its rules and plans its jobs: if that fails, the first can still list the kernels. Each job then has a
 * process of its own. */
#include "driver/analysis.h"

#include <string.h>
#include <time.h>

#include "driver/cache.h"
#include "driver/callers.h"
#include "driver/jobs.h"
#include "driver/lowering.h"
#include "driver/plugins.h"
#include "driver/ptxas.h"
#include "driver/sources.h"
#include "driver/workers.h"
#include "rules/rules.h"

typedef struct {
  const Context *context;
  Analysis *analysis;
  const char *path;
  const IrModule *module;
  const Linked *linked; /* or NULL */
  bool done;
} Planning;

static GVariant *run_plan(G_GNUC_UNUSED uint32_t task, void *data) {
  const Planning *planning = data;
  g_autoptr(Analysis) analysis = jobs_run(planning->context, planning->module, planning->linked);
  return analysis_pack(analysis);
}

static void finish_plan(G_GNUC_UNUSED uint32_t task, const Outcome *outcome, void *data) {
  const Planning *planning = data;
  Analysis *analysis = planning->analysis;
  analysis->effort.plan_seconds = outcome->seconds;
  if (!outcome->failure) {
    analysis_unpack(analysis, outcome->result);
    return;
  }
  analysis->lost_work = true;
  const char *reason = findings_text(analysis->notices, "the search for launches %s", outcome->failure);
  sources_note_skipped(analysis->notices, planning->path, reason);
  for (uint32_t i = 0; i < analysis->kernels->len; i++) {
    const KernelSummary *kernel = &g_array_index(analysis->kernels, KernelSummary, i);
    Findings *job = findings_new();
    LedgerEntry *entry = findings_add_kernel(job, kernel->name, kernel->place);
    for (Property property = 0; property < PROPERTY_COUNT; property++)
      ledger_unknown(entry, (Unknown){property, reason, kernel->place});
    g_ptr_array_add(analysis->jobs, job);
  }
  g_array_set_size(analysis->job_seconds, analysis->jobs->len);
}

static GVariant *run_rules(G_GNUC_UNUSED uint32_t task, void *data) {
  const Planning *planning = data;
  const DriverOptions *options = planning->context->options;
  RuleFile file = {planning->module, planning->path, options->launch.architecture, options->compiler_arguments,
                   options->build_flags};
  g_autoptr(Findings) findings = findings_new();
  rules_check_syntax(&file, findings);
  rules_check_host(&file, findings);
  return findings_pack(findings);
}

static void finish_rules(G_GNUC_UNUSED uint32_t task, const Outcome *outcome, void *data) {
  const Planning *planning = data;
  Analysis *analysis = planning->analysis;
  analysis->effort.rule_seconds = outcome->seconds;
  analysis->lost_work |= outcome->failure != NULL;
  if (outcome->failure)
    sources_note_skipped(
        analysis->notices, planning->path,
        findings_text(analysis->notices, "the rules on its syntax and host code %s", outcome->failure));
  else
    findings_unpack(analysis->notices, outcome->result);
}

static GVariant *run_both(uint32_t task, void *data) {
  GVariant *rules = run_rules(task, data);
  double seconds = (double)clock() / CLOCKS_PER_SEC;
  return g_variant_new("(vdv)", rules, seconds, run_plan(task, data));
}

static void finish_both(uint32_t task, const Outcome *outcome, void *data) {
  if (outcome->failure) return;
  g_autoptr(GVariant) rules = NULL;
  g_autoptr(GVariant) plan = NULL;
  double seconds = 0;
  g_variant_get(outcome->result, "(vdv)", &rules, &seconds, &plan);
  finish_rules(task, &(Outcome){rules, NULL, seconds}, data);
  finish_plan(task, &(Outcome){plan, NULL, outcome->seconds - seconds}, data);
  ((Planning *)data)->done = true;
}

/* A process is dear beside a small file, so the rules and the plan get one each only after failing in one together. */
static void run_rules_and_plan(Planning *planning) {
  const DriverOptions *options = planning->context->options;
  bool rules = !options->no_rules && !options->launch.kernel && !options->launch.kernels && !options->profile;
  bool proofs = !options->no_proofs;
  double seconds = MAX(ANALYSIS_FILE_SECONDS, options->kernel_seconds);
  int spares = planning->context->spares;
  if (rules && proofs) workers_run(&(Tasks){1, run_both, finish_both, NULL, planning, seconds, 1, spares, NULL});
  if (planning->done) return;
  if (rules) workers_run(&(Tasks){1, run_rules, finish_rules, NULL, planning, seconds, 1, spares, NULL});
  if (proofs) workers_run(&(Tasks){1, run_plan, finish_plan, NULL, planning, seconds, 1, spares, NULL});
}

static void summarise_kernels(Analysis *analysis, const IrModule *module) {
  for (IrId id = 1; id < module->functions->len; id++) {
    const IrFunction *function = ir_function(module, id);
    if (!function->kernel || (function->body == IR_NONE && function->damage == IR_NONE)) continue;
    KernelSummary kernel = {findings_text(analysis->notices, "%s", ir_string(module, function->name)),
                            findings_place(analysis->notices, module, function->range), function->damage != IR_NONE,
                            function->hidden_uses};
    if (kernel.place.path) g_array_append_val(analysis->kernels, kernel);
  }
}

/* A problem that is in no file, as with a flag, is placed at the start of the file being analysed. */
static Finding *note_problem(Findings *notices, const char *path, const FrontendProblem *problem) {
  Place place = {findings_text(notices, "%s", path), 1, 1, 1, 1};
  if (problem->path && problem->line > 0 && g_file_test(problem->path, G_FILE_TEST_IS_REGULAR)) {
    g_autofree char *name = sources_name(problem->path);
    uint32_t column = MAX(problem->column, 1);
    place = (Place){findings_text(notices, "%s", name), problem->line, column, problem->line, column + 1};
  }
  Finding *finding = findings_add(notices, "CU002", LEVEL_NOTE, PROPERTY_COUNT, place);
  finding->message = findings_text(notices, "%s", problem->message);
  if (problem->missing_header) finding->advice = "name its folder with -I";
  return finding;
}

static bool has_sound_kernel(const Analysis *analysis) {
  for (uint32_t i = 0; i < analysis->kernels->len; i++)
    if (!g_array_index(analysis->kernels, KernelSummary, i).damaged) return true;
  return false;
}

/* Later errors mostly follow from the first. Errors beside a missing header are no reason to refuse a file. */
static void note_problems(Analysis *analysis, const char *path, const GPtrArray *problems) {
  Finding *first_error = NULL;
  uint32_t errors = 0;
  for (uint32_t i = 0; i < problems->len; i++) {
    const FrontendProblem *problem = problems->pdata[i];
    if (problem->missing_header)
      note_problem(analysis->notices, path, problem);
    else if (errors++ == 0)
      first_error = note_problem(analysis->notices, path, problem);
  }
  if (!first_error) return;
  if (errors > 1) first_error->detail = findings_text(analysis->notices, "the first of %u compile errors", errors);
  if (errors < problems->len || has_sound_kernel(analysis)) return;
  Place place = first_error->place;
  analysis->fatal_code = DRIVER_ERROR_SYNTAX;
  analysis->fatal = findings_text(analysis->notices, "%s:%u:%u: error: %s", place.path, place.line, place.column,
                                  first_error->message);
}

static void analyse(Analysis *analysis, const Context *context, const char *path, FrontendInputs *inputs) {
  const DriverOptions *options = context->options;
  g_autoptr(GError) error = NULL;
  g_autoptr(FrontendResult) result = lowering_run(options, path, inputs, &error);
  if (!result) {
    sources_note_skipped(analysis->notices, path, error->message);
    analysis->fatal = findings_text(analysis->notices, "%s", error->message);
    analysis->lost_work = true;
    return;
  }
  summarise_kernels(analysis, result->module);
  note_problems(analysis, path, result->problems);
  if (options->dump == DRIVER_DUMP_IR) ir_print(result->module, analysis->dump);
  if (options->lower_only) return;
  workers_stop_clock();
  g_autoptr(Linked) linked = options->no_proofs ? NULL : callers_link(context, path, result->module, inputs, analysis);
  run_rules_and_plan(&(Planning){context, analysis, path, result->module, linked, false});
  for (uint32_t i = 0; i < analysis->jobs->len; i++) {
    Findings *job = analysis->jobs->pdata[i];
    ((LedgerEntry *)job->ledger->pdata[0])->unit = findings_text(job, "%s", path);
  }
  ptxas_apply(options, path, result->module, analysis);
  plugins_run(options, path, result->module, analysis);
}

Analysis *analysis_run(const Context *context, const char *path) {
  /* libclang would catch its own crash, print pages about it, and leave its cause untold. */
  g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", TRUE);
  g_autoptr(Snapshot) snapshot = snapshot_new();
  g_autoptr(FrontendInputs) inputs = frontend_inputs_new();
  Analysis *analysis = analysis_new();
  analyse(analysis, context, path, inputs);
  g_autoptr(GList) files = g_list_sort(g_hash_table_get_keys(inputs->sets[INPUTS_FILES]), (GCompareFunc)strcmp);
  for (const GList *file = files; file; file = file->next) {
    g_autofree char *name = sources_name(file->data);
    g_ptr_array_add(analysis->inputs, (char *)findings_text(analysis->notices, "%s", name));
  }
  if (context->salt && !analysis->lost_work) cache_put_file(context, path, snapshot, inputs, analysis);
  return analysis;
}
