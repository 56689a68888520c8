/* Putting the equalities among a formula's conjuncts to use. Each gives an equivalent formula. For this folder only. */
#ifndef PARASOT_SOLVER_EQUALITIES_H
#define PARASOT_SOLVER_EQUALITIES_H

#include "solver/model.h"

/* Substitutes each variable that a conjunct fixes, which turns its products linear. */
Term equalities_fix(Term formula);
/* Makes a model of the fixed formula one of the original, whose functions are applied to other terms. */
void equalities_restore(Term formula, Model *model);
/* Writes one of two equal atoms for the other, so that their products cancel. */
Term equalities_unify(Term formula);

#endif
