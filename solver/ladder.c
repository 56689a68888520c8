#include "solver/ladder.h"

#include "solver/equalities.h"
#include "solver/evaluate.h"
#include "solver/parts.h"

enum { VISITS_TO_BUILD = 4, MOST_EXPONENTS = 32, MOST_ENUMERATED_STEPS = 30000, MOST_ENUMERATED_BIT_STEPS = 1500000 };

void ladder_count(const Solver *solver, Rung rung) {
  if (solver->options.queries) solver->options.queries[rung]++;
}

static bool has_kind(Term formula, TermKind first, TermKind last) {
  g_autoptr(GPtrArray) subterms = term_subterms(formula, 0);
  for (guint i = 0; i < subterms->len; i++) {
    TermKind kind = ((Term)subterms->pdata[i])->kind;
    if (kind >= first && kind <= last) return true;
  }
  return false;
}

static bool has_bit_operation(Term formula) { return has_kind(formula, TERM_BIT_AND, TERM_POWER); }
bool ladder_has_product(Term formula) { return has_kind(formula, TERM_PRODUCT, TERM_PRODUCT); }

/* Tries every value of a formula's variables, if they are few. Bit operations are hard for Z3, so they get longer. */
static Answer enumerate(Solver *solver, Term formula, Model **model) {
  g_autoptr(Evaluator) evaluator = evaluator_new(NULL, NULL);
  uint32_t slot = evaluator_add(evaluator, formula);
  const GPtrArray *inputs = evaluator_inputs(evaluator);
  for (guint i = 0; i < inputs->len; i++) {
    Term input = inputs->pdata[i];
    if (!term_is_variable(input) || input->symbol->fact) return ANSWER_UNKNOWN;
  }
  Integer work = integer_multiply(evaluator_domain_size(inputs), evaluator_step_count(evaluator));
  if (work > MOST_ENUMERATED_BIT_STEPS || (work > MOST_ENUMERATED_STEPS && !has_bit_operation(formula)))
    return ANSWER_UNKNOWN;
  evaluator_first(evaluator, inputs);
  do {
    solver->searched += evaluator_step_count(evaluator) / 2;
    if (!evaluator_run(evaluator)) return ANSWER_UNKNOWN;
    if (!evaluator_value(evaluator, slot)) continue;
    *model = model_new();
    for (guint i = 0; i < inputs->len; i++)
      model_set(*model, inputs->pdata[i], evaluator_value(evaluator, evaluator_add(evaluator, inputs->pdata[i])));
    return ANSWER_POSSIBLE;
  } while (evaluator_next(evaluator, inputs));
  return ANSWER_IMPOSSIBLE;
}

Answer ladder_search(Solver *solver, Network *network, uint64_t budget, Model **model) {
  if (!network) return ANSWER_UNKNOWN;
  uint64_t before = network->work;
  Answer answer = search_exhaust(network, budget / 2, model);
  if (answer == ANSWER_UNKNOWN) answer = search_probe(network, budget / 2, model);
  solver->searched += network->work - before;
  return answer;
}

static Answer search_from(Solver *solver, Network *network, const Model *old, Model **model) {
  uint64_t before = network->work;
  Answer answer = search_near(network, old, SHORT_SEARCH, model);
  solver->searched += network->work - before;
  return answer;
}

/* One query mostly shares its hard conjuncts with the last. */
static Answer search_from_recent(Solver *solver, Network *network, Model **model) {
  for (size_t i = 0; i < RECENT_MODELS && solver->recent[i]; i++)
    if (search_from(solver, network, solver->recent[i], model) == ANSWER_POSSIBLE) return ANSWER_POSSIBLE;
  return ANSWER_UNKNOWN;
}

static void remember(Solver *solver, const Model *model) {
  for (size_t i = RECENT_MODELS; --i > 0;) solver->recent[i] = solver->recent[i - 1];
  solver->recent[0] = model;
}

/* A variable with few values, of which some power of two is made. */
static Term exponent_in(const Network *network, Interval *range) {
  for (uint32_t i = 0; i < network->count; i++) {
    Term term = network->nodes[i].term;
    if (term->kind != TERM_POWER || !term_is_variable(term->operands[0])) continue;
    *range = network->domains[network->nodes[i].operands[0]];
    if (range->high - range->low < MOST_EXPONENTS) return term->operands[0];
  }
  return NULL;
}

/* Masks and shifts by a known power fold to digits, so each exponent is a far easier query than all together. */
static Answer split_on(Solver *solver, Term formula, Term exponent, Interval range, Outcome *outcome) {
  for (Integer value = range.low; value <= range.high; value++) {
    const Outcome *part =
        ladder_decide(solver, term_and(formula, term_zero(term_plus(exponent, -value))), outcome->effort);
    outcome->rung = MAX(outcome->rung, part->rung);
    if (part->model) outcome->model = model_copy(part->model);
    if (part->answer != ANSWER_IMPOSSIBLE) return part->answer;
  }
  return ANSWER_IMPOSSIBLE;
}

/* Each part is an easier query than the whole, and is likely to come again. Returns false if the parts have models that
 * could not be put together. */
static bool decide_parts(Solver *solver, const Parts *parts, Network *network, Outcome *outcome, Answer *answer) {
  Model *merged = model_new();
  *answer = ANSWER_POSSIBLE;
  for (guint i = 0; i < parts->formulas->len && *answer != ANSWER_IMPOSSIBLE; i++) {
    const Outcome *part = ladder_decide(solver, parts->formulas->pdata[i], outcome->effort);
    outcome->rung = MAX(outcome->rung, part->rung);
    if (part->answer != ANSWER_POSSIBLE) *answer = part->answer;
    const GPtrArray *applications = part->model ? model_applications(part->model) : NULL;
    for (guint j = 0; applications && j < applications->len; j++)
      if (g_hash_table_lookup(parts->owners, applications->pdata[j]) == parts->formulas->pdata[i])
        model_set(merged, applications->pdata[j], model_value_at(part->model, j));
  }
  bool settled = *answer != ANSWER_POSSIBLE || search_from(solver, network, merged, &outcome->model) == *answer;
  if (!settled) *answer = ANSWER_UNKNOWN;
  model_free(merged);
  return settled;
}

/* Returns false if there is a model, but it does not carry over. */
static bool decide_unified(Solver *solver, Term unified, Network *network, Outcome *outcome, Answer *answer) {
  const Outcome *own = ladder_decide(solver, unified, outcome->effort);
  outcome->rung = MAX(outcome->rung, own->rung);
  *answer = own->model ? search_from(solver, network, own->model, &outcome->model) : own->answer;
  return *answer == own->answer;
}

static Answer climb(Solver *solver, Term formula, Effort tried, Outcome *outcome) {
  Answer answer = ANSWER_UNKNOWN;
  g_autoptr(Network) network = NULL;
  if (!solver->options.z3_only) {
    formula = equalities_fix(formula);
    network = network_new(formula);
    outcome->rung = RUNG_BOUNDS;
    bool consistent = network_start(network);
    solver->searched += network->work + (uint64_t)network->count * VISITS_TO_BUILD;
    if (!consistent) return ANSWER_IMPOSSIBLE;
    if (solver_exhausted(solver)) return ANSWER_UNKNOWN;
    outcome->rung = RUNG_SEARCH;
    if (!tried) answer = ladder_search(solver, network, SHORT_SEARCH, &outcome->model);
    if (!tried && answer == ANSWER_UNKNOWN) answer = search_from_recent(solver, network, &outcome->model);
    if (answer != ANSWER_UNKNOWN) return answer;
    g_auto(Parts) parts = parts_of(formula);
    if (parts.formulas->len > 1 && decide_parts(solver, &parts, network, outcome, &answer)) return answer;
    Term unified = ladder_has_product(formula) ? equalities_unify(formula) : formula;
    if (unified != formula && decide_unified(solver, unified, network, outcome, &answer)) return answer;
    Interval range = {0};
    Term exponent = exponent_in(network, &range);
    if (exponent && range.low < range.high) return split_on(solver, formula, exponent, range, outcome);
    if (!tried) answer = enumerate(solver, formula, &outcome->model);
  }
  if (answer != ANSWER_UNKNOWN || solver_exhausted(solver)) return answer;
  outcome->rung = RUNG_LINEAR;
  if (tried < EFFORT_PROOF) answer = ask_linear(solver, formula, network, tried, outcome);
  if (answer != ANSWER_UNKNOWN || outcome->effort != EFFORT_MODEL) return answer;
  outcome->rung = RUNG_SEARCH;
  answer = ladder_search(solver, network, LONG_SEARCH, &outcome->model);
  if (answer != ANSWER_UNKNOWN) return answer;
  outcome->rung = RUNG_EXACT;
  return ask_confined(solver, formula, &outcome->model);
}

const Outcome *ladder_decide(Solver *solver, Term formula, Effort effort) {
  Outcome *outcome = g_hash_table_lookup(solver->outcomes, formula);
  if (!outcome) {
    outcome = g_new(Outcome, 1);
    *outcome = (Outcome){.answer = ANSWER_UNKNOWN};
    g_hash_table_insert(solver->outcomes, (gpointer)formula, outcome);
  }
  Effort tried = outcome->effort;
  if (outcome->answer != ANSWER_UNKNOWN || tried >= effort) {
    ladder_count(solver, RUNG_MEMORY);
    return outcome;
  }
  outcome->effort = effort;
  uint64_t before = solver_spent(solver);
  outcome->answer = climb(solver, formula, tried, outcome);
  if (outcome->model && !solver->options.z3_only) equalities_restore(formula, outcome->model);
  if (term_pool_spoiled(solver->pool)) outcome->answer = ANSWER_UNKNOWN;
  if (outcome->model && solver_spent(solver) - before > SHORT_SEARCH / VISITS_PER_STEP)
    remember(solver, outcome->model);
  ladder_count(solver, outcome->answer == ANSWER_UNKNOWN ? RUNG_NONE : outcome->rung);
  return outcome;
}
