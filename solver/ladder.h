/* The ladder that a formula climbs. For this folder only. */
#ifndef PARASOT_SOLVER_LADDER_H
#define PARASOT_SOLVER_LADDER_H

#include "solver/backend.h"
#include "solver/search.h"

/* Z3's work is counted in its steps, of which a million take about a tenth of a second, and the search's in visits. */
enum { VISITS_PER_STEP = 3, SHORT_SEARCH = 4000, QUICK_SEARCH = 60000, LONG_SEARCH = 1000000 };
enum { RECENT_MODELS = 3 };

typedef enum { EFFORT_PASSING = 1, EFFORT_GLANCE, EFFORT_QUICK, EFFORT_PROOF, EFFORT_MODEL } Effort;

typedef struct {
  Answer answer;
  Effort effort;
  Rung rung;
  Model *model;
} Outcome;

struct Solver {
  TermPool *pool;
  SolverOptions options;
  Backend *backend, *printer; /* each made on first use */
  Symbol *bit;
  uint64_t searched; /* nodes visited, and other work outside Z3's count in the same unit */
  uint64_t in_vain;  /* steps on quick queries that stayed open, since the last hard one that did not */
  GArray *assumptions;
  GHashTable *outcomes;               /* by formula, assumptions included */
  const Model *recent[RECENT_MODELS]; /* those that were hard to find, latest first */
};

/* ladder.c */
/* The outcome lives as long as the solver. */
const Outcome *ladder_decide(Solver *solver, Term formula, Effort effort);
/* With no network, the answer is unknown. */
Answer ladder_search(Solver *solver, Network *network, uint64_t budget, Model **model);
void ladder_count(const Solver *solver, Rung rung);
bool ladder_has_product(Term formula);

/* ask.c */
/* Z3 on the linear weakening, at the outcome's effort. `tried` is the effort of an earlier try, or 0. */
Answer ask_linear(Solver *solver, Term formula, Network *network, Effort tried, Outcome *outcome);
/* Z3 with each product expanded over a small factor. */
Answer ask_confined(Solver *solver, Term formula, Model **model);

#endif
