/* Decides formulas by a ladder, cheapest rung first: the folding that built the term, narrowing of intervals, search,
 * Z3 on a linear weakening of the formula, and Z3 with each product expanded exactly over small factors.
 *
 * "Impossible" is always a proof, and "possible" always comes with a model that was evaluated and found true. Budgets
 * count steps, not time, so answers repeat. */
#ifndef PARASOT_SOLVER_SOLVER_H
#define PARASOT_SOLVER_SOLVER_H

#include "solver/term.h"

typedef struct Solver Solver;
typedef struct Model Model;

typedef enum { ANSWER_IMPOSSIBLE, ANSWER_POSSIBLE, ANSWER_UNKNOWN } Answer;

/* The rung that settled a query. */
typedef enum {
  RUNG_FOLDING,
  RUNG_MEMORY,
  RUNG_BOUNDS,
  RUNG_SEARCH,
  RUNG_LINEAR,
  RUNG_EXACT,
  RUNG_NONE,
  RUNG_COUNT
} Rung;
const char *rung_name(Rung rung);

typedef struct {
  uint64_t *queries; /* or NULL: counts by Rung */
  bool z3_only;      /* no narrowing and no search */
  GString *dump;     /* or NULL: receives SMT-LIB from solver_dump */
  uint64_t budget;   /* in steps, for all of the solver's work; 0 for the usual one */
} SolverOptions;

/* Sets Z3 up for the next solver that needs it, so that processes forked from here need not each do so. */
void solver_prepare(void);

Solver *solver_new(TermPool *pool, SolverOptions options);
void solver_free(Solver *solver);

/* Every later formula is decided together with this one. */
void solver_assume(Solver *solver, Term assumption);
/* Whether the budget for all of this solver's work is spent. Every answer that takes more than intervals is then
 * unknown. */
bool solver_exhausted(const Solver *solver);
uint64_t solver_spent(const Solver *solver);

/* `model` may be NULL. A model lives as long as the solver. */
Answer solver_check(Solver *solver, Term formula, const Model **model);
/* The same with little effort, for what would be nice to know. */
Answer solver_glance(Solver *solver, Term formula, const Model **model);
/* Whether the formula is impossible. It looks for no model; each gives up sooner than the last. */
bool solver_refutes(Solver *solver, Term formula);
bool solver_refutes_quickly(Solver *solver, Term formula);
bool solver_refutes_at_a_glance(Solver *solver, Term formula);
/* Cheaper still: it spends nothing on finding a model, which makes it suit a query that is likely to have one. */
bool solver_refutes_in_passing(Solver *solver, Term formula);

/* Whether narrowing the intervals of its terms, with no search and no assumption, shows a formula impossible. */
bool solver_bounds_refute(Term formula);

/* Writes the linear form of a formula, if dumping. */
void solver_dump(Solver *solver, Term formula, const char *title);

/* A formula's value is 1 or 0. An application that the model leaves open is as near to zero as it can be. */
Integer model_value(const Model *model, Term term);
const GPtrArray *model_applications(const Model *model);

/* A model in which each term in turn is as near to zero as the earlier ones allow. */
const Model *solver_shrink(Solver *solver, Term formula, const Model *model, const Term *terms, uint32_t count);

#endif
