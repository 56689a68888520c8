/* One run of every check, in order, on one launch. */
#include "prove/attempt.h"

#include <time.h>

/* Work is counted in the solver's steps. */
enum { STEPS_PER_REPLAYED = 1, STEPS_PER_TERM = 12, STEPS_PER_NODE = 1 };

LedgerEntry *entry_add(const IrModule *module, const Launch *launch, Findings *findings) {
  const IrFunction *kernel = ir_function(module, launch->kernel);
  LedgerEntry *entry = findings_add_kernel(findings, findings_text(findings, "%s", ir_string(module, kernel->name)),
                                           findings_place(findings, module, kernel->range));
  entry->max_threads = kernel->max_threads;
  if (kernel->symbol) entry->symbol = findings_text(findings, "%s", ir_string(module, kernel->symbol));
  if (launch->place) entry->launch = findings_place(findings, module, launch->place);
  for (guint i = 0; i < module->assumptions->len; i++)
    ledger_assume(entry, findings_text(findings, "%s", ir_string(module, g_array_index(module->assumptions, IrId, i))));
  return entry;
}

void entry_abandon(LedgerEntry *entry, const char *reason, Findings *findings) {
  reason = findings_text(findings, "%s", reason);
  for (Property property = 0; property < PROPERTY_COUNT; property++)
    ledger_unknown(entry, (Unknown){property, reason, entry->place});
}

static const char *shape_text(Findings *findings, const Term *sizes) {
  int count = 3;
  while (count > 1 && term_is(sizes[count - 1], 1)) count--;
  g_autoptr(GString) text = g_string_new(NULL);
  for (int axis = 0; axis < count; axis++)
    g_string_append_printf(text, "%s%s", axis ? ", " : "", instance_text(sizes[axis]));
  return findings_text(findings, "%s", text->str);
}

static uint32_t fixed_count(const Term *sizes) {
  Term count = term_multiply(term_multiply(sizes[0], sizes[1]), sizes[2]);
  return term_is_constant(count) ? (uint32_t)CLAMP(count->constant, 0, UINT32_MAX) : 0;
}

static void describe_launch(Job *job) {
  const Instance *instance = job->instance;
  job->entry->threads = fixed_count(instance->launch.block);
  job->entry->blocks = fixed_count(instance->launch.grid);
  if (instance->launch.shared_bytes)
    job->entry->dynamic_shared_bytes = (uint32_t)CLAMP(instance->launch.shared_bytes->low, 0, UINT32_MAX);
  if (!instance->free_grid) job->entry->grid = shape_text(job->findings, instance->launch.grid);
  if (!instance->free_block) job->entry->block = shape_text(job->findings, instance->launch.block);
  for (guint i = 0; i < instance->assumptions->len; i++) job_assume(job, instance->assumptions->pdata[i]);
}

/* Opaque code makes unknown exactly the properties that it could affect. */
static void note_opaque_code(Job *job) {
  if (job->trace->launches_kernels)
    job_assume(job, "a kernel launched from this one touches nothing that this one still uses");
  bool data_decides_barriers = false;
  bool writes = false;
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    if (event->kind == EVENT_BARRIER || event->kind == EVENT_WARP)
      data_decides_barriers |= event->guard->sources & (SOURCE_DATA | SOURCE_APPROXIMATION);
    writes |= event_is_memory(event) && access_writes(&event->access);
  }
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    if (event->kind != EVENT_OPAQUE || solver_refutes_quickly(job->solver, event->guard)) continue;
    unsigned flags = event->opaque.flags;
    bool jumps = flags & IR_FLAG_MAY_JUMP;
    bool accesses = jumps || flags & IR_FLAG_MAY_ACCESS;
    bool only_reads = flags & IR_FLAG_READ_ONLY;
    bool affected[PROPERTY_COUNT] = {jumps || flags & IR_FLAG_MAY_SYNCHRONIZE || (data_decides_barriers && !only_reads),
                                     !only_reads || writes, accesses, accesses, accesses};
    for (Property property = 0; property < PROPERTY_COUNT; property++)
      if (affected[property]) job_unknown(job, property, event->place, event->opaque.reason);
  }
}

static const char *const TOO_LARGE = "the kernel is too large to follow once its calls are inlined";

/* Runs until every load that threads are taken to agree on is borne out. Returns why not, or NULL. */
static const char *make_trace(Job *job) {
  do {
    pair_release(job);
    if (!instance_run(job->instance)) return TOO_LARGE;
    job->trace = job->instance->trace;
    job->solver = job->instance->solver;
    if (solver_check(job->solver, term_truth(job->pool, true), NULL) == ANSWER_IMPOSSIBLE)
      return "no launch meets all that is assumed, so a proof would be empty";
    pair_prepare(job);
  } while (!check_loads(job));
  protocol_forward_values(job);
  return NULL;
}

const char *prove_stage_name(ProveStage stage) {
  return (const char *[]){"tracing",         "barriers",   "races", "bounds",
                          "unwritten reads", "fault hunt", "costs", "device rules"}[stage];
}

/* Books the time since `*start` to a stage. */
static void book(const ProveOptions *options, ProveStage stage, clock_t *start) {
  if (!options->statistics) return;
  clock_t now = clock();
  options->statistics->microseconds[stage] += (uint64_t)(now - *start) * G_USEC_PER_SEC / CLOCKS_PER_SEC;
  *start = now;
}

static void check_properties(Job *job, const ProveOptions *options) {
  if (options->trace_dump) {
    g_string_append_printf(options->trace_dump, "%s, where %s\n", job->entry->name,
                           term_text(job->instance->launch.condition));
    trace_print(job->module, job->trace, options->trace_dump);
  }
  static const struct {
    void (*run)(Job *job);
    ProveStage stage;
  } checks[] = {{check_shared_size, STAGE_TRACE}, {check_assertions, STAGE_TRACE},
                {note_opaque_code, STAGE_TRACE},  {check_barriers, STAGE_BARRIERS},
                {check_overflows, STAGE_BOUNDS},  {check_races, STAGE_RACES},
                {check_bounds, STAGE_BOUNDS},     {check_initialized, STAGE_INITIALIZED},
                {hunt_faults, STAGE_HUNT},        {check_costs, STAGE_COSTS}};
  clock_t start = clock();
  for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
    checks[i].run(job);
    book(options, checks[i].stage, &start);
  }
  if (term_pool_spoiled(job->pool)) entry_abandon(job->entry, "a number grew too large to reason about", job->findings);
}

/* The shape as C, or NULL if the launch cannot have it. */
static const char *impose_shape(Job *job, const BlockShape *shape, GHashTable *tried) {
  const Launch *launch = &job->instance->launch;
  Term shaped = block_shape_condition(shape, launch->block);
  if (term_is_false(shaped) || !g_hash_table_add(tried, g_strdup(term_text(shaped)))) return NULL;
  g_autoptr(GString) text = g_string_new(NULL);
  for (int axis = 0; axis < 3; axis++) {
    Term size = launch->block[axis];
    if (term_is_constant(size)) continue;
    if (text->len) g_string_append(text, " && ");
    if (term_is_variable(size) && !input_of(size)->opaque)
      g_string_append_printf(text, "%s == %u", size->symbol->name, shape->size[axis]);
    else
      g_string_append_printf(text, "blockDim.%c == %u", "xyz"[axis], shape -> size[axis]);
  }
  return findings_text(job->findings, "%s", text->str);
}

Findings *attempt_finish(Attempt attempt) {
  g_autofree Job *job = attempt.job;
  pair_release(job);
  g_array_unref(job->requirements);
  g_hash_table_unref(job->settled);
  instance_free(job->instance);
  return job->findings;
}

void attempt_inspect(Attempt attempt, const ProveOptions *options) {
  if (!attempt.traced) return;
  clock_t start = clock();
  for (guint i = 0; i < attempt.job->trace->events->len; i++) {
    const Event *event = trace_event(attempt.job->trace, i);
    attempt.job->entry->cooperative |= event->kind == EVENT_BARRIER && event->meeting.whole_grid;
  }
  if (options->inspect) options->inspect(attempt.job);
  book(options, STAGE_RULES, &start);
}

static Attempt abandoned(Attempt attempt) {
  findings_free(attempt_finish(attempt));
  return (Attempt){.spent = attempt.spent, .futile = attempt.futile};
}

Attempt attempt_run(const IrModule *module, const Launch *launch, const ProveOptions *options, const BlockShape *shape,
                    GHashTable *tried) {
  clock_t start = clock();
  SolverOptions solving = {options->statistics ? options->statistics->queries : NULL, options->solver_only,
                           options->smt_dump, options->budget};
  Instance *instance = instance_new(module, launch, &options->launch, solving);
  Findings *findings = findings_new();
  Job *job = g_new(Job, 1);
  *job = (Job){.module = module,
               .architecture = options->launch.architecture,
               .instance = instance,
               .pool = instance->pool,
               .geometry = &instance->geometry,
               .findings = findings,
               .entry = entry_add(module, launch, findings),
               .requirements = g_array_new(FALSE, FALSE, sizeof(Condition)),
               .settled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  bool runs = check_launch(job);
  Attempt result = {.job = job, .certain = !runs || !block_is_free(instance)};
  const char *required = shape ? impose_shape(job, shape, tried) : NULL;
  if (shape && !required) return abandoned(result);
  describe_launch(job);
  if (shape) {
    Term shaped = block_shape_condition(shape, instance->launch.block);
    for (int axis = 0; axis < 3; axis++)
      if (!term_is_constant(instance->launch.block[axis]))
        instance->launch.block[axis] = job_number(job, shape->size[axis]);
    instance_restrict(instance, shaped);
  }
  const char *failure = runs ? make_trace(job) : "the launch cannot run the kernel";
  book(options, STAGE_TRACE, &start);
  if (failure)
    entry_abandon(job->entry, failure, findings);
  else
    check_properties(job, options);
  result.spent = (job->solver ? solver_spent(job->solver) : 0) + job->replayed * STEPS_PER_REPLAYED +
                 (uint64_t)term_pool_size(job->pool) * STEPS_PER_TERM + instance->steps * STEPS_PER_NODE;
  result.futile = job->hangs_on_values || failure == TOO_LARGE;
  if (shape && failure) return abandoned(result);
  if (required)
    result.shape = (Requirement){PROPERTY_COUNT, required, findings_text(findings, "assert(%s);", required)};
  for (Property property = 0; property <= PROPERTY_BOUNDS; property++)
    result.worst = MAX(result.worst, job->entry->verdicts[property]);
  result.diverges = job->phases == VERDICT_DISPROVED;
  result.traced = !failure;
  return result;
}
