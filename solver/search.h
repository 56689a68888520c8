/* Deciding a formula by splitting the intervals of its applications. It follows the real operations, so it is at home
 * with products and bits; it finds most models at once, and exhausts small domains. */
#ifndef PARASOT_SOLVER_SEARCH_H
#define PARASOT_SOLVER_SEARCH_H

#include "solver/domains.h"
#include "solver/model.h"

/* Each works on a started network, and visits about `budget` nodes. The caller frees the model. */
/* Tries every case in order, smallest values first. */
Answer search_exhaust(Network *network, uint64_t budget, Model **model);
/* Tries scattered cases, the same ones on every run. */
Answer search_probe(Network *network, uint64_t budget, Model **model);
/* Keeps what it can of the model of another formula, and never answers that there is none. */
Answer search_near(Network *network, const Model *old, uint64_t budget, Model **model);

#endif
