/* A job's own process stores its result, so a job that crashes or runs out of time stores nothing. */
#include "driver/jobs.h"

#include "driver/cache.h"
#include "driver/ration.h"
#include "driver/workers.h"
#include "rules/rules.h"

enum { JOBS_WORTH_PREPARING = 4 };

typedef struct {
  const Context *context;
  const ProvePlan *plan;
  GString *dump; /* this and the statistics are those that the plan's options name */
  ProveStatistics *statistics;
  Analysis *analysis;
  GPtrArray *cached; /* by job: CachedJob, or NULL with no cache */
  GArray *pending;   /* by task: its job */
  char **dumps;      /* by task */
} Proving;

static GVariant *run_job(uint32_t task, void *data) {
  const Proving *proving = data;
  uint32_t job = g_array_index(proving->pending, uint32_t, task);
  g_autoptr(Findings) findings = findings_new();
  prove_job(proving->plan, job, findings);
  if (proving->cached->pdata[job]) cache_put_job(proving->cached->pdata[job], findings);
  return g_variant_new("(vv^ay)", findings_pack(findings), effort_pack(&(Effort){.proofs = *proving->statistics}),
                       proving->dump->str);
}

static bool is_wanted(uint32_t task, void *data) {
  const Proving *proving = data;
  uint32_t job = g_array_index(proving->pending, uint32_t, task);
  if (proving->context->options->launch.kernel || !ration_excludes(proving->plan, proving->analysis->jobs, job))
    return true;
  g_atomic_int_inc(&proving->context->progress->jobs_done);
  return false;
}

static void finish_job(uint32_t task, const Outcome *outcome, void *data) {
  const Proving *proving = data;
  Analysis *analysis = proving->analysis;
  uint32_t job = g_array_index(proving->pending, uint32_t, task);
  Findings *findings = analysis->jobs->pdata[job] = findings_new();
  analysis->effort.job_seconds += g_array_index(analysis->job_seconds, double, job) = outcome->seconds;
  g_atomic_int_inc(&proving->context->progress->jobs_done);
  if (outcome->failure) {
    prove_abandon_job(proving->plan, job, findings_text(findings, "the proof %s", outcome->failure), findings);
    findings->work = (uint32_t)MIN(outcome->seconds * 1000, INT32_MAX);
    analysis->lost_work = true;
    return;
  }
  g_autoptr(GVariant) packed = NULL;
  g_autoptr(GVariant) effort = NULL;
  g_variant_get(outcome->result, "(vv^ay)", &packed, &effort, &proving->dumps[task]);
  findings_unpack(findings, packed);
  effort_unpack(&analysis->effort, effort);
}

/* Each process declares its own SMT symbols, which would clash in one script. */
static void add_dump(Analysis *analysis, const DriverOptions *options, const char *dump) {
  if (!dump || !*dump) return;
  g_string_append(analysis->dump, dump);
  if (options->dump == DRIVER_DUMP_SMT) g_string_append(analysis->dump, "\n(reset)\n");
}

static void note_used_options(Analysis *analysis, const ProvePlan *plan, const LaunchOptions *launch) {
  const char *const *lists[] = {launch->parameters, launch->buffers, launch->assumptions};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    for (const char *const *option = lists[i]; option && *option; option++)
      if (prove_plan_uses(plan, *option)) g_ptr_array_add(analysis->used_options, (char *)*option);
}

static void put_off_pending(const Proving *proving) {
  for (uint32_t task = 0; task < proving->pending->len; task++) {
    uint32_t job = g_array_index(proving->pending, uint32_t, task);
    Findings *findings = proving->analysis->jobs->pdata[job] = findings_new();
    prove_abandon_job(proving->plan, job, proving->context->options->put_off, findings);
    proving->analysis->lost_work = true;
  }
  g_array_set_size(proving->pending, 0);
}

static void find_pending(const Proving *proving) {
  const char *salt = proving->context->salt;
  Analysis *analysis = proving->analysis;
  for (uint32_t job = 0; job < prove_job_count(proving->plan); job++) {
    CachedJob *cached = salt ? cache_job_new(salt, proving->plan, job) : NULL;
    Findings *findings = cached ? cache_get_job(cached) : NULL;
    g_ptr_array_add(proving->cached, cached);
    g_ptr_array_add(analysis->jobs, findings);
    if (findings)
      analysis->effort.jobs_reused++;
    else
      g_array_append_val(proving->pending, job);
  }
  g_array_set_size(analysis->job_seconds, analysis->jobs->len);
}

static void inspect(Job *job) {
  rules_check_device(job);
  rules_propose_fixes(job);
}

/* Callers that cannot be followed to the end say less than the file's own launchers do. */
static ProvePlan *make_plan(const IrModule *module, const Linked *linked, const ProveOptions *options,
                            Analysis *analysis) {
  g_autoptr(ProvePlan) own = prove_plan_new(module, options);
  g_autoptr(ProvePlan) wider = linked ? prove_plan_new(linked->module, options) : NULL;
  if (!wider || prove_plan_loses_launches(wider, own)) return g_steal_pointer(&own);
  g_ptr_array_extend(analysis->callers, linked->files, NULL, NULL);
  return g_steal_pointer(&wider);
}

Analysis *jobs_run(const Context *context, const IrModule *module, const Linked *linked) {
  const DriverOptions *options = context->options;
  g_autoptr(GString) dump = g_string_new(NULL);
  ProveStatistics statistics = {0};
  ProveOptions prove_options = {.launch = options->launch,
                                .profile = options->profile,
                                .inspect = options->launch.recipes ? rules_propose_fixes
                                           : options->no_rules     ? NULL
                                                                   : inspect,
                                .statistics = options->statistics ? &statistics : NULL,
                                .solver_only = options->solver_only,
                                .budget = (uint64_t)options->most_work * PROVE_STEPS_PER_WORK,
                                .trace_dump = options->dump == DRIVER_DUMP_TRACE ? dump : NULL,
                                .smt_dump = options->dump == DRIVER_DUMP_SMT ? dump : NULL};
  Analysis *analysis = analysis_new();
  g_autoptr(ProvePlan) plan = make_plan(module, linked, &prove_options, analysis);
  analysis->planned = true;
  note_used_options(analysis, plan, &options->launch);
  for (const LaunchOptions *own = options->launch.by_kernel; own && own->kernel; own++)
    note_used_options(analysis, plan, own);
  add_dump(analysis, options, dump->str);
  g_string_truncate(dump, 0);
  statistics = (ProveStatistics){0};

  g_autoptr(GPtrArray) cached = g_ptr_array_new_with_free_func((GDestroyNotify)cache_job_free);
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  g_autofree char **dumps = g_new0(char *, prove_job_count(plan) + 1);
  Proving proving = {context, plan, dump, &statistics, analysis, cached, pending, dumps};
  find_pending(&proving);
  if (options->put_off) put_off_pending(&proving);
  g_atomic_int_add(&context->progress->jobs, pending->len);
  if (pending->len >= JOBS_WORTH_PREPARING) solver_prepare();
  workers_stop_clock();
  workers_run(&(Tasks){pending->len, run_job, finish_job, NULL, &proving, options->kernel_seconds, 1, context->spares,
                       is_wanted});
  if (!options->launch.kernel) ration_apply(plan, analysis->jobs);
  for (uint32_t job = 0; job < analysis->jobs->len; job++) prove_label_job(plan, job, analysis->jobs->pdata[job]);
  for (uint32_t task = 0; task < pending->len; task++) {
    add_dump(analysis, options, dumps[task]);
    g_free(dumps[task]);
  }
  return analysis;
}
