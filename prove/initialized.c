/* No shared byte is read before it is written.
 *
 * "Some thread wrote it" is too much for the solver. Where the bytes cannot be listed (coverage.c), the writer is
 * constructed: a write's offset is inverted as mixed-radix digits, which gives a candidate thread and iteration for the
 * byte that is read. Any candidate is safe to try, since the query checks that it exists, is enabled, covers the byte
 * and comes first. */
#include "prove/job.h"

enum { MOST_WRITES = 40 };

/* Which iteration of the innermost loop that they share a write is sought in. */
typedef enum {
  SAME_ITERATION,
  FIRST_ITERATION,
  PREVIOUS_ITERATION,
  SECOND_PREVIOUS,
  THIRD_PREVIOUS,
  ITERATION_CHOICES
} Iteration;

typedef struct {
  Job *job;
  const Event *read;
  Term byte;      /* the offset that needs a writer */
  Term span;      /* and how many bytes from there one write must cover */
  bool race_free; /* so that program order is the order in time */
} Search;

typedef struct {
  Term variable, limit;
  Term value; /* so far */
} Sought;

static Sought *sought_in(GArray *sought, Term atom) {
  while ((atom->kind == TERM_QUOTIENT || atom->kind == TERM_MODULO) && !(atom->operands[1]->sources & SOURCE_VARYING))
    atom = atom->operands[0];
  for (guint i = 0; i < sought->len; i++)
    if (g_array_index(sought, Sought, i).variable == atom) return &g_array_index(sought, Sought, i);
  return NULL;
}

static bool has_sought(const GArray *sought, Term term) {
  for (guint i = 0; i < sought->len; i++)
    if (term_contains(term, g_array_index(sought, Sought, i).variable)) return true;
  return false;
}

typedef struct {
  Term atom, weight;
} Digit;

static gint heavier_first(gconstpointer left, gconstpointer right) {
  Term a = ((const Digit *)left)->weight;
  Term b = ((const Digit *)right)->weight;
  Integer sizes[2] = {MAX(a->high, -a->low), MAX(b->high, -b->low)};
  return (sizes[0] < sizes[1]) - (sizes[0] > sizes[1]);
}

static void invert(GArray *sought, Term term, Term target);

/* What the digits of one inner term say of it, to be inverted in turn. */
typedef struct {
  Term inner, value;
} Part;

static void learn(GArray *parts, Term atom, Term value) {
  bool divides = atom->kind == TERM_QUOTIENT || atom->kind == TERM_MODULO;
  if (divides) {
    learn(parts, atom->operands[0], atom->kind == TERM_QUOTIENT ? term_multiply(value, atom->operands[1]) : value);
    return;
  }
  for (guint i = 0; i < parts->len; i++) {
    Part *part = &g_array_index(parts, Part, i);
    if (part->inner != atom) continue;
    part->value = term_add(part->value, value);
    return;
  }
  Part part = {atom, value};
  g_array_append_val(parts, part);
}

static GArray *digits_of(GArray *sought, Term term, Term *target) {
  GArray *digits = g_array_new(FALSE, FALSE, sizeof(Digit));
  while (has_sought(sought, term)) {
    Term atom = NULL;
    for (uint32_t i = 0; i < term_monomial_count(term) && !atom; i++)
      for (uint32_t j = 0; j < term_factor_count(term_monomial(term, i)) && !atom; j++)
        if (has_sought(sought, term_factor(term_monomial(term, i), j))) atom = term_factor(term_monomial(term, i), j);
    Digit digit = {atom, term_factor_out(term, atom, &term)};
    g_array_append_val(digits, digit);
  }
  *target = term_subtract(*target, term);
  g_array_sort(digits, heavier_first);
  return digits;
}

static void invert(GArray *sought, Term term, Term target) {
  g_autoptr(GArray) digits = digits_of(sought, term, &target);
  g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
  /* A digit that counts down is counted up from its far end. */
  for (guint i = 0; i < digits->len; i++) {
    const Digit *digit = &g_array_index(digits, Digit, i);
    if (digit->weight->high < 0 && digits->len > 1)
      target = term_subtract(target, term_scale(digit->weight, digit->atom->high));
  }
  for (guint i = 0; i < digits->len; i++) {
    const Digit *digit = &g_array_index(digits, Digit, i);
    if (has_sought(sought, digit->weight) || (digit->weight->low < 1 && digit->weight->high >= 0)) continue;
    bool down = digit->weight->high < 0;
    Term weight = down ? term_scale(digit->weight, -1) : digit->weight;
    Term value = term_quotient(target, weight);
    if (down) value = term_plus(term_scale(value, -1), digits->len > 1 ? digit->atom->high : 0);
    learn(parts, digit->atom, value);
    target = term_modulo(target, weight);
  }
  for (guint i = 0; i < parts->len; i++) {
    const Part *part = &g_array_index(parts, Part, i);
    Sought *variable = term_is_variable(part->inner) ? sought_in(sought, part->inner) : NULL;
    if (variable)
      variable->value = variable->value ? term_add(variable->value, part->value) : part->value;
    else if (part->inner->kind == TERM_SUM)
      invert(sought, part->inner, part->value);
  }
}

/* `lane == 31` in the guard supplies the digit that the offset lacks. */
static void learn_from_guard(GArray *sought, Term guard) {
  for (uint32_t i = 0; i < term_conjunct_count(guard); i++) {
    Term test = term_conjunct(guard, i);
    if (test->kind != TERM_ZERO || !has_sought(sought, test)) continue;
    Term unused = test->operands[0];
    g_autoptr(GArray) digits = digits_of(sought, test->operands[0], &unused);
    Term atom = digits->len == 1 ? g_array_index(digits, Digit, 0).atom : NULL;
    const Sought *variable = atom ? sought_in(sought, atom) : NULL;
    if (variable && (!variable->value || !term_is_variable(atom)))
      invert(sought, test->operands[0], term_constant(test->pool, 0));
  }
}

/* That the write, as `map` places it, happens before the read and covers its bytes. */
static Term covers(const Search *search, const Event *write, TermMap *map, Term exists) {
  const Event *read = search->read;
  Term offset = term_map_apply(map, write->access.offset);
  Term phase = term_map_apply(map, write->counts[COUNT_BARRIERS]);
  Term in_order = event_precedes(write, map, read, NULL);
  for (int axis = 0; axis < 3 && !search->race_free; axis++)
    in_order = term_and(in_order, term_equal(term_map_apply(map, search->job->geometry->thread[axis]),
                                             search->job->geometry->thread[axis]));
  if (!search->race_free) in_order = term_or(in_order, term_less(phase, read->counts[COUNT_BARRIERS]));
  if (term_is_false(in_order)) return in_order;
  return TERM_AND(
      exists, in_order, term_map_apply(map, write->guard), term_at_most(offset, search->byte),
      term_at_most(term_add(search->byte, search->span), term_add(offset, term_map_apply(map, write->access.size))));
}

/* With `own`, the reader's own thread is the candidate. `keep_rest` gives it the coordinates that the offset lacks. */
static Term candidate(const Search *search, const Event *write, Iteration iteration, bool own, bool keep_rest) {
  const Job *job = search->job;
  g_autoptr(GArray) sought = g_array_new(FALSE, FALSE, sizeof(Sought));
  g_autoptr(TermMap) apart = term_map_new(job->pool, NULL, NULL);
  g_autoptr(TermMap) map = term_map_new(job->pool, NULL, NULL);
  Term exists = term_truth(job->pool, true);
  /* The writer's variables are renamed first, as the reader's byte may be in terms of the same ones. */
  TermMap *writer = job->others[OTHER_IN_BLOCK];
  for (int axis = 0; axis < 3; axis++) {
    Sought thread = {job->other_thread[axis], job->geometry->block_size[axis], NULL};
    if (own) term_map_set(apart, thread.variable, job->geometry->thread[axis]);
    if (!own && !term_is_constant(thread.variable)) g_array_append_val(sought, thread);
  }
  guint threads = sought->len;
  bool innermost = true;
  for (const LoopFrame *loop = write->loops; loop; loop = loop->outer) {
    Sought counter = {term_map_apply(writer, loop->counter), job_number(job, loop->counter->high + 1), NULL};
    const LoopFrame *shared = event_loop(search->read, loop);
    if (!shared) {
      g_array_append_val(sought, counter);
      continue;
    }
    Term value = shared->counter;
    if (innermost && iteration != SAME_ITERATION)
      value =
          iteration == FIRST_ITERATION ? job_number(job, 0) : term_plus(value, FIRST_ITERATION - (Integer)iteration);
    innermost = false;
    exists = term_and(exists, term_within(value, 0, loop->counter->high));
    term_map_set(apart, counter.variable, value);
    term_map_set(map, loop->counter, value);
  }
  if (innermost && iteration != SAME_ITERATION) return term_truth(job->pool, false);
  invert(sought, term_map_apply(apart, term_map_apply(writer, write->access.offset)), search->byte);
  learn_from_guard(sought, term_map_apply(apart, term_map_apply(writer, write->guard)));
  for (guint i = 0; i < sought->len; i++) {
    Sought *found = &g_array_index(sought, Sought, i);
    Term original = NULL;
    for (int axis = 0; axis < 3; axis++)
      if (job->other_thread[axis] == found->variable) original = job->geometry->thread[axis];
    for (const LoopFrame *loop = write->loops; loop; loop = loop->outer)
      if (term_map_apply(writer, loop->counter) == found->variable) original = loop->counter;
    if (!found->value) found->value = keep_rest && i < threads ? original : job_number(job, 0);
    exists = TERM_AND(exists, term_at_most(job_number(job, 0), found->value), term_less(found->value, found->limit));
    term_map_set(map, original, found->value);
  }
  return covers(search, write, map, exists);
}

static GPtrArray *writes_for(const Job *job, const Event *read) {
  GPtrArray *writes = g_ptr_array_new();
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    if (!event_is_memory(event) || event->access.object != read->access.object) continue;
    const Access *access = &event->access;
    bool stores =
        access->kind == ACCESS_WRITE ||
        (access->kind == ACCESS_ATOMIC && (access->atomic == IR_ATOMIC_STORE || access->atomic == IR_ATOMIC_EXCHANGE));
    bool near = access->offset->low < read->access.offset->high + read->access.size->high &&
                read->access.offset->low < access->offset->high + access->size->high;
    if (stores && near && !term_is_false(event_precedes(event, job->others[OTHER_IN_BLOCK], read, NULL)))
      g_ptr_array_add(writes, (gpointer)event);
  }
  return writes;
}

/* A write that follows a read of the same bytes adds nothing, as that read needed a writer itself. */
static bool is_update(const Job *job, const Event *write) {
  for (guint i = write->order; i-- > 0 && write->order - i < 16;) {
    const Event *event = trace_event(job->trace, i);
    if (event_is_memory(event) && event->access.kind == ACCESS_READ && event->access.object == write->access.object &&
        event->access.offset == write->access.offset && event->access.size == write->access.size &&
        event->guard == write->guard)
      return true;
  }
  return false;
}

static Search search_for(Job *job, const Event *read, const GPtrArray *writes, Term *fault) {
  const Access *access = &read->access;
  Search search = {job, read, access->offset, access->size, job->shared_races == VERDICT_PROVED};
  Integer unit = term_is_constant(access->size) ? access->size->constant : 1;
  for (guint i = 0; i < writes->len; i++) {
    const Access *write = &((const Event *)writes->pdata[i])->access;
    unit = integer_gcd(unit, integer_gcd(term_content(write->size), write->size->constant));
  }
  /* A wide read may be made of several narrow writes, so each piece of it needs a writer of its own. */
  if (!term_is(access->size, unit)) {
    Term piece = term_scale(term_variable(job->pool, "piece", SOURCE_LOOP, 0, (access->size->high - 1) / unit), unit);
    *fault = term_and(*fault, term_less(piece, access->size));
    search.byte = term_add(access->offset, piece);
    search.span = job_number(job, unit);
  }
  /* Bytes outside the array are a fault of another kind. */
  *fault = term_and(*fault, term_at_most(job_number(job, 0), access->offset));
  if (access->object->size)
    *fault = term_and(*fault, term_at_most(term_add(access->offset, access->size), access->object->size));
  return search;
}

/* Narrows the fault by more and more candidates. Returns true as soon as none is left. */
static bool find_writers(Search *search, const Coverage *coverage, const GPtrArray *writes, Term *fault) {
  Job *job = search->job;
  bool exact = false;
  Term lacks = coverage_lacks(coverage, search->read, writes, search->race_free, &exact);
  *fault = term_and(*fault, lacks);
  if (job_can_skip(job, PROPERTY_BOUNDS, *fault) || solver_refutes_quickly(job->solver, *fault)) return true;
  /* Bounds that have requirements already gain nothing from a long search for an outright proof. */
  if (exact || (job->entry->verdicts[PROPERTY_BOUNDS] != VERDICT_PROVED && job->requirements->len &&
                solver_refutes_quickly(job->solver, conditions_apply(job->requirements, *fault))))
    return false;
  for (int round = 0; round < 2 + ITERATION_CHOICES; round++) {
    Term before = *fault;
    for (guint i = 0, used = 0; i < writes->len && used < MOST_WRITES; i++) {
      if (is_update(job, writes->pdata[i])) continue;
      Iteration iteration = MAX(round - 2, SAME_ITERATION);
      *fault = term_and(*fault, term_not(candidate(search, writes->pdata[i], iteration, round == 1, round == 2)));
      used++;
    }
    if (*fault != before && solver_refutes_quickly(job->solver, *fault)) return true;
  }
  return false;
}

static void check_read(Job *job, const Coverage *coverage, const Event *read) {
  g_autoptr(GPtrArray) writes = writes_for(job, read);
  Term fault = read->guard;
  Search search = search_for(job, read, writes, &fault);
  if (job->shared_races == VERDICT_CONDITIONAL) {
    Term strict = fault;
    if (job->entry->verdicts[PROPERTY_BOUNDS] == VERDICT_PROVED && find_writers(&search, coverage, writes, &strict))
      return;
    search.race_free = true;
    job_share_requirements(job, PROPERTY_BOUNDS, PROPERTY_RACES);
  }
  if (find_writers(&search, coverage, writes, &fault) && !job->instance->solver_options.dump) return;
  /* A read that races with its writer is unwritten too, for the same cause. */
  if (job_seen(job, REPLAY_RACE, read->access.object->base->id, UINT32_MAX)) {
    job_lean_on(job, PROPERTY_BOUNDS, PROPERTY_RACES, read->place);
    return;
  }
  Obligation obligation = {
      PROPERTY_BOUNDS, REPLAY_UNINITIALIZED, fault, read,
      .question = term_pool_text(job->pool, "whether %s is written before it is read", read->access.object->name)};
  /* Replay does not follow values through a matrix product, and rows of garbage may go into one by design, but not for
   * want of a thread that has returned. */
  obligation.any_read = job->early_return && (read->access.matrix || !read->access.width);
  guint unknowns = job->entry->unknowns->len;
  Counterexample found;
  if (job_settle(job, &obligation, &found))
    report_fault(job, &obligation, &found);
  else if (job->entry->unknowns->len == unknowns)
    return;
  job_first(job, REPLAY_UNINITIALIZED, read->access.object->base->id, 0);
}

void check_initialized(Job *job) {
  g_autoptr(GHashTable) coverages = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)coverage_free);

  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    if (!event_is_memory(event) || event->access.object->space != SPACE_SHARED || event->access.kind == ACCESS_WRITE ||
        term_is(event->access.size, 0))
      continue;
    const Access *access = &event->access;
    if (access->kind == ACCESS_ATOMIC && access->atomic == IR_ATOMIC_STORE) continue;
    if (job_seen(job, REPLAY_UNINITIALIZED, access->object->base->id, 0) ||
        job_seen(job, REPLAY_OUT_OF_BOUNDS, access->object->base->id, UINT32_MAX))
      continue;
    job_lean_on(job, PROPERTY_BOUNDS, PROPERTY_BARRIERS, event->place);
    if (job->phases >= VERDICT_UNKNOWN ||
        (job_is_done_with(job, PROPERTY_BOUNDS) && !job->instance->solver_options.dump))
      continue;
    if (!g_hash_table_contains(coverages, access->object))
      g_hash_table_insert(coverages, (gpointer)access->object, coverage_new(job, access->object));
    check_read(job, g_hash_table_lookup(coverages, access->object), event);
  }
}
