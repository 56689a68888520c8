/* Models: the values of applications, and making them small. */
#include "solver/model.h"

#include "solver/evaluate.h"

struct Model {
  GPtrArray *applications;
  GArray *values;
};

Model *model_new(void) {
  Model *model = g_new(Model, 1);
  *model = (Model){g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(Integer))};
  return model;
}

Model *model_copy(const Model *model) {
  Model *copy = g_new(Model, 1);
  *copy = (Model){g_ptr_array_copy(model->applications, NULL, NULL), g_array_copy(model->values)};
  return copy;
}

void model_free(Model *model) {
  g_ptr_array_unref(model->applications);
  g_array_unref(model->values);
  g_free(model);
}

void model_set(Model *model, Term application, Integer value) {
  g_ptr_array_add(model->applications, (gpointer)application);
  g_array_append_val(model->values, value);
}

const GPtrArray *model_applications(const Model *model) { return model->applications; }

Integer model_value_at(const Model *model, guint index) { return g_array_index(model->values, Integer, index); }

Integer model_value(const Model *model, Term term) {
  if (term_is_constant(term)) return term->constant;
  g_autoptr(Evaluator) evaluator = evaluator_new(NULL, NULL);
  uint32_t slot = evaluator_add(evaluator, term);
  for (guint i = 0; i < model->values->len; i++)
    evaluator_set(evaluator, model->applications->pdata[i], g_array_index(model->values, Integer, i));
  return evaluator_run(evaluator) ? evaluator_value(evaluator, slot) : 0;
}

enum { MOST_SHRINKING_STEPS = 24 };

/* Tries bounds that grow quickly from the least, then bisects between the last that failed and the best found. */
static const Model *shrink_one(Solver *solver, Term formula, const Model *model, Term term) {
  Integer least = integer_abs(CLAMP(0, term->low, term->high));
  Integer stride = 0;
  for (int step = 0; step < MOST_SHRINKING_STEPS; step++) {
    Integer best = integer_abs(model_value(model, term));
    if (least >= best) break;
    Integer bound = MIN(least + stride, least + (best - least) / 2);
    const Model *smaller = NULL;
    Answer answer = solver_glance(solver, term_and(formula, term_within(term, -bound, bound)), &smaller);
    if (answer == ANSWER_POSSIBLE) {
      model = smaller;
    } else {
      least = bound + 1;
      stride = stride * 8 + 2;
      step += answer == ANSWER_UNKNOWN ? MOST_SHRINKING_STEPS / 3 : 0;
    }
  }
  return model;
}

const Model *solver_shrink(Solver *solver, Term formula, const Model *model, const Term *terms, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (term_is_constant(terms[i])) continue;
    model = shrink_one(solver, formula, model, terms[i]);
    formula = term_and(formula, term_zero(term_plus(terms[i], -model_value(model, terms[i]))));
  }
  return model;
}
