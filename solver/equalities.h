/* Putting the equalities among a formula's conjuncts to use. Each gives an equivalent formula. For this folder only. */
#ifndef PARASOT_SOLVER_EQUALITIES_H
#define PARASOT_SOLVER_EQUALITIES_H

#include "solver/term.h"

/* Substitutes each variable that a conjunct fixes, which turns its products linear. */
Term equalities_fix(Term formula);
/* Writes one of two equal atoms for the other, so that their products cancel. */
Term equalities_unify(Term formula);

#endif
