/* Settling one obligation, and keeping the ledger. */
#include "prove/job.h"

enum { MOST_FAILED_REPLAYS = 12, MOST_SECOND_LOOKS = 24, SUSPECT_WEIGHT = 6, BUDGET_FOR_SECOND_LOOKS = 1200000 };

static char *key_of(unsigned kind, IrId first, IrId second) {
  return g_strdup_printf("%u %u %u", kind, MIN(first, second), MAX(first, second));
}
bool job_first(Job *job, unsigned kind, IrId first, IrId second) {
  return g_hash_table_add(job->settled, key_of(kind, first, second));
}

bool job_seen(const Job *job, unsigned kind, IrId first, IrId second) {
  g_autofree char *key = key_of(kind, first, second);
  return g_hash_table_contains(job->settled, key);
}

void job_unknown(Job *job, Property property, IrId place, const char *reason) {
  if (property == PROPERTY_COUNT) return;
  if (job->entry->verdicts[property] < VERDICT_UNKNOWN && job->solver)
    job->lost_at[property] = solver_spent(job->solver);
  Place where = place ? findings_place(job->findings, job->module, place) : job->entry->place;
  ledger_unknown(job->entry, (Unknown){property, findings_text(job->findings, "%s", reason), where});
}

void job_assume(Job *job, const char *text) { ledger_assume(job->entry, findings_text(job->findings, "%s", text)); }

void job_lean_on(Job *job, Property property, Property on, IrId place) {
  Verdict verdict = on == PROPERTY_BARRIERS ? job->phases : job->entry->verdicts[on];
  if (verdict == VERDICT_PROVED) return;
  if (verdict >= VERDICT_UNKNOWN)
    job_unknown(job, property, place,
                term_pool_text(job->pool, "it rests on the proof of %s, which is missing", property_name(on)));
  job_share_requirements(job, property, on);
}

void job_share_requirements(Job *job, Property property, Property on) {
  GArray *listed = job->entry->requirements;
  for (guint i = 0, count = listed->len; i < count; i++) {
    Requirement requirement = g_array_index(listed, Requirement, i);
    if (requirement.property != on) continue;
    requirement.property = property;
    ledger_require(job->entry, requirement);
  }
}

static bool lists_every_requirement(const Job *job, Property property) {
  for (guint i = 0; i < job->requirements->len; i++)
    if (!job_seen(job, TOPIC_REQUIREMENT + property, g_array_index(job->requirements, Condition, i).holds->id, 0))
      return false;
  return true;
}

bool job_excludes(Job *job, Property property, Term fault) {
  GArray *all = job->requirements;
  if (!all->len) return solver_refutes(job->solver, fault);
  if (lists_every_requirement(job, property) && (solver_refutes_at_a_glance(job->solver, fault) ||
                                                 solver_refutes_quickly(job->solver, conditions_apply(all, fault))))
    return true;
  /* A property that is conditional already has nothing to gain from a long search for an outright proof. */
  bool outright = property == PROPERTY_COUNT || job->entry->verdicts[property] == VERDICT_PROVED;
  if ((outright ? solver_refutes : solver_refutes_quickly)(job->solver, fault)) return true;
  if (!solver_refutes(job->solver, conditions_apply(all, fault))) return false;
  g_autoptr(GArray) needed = g_array_copy(all);
  for (guint i = needed->len; needed->len > 1 && i-- > 0;) {
    Condition condition = g_array_index(needed, Condition, i);
    if (job_seen(job, TOPIC_REQUIREMENT + property, condition.holds->id, 0)) continue;
    g_array_remove_index(needed, i);
    if (!solver_refutes_quickly(job->solver, conditions_apply(needed, fault))) g_array_insert_val(needed, i, condition);
  }
  for (guint i = 0; i < needed->len; i++) requirement_list(job, property, &g_array_index(needed, Condition, i));
  return true;
}

bool job_is_done_with(const Job *job, Property property) {
  Verdict verdict = job->entry->verdicts[property];
  if (verdict == VERDICT_UNKNOWN && solver_spent(job->solver) - job->lost_at[property] > BUDGET_FOR_SECOND_LOOKS)
    return true;
  return verdict >= VERDICT_UNKNOWN &&
         (job->second_looks[property] >= MOST_SECOND_LOOKS || solver_exhausted(job->solver));
}

bool job_can_skip(Job *job, Property property, Term fault) {
  if (property == PROPERTY_COUNT || job->entry->verdicts[property] < VERDICT_UNKNOWN ||
      job->instance->solver_options.dump)
    return false;
  if (job_is_done_with(job, property)) return true;
  fault = conditions_apply(job->requirements, fault);
  Answer answer = solver_glance(job->solver, fault, NULL);
  bool skips = answer != ANSWER_POSSIBLE ||
               (job->entry->verdicts[property] == VERDICT_DISPROVED && requirement_is_raggedness(job, fault));
  job->second_looks[property] += skips && answer != ANSWER_IMPOSSIBLE;
  return skips;
}

typedef struct {
  bool free, opaque;
} Inputs;

/* Whether the solver chooses some of the values of the launch, rather than the program. */
static Inputs inputs_of_launch(const Job *job, Term fault) {
  const Geometry *geometry = job->geometry;
  const Launch *launch = &job->instance->launch;
  Inputs inputs = {.opaque = launch->partial};
  g_autoptr(GPtrArray) terms = g_ptr_array_new();
  g_ptr_array_add(terms, (gpointer)fault);
  for (int axis = 0; axis < 3; axis++) {
    if (term_contains(fault, geometry->thread[axis])) g_ptr_array_add(terms, (gpointer)launch->block[axis]);
    if (term_contains(fault, geometry->block[axis])) g_ptr_array_add(terms, (gpointer)launch->grid[axis]);
    if (term_contains(fault, geometry->block_size[axis])) g_ptr_array_add(terms, (gpointer)launch->block[axis]);
    if (term_contains(fault, geometry->grid_size[axis])) g_ptr_array_add(terms, (gpointer)launch->grid[axis]);
  }
  for (guint i = 0; i < terms->len; i++) {
    g_autoptr(GPtrArray) variables = instance_inputs_of(terms->pdata[i]);
    for (guint j = 0; j < variables->len; j++) {
      inputs.free |= !input_of(variables->pdata[j])->chosen;
      inputs.opaque |= input_of(variables->pdata[j])->opaque;
    }
  }
  return inputs;
}

static const char *why_open(const Job *job, const Obligation *obligation, Answer answer, bool unseen) {
  const char *cause = "the solver's counterexample does not replay";
  if (answer != ANSWER_POSSIBLE)
    cause = solver_exhausted(job->solver) ? "the solver's budget for this kernel ran out"
                                          : "the solver could not decide it";
  else if (unseen)
    cause = "it depends on a value that the host computes out of view";
  else if (obligation->fault->sources & SOURCE_DATA)
    cause = "it depends on values loaded from memory";
  else if (obligation->fault->sources & SOURCE_APPROXIMATION)
    cause = "it depends on a value that has no closed form";
  return term_pool_text(job->pool, "%s: %s", obligation->question, cause);
}

/* Whether no choice of the free inputs avoids a fault. A formula that only bounds the fault needs replay to say so. */
static bool is_inevitable(Job *job, const Obligation *obligation, bool opaque) {
  /* Round values say little of where an index lands, if the host chooses them out of view. */
  bool placed = obligation->event->kind == EVENT_ACCESS &&
                (obligation->kind == REPLAY_OUT_OF_BOUNDS || obligation->event->access.object->space == SPACE_GLOBAL);
  if (opaque && placed &&
      (job->instance->launch.general || obligation->event->access.offset->sources & (SOURCE_FREE | SOURCE_LOOP)))
    return false;
  Term rounded = requirement_is_hopeless(job, obligation->fault);
  if (!rounded || (obligation->kind != REPLAY_UNINITIALIZED && !(rounded->sources & SOURCE_APPROXIMATION)))
    return rounded;
  const Model *model = NULL;
  Counterexample found;
  return solver_glance(job->solver, rounded, &model) == ANSWER_POSSIBLE &&
         witness_confirm(job, obligation, rounded, model, &found);
}

/* Sizes that are all the same are only one of the ways in which a caller may lay out a buffer. */
static bool has_free_pitch(const Obligation *obligation) {
  if (obligation->kind != REPLAY_RACE) return false;
  g_autoptr(GPtrArray) inputs = instance_inputs_of(obligation->event->access.offset);
  return obligation->event->access.object->space == SPACE_GLOBAL && inputs->len > 1;
}

bool job_settle(Job *job, const Obligation *obligation, Counterexample *found) {
  const Event *event = obligation->event;
  if (job->instance->solver_options.dump)
    solver_dump(job->solver, obligation->fault,
                term_pool_text(job->pool, "%s, line %u: %s", job->entry->name,
                               ir_range(job->module, event->place)->line, obligation->question));
  if (job_can_skip(job, obligation->property, obligation->fault) ||
      job_excludes(job, obligation->property, obligation->fault))
    return false;
  if (obligation->property != PROPERTY_COUNT && job->entry->verdicts[obligation->property] >= VERDICT_UNKNOWN)
    job->second_looks[obligation->property] += SUSPECT_WEIGHT;
  Inputs inputs = inputs_of_launch(job, obligation->fault);
  if (!obligation->no_requirement &&
      ((inputs.free && (strides_require(job, obligation, 2, false) || requirement_find(job, obligation, false) ||
                        strides_require(job, obligation, 1, false))) ||
       indirect_require(job, obligation)))
    return false;

  Term formula = conditions_apply(job->requirements, obligation->fault);
  const Model *model = NULL;
  Answer answer =
      job->failed_replays < MOST_FAILED_REPLAYS ? solver_check(job->solver, formula, &model) : ANSWER_UNKNOWN;
  if (answer == ANSWER_IMPOSSIBLE) {
    for (guint i = 0; i < job->requirements->len; i++)
      requirement_list(job, obligation->property, &g_array_index(job->requirements, Condition, i));
    return false;
  }
  bool certain = answer == ANSWER_POSSIBLE && (!inputs.free || is_inevitable(job, obligation, inputs.opaque));
  /* A value that the host computes out of sight may well avoid a fault that only some values cause. */
  bool unseen = answer == ANSWER_POSSIBLE && inputs.opaque && !certain && !obligation->whatever_the_host;
  bool contrived = false;
  if (answer == ANSWER_POSSIBLE && !unseen && inputs.free && !obligation->no_requirement) {
    Term plausible = requirement_plausible_inputs(job, obligation);
    formula = term_and(formula, plausible);
    contrived = !model_value(model, plausible) && solver_glance(job->solver, formula, &model) != ANSWER_POSSIBLE;
  }
  if (answer == ANSWER_POSSIBLE && !unseen && !contrived && witness_confirm(job, obligation, formula, model, found) &&
      (found->replayed || !inputs.opaque)) {
    found->level = certain && !inputs.opaque && !(inputs.free && has_free_pitch(obligation)) && found->replayed &&
                           !found->fault.tainted && !found->fault.lane_ended
                       ? LEVEL_ERROR
                       : LEVEL_WARNING;
    return true;
  }
  if (inputs.free && !obligation->no_requirement &&
      (strides_require(job, obligation, 1, true) || requirement_find(job, obligation, true) ||
       indirect_require_unwrapped(job, obligation)))
    return false;
  job->failed_replays++;
  if (answer == ANSWER_POSSIBLE && !unseen && obligation->fault->sources & (SOURCE_DATA | SOURCE_APPROXIMATION))
    job->hangs_on_values = true;
  job_unknown(job, obligation->property, event->place,
              contrived
                  ? term_pool_text(job->pool,
                                   "%s: it takes enormous sizes or cramped strides, which no short condition rules out",
                                   obligation->question)
                  : why_open(job, obligation, answer, unseen));
  return false;
}
