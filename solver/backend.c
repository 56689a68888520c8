#include "solver/backend.h"

#include <string.h>
#include <z3.h>

/* Each query takes time in proportion to all the terms that its context has ever seen. */
enum { MOST_TERMS_IN_A_CONTEXT = 8000 };

struct Backend {
  Z3_context context;
  Z3_solver solver;
  Z3_model model;
  Z3_sort integers;
  GHashTable *translations;
  guint assertions, variables; /* how many of the linearization's Z3 has */
  unsigned budget;
  uint64_t spent, spent_earlier; /* in this context, and in those before it */
};

static void configure(Backend *backend, unsigned budget) {
  Z3_context z3 = backend->context;
  Z3_params parameters = Z3_mk_params(z3);
  Z3_params_inc_ref(z3, parameters);
  Z3_params_set_uint(z3, parameters, Z3_mk_string_symbol(z3, "rlimit"), budget);
  Z3_params_set_bool(z3, parameters, Z3_mk_string_symbol(z3, "ctrl_c"), false);
  /* The older simplex solver is ten times as fast as the default on these queries. */
  Z3_params_set_uint(z3, parameters, Z3_mk_string_symbol(z3, "arith.solver"), 2);
  Z3_params_set_uint(z3, parameters, Z3_mk_string_symbol(z3, "relevancy"), 0);
  /* Deriving bounds from the rows of the tableau takes time that Z3 does not count, and gains little. */
  Z3_params_set_uint(z3, parameters, Z3_mk_string_symbol(z3, "arith.propagation_mode"), 0);
  Z3_solver_set_params(z3, backend->solver, parameters);
  Z3_params_dec_ref(z3, parameters);
  backend->budget = budget;
}

static void open_context(Backend *backend) {
  Z3_config config = Z3_mk_config();
  backend->context = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(backend->context, NULL);
  backend->solver = Z3_mk_simple_solver(backend->context);
  Z3_solver_inc_ref(backend->context, backend->solver);
  backend->integers = Z3_mk_int_sort(backend->context);
  backend->translations = g_hash_table_new(NULL, NULL);
  configure(backend, 1000000);
}

static void forget_model(Backend *backend) {
  if (backend->model) Z3_model_dec_ref(backend->context, backend->model);
  backend->model = NULL;
}

static void close_context(Backend *backend) {
  forget_model(backend);
  Z3_solver_dec_ref(backend->context, backend->solver);
  Z3_del_context(backend->context);
  g_hash_table_unref(backend->translations);
}

Backend *backend_new(void) {
  Backend *backend = g_new0(Backend, 1);
  open_context(backend);
  return backend;
}

void backend_free(Backend *backend) {
  close_context(backend);
  g_free(backend);
}

void backend_begin(Backend *backend) {
  if (g_hash_table_size(backend->translations) > MOST_TERMS_IN_A_CONTEXT) {
    backend->spent_earlier = backend_spent(backend);
    backend->spent = 0;
    close_context(backend);
    open_context(backend);
  }
  Z3_solver_push(backend->context, backend->solver);
  backend->assertions = backend->variables = 0;
}

void backend_end(Backend *backend) {
  forget_model(backend);
  Z3_solver_pop(backend->context, backend->solver, 1);
}

static Z3_ast numeral(const Backend *backend, Integer value) {
  if (value == (int64_t)value) return Z3_mk_int64(backend->context, (int64_t)value, backend->integers);
  g_autoptr(GString) digits = g_string_new(NULL);
  integer_print(value, digits);
  return Z3_mk_numeral(backend->context, digits->str, backend->integers);
}

static Z3_ast variable_for(const Backend *backend, Term term, Z3_sort sort) {
  static const char *const kinds[] = {
      [TERM_PRODUCT] = "product", [TERM_QUOTIENT] = "quotient", [TERM_MODULO] = "modulo", [TERM_BIT_AND] = "and",
      [TERM_BIT_OR] = "or",       [TERM_BIT_XOR] = "xor",       [TERM_POWER] = "power"};
  g_autofree char *name = g_strdup_printf("%s!%u", term->symbol ? term->symbol->name : kinds[term->kind], term->id);
  g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.!", '_');
  return Z3_mk_const(backend->context, Z3_mk_string_symbol(backend->context, name), sort);
}

/* The linearization's binary digits are only ever tested, so each is a Boolean. */
static bool is_bit(Term term) { return term->symbol && term->symbol->auxiliary; }
static bool tests_bit(Term term) {
  return term->kind == TERM_AT_MOST_ZERO && is_bit(term_monomial(term->operands[0], 0));
}

static Z3_ast translate_bit(const Backend *backend, Term test) {
  Z3_ast set = variable_for(backend, term_monomial(test->operands[0], 0), Z3_mk_bool_sort(backend->context));
  return term_coefficient(test->operands[0], 0) < 0 ? set : Z3_mk_not(backend->context, set);
}

static Z3_ast translate(Backend *backend, Term term);

static Z3_ast translate_compound(Backend *backend, Term term) {
  Z3_context z3 = backend->context;
  g_autofree Z3_ast *parts = g_new0(Z3_ast, term->count + 3);
  for (uint32_t i = 0; i < term->count; i++) {
    parts[i] = translate(backend, term->operands[i]);
    if (term->kind == TERM_SUM && term->coefficients[i] != 1)
      parts[i] = Z3_mk_mul(z3, 2, (Z3_ast[]){numeral(backend, term->coefficients[i]), parts[i]});
  }
  switch (term->kind) {
  case TERM_SUM: parts[term->count] = numeral(backend, term->constant); return Z3_mk_add(z3, term->count + 1, parts);
  case TERM_CHOICE: return Z3_mk_ite(z3, parts[0], parts[1], parts[2]);
  case TERM_AT_MOST_ZERO: return Z3_mk_le(z3, parts[0], numeral(backend, 0));
  case TERM_ALL: return term->count ? Z3_mk_and(z3, term->count, parts) : Z3_mk_true(z3);
  case TERM_ANY: return term->count ? Z3_mk_or(z3, term->count, parts) : Z3_mk_false(z3);
  default: break;
  }
  /* As two bounds, a disequality is split into its cases at once. */
  Z3_ast zero = numeral(backend, 0);
  Z3_ast equal = Z3_mk_and(z3, 2, (Z3_ast[]){Z3_mk_le(z3, parts[0], zero), Z3_mk_ge(z3, parts[0], zero)});
  return term->kind == TERM_ZERO ? equal : Z3_mk_not(z3, equal);
}

static Z3_ast translate(Backend *backend, Term term) {
  Z3_ast result = g_hash_table_lookup(backend->translations, term);
  if (result) return result;
  if (term_is_constant(term))
    result = numeral(backend, term->constant);
  else if (tests_bit(term))
    result = translate_bit(backend, term);
  else if (term->kind == TERM_SUM || term->kind == TERM_CHOICE || term_is_formula(term))
    result = translate_compound(backend, term);
  else
    result = variable_for(backend, term, backend->integers);
  g_hash_table_insert(backend->translations, (gpointer)term, result);
  return result;
}

static void catch_up(Backend *backend, const Linearization *linear) {
  Z3_context z3 = backend->context;
  for (; backend->variables < linear->variables->len; backend->variables++) {
    Term term = linear->variables->pdata[backend->variables];
    if (is_bit(term)) continue;
    Z3_ast variable = translate(backend, term);
    if (integer_finite(term->low))
      Z3_solver_assert(z3, backend->solver, Z3_mk_ge(z3, variable, numeral(backend, term->low)));
    if (integer_finite(term->high))
      Z3_solver_assert(z3, backend->solver, Z3_mk_le(z3, variable, numeral(backend, term->high)));
  }
  for (; backend->assertions < linear->assertions->len; backend->assertions++)
    Z3_solver_assert(z3, backend->solver, translate(backend, linear->assertions->pdata[backend->assertions]));
}

static void count_steps(Backend *backend) {
  Z3_context z3 = backend->context;
  Z3_stats statistics = Z3_solver_get_statistics(z3, backend->solver);
  Z3_stats_inc_ref(z3, statistics);
  for (unsigned i = 0; i < Z3_stats_size(z3, statistics); i++)
    if (strcmp(Z3_stats_get_key(z3, statistics, i), "rlimit count") == 0)
      backend->spent = Z3_stats_is_uint(z3, statistics, i) ? Z3_stats_get_uint_value(z3, statistics, i)
                                                           : (uint64_t)Z3_stats_get_double_value(z3, statistics, i);
  Z3_stats_dec_ref(z3, statistics);
}

Answer backend_check(Backend *backend, const Linearization *linear, unsigned budget) {
  forget_model(backend);
  if (budget != backend->budget) configure(backend, budget);
  catch_up(backend, linear);
  Z3_lbool result = Z3_solver_check(backend->context, backend->solver);
  if (Z3_get_error_code(backend->context) != Z3_OK) result = Z3_L_UNDEF;
  count_steps(backend);
  if (result == Z3_L_UNDEF) return ANSWER_UNKNOWN;
  return result == Z3_L_TRUE ? ANSWER_POSSIBLE : ANSWER_IMPOSSIBLE;
}

Integer backend_value(Backend *backend, Term variable) {
  Z3_context z3 = backend->context;
  if (!backend->model) {
    backend->model = Z3_solver_get_model(z3, backend->solver);
    if (!backend->model) return variable->low;
    Z3_model_inc_ref(z3, backend->model);
  }
  Z3_ast value = NULL;
  if (!Z3_model_eval(z3, backend->model, translate(backend, variable), true, &value)) return variable->low;
  return integer_parse(Z3_get_numeral_string(z3, value));
}

void backend_print(Backend *backend, const Linearization *linear, GString *out) {
  catch_up(backend, linear);
  for (guint i = 0; i < linear->spare->len; i++)
    Z3_solver_assert(backend->context, backend->solver, translate(backend, linear->spare->pdata[i]));
  g_string_append(out, Z3_solver_to_string(backend->context, backend->solver));
}

uint64_t backend_spent(const Backend *backend) { return backend->spent_earlier + backend->spent; }
