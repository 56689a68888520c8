/* Races: two threads, one byte, a write, and nothing that orders them. */
#include "prove/job.h"

enum { MOST_RACES_ON_AN_OBJECT = 3 };

static Other other_for(const Object *object) { return object->space == SPACE_SHARED ? OTHER_IN_BLOCK : OTHER_ANYWHERE; }

static bool may_conflict(const Access *a, const Access *b) {
  if (a->object != b->object || (!access_writes(a) && !access_writes(b))) return false;
  if (a->offset->high + a->size->high <= b->offset->low || b->offset->high + b->size->high <= a->offset->low)
    return false;
  bool atomic = a->kind == ACCESS_ATOMIC && b->kind == ACCESS_ATOMIC;
  return !atomic || (a->object->space != SPACE_SHARED && (a->block_scope || b->block_scope));
}

static Term both_touch(const Job *job, const Event *a, const Event *b, Other kind) {
  return TERM_AND(pair_overlap(job, kind, &a->access, &b->access), a->guard, other(job, kind, b->guard));
}

/* Leaves out the tests of loaded data and of sizes that the collision does not mention. They seldom keep threads apart,
 * and without them the many pairs of a comparator or an unrolled stage come down to a few queries. */
static bool never_collide(Job *job, const Event *a, const Event *b, Other kind, Term unordered) {
  if (!job->instance->solver_options.z3_only && pair_own_elements(job, &a->access, &b->access)) return true;
  Term collision = term_and(pair_overlap(job, kind, &a->access, &b->access), unordered);
  Term guards = term_and(a->guard, other(job, kind, b->guard)), lean = collision;
  unsigned foreign = (SOURCE_DATA | SOURCE_APPROXIMATION | SOURCE_ARGUMENT) & ~collision->sources;
  if (!(guards->sources & foreign)) return false;
  for (uint32_t i = 0; i < term_conjunct_count(guards); i++)
    if (!(term_conjunct(guards, i)->sources & foreign)) lean = term_and(lean, term_conjunct(guards, i));
  return solver_refutes_in_passing(job->solver, lean);
}

/* Whether a load that threads were taken to agree on can see a write of its own phase, or of another block. */
static bool is_disturbed(Job *job, const Event *load) {
  Other kind = other_for(load->access.object);
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *write = trace_event(job->trace, i);
    if (!event_is_memory(write) || !access_writes(&write->access) || !may_conflict(&load->access, &write->access))
      continue;
    Term meanwhile = term_equal(load->counts[COUNT_BARRIERS], other(job, kind, write->counts[COUNT_BARRIERS]));
    meanwhile = term_or(meanwhile, ordering_unordered(job, load, write, kind, false));
    if (!term_is_false(meanwhile) && !never_collide(job, load, write, kind, meanwhile) &&
        !solver_refutes_quickly(job->solver, term_and(meanwhile, both_touch(job, load, write, kind))))
      return true;
  }
  return false;
}

bool check_loads(Job *job) {
  bool hold = true;
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    if (!event_is_memory(event) || event->access.kind != ACCESS_READ || event->access.offset->sources & SOURCE_THREAD)
      continue;
    gpointer node = GUINT_TO_POINTER(event->node);
    if (g_hash_table_contains(job->instance->private_loads, node) || !is_disturbed(job, event)) continue;
    g_hash_table_add(job->instance->private_loads, node);
    hold = false;
  }
  return hold;
}

static bool stores_scalar(const Access *access) { return access->kind == ACCESS_WRITE && access->value; }

/* That two writes store the same bytes in the same place. */
static Term same_store(const Job *job, const Access *a, const Access *b, Other kind) {
  if (!stores_scalar(a) || !stores_scalar(b) || a->size != b->size) return term_truth(job->pool, false);
  return term_and(term_equal(a->value, other(job, kind, b->value)), term_equal(a->offset, other(job, kind, b->offset)));
}

static void note_same_values(Job *job, const Event *event) {
  job_assume(job, "writes of one value to one place are harmless");
  if (!job_first(job, TOPIC_SAME_VALUE, event->place, 0)) return;
  Finding *finding = report_note(job, "CU122", event->place);
  finding->message =
      findings_text(job->findings,
                    "several threads may write one element of %s with nothing to order them, but always the same value",
                    event->access.object->name);
  finding->advice = "let one thread write it, or use an atomic, to keep within the memory model";
}

/* A thread that updates an element chosen by loaded data: no promise of distinct indices excuses it. */
static bool is_scattered_update(const Event *a, const Event *b) {
  return a->access.offset == b->access.offset && a->access.offset->sources & SOURCE_DATA &&
         a->access.kind == ACCESS_READ && b->access.kind == ACCESS_WRITE;
}

/* Each call of an atomic that only ever adds gives a value that no other call on that counter gives. */
static Term tickets_differ(const Job *job, const Event *a, const Event *b, Other kind) {
  Term differ = term_truth(job->pool, true);
  if (!(a->access.offset->sources & b->access.offset->sources & SOURCE_DATA)) return differ;
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *draw = trace_event(job->trace, i);
    if (!event_is_memory(draw) || draw->access.kind != ACCESS_ATOMIC ||
        !term_contains(a->access.offset, draw->access.result))
      continue;
    bool counts_up = draw->access.atomic == IR_ATOMIC_ADD && term_fits(draw->access.value, 1, INT32_MAX);
    for (guint j = 0; counts_up && j < job->trace->events->len; j++) {
      const Event *write = trace_event(job->trace, j);
      if (!event_is_memory(write) || write->access.object != draw->access.object || !access_writes(&write->access))
        continue;
      bool adds = write->access.kind == ACCESS_ATOMIC && write->access.atomic == IR_ATOMIC_ADD &&
                  term_fits(write->access.value, 0, INT32_MAX);
      counts_up = adds || (draw->access.object->space == SPACE_SHARED &&
                           write->counts[COUNT_BARRIERS]->high < draw->counts[COUNT_BARRIERS]->low);
    }
    if (!counts_up) continue;
    const Access *own = &draw->access;
    Term second = other(job, kind, own->result);
    Term two_calls = term_not(kind == OTHER_ANYWHERE ? term_and(pair_same_thread(job), pair_same_block(job))
                                                     : pair_same_thread(job));
    if (own->object->space == SPACE_SHARED && kind == OTHER_ANYWHERE)
      two_calls = term_and(two_calls, pair_same_block(job));
    Term both = TERM_AND(two_calls, draw->guard, other(job, kind, draw->guard),
                         term_equal(own->offset, other(job, kind, own->offset)));
    Term apart = term_or(term_at_most(term_add(own->result, own->value), second),
                         term_at_most(term_add(second, other(job, kind, own->value)), own->result));
    differ = term_and(differ, term_implies(both, apart));
  }
  return differ;
}

/* A plain read that only gives a compare-and-swap loop its first guess: a stale value costs one more round. */
static bool seeds_swap(const Job *job, const Event *read) {
  for (guint i = read->order + 1; read->access.kind == ACCESS_READ && i < job->trace->events->len; i++) {
    const Event *swap = trace_event(job->trace, i);
    if (event_is_memory(swap) && swap->access.object == read->access.object &&
        swap->access.offset == read->access.offset)
      return swap->access.kind == ACCESS_ATOMIC && swap->access.atomic == IR_ATOMIC_COMPARE_SWAP;
  }
  return false;
}

/* Volatile accesses beside atomics or fences are how flags and locks are built. */
static bool is_protocol(const Job *job, const Event *a, const Event *b) {
  bool signals = (a->access.is_volatile || a->access.kind == ACCESS_ATOMIC) &&
                 (b->access.is_volatile || b->access.kind == ACCESS_ATOMIC);
  if (signals && a->access.is_volatile != b->access.is_volatile) return true;
  bool fence = false;
  bool polls = false;
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    fence |= event->kind == EVENT_FENCE;
    polls |= event_is_memory(event) && event->access.is_volatile && event->access.kind == ACCESS_READ && event->loops &&
             event->loops->counter->high > INT32_MAX;
  }
  return fence && polls;
}

/* The tests of a guard that say something of the offset's own digits. The others, such as those of a stencil's borders,
 * seldom keep threads apart and can swamp the solver. */
static Term tests_on_offset(const Event *event) {
  Term kept = term_truth(event->guard->pool, true);
  for (uint32_t i = 0; i < term_conjunct_count(event->guard); i++) {
    Term test = term_conjunct(event->guard, i);
    g_autoptr(GPtrArray) parts = term_subterms(test, SOURCE_VARYING | SOURCE_DATA);
    bool related = true;
    for (guint j = 0; related && j < parts->len; j++) {
      Term part = parts->pdata[j];
      bool compound = part->count && part->kind >= TERM_APPLY && part->kind <= TERM_MODULO;
      related = !compound || term_contains(event->access.offset, part);
    }
    if (related) kept = term_and(kept, test);
  }
  return kept;
}

static bool are_plainly_apart(Job *job, const Event *a, const Event *b, Term unordered) {
  if (a->access.object->space == SPACE_SHARED || job->instance->solver_options.dump) return false;
  Event lean[] = {*a, *b};
  for (size_t i = 0; i < G_N_ELEMENTS(lean); i++) lean[i].guard = tests_on_offset(&lean[i]);
  return (lean[0].guard != a->guard || lean[1].guard != b->guard) &&
         solver_refutes_quickly(job->solver, term_and(both_touch(job, &lean[0], &lean[1], OTHER_ANYWHERE), unordered));
}

/* Returns whether it reported a race. */
static bool check_pair(Job *job, const Event *a, const Event *b, bool warp_barriers) {
  Other kind = other_for(a->access.object);
  Term unordered = ordering_unordered(job, a, b, kind, false);
  if (term_is_false(unordered) || job_seen(job, REPLAY_RACE, a->place, b->place)) return false;
  if ((b->access.kind == ACCESS_ATOMIC && seeds_swap(job, a)) ||
      (a->access.kind == ACCESS_ATOMIC && seeds_swap(job, b))) {
    job_assume(job, "a plain read that seeds a compare-and-swap loop is harmless");
    job->has_protocol = true;
    return false;
  }
  Term touch = both_touch(job, a, b, kind);
  Obligation obligation = {PROPERTY_RACES,
                           REPLAY_RACE,
                           term_and(touch, unordered),
                           a,
                           b,
                           true,
                           kind,
                           .question =
                               term_pool_text(job->pool, "whether two accesses of %s race", a->access.object->name)};
  if (term_is_false(obligation.fault) ||
      (!job->instance->solver_options.dump && never_collide(job, a, b, kind, unordered)) ||
      (!warp_barriers && job_can_skip(job, PROPERTY_RACES, obligation.fault)))
    return false;
  if (are_plainly_apart(job, a, b, unordered)) return false;
  Handover handover = HANDOVER_NONE;
  if (job->instance->solver_options.dump || !solver_refutes_at_a_glance(job->solver, obligation.fault)) {
    if (warp_barriers) obligation.fault = term_and(touch, ordering_unordered(job, a, b, kind, true));
    if (job_can_skip(job, PROPERTY_RACES, obligation.fault)) return false;
    handover = kind == OTHER_ANYWHERE ? protocol_between(job, a, b, &obligation.ticket) : HANDOVER_NONE;
    /* Only one block is the last. */
    if (handover == HANDOVER_ORDERED || (kind == OTHER_ANYWHERE && protocol_is_exclusive(job, a, b)))
      obligation.fault = term_and(obligation.fault, pair_same_block(job));
    Term tickets = tickets_differ(job, a, b, kind);
    if (!term_is_true(tickets)) job_assume(job, "counters that hand out indices do not wrap");
    obligation.fault = term_and(obligation.fault, tickets);
    Term same = same_store(job, &a->access, &b->access, kind);
    if (!term_is_false(same) && !term_is_false(obligation.fault) &&
        solver_refutes_at_a_glance(job->solver, term_and(obligation.fault, term_not(same))) &&
        !job_excludes(job, PROPERTY_RACES, obligation.fault)) {
      note_same_values(job, b);
      return false;
    }
  }
  bool update = is_scattered_update(a, b);
  obligation.no_requirement = update;
  guint unknowns = job->entry->unknowns->len;
  Counterexample found;
  bool faulty = job_settle(job, &obligation, &found);
  if (faulty && indirect_address(&obligation) && found.fault.tainted && !update &&
      !model_value(found.model, indirect_same_source(job, &obligation))) {
    job_unknown(job, PROPERTY_RACES, a->place,
                term_pool_text(job->pool, "%s: it depends on indices loaded from memory", obligation.question));
    faulty = false;
  }
  if (faulty && is_protocol(job, a, b)) {
    job_unknown(job, PROPERTY_RACES, a->place,
                term_pool_text(job->pool, "%s: a protocol of flags may order them", obligation.question));
    job->has_protocol = true;
    faulty = false;
  }
  if (faulty || job->entry->unknowns->len != unknowns) job_first(job, REPLAY_RACE, a->place, b->place);
  if (!faulty) return false;
  job_first(job, REPLAY_RACE, a->access.object->base->id, UINT32_MAX);
  report_race(job, &obligation, &found, (RaceContext){update, handover});
  return true;
}

/* Whether an earlier access of the list makes every query about this one. */
static bool repeats(const GPtrArray *accesses, const Event *event) {
  for (guint i = 0; i < accesses->len; i++) {
    const Event *known = accesses->pdata[i];
    bool same = known->access.offset == event->access.offset && known->access.size == event->access.size &&
                known->guard == event->guard && known->access.kind == ACCESS_READ && event->access.kind == ACCESS_READ;
    for (Count count = 0; same && count < COUNT_KINDS; count++) same = known->counts[count] == event->counts[count];
    if (same && known->place == event->place) return true;
  }
  return false;
}

static void check_object(Job *job, const Object *object) {
  bool warp_barriers = ordering_has_warp_barriers(job);
  g_autoptr(GPtrArray) accesses = g_ptr_array_new();
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    if (event_is_memory(event) && event->access.object == object && (warp_barriers || !repeats(accesses, event)))
      g_ptr_array_add(accesses, (gpointer)event);
  }
  int reported = 0;
  for (guint j = 0; j < accesses->len && !job_is_done_with(job, PROPERTY_RACES); j++)
    for (guint i = 0; i <= j && reported < MOST_RACES_ON_AN_OBJECT; i++) {
      const Event *a = accesses->pdata[i];
      const Event *b = accesses->pdata[j];
      if (may_conflict(&a->access, &b->access)) reported += check_pair(job, a, b, warp_barriers);
    }
}

void check_races(Job *job) {
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  const Event *write = NULL;
  const Event *meeting = NULL;
  unsigned buffers = 0;
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    if (!meeting && event->kind == EVENT_BARRIER) meeting = event;
    if (!event_is_memory(event)) continue;
    if (access_writes(&event->access)) write = event;
    if (g_ptr_array_find(objects, event->access.object, NULL)) continue;
    g_ptr_array_add(objects, (gpointer)event->access.object);
    buffers += event->access.object->space == SPACE_GLOBAL && !event->access.object->size;
  }
  job->shared_races = job->entry->verdicts[PROPERTY_RACES];
  if (!write) return;
  if (buffers > 1) job_assume(job, "different pointer arguments do not overlap");
  for (guint i = 0; i < objects->len; i++)
    if (((const Object *)objects->pdata[i])->indirect)
      job_assume(job, "pointers loaded from different places in memory do not overlap, nor overlap an argument");
  if (meeting) job_lean_on(job, PROPERTY_RACES, PROPERTY_BARRIERS, meeting->place);
  /* Phases mean nothing where threads disagree on barriers. */
  job->shared_races = job->entry->verdicts[PROPERTY_RACES];
  if (meeting && job->phases == VERDICT_DISPROVED) return;
  for (guint i = 0; i < objects->len; i++)
    if (other_for(objects->pdata[i]) == OTHER_IN_BLOCK) check_object(job, objects->pdata[i]);
  job->shared_races = job->entry->verdicts[PROPERTY_RACES];
  for (guint i = 0; i < objects->len; i++)
    if (other_for(objects->pdata[i]) != OTHER_IN_BLOCK) check_object(job, objects->pdata[i]);
}
