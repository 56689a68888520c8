/* The executor's bookkeeping: events, fresh values, and what it can prove on the way. */
#include "symbolic/host_log.h"

enum { TRACING_BUDGET = 1000000, MOST_TRACING = 6000000, DEEPEST_APPROXIMATION = 24 };
/* After a run of costly failures, Z3 gets only some of the questions until it proves one again. */
enum { COSTLY_QUERY = 30000, MOST_COSTLY_FAILURES = 6, RETRY_INTERVAL = 8 };

Executor *executor_new(const IrModule *module, TermPool *pool, bool on_host) {
  Executor *executor = g_new(Executor, 1);
  *executor = (Executor){.module = module,
                         .pool = pool,
                         .on_host = on_host,
                         .state = {term_truth(pool, true), g_ptr_array_new()},
                         .context = term_truth(pool, true),
                         .leaves = g_array_new(FALSE, FALSE, sizeof(Leave)),
                         .trace = term_pool_allocate(pool, sizeof(Trace)),
                         .launches = g_array_new(FALSE, FALSE, sizeof(Launch)),
                         .objects = g_hash_table_new(NULL, NULL),
                         .owners = g_ptr_array_new(),
                         .free_slots = g_array_new(FALSE, FALSE, sizeof(int32_t)),
                         .locals = g_ptr_array_new(),
                         .pointees = g_hash_table_new(NULL, NULL),
                         .symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .scalars = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                         .loop_hints = g_hash_table_new(NULL, NULL),
                         .unrolled_copies = 1};
  executor->trace->events = g_array_new(FALSE, TRUE, sizeof(Event));
  executor->trace->remarks = g_array_new(FALSE, FALSE, sizeof(Remark));
  Object *counts = object_new(pool, "counts", SPACE_LOCAL, 8, NULL);
  counts->initial = contents_new(pool, term_constant(pool, 0), NULL, 0);
  state_set(executor, counts, counts->initial);
  return executor;
}

void executor_free(Executor *executor) {
  executor_roll_back(executor, (Checkpoint){.events = executor->trace->events->len});
  for (guint i = 0; i < executor->owners->len; i++)
    if (executor->owners->pdata[i]) ((Object *)executor->owners->pdata[i])->slot = -1;
  state_clear(&executor->state);
  GArray *arrays[] = {executor->leaves, executor->trace->events, executor->launches, executor->free_slots};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
  GHashTable *tables[] = {executor->objects, executor->pointees, executor->symbols, executor->scalars,
                          executor->loop_hints};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) g_hash_table_unref(tables[i]);
  g_array_unref(executor->trace->remarks);
  g_free(executor->trace->values);
  g_ptr_array_unref(executor->owners);
  g_ptr_array_unref(executor->locals);
  g_free(executor);
}

Term executor_guard(const Executor *executor) { return term_and(executor->context, executor->state.guard); }

IrId executor_place(const Executor *executor, IrId node) {
  return ir_place(executor->module, ir_node(executor->module, node),
                  executor->frame ? executor->frame->place : IR_NONE);
}

Event *executor_record(Executor *executor, EventKind kind, IrId node) {
  GArray *events = executor->trace->events;
  /* Nobody reads the host's events, so each takes the place of the last. */
  if (executor->on_host) g_array_set_size(events, 0);
  Event event = {.kind = kind,
                 .order = events->len,
                 .node = node,
                 .place = executor_place(executor, node),
                 .calls = executor->frame,
                 .loops = executor->loops};
  if (!executor->on_host) {
    event.guard = executor_guard(executor);
    for (int count = 0; count < COUNT_KINDS; count++) event.counts[count] = state_count(executor, count);
  }
  return &g_array_index(g_array_append_val(events, event), Event, event.order);
}

void executor_record_opaque(Executor *executor, IrId node, unsigned flags, const char *reason) {
  Event *event = executor_record(executor, EVENT_OPAQUE, node);
  event->opaque.reason = reason;
  event->opaque.flags = flags;
}

bool executor_is_guessing(const Executor *executor, Term term) {
  return term->sources & (executor->surveying ? SOURCE_VARYING | SOURCE_DATA | SOURCE_APPROXIMATION : SOURCE_GUESS);
}

bool executor_proves(Executor *executor, Term formula) {
  if (term_is_true(formula) || term_is_false(formula)) return term_is_true(formula);
  /* A guess may be hopeful: the loop is run again on the real values. */
  if (executor_is_guessing(executor, formula)) return true;
  Term guard = executor_guard(executor);
  Term denial = term_not(formula);
  if (!executor->solver) return term_is_true(term_without(formula, guard));
  for (uint32_t i = 0; guard->sources & SOURCE_GUESS && i < term_conjunct_count(guard); i++)
    if (!(term_conjunct(guard, i)->sources & SOURCE_GUESS)) denial = term_and(denial, term_conjunct(guard, i));
  if (!(guard->sources & SOURCE_GUESS)) denial = term_and(denial, guard);

  executor->gave_up |= solver_spent(executor->solver) > MOST_TRACING;
  /* What is not proved here only makes terms longer, so it must not eat up the budget. */
  if ((formula->sources & SOURCE_APPROXIMATION && formula->depth > DEEPEST_APPROXIMATION) ||
      (executor->costly_failures >= MOST_COSTLY_FAILURES && ++executor->costly_failures % RETRY_INTERVAL))
    return solver_bounds_refute(denial);
  uint64_t before = solver_spent(executor->solver);
  bool worth_more = before < TRACING_BUDGET && !(formula->sources & SOURCE_DATA);
  bool proved = (worth_more ? solver_refutes_quickly : solver_refutes_in_passing)(executor->solver, denial);
  if (solver_spent(executor->solver) - before > COSTLY_QUERY)
    executor->costly_failures = proved ? 0 : executor->costly_failures + 1;
  return proved;
}

static void add_variables(GPtrArray *arguments, const Term *terms) {
  for (int axis = 0; axis < 3; axis++)
    if (!term_is_constant(terms[axis])) g_ptr_array_add(arguments, (gpointer)terms[axis]);
}

Term executor_fresh_within(Executor *executor, const char *name, unsigned sources, Integer low, Integer high) {
  g_autoptr(GPtrArray) arguments = g_ptr_array_new();
  if (executor->geometry && sources & SOURCE_THREAD) add_variables(arguments, executor->geometry->thread);
  if (executor->geometry && sources & (SOURCE_THREAD | SOURCE_BLOCK))
    add_variables(arguments, executor->geometry->block);
  gint first_counter = (gint)arguments->len;
  for (const LoopFrame *loop = executor->loops; loop; loop = loop->outer)
    if (!term_is_constant(loop->counter)) g_ptr_array_insert(arguments, first_counter, (gpointer)loop->counter);
  sources &= SOURCE_DATA | SOURCE_APPROXIMATION | SOURCE_ARGUMENT | SOURCE_FREE;
  if (executor->on_host) sources |= SOURCE_ARGUMENT | SOURCE_FREE;
  Symbol *symbol = symbol_new(executor->pool, name, sources ? sources : SOURCE_APPROXIMATION, low, high);
  return term_apply(executor->pool, symbol, (const Term *)arguments->pdata, arguments->len);
}

Term executor_fresh(Executor *executor, const char *name, unsigned sources, IrType type) {
  Term value = executor_fresh_within(executor, name, sources, type_lowest(type), type_highest(type));
  return type == IR_POINTER && executor->on_host ? object_pointee(executor, value) : value;
}

Term executor_function(Executor *executor, const char *name, IrType type, const Term *arguments, uint32_t count) {
  g_autofree char *key = g_strdup_printf("%s %d %u", name, type, count);
  Symbol *symbol = g_hash_table_lookup(executor->symbols, key);
  if (!symbol) {
    unsigned sources = SOURCE_APPROXIMATION | (executor->on_host ? SOURCE_ARGUMENT | SOURCE_FREE : 0);
    symbol = symbol_new(executor->pool, term_pool_text(executor->pool, "%s", name), sources, type_lowest(type),
                        type_highest(type));
    g_hash_table_insert(executor->symbols, g_steal_pointer(&key), symbol);
  }
  return term_apply(executor->pool, symbol, arguments, count);
}

Checkpoint executor_checkpoint(const Executor *executor) {
  return (Checkpoint){executor->trace->events->len,  executor->launches->len,
                      executor->leaves->len,         executor->lost_launches,
                      executor->trace->remarks->len, executor->log ? executor->log->steps->len : 0};
}

void executor_roll_back(Executor *executor, Checkpoint checkpoint) {
  for (guint i = checkpoint.leaves; i < executor->leaves->len; i++)
    state_clear(&g_array_index(executor->leaves, Leave, i).state);
  executor->lost_launches = checkpoint.lost_launches;
  g_array_set_size(executor->leaves, checkpoint.leaves);
  g_array_set_size(executor->trace->events, checkpoint.events);
  g_array_set_size(executor->launches, checkpoint.launches);
  g_array_set_size(executor->trace->remarks, checkpoint.remarks);
  if (executor->log) g_array_set_size(executor->log->steps, checkpoint.host_steps);
}
