#include "solver/equalities.h"

enum { MOST_UNIFIED = 16 };

/* Returns the conjuncts that it put in the map. */
static Term map_fixed(Term formula, TermMap *map) {
  Term fixed = term_truth(formula->pool, true);
  g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
  for (uint32_t i = 0; i < term_conjunct_count(formula); i++) {
    Term conjunct = term_conjunct(formula, i);
    if (conjunct->kind != TERM_ZERO || term_monomial_count(conjunct->operands[0]) != 1) continue;
    Term variable = term_monomial(conjunct->operands[0], 0);
    if (!term_is_variable(variable) || !g_hash_table_add(variables, (gpointer)variable)) continue;
    term_map_set(map, variable, term_constant(formula->pool, -conjunct->operands[0]->constant));
    fixed = term_and(fixed, conjunct);
  }
  return fixed;
}

Term equalities_fix(Term formula) {
  g_autoptr(TermMap) map = term_map_new(formula->pool, NULL, NULL);
  Term fixed = map_fixed(formula, map);
  return term_is_true(fixed) ? formula : term_and(fixed, term_map_apply(map, formula));
}

void equalities_restore(Term formula, Model *model) {
  g_autoptr(TermMap) map = term_map_new(formula->pool, NULL, NULL);
  if (term_is_true(map_fixed(formula, map))) return;
  g_autoptr(GPtrArray) subterms = term_subterms(formula, 0);
  for (guint i = 0; i < subterms->len; i++) {
    Term term = subterms->pdata[i];
    if (term->kind == TERM_APPLY && term->count && term_map_apply(map, term) != term)
      model_set(model, term, model_value(model, term_map_apply(map, term)));
  }
}

static bool equates_atoms(Term formula) {
  Term difference = formula->kind == TERM_ZERO ? formula->operands[0] : NULL;
  return difference && term_monomial_count(difference) == 2 && difference->constant == 0 &&
         difference->coefficients[0] == -difference->coefficients[1] && difference->operands[0]->kind != TERM_PRODUCT &&
         difference->operands[1]->kind != TERM_PRODUCT;
}

/* The older atom stays, since the newer cannot be a part of it. */
static Term unify(Term formula, Term equality) {
  const Term *atoms = equality->operands[0]->operands;
  Term old = atoms[atoms[1]->id < atoms[0]->id], new = atoms[atoms[1]->id > atoms[0]->id];
  Term rest = term_replace(term_without(formula, equality), new, old);
  if (old->kind == TERM_MODULO && new->kind == TERM_MODULO && old->operands[1] == new->operands[1] &&
      term_is_constant(old->operands[1])) {
    Term distance = term_subtract(old->operands[0], new->operands[0]);
    Integer modulus = old->operands[1]->constant;
    if (term_fits(distance, 1 - modulus, modulus - 1)) rest = term_and(rest, term_zero(distance));
  }
  return term_and(equality, rest);
}

Term equalities_unify(Term formula) {
  g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
  for (uint32_t i = 0; i < term_conjunct_count(formula) && g_hash_table_size(used) < MOST_UNIFIED;) {
    Term conjunct = term_conjunct(formula, i++);
    if (!equates_atoms(conjunct) || !g_hash_table_add(used, (gpointer)conjunct)) continue;
    formula = unify(formula, conjunct);
    i = 0;
  }
  return formula;
}
