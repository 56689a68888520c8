/* A conjunction cut into parts that have no application in common, so that it holds exactly where each part does. For
 * this folder only. */
#ifndef PARASOT_SOLVER_PARTS_H
#define PARASOT_SOLVER_PARTS_H

#include "solver/term.h"

typedef struct {
  GPtrArray *formulas;
  GHashTable *owners; /* for each application that bears on a part, that part's formula */
} Parts;

Parts parts_of(Term formula);
void parts_clear(Parts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parts, parts_clear)

#endif
