/* Indices that wrap. A value that is wrapped on purpose, as a hash is, goes through a shift, mask or remainder before
 * it indexes; one that overflows by accident is a summand of the offset as it stands. */
#include "prove/job.h"

enum { MOST_ROWS = 1 << 20 }; /* and columns, of a table that a loaded index plausibly selects from */

static bool is_summand(Term offset, Term atom) {
  for (uint32_t i = 0; i < term_monomial_count(offset); i++)
    for (uint32_t j = 0; j < term_factor_count(term_monomial(offset, i)); j++)
      if (term_factor(term_monomial(offset, i), j) == atom) return true;
  return false;
}

/* The atom that wrapping added. */
static Term wrapping_atom(const Event *wrap) {
  for (uint32_t i = 0; i < term_monomial_count(wrap->wrap.wrapped); i++)
    if (!is_summand(wrap->wrap.exact, term_factor(term_monomial(wrap->wrap.wrapped, i), 0)))
      return term_monomial(wrap->wrap.wrapped, i);
  return NULL;
}

/* A right shift leaves the atom a summand too, but with less than its weight. */
static bool indexes_unscaled(Term offset, Term wrapped, Term atom) {
  Term rest = NULL;
  Term weight = is_summand(offset, atom) ? term_factor_out(offset, atom, &rest) : NULL;
  return weight && term_is(term_modulo_by(weight, integer_abs(term_factor_out(wrapped, atom, &rest)->constant)), 0);
}

static bool check_use(Job *job, const Event *wrap, const Event *use);

static bool has_wide_size(Term product) {
  for (uint32_t i = 0; product->kind == TERM_PRODUCT && product->sources & SOURCE_VARYING && i < product->count; i++)
    if (term_has_role(product->operands[i], ROLE_INPUT) && input_of(product->operands[i])->wide &&
        product->operands[i]->high > UINT32_MAX)
      return true;
  return false;
}

static bool has_wide_argument(const Job *job, Term product) {
  const Launch *launch = &job->instance->launch;
  for (uint32_t i = 0; has_wide_size(product) && i < launch->argument_count; i++)
    if (ir_type_size(launch->arguments[i].type) == 8 && is_summand(product, launch->arguments[i].value)) return true;
  return false;
}

/* Whether the kernel elsewhere scales one of a product's block numbers by a 64-bit stride. */
static bool has_wide_sibling(const Job *job, Term product) {
  for (guint i = 0; product->kind == TERM_PRODUCT && product->count > 2 && i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    for (uint32_t j = 0; event_is_memory(event) && j < term_monomial_count(event->access.offset); j++)
      for (int axis = 0; axis < 3 && has_wide_argument(job, term_monomial(event->access.offset, j)); axis++)
        if (is_summand(product, job->geometry->block[axis]) &&
            is_summand(term_monomial(event->access.offset, j), job->geometry->block[axis]))
          return true;
  }
  return false;
}

/* A 32-bit product that was cut from a 64-bit size or loaded index, or that stands beside such a size: the code means
 * to take sizes at which it does not fit. */
static void check_narrowing(Job *job, const Event *wrap) {
  Term exact = wrap->wrap.exact;
  for (uint32_t i = 0; i < term_monomial_count(exact); i++) {
    Term product = term_monomial(exact, i);
    bool wide =
        wrap->wrap.narrowed ? has_wide_size(product) || term_scales_wide_load(product) : has_wide_sibling(job, product);
    for (guint j = wrap->order; wide && j < job->trace->events->len; j++) {
      const Event *use = trace_event(job->trace, j);
      if (!event_is_memory(use) || !term_contains(use->access.offset, product)) continue;
      Event cut = *wrap;
      cut.wrap.narrowed = true;
      cut.wrap.wrapped =
          term_plus(term_modulo_by(term_plus(exact, INT32_MAX + (Integer)1), INTEGER_POWER(32)), INT32_MIN);
      if (!ir_type_signed(wrap->wrap.type)) cut.wrap.wrapped = term_modulo_by(exact, INTEGER_POWER(32));
      if (job_first(job, REPLAY_OVERFLOW, UINT32_MAX, UINT32_MAX)) check_use(job, &cut, use);
      return;
    }
  }
}

static bool has_arbitrary_input(Term term) {
  g_autoptr(GPtrArray) inputs = instance_inputs_of(term);
  for (guint i = 0; i < inputs->len; i++)
    if (!input_of(inputs->pdata[i])->chosen && !input_of(inputs->pdata[i])->extent &&
        !input_of(inputs->pdata[i])->dimension)
      return true;
  return false;
}

static bool check_use(Job *job, const Event *wrap, const Event *use) {
  Term exact = wrap->wrap.exact;
  Term too_large = term_less(wrap->wrap.wrapped, exact);
  /* Below zero, an access of an object of known size is plainly out of bounds, and is reported so. */
  Term wraps =
      use->access.object->size || wrap->wrap.narrowed ? too_large : term_not(term_equal(exact, wrap->wrap.wrapped));
  g_autoptr(GPtrArray) inputs = launch_inputs_of(exact);
  for (guint i = 0; exact->sources & SOURCE_DATA && i < inputs->len; i++)
    wraps = term_and(wraps, term_within(inputs->pdata[i], 0, MOST_ROWS));
  /* Sizes are assumed to fit, so failing to show that a narrow one need not leaves nothing unknown. */
  Obligation obligation = {wrap->wrap.narrowed ? PROPERTY_COUNT : PROPERTY_BOUNDS,
                           REPLAY_OVERFLOW,
                           term_and(use->guard, wraps),
                           wrap,
                           .question = "whether an index overflows",
                           .no_requirement = wrap->wrap.narrowed,
                           .whatever_the_host = wrap->wrap.narrowed};
  Counterexample found;
  if (!job_settle(job, &obligation, &found)) return false;
  found.level = LEVEL_WARNING;
  found.fault.sites[0].place = wrap->place;
  Integer value = model_value(found.model, exact);
  Finding *finding = report_finding(job, value < 0 && !ir_type_signed(wrap->wrap.type) ? "CU323" : "CU305",
                                    PROPERTY_BOUNDS, &obligation, &found);
  finding->message =
      findings_text(job->findings, "index overflow: in %s this should be %s, which does not fit %u bits %s",
                    report_thread(job, &found, 0), report_number(job, value), 8 * ir_type_size(wrap->wrap.type),
                    ir_type_signed(wrap->wrap.type) ? "with a sign" : "without a sign");
  finding->detail =
      findings_text(job->findings, "it becomes %s, and indexes %s",
                    report_number(job, model_value(found.model, wrap->wrap.wrapped)), use->access.object->name);
  finding->advice = value < 0 ? "convert to a signed type before subtracting, and guard the result"
                              : "convert an operand to a 64-bit type before the arithmetic";
  if (use->place != wrap->place)
    findings_relate(finding, findings_place(job->findings, job->module, use->place), "the access");
  return true;
}

void check_overflows(Job *job) {
  g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *wrap = trace_event(job->trace, i);
    if (wrap->kind != EVENT_WRAP) continue;
    if (wrap->wrap.exact == wrap->wrap.wrapped) {
      if (!(wrap->wrap.narrowed && wrap->wrap.exact->sources & SOURCE_DATA))
        job_assume(job, "sums and products of free sizes fit their types");
      if (ir_type_size(wrap->wrap.type) == 4) check_narrowing(job, wrap);
      continue;
    }
    Term atom = wrapping_atom(wrap);
    if (!atom || ir_type_size(wrap->wrap.type) < 4 ||
        wrap->wrap.exact->sources & (SOURCE_DATA | SOURCE_APPROXIMATION) || has_arbitrary_input(wrap->wrap.exact))
      continue;
    for (guint j = i; j < job->trace->events->len; j++) {
      const Event *use = trace_event(job->trace, j);
      if (!event_is_memory(use) || !indexes_unscaled(use->access.offset, wrap->wrap.wrapped, atom)) continue;
      if (!g_hash_table_contains(reported, atom) && check_use(job, wrap, use))
        g_hash_table_add(reported, (gpointer)atom);
      if (g_hash_table_contains(reported, atom)) job_first(job, REPLAY_OVERFLOW, use->place, 0);
    }
  }
}
