/* What is asked of the ladder, and under which assumptions. */
#include "solver/solver.h"

#include "solver/ladder.h"

enum { TOTAL_BUDGET = 25000000 };
/* After a run of quick queries that stay open, the next get only a glance. */
enum { MOST_IN_VAIN = 2000000, HARD_QUERY = 100000 };

typedef struct {
  Term formula;
  GPtrArray *symbols;
} Assumption;

static void free_outcome(gpointer data) {
  Outcome *outcome = data;
  if (outcome->model) model_free(outcome->model);
  g_free(outcome);
}

const char *rung_name(Rung rung) {
  return (const char *[]){
      "folding", "earlier answers", "intervals", "search", "linear Z3", "exact Z3", "undecided"}[rung];
}

Solver *solver_new(TermPool *pool, SolverOptions options) {
  Solver *solver = g_new(Solver, 1);
  *solver = (Solver){.pool = pool,
                     .options = options,
                     .bit = symbol_new(pool, "bit", SOURCE_APPROXIMATION, 0, 1),
                     .assumptions = g_array_new(FALSE, FALSE, sizeof(Assumption)),
                     .outcomes = g_hash_table_new_full(NULL, NULL, NULL, free_outcome)};
  solver->bit->auxiliary = true;
  return solver;
}

void solver_free(Solver *solver) {
  for (guint i = 0; i < solver->assumptions->len; i++)
    g_ptr_array_unref(g_array_index(solver->assumptions, Assumption, i).symbols);
  g_array_unref(solver->assumptions);
  g_hash_table_unref(solver->outcomes);
  if (solver->backend) backend_free(solver->backend);
  if (solver->printer) backend_free(solver->printer);
  g_free(solver);
}

uint64_t solver_spent(const Solver *solver) {
  return solver->searched / VISITS_PER_STEP + (solver->backend ? backend_spent(solver->backend) : 0);
}
bool solver_exhausted(const Solver *solver) {
  return solver_spent(solver) > (solver->options.budget ? solver->options.budget : TOTAL_BUDGET);
}

/* Adds the symbols of a term, and of the facts about them. */
static void gather_symbols(Term term, GHashTable *seen, GPtrArray *symbols) {
  if (!term->sources || !g_hash_table_add(seen, (gpointer)term)) return;
  for (uint32_t i = 0; i < term->count; i++) gather_symbols(term->operands[i], seen, symbols);
  if (!term->symbol || !g_hash_table_add(seen, term->symbol)) return;
  if (symbols) g_ptr_array_add(symbols, term->symbol);
  if (term->symbol->fact) gather_symbols(term->symbol->fact, seen, symbols);
}

void solver_assume(Solver *solver, Term assumption) {
  for (uint32_t i = 0; i < term_conjunct_count(assumption); i++) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Assumption entry = {term_conjunct(assumption, i), g_ptr_array_new()};
    gather_symbols(entry.formula, seen, entry.symbols);
    g_array_append_val(solver->assumptions, entry);
  }
}

static bool touches(const Assumption *assumption, GHashTable *seen) {
  for (guint i = 0; i < assumption->symbols->len; i++)
    if (g_hash_table_contains(seen, assumption->symbols->pdata[i])) return true;
  return assumption->symbols->len == 0;
}

/* With `related`, only the assumptions that share symbols with the formula, directly or through others. */
static Term with_assumptions(const Solver *solver, Term formula, bool related) {
  if (!solver->assumptions->len) return formula;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) parts = g_ptr_array_new();
  g_ptr_array_add(parts, (gpointer)formula);
  for (guint next = 0; next < parts->len; next++) {
    gather_symbols(parts->pdata[next], seen, NULL);
    for (guint i = 0; i < solver->assumptions->len; i++) {
      const Assumption *assumption = &g_array_index(solver->assumptions, Assumption, i);
      if ((!related || touches(assumption, seen)) && !g_ptr_array_find(parts, assumption->formula, NULL))
        g_ptr_array_add(parts, (gpointer)assumption->formula);
    }
  }
  return term_join(solver->pool, TERM_ALL, (const Term *)parts->pdata, parts->len);
}

static Answer try_to_refute(Solver *solver, Term formula, Effort effort) {
  if (term_is_false(formula)) {
    ladder_count(solver, RUNG_FOLDING);
    return term_pool_spoiled(solver->pool) ? ANSWER_UNKNOWN : ANSWER_IMPOSSIBLE;
  }
  Term assumed = with_assumptions(solver, formula, true);
  /* Most proofs need nothing of how the launch's sizes are related, which is often the hardest part. */
  if (assumed != formula && ladder_has_product(term_without(assumed, formula))) {
    Answer alone = ladder_decide(solver, formula, MIN(effort, EFFORT_QUICK))->answer;
    if (alone == ANSWER_IMPOSSIBLE) return alone;
    /* What is too hard without them is seldom easier with them. */
    if (alone == ANSWER_UNKNOWN && effort <= EFFORT_QUICK) effort = MAX(effort - 1, EFFORT_PASSING);
  }
  return ladder_decide(solver, assumed, effort)->answer;
}

static bool refutes(Solver *solver, Term formula, Effort effort) {
  uint64_t before = solver_spent(solver);
  Answer answer =
      try_to_refute(solver, formula, effort == EFFORT_QUICK && solver->in_vain > MOST_IN_VAIN ? EFFORT_GLANCE : effort);
  uint64_t cost = solver_spent(solver) - before;
  if (answer == ANSWER_UNKNOWN && effort == EFFORT_QUICK) solver->in_vain += cost;
  if (answer == ANSWER_IMPOSSIBLE && cost > HARD_QUERY) solver->in_vain = 0;
  return answer == ANSWER_IMPOSSIBLE;
}

bool solver_refutes(Solver *solver, Term formula) { return refutes(solver, formula, EFFORT_PROOF); }
bool solver_refutes_quickly(Solver *solver, Term formula) { return refutes(solver, formula, EFFORT_QUICK); }

bool solver_refutes_at_a_glance(Solver *solver, Term formula) { return refutes(solver, formula, EFFORT_GLANCE); }

bool solver_refutes_in_passing(Solver *solver, Term formula) { return refutes(solver, formula, EFFORT_PASSING); }

Answer solver_check(Solver *solver, Term formula, const Model **model) {
  if (solver_refutes(solver, formula)) return ANSWER_IMPOSSIBLE;
  const Outcome *outcome = ladder_decide(solver, with_assumptions(solver, formula, false), EFFORT_MODEL);
  if (model) *model = outcome->model;
  return outcome->answer;
}

Answer solver_glance(Solver *solver, Term formula, const Model **model) {
  if (refutes(solver, formula, EFFORT_GLANCE)) return ANSWER_IMPOSSIBLE;
  if (term_is_false(formula)) return ANSWER_UNKNOWN;
  const Outcome *outcome = ladder_decide(solver, with_assumptions(solver, formula, false), EFFORT_GLANCE);
  if (model) *model = outcome->model;
  return outcome->answer;
}

bool solver_bounds_refute(Term formula) {
  g_autoptr(Network) network = network_new(formula);
  return !network_start(network) && !term_pool_spoiled(formula->pool);
}

void solver_dump(Solver *solver, Term formula, const char *title) {
  GString *out = solver->options.dump;
  if (!out) return;
  g_autoptr(Linearization) linear = linearization_new(with_assumptions(solver, formula, true), solver->bit);
  linearization_strengthen(linear);
  g_autofree char *comment = g_strdelimit(g_strdup(title), "\r\n", ' ');
  g_string_append_printf(out, "; %s\n(push)\n", comment);
  /* A backend of its own leaves the budget, and so every answer, as it would be without the dump. */
  if (!solver->printer) solver->printer = backend_new();
  backend_begin(solver->printer);
  backend_print(solver->printer, linear, out);
  backend_end(solver->printer);
  g_string_append(out, "(check-sat)\n(pop)\n");
}
