/* Building a model. For this folder only. */
#ifndef PARASOT_SOLVER_MODEL_H
#define PARASOT_SOLVER_MODEL_H

#include "solver/solver.h"

Model *model_new(void);
Model *model_copy(const Model *model);
void model_free(Model *model);
void model_set(Model *model, Term application, Integer value);
/* The value of one of model_applications. */
Integer model_value_at(const Model *model, guint index);

#endif
