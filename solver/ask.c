/* The rungs that ask Z3. */
#include "solver/ladder.h"

enum { FIRST_BUDGET = 30000, QUICK_BUDGET = 300000, QUERY_BUDGET = 2000000, MOST_ROUNDS = 40 };
/* Z3 counts nothing for taking a query in. */
enum { VISITS_TO_ASK = 9000, VISITS_TO_ASSERT = 60 };

static Backend *prepared;

void solver_prepare(void) {
  if (!prepared) prepared = backend_new();
}

static void begin(Solver *solver) {
  if (!solver->backend) solver->backend = prepared ? g_steal_pointer(&prepared) : backend_new();
  backend_begin(solver->backend);
}

/* One call of Z3. It leaves a model only if the real operations bear that out. */
static Answer ask(Solver *solver, const Linearization *linear, unsigned budget, Model **model) {
  solver->searched += VISITS_TO_ASK + (uint64_t)linear->assertions->len * VISITS_TO_ASSERT;
  Answer answer = backend_check(solver->backend, linear, budget);
  if (answer != ANSWER_POSSIBLE) return answer;
  Model *candidate = model_new();
  for (guint i = 0; i < linear->variables->len; i++) {
    Term variable = linear->variables->pdata[i];
    if (variable->symbol && variable->symbol != solver->bit)
      model_set(candidate, variable, backend_value(solver->backend, variable));
  }
  if (model_value(candidate,
                  term_join(solver->pool, TERM_ALL, (const Term *)linear->stated->pdata, linear->stated->len))) {
    *model = candidate;
    return ANSWER_POSSIBLE;
  }
  model_free(candidate);
  return ANSWER_POSSIBLE;
}

static Integer linear_value(void *backend, Term variable) { return backend_value(backend, variable); }

/* Z3 gets its full budget only once a long search has found no model. That search then takes `*network` away. */
static Answer ask_in_stages(Solver *solver, const Linearization *linear, Network **network, Outcome *outcome) {
  bool quick = outcome->effort <= EFFORT_QUICK;
  Answer answer = ask(solver, linear, quick || *network ? QUICK_BUDGET : QUERY_BUDGET, &outcome->model);
  if (answer != ANSWER_UNKNOWN || quick || !*network) return answer;
  answer = ladder_search(solver, g_steal_pointer(network), LONG_SEARCH, &outcome->model);
  if (answer == ANSWER_UNKNOWN) return ask(solver, linear, QUERY_BUDGET, &outcome->model);
  outcome->rung = RUNG_SEARCH;
  return answer;
}

Answer ask_linear(Solver *solver, Term formula, Network *network, Effort tried, Outcome *outcome) {
  Model **model = &outcome->model;
  g_autoptr(Linearization) linear = linearization_new(formula, solver->bit);
  unsigned budget = outcome->effort <= EFFORT_QUICK ? QUICK_BUDGET : QUERY_BUDGET;
  begin(solver);
  bool first = network && tried < EFFORT_GLANCE;
  Answer answer = first ? ask(solver, linear, FIRST_BUDGET, model) : ask_in_stages(solver, linear, &network, outcome);
  /* Most queries that are still open have a model, which more lemmas would only chase. */
  if (answer != ANSWER_IMPOSSIBLE && !*model && first && outcome->effort > EFFORT_PASSING) {
    Answer found = ladder_search(solver, network, QUICK_SEARCH, model);
    if (found != ANSWER_UNKNOWN) {
      outcome->rung = RUNG_SEARCH;
      answer = found;
    } else if (answer == ANSWER_UNKNOWN && outcome->effort > EFFORT_GLANCE) {
      answer = ask_in_stages(solver, linear, &network, outcome);
    }
  }
  uint64_t limit = outcome->effort <= EFFORT_GLANCE ? 0 : solver_spent(solver) + budget;
  bool strong = !linear->approximate;
  for (int round = 0; answer != ANSWER_IMPOSSIBLE && !*model && round < MOST_ROUNDS && solver_spent(solver) < limit;
       round++) {
    if (answer == ANSWER_UNKNOWN || !linearization_refine(linear, linear_value, solver->backend)) {
      if (strong) break;
      strong = true;
      linearization_strengthen(linear);
    }
    answer = ask_in_stages(solver, linear, &network, outcome);
  }
  backend_end(solver->backend);
  return answer == ANSWER_POSSIBLE && !*model ? ANSWER_UNKNOWN : answer;
}

Answer ask_confined(Solver *solver, Term formula, Model **model) {
  static const unsigned widths[] = {3, 7, 11};
  Answer answer = ANSWER_UNKNOWN;
  for (size_t i = 0; i < G_N_ELEMENTS(widths) && answer == ANSWER_UNKNOWN; i++) {
    g_autoptr(Linearization) linear = linearization_new(formula, solver->bit);
    if (!linear->approximate) break;
    bool complete = false;
    linearization_expand_bits(linear);
    linearization_assert(linear, linearization_confine(linear, widths[i], &complete));
    begin(solver);
    answer = ask(solver, linear, i + 1 < G_N_ELEMENTS(widths) ? QUICK_BUDGET : QUERY_BUDGET, model);
    backend_end(solver->backend);
    if ((answer == ANSWER_IMPOSSIBLE && !complete) || (answer == ANSWER_POSSIBLE && !*model)) answer = ANSWER_UNKNOWN;
  }
  return answer;
}
