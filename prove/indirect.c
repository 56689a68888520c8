/* Faults whose addresses come from the contents of an input buffer. The program chose neither those contents nor the
 * fault, so the kernel is given a requirement on them where one suffices. */
#include <string.h>

#include "prove/job.h"

static const Load *load_of(Term term) {
  return term_has_role(term, ROLE_LOAD) || term_has_role(term, ROLE_PRIVATE_LOAD) ? term->symbol->data : NULL;
}

/* An integer from global memory, or one made from a float that came from memory. */
static bool is_input_load(Term term) {
  if (load_of(term)) return load_of(term)->object->space != SPACE_SHARED;
  return term->sources & SOURCE_DATA &&
         (g_str_has_prefix(term->symbol->name, "from_f") || g_str_equal(term->symbol->name, "float") ||
          strstr(term->symbol->name, "float2"));
}

/* The outermost loads from input buffers in an address. */
static GPtrArray *loads_in(Term offset) {
  GPtrArray *loads = launch_inputs_of(offset);
  for (guint i = loads->len; i-- > 0;)
    if (!is_input_load(loads->pdata[i])) g_ptr_array_remove_index(loads, i);
  return loads;
}

bool indirect_address(const Obligation *obligation) {
  const Event *events[] = {obligation->event, obligation->other_event};
  for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
    if (events[i] && events[i]->kind == EVENT_ACCESS && events[i]->access.offset->sources & SOURCE_DATA) return true;
  return false;
}

Term indirect_same_source(const Job *job, const Obligation *obligation) {
  const Event *a = obligation->event, *b = obligation->other_event;
  Term loaded = term_part(a->access.offset, SOURCE_DATA);
  Term same = term_truth(job->pool, !term_is(loaded, 0) && loaded == term_part(b->access.offset, SOURCE_DATA) &&
                                        !((a->guard->sources | b->guard->sources) & SOURCE_DATA));
  g_autoptr(GPtrArray) inputs = launch_inputs_of(loaded);
  for (guint i = 0; i < inputs->len; i++) {
    Term input = inputs->pdata[i];
    Term place = term_has_role(input, ROLE_LOAD) ? input->operands[0] : input;
    if (place->sources & (SOURCE_DATA | SOURCE_APPROXIMATION) && place->sources & SOURCE_VARYING)
      return term_truth(job->pool, false);
    same = term_and(same, term_equal(place, other(job, obligation->other, place)));
  }
  return same;
}

static const char *source_of(const GPtrArray *loads) {
  return load_of(loads->pdata[0]) ? load_of(loads->pdata[0])->object->name : "memory";
}

static bool require(Job *job, Property property, const char *text) {
  ledger_require(job->entry, (Requirement){property, findings_text(job->findings, "%s", text), NULL});
  return true;
}

static bool require_within(Job *job, const Obligation *obligation, const GPtrArray *loads) {
  return require(job, obligation->property,
                 term_pool_text(job->pool, "the indices loaded from %s lie within %s", source_of(loads),
                                obligation->event->access.object->name));
}

/* Whether the kernel itself compares the loaded value with a limit from above. */
static bool is_limited(Term guard, Term load) {
  for (uint32_t i = 0; i < term_conjunct_count(guard); i++) {
    Term test = term_conjunct(guard, i);
    Term rest = NULL;
    if (test->kind == TERM_AT_MOST_ZERO && term_factor_out(test->operands[0], load, &rest)->low > 0 &&
        !(rest->sources & (SOURCE_DATA | SOURCE_VARYING)))
      return true;
  }
  return false;
}

static bool bounds_an_index(Term guard, Term load) {
  for (uint32_t i = 0; i < term_conjunct_count(guard); i++) {
    Term test = term_conjunct(guard, i);
    Term rest = NULL;
    if (test->kind == TERM_AT_MOST_ZERO && term_factor_out(test->operands[0], load, &rest)->high < 0 &&
        rest->sources & SOURCE_VARYING)
      return true;
  }
  return false;
}

static bool require_range(Job *job, const Obligation *obligation, const GPtrArray *loads) {
  const Event *event = obligation->event;
  Term fault = obligation->fault;
  /* Some contents must be safe, and a limit that the kernel tests must be the right one. */
  Term zeros = term_truth(job->pool, true);
  Term ones = zeros;
  Term tested = fault;
  bool limited = false;
  bool wide = false;
  for (guint i = 0; i < loads->len; i++) {
    Term load = loads->pdata[i];
    bool own = is_limited(event->guard, load);
    limited |= own;
    wide |= load->high >= INT32_MAX;
    tested = term_and(tested, own ? term_at_most(job_number(job, 0), load) : term_zero(load));
    zeros = term_and(zeros, term_zero(load));
    ones = term_and(ones, term_zero(term_plus(load, -1)));
  }
  Term rest = term_part(event->access.offset, SOURCE_DATA);
  bool clamped = wide && rest->high - rest->low < INT32_MAX / 2;
  if ((clamped && obligation->kind != REPLAY_MISALIGNED) ||
      (limited && !job_excludes(job, obligation->property, tested)))
    return false;
  if (!job_excludes(job, obligation->property, term_and(fault, zeros)) &&
      !job_excludes(job, obligation->property, term_and(fault, ones)))
    return false;
  if (obligation->kind == REPLAY_MISALIGNED)
    return require(job, obligation->property,
                   term_pool_text(job->pool, "the offsets loaded from %s keep accesses of %s aligned to %u bytes",
                                  source_of(loads), event->access.object->name, event->access.alignment));
  return require_within(job, obligation, loads);
}

bool indirect_require_distinct(Job *job, const Obligation *obligation, bool last_resort) {
  g_autoptr(GPtrArray) loads = loads_in(obligation->event->access.offset);
  g_autoptr(GPtrArray) others = loads_in(obligation->other_event->access.offset);
  g_autoptr(GPtrArray) strides = g_ptr_array_new();
  Term distinct = term_truth(job->pool, true);
  for (guint i = 0; i < loads->len; i++)
    for (guint j = 0; j < others->len; j++) {
      Term a = loads->pdata[i];
      Term b = other(job, obligation->other, others->pdata[j]);
      if (a->symbol != b->symbol || !term_has_role(a, ROLE_LOAD)) continue;
      Access places[2] = {{load_of(a)->object, .offset = a->operands[0], .size = job_number(job, 1)}};
      places[1] = places[0];
      places[1].offset = ((Term)others->pdata[j])->operands[0];
      Strided strided = strides_apart(job, obligation, &places[0], &places[1]);
      if (strided.count) g_ptr_array_add(strides, (gpointer)strided.text);
      distinct = term_and(distinct, term_implies(term_equal(a, b), strided.meet));
    }
  /* Indices that are in range do not wrap. */
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    if (event->kind != EVENT_WRAP || !(event->wrap.exact->sources & SOURCE_DATA) ||
        !term_contains(obligation->fault, term_monomial(event->wrap.wrapped, 0)))
      continue;
    Term fits = term_equal(event->wrap.exact, event->wrap.wrapped);
    distinct = TERM_AND(distinct, fits, other(job, obligation->other, fits));
  }
  Obligation rest = *obligation;
  rest.fault = term_and(obligation->fault, distinct);
  if (term_is_true(distinct) ||
      !(job_excludes(job, PROPERTY_RACES, rest.fault) || (last_resort && requirement_find(job, &rest, true))))
    return false;
  for (guint i = 0; i < strides->len; i++) require(job, PROPERTY_RACES, strides->pdata[i]);
  return require(job, PROPERTY_RACES,
                 term_pool_text(job->pool, "the indices loaded from %s are distinct and in range", source_of(loads)));
}

bool indirect_require_unwrapped(Job *job, const Obligation *obligation) {
  if (obligation->kind != REPLAY_RACE) return false;
  g_autoptr(GPtrArray) loads = loads_in(obligation->event->access.offset);
  Event pair[2] = {*obligation->event, *obligation->other_event};
  Term rest = term_without(obligation->fault, pair_overlap(job, obligation->other, &pair[0].access, &pair[1].access));
  for (guint i = job->trace->events->len; loads->len && i-- > 0;) {
    const Event *event = trace_event(job->trace, i);
    if (event->kind != EVENT_WRAP || !(event->wrap.exact->sources & SOURCE_DATA)) continue;
    Term turn = term_monomial(event->wrap.wrapped, 0);
    if (turn->kind != TERM_MODULO || event->wrap.wrapped != term_plus(turn, event->wrap.wrapped->constant)) continue;
    for (size_t j = 0; j < G_N_ELEMENTS(pair); j++)
      pair[j].access.offset =
          term_replace(pair[j].access.offset, turn, term_plus(event->wrap.exact, -event->wrap.wrapped->constant));
  }
  if (pair[0].access.offset == obligation->event->access.offset) return false;
  Obligation exact = *obligation;
  exact.event = &pair[0];
  exact.other_event = &pair[1];
  exact.fault = term_and(rest, pair_overlap(job, obligation->other, &pair[0].access, &pair[1].access));
  return strides_require(job, &exact, 1, true) && require_within(job, obligation, loads);
}

/* A limit that all threads load from one place, such as a count that an earlier kernel left. */
static bool require_limit(Job *job, const Obligation *obligation) {
  const Event *event = obligation->event;
  g_autoptr(GPtrArray) limits = loads_in(term_indicator(event->guard));
  Term small = term_truth(job->pool, true);
  for (guint i = limits->len; i-- > 0;) {
    Term limit = limits->pdata[i];
    if (limit->sources & SOURCE_THREAD || !load_of(limit) || ir_type_float(load_of(limit)->type) ||
        !bounds_an_index(event->guard, limit))
      g_ptr_array_remove_index(limits, i);
    else
      small = term_and(small, term_within(limit, 0, 1));
  }
  if (!limits->len || !job_excludes(job, obligation->property, term_and(obligation->fault, small))) return false;
  return require(job, obligation->property,
                 term_pool_text(job->pool, "the limit loaded from %s keeps accesses of %s in bounds", source_of(limits),
                                event->access.object->name));
}

/* In a loop from `starts[row]` to `starts[row + 1]`, the end is as much an index as the start. */
static void add_range_ends(Term guard, GPtrArray *loads) {
  g_autoptr(GPtrArray) tested = loads_in(term_indicator(guard));
  for (guint i = 0; i < tested->len; i++)
    if (((Term)tested->pdata[i])->symbol == ((Term)loads->pdata[0])->symbol &&
        !g_ptr_array_find(loads, tested->pdata[i], NULL))
      g_ptr_array_add(loads, tested->pdata[i]);
}

bool indirect_require(Job *job, const Obligation *obligation) {
  if (obligation->event->kind != EVENT_ACCESS) return false;
  g_autoptr(GPtrArray) loads = loads_in(obligation->event->access.offset);
  if (!loads->len) return obligation->kind == REPLAY_OUT_OF_BOUNDS && require_limit(job, obligation);
  if (obligation->kind == REPLAY_OUT_OF_BOUNDS) add_range_ends(obligation->event->guard, loads);
  if (obligation->kind == REPLAY_OUT_OF_BOUNDS || obligation->kind == REPLAY_MISALIGNED)
    return require_range(job, obligation, loads);
  return obligation->kind == REPLAY_RACE && indirect_require_distinct(job, obligation, false);
}
