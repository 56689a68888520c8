/* A view with free strides, as in `dst[i*s0 + j*s1 + k*s2]`, races for most values that they could take. It is meant
 * for those that give each element a place of its own, and then two threads meet only if they agree on every index. */
#include "prove/job.h"

static bool is_fixed(Term atom) { return !(atom->sources & (SOURCE_VARYING | SOURCE_DATA)); }

static bool only_multiplies(Term offset, Term input) {
  for (uint32_t i = 0; i < term_monomial_count(offset); i++)
    for (uint32_t j = 0; j < term_factor_count(term_monomial(offset, i)); j++) {
      Term factor = term_factor(term_monomial(offset, i), j);
      if (!is_fixed(factor) && term_contains(factor, input)) return false;
    }
  return true;
}

/* Whether the inputs of a factor have no part in which threads run, or in what they do. */
static bool is_stride(const Job *job, const Obligation *obligation, Term offset, Term factor) {
  const Launch *launch = &job->instance->launch;
  g_autoptr(GPtrArray) inputs = instance_inputs_of(factor);
  bool stride = inputs->len && is_fixed(factor) && factor->sources & SOURCE_FREE;
  for (guint i = 0; stride && i < inputs->len; i++) {
    Term input = inputs->pdata[i];
    stride = only_multiplies(offset, input) && !input_of(input)->chosen && !input_of(input)->dimension &&
             !term_contains(obligation->event->guard, input) && !term_contains(obligation->other_event->guard, input);
    for (int axis = 0; axis < 3; axis++)
      stride &= !term_contains(launch->grid[axis], input) && !term_contains(launch->block[axis], input);
  }
  return stride;
}

static GPtrArray *strides_of(const Job *job, const Obligation *obligation, Term offset) {
  GPtrArray *strides = g_ptr_array_new();
  offset = term_part(offset, SOURCE_VARYING | SOURCE_DATA);
  for (uint32_t i = 0; i < term_monomial_count(offset); i++) {
    Term product = term_monomial(offset, i);
    for (uint32_t j = 0; j < term_factor_count(product); j++) {
      Term factor = term_factor(product, j);
      if (!is_stride(job, obligation, offset, factor)) continue;
      if (!g_ptr_array_find(strides, factor, NULL)) g_ptr_array_add(strides, (gpointer)factor);
      break;
    }
  }
  return strides;
}

Strided strides_apart(Job *job, const Obligation *obligation, const Access *a, const Access *b) {
  g_autoptr(GPtrArray) strides = strides_of(job, obligation, a->offset);
  Access pair[2] = {*a, *b};
  Term meet = term_truth(job->pool, true);
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < strides->len; i++) {
    Term first = term_factor_out(pair[0].offset, strides->pdata[i], &pair[0].offset);
    Term second = term_factor_out(pair[1].offset, strides->pdata[i], &pair[1].offset);
    meet = term_and(meet, term_equal(first, other(job, obligation->other, second)));
    g_string_append_printf(names, "%s%s", i ? ", " : "", instance_text(strides->pdata[i]));
  }
  meet = term_and(meet, pair_overlap(job, obligation->other, &pair[0], &pair[1]));
  bool plain = !strides->len;
  for (guint i = 0; i < strides->len; i++) plain |= term_contains(meet, strides->pdata[i]);
  if (plain) return (Strided){.meet = pair_overlap(job, obligation->other, a, b)};
  return (Strided){meet, strides->len,
                   term_pool_text(job->pool,
                                  strides->len > 1 ? "the strides %s keep the elements of %s apart"
                                                   : "the stride %s keeps the elements of %s apart",
                                  names->str, a->object->name)};
}

bool strides_require(Job *job, const Obligation *obligation, guint least, bool last_resort) {
  if (obligation->kind != REPLAY_RACE || obligation->event->access.object->space != SPACE_GLOBAL) return false;
  const Access *a = &obligation->event->access, *b = &obligation->other_event->access;
  Strided strided = strides_apart(job, obligation, a, b);
  if (strided.count < least) return false;
  Obligation apart = *obligation;
  apart.fault = term_and(term_without(obligation->fault, pair_overlap(job, obligation->other, a, b)), strided.meet);
  if (!job_excludes(job, PROPERTY_RACES, apart.fault) && !requirement_find(job, &apart, last_resort) &&
      !indirect_require_distinct(job, &apart, last_resort))
    return false;
  ledger_require(job->entry, (Requirement){PROPERTY_RACES, findings_text(job->findings, "%s", strided.text), NULL});
  return true;
}
