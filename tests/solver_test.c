/* The solver on the index arithmetic of common kernels, with every size symbolic. Each query has a faulty twin, whose
 * model is checked in plain C. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "solver/equalities.h"
#include "solver/evaluate.h"
#include "solver/parts.h"
#include "solver/search.h"

typedef struct {
  TermPool *pool;
  Solver *solver;
  const Model *model;
} Fixture;

static int set_up(void **state) {
  Fixture *fixture = g_new0(Fixture, 1);
  fixture->pool = term_pool_new();
  fixture->solver = solver_new(fixture->pool, (SolverOptions){0});
  *state = fixture;
  return 0;
}

static int tear_down(void **state) {
  Fixture *fixture = *state;
  solver_free(fixture->solver);
  term_pool_free(fixture->pool);
  g_free(fixture);
  return 0;
}

static Term size(Fixture *f, const char *name) { return term_variable(f->pool, name, SOURCE_ARGUMENT, 1, INT32_MAX); }
static Term index_of(Fixture *f, const char *name) { return term_variable(f->pool, name, SOURCE_THREAD, 0, INT32_MAX); }
static Term row_major(Term row, Term pitch, Term column) { return term_add(term_multiply(row, pitch), column); }
static Term differ(Term a, Term b) { return term_not(term_equal(a, b)); }
static int64_t value(Fixture *f, Term term) { return (int64_t)model_value(f->model, term); }

/* The fault needs `slip`; with `guard` in its place it is impossible. */
static void decide_twins(Fixture *f, Term fault, Term guard, Term slip) {
  assert_int_equal(solver_check(f->solver, term_and(fault, guard), NULL), ANSWER_IMPOSSIBLE);
  assert_int_equal(solver_check(f->solver, term_and(fault, slip), &f->model), ANSWER_POSSIBLE);
}

static void two_digits(Fixture *f, Term pitch) {
  Term r1 = index_of(f, "r1"), c1 = index_of(f, "c1"), r2 = index_of(f, "r2"), c2 = index_of(f, "c2");
  Term clash = TERM_AND(term_equal(row_major(r1, pitch, c1), row_major(r2, pitch, c2)), term_less(c2, pitch),
                        term_or(differ(r1, r2), differ(c1, c2)));
  decide_twins(f, clash, term_less(c1, pitch), term_at_most(c1, pitch));
  assert_int_equal(value(f, r1) * value(f, pitch) + value(f, c1), value(f, r2) * value(f, pitch) + value(f, c2));
  assert_int_equal(value(f, c1), value(f, pitch));
}

static void rows_and_columns_do_not_race(void **state) { two_digits(*state, size(*state, "N")); }

static void global_thread_numbers_do_not_race(void **state) {
  Fixture *f = *state;
  two_digits(f, term_variable(f->pool, "blockDim.x", SOURCE_ARGUMENT, 1, 1024));
}

static void guarded_matrix_index_is_in_bounds(void **state) {
  Fixture *f = *state;
  Term m = size(f, "M"), n = size(f, "N"), i = index_of(f, "i"), j = index_of(f, "j");
  Term outside = term_and(term_less(j, n), term_at_most(term_multiply(m, n), row_major(i, n, j)));
  decide_twins(f, outside, term_less(i, m), term_at_most(i, m));
  assert_true(value(f, i) * value(f, n) + value(f, j) >= value(f, m) * value(f, n));
}

/* Two numbers in mixed radix, each digit but the first below its radix. The twin lets one digit reach it. */
static void mixed_radix(Fixture *f, const Term *radices, int count) {
  Term digits[2][4];
  Term numbers[2];
  Term clash = term_truth(f->pool, true);
  Term distinct = term_truth(f->pool, false);
  for (int side = 0; side < 2; side++) {
    numbers[side] = digits[side][0] = index_of(f, "digit");
    for (int i = 1; i <= count; i++) {
      digits[side][i] = index_of(f, "digit");
      numbers[side] = row_major(numbers[side], radices[i - 1], digits[side][i]);
      if (side || i > 1) clash = term_and(clash, term_less(digits[side][i], radices[i - 1]));
    }
  }
  for (int i = 0; i <= count; i++) distinct = term_or(distinct, differ(digits[0][i], digits[1][i]));
  clash = TERM_AND(clash, distinct, term_equal(numbers[0], numbers[1]));
  decide_twins(f, clash, term_less(digits[0][1], radices[0]), term_at_most(digits[0][1], radices[0]));
  assert_int_equal(value(f, digits[0][1]), value(f, radices[0]));
  assert_int_equal(value(f, digits[0][0]) + 1, value(f, digits[1][0]));
}

static void grid_stride_loop_does_not_race(void **state) {
  Fixture *f = *state;
  mixed_radix(f, (Term[]){size(f, "gridDim.x"), term_variable(f->pool, "blockDim.x", SOURCE_ARGUMENT, 1, 1024)}, 2);
}

static void four_axes_do_not_race(void **state) {
  Fixture *f = *state;
  mixed_radix(f, (Term[]){size(f, "H"), size(f, "T"), size(f, "D")}, 3);
}

static void transposed_index_does_not_race(void **state) {
  Fixture *f = *state;
  Term r = size(f, "R"), c = size(f, "C"), x = index_of(f, "x"), y = index_of(f, "y");
  Term clash = TERM_AND(term_equal(row_major(term_modulo(x, c), r, term_quotient(x, c)),
                                   row_major(term_modulo(y, c), r, term_quotient(y, c))),
                        differ(x, y), term_less(y, term_multiply(r, c)));
  decide_twins(f, clash, term_less(x, term_multiply(r, c)), term_at_most(x, term_multiply(r, c)));
  assert_int_equal(value(f, x) % value(f, c) * value(f, r) + value(f, x) / value(f, c),
                   value(f, y) % value(f, c) * value(f, r) + value(f, y) / value(f, c));
  assert_int_not_equal(value(f, x), value(f, y));
}

static void shrinking_finds_the_least_values(void **state) {
  Fixture *f = *state;
  Term n = size(f, "n"), i = index_of(f, "i");
  Term formula = term_and(term_less(term_constant(f->pool, 700), term_scale(n, 3)), term_less(n, i));
  assert_int_equal(solver_check(f->solver, formula, &f->model), ANSWER_POSSIBLE);
  f->model = solver_shrink(f->solver, formula, f->model, (Term[]){n, i}, 2);
  assert_int_equal(value(f, n), 234);
  assert_int_equal(value(f, i), 235);
}

typedef struct {
  Term term;
  int64_t value;
} Sample;

/* A random term over three variables, beside the value that plain arithmetic gives it. */
static Sample random_term(GRand *random, const Sample *variables, int depth) {
  TermPool *pool = variables[0].term->pool;
  if (depth == 0) {
    int pick = g_rand_int_range(random, 0, 5);
    int constant = g_rand_int_range(random, -8, 33);
    return pick < 3 ? variables[pick] : (Sample){term_constant(pool, constant), constant};
  }
  Sample a = random_term(random, variables, depth - 1);
  Sample b = random_term(random, variables, g_rand_int_range(random, 0, depth));
  Sample natural = {term_modulo_by(a.term, 64), a.value & 63};
  Sample positive = {term_plus(term_modulo_by(b.term, 16), 1), (b.value & 15) + 1};
  int64_t rest = (a.value % positive.value + positive.value) % positive.value;
  switch (g_rand_int_range(random, 0, 10)) {
  case 0: return (Sample){term_add(a.term, b.term), a.value + b.value};
  case 1: return (Sample){term_subtract(a.term, b.term), a.value - b.value};
  case 2: return (Sample){term_multiply(a.term, b.term), a.value * b.value};
  case 3: return (Sample){term_quotient(a.term, positive.term), (a.value - rest) / positive.value};
  case 4: return (Sample){term_modulo(a.term, positive.term), rest};
  case 5: return (Sample){term_bits(TERM_BIT_XOR, natural.term, positive.term), natural.value ^ positive.value};
  case 6: return (Sample){term_bits(TERM_BIT_OR, natural.term, positive.term), natural.value | positive.value};
  case 7: return (Sample){term_bits(TERM_BIT_AND, natural.term, positive.term), natural.value & positive.value};
  case 8: return (Sample){term_min(a.term, b.term), MIN(a.value, b.value)};
  default:
    return (Sample){term_choice(term_equal(natural.term, positive.term), a.term, b.term),
                    natural.value == positive.value ? a.value : b.value};
  }
}

static void normal_forms_and_lemmas_keep_the_value(void **state) {
  Fixture *f = *state;
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  Solver *z3 = solver_new(f->pool, (SolverOptions){.z3_only = true});
  for (int round = 0; round < 3000; round++) {
    Sample variables[3];
    Term chosen = term_truth(f->pool, true);
    for (int i = 0; i < 3; i++) {
      int low = i == 2 ? -9 : 0;
      variables[i] = (Sample){term_variable(f->pool, "v", i ? SOURCE_THREAD : SOURCE_ARGUMENT, low, 31),
                              g_rand_int_range(random, low, 32)};
      chosen = term_and(chosen, term_zero(term_plus(variables[i].term, -variables[i].value)));
    }
    Sample sample = random_term(random, variables, 3);
    g_autoptr(Evaluator) evaluator = evaluator_new(NULL, NULL);
    uint32_t slot = evaluator_add(evaluator, sample.term);
    for (int i = 0; i < 3; i++) evaluator_set(evaluator, variables[i].term, variables[i].value);
    assert_true(evaluator_run(evaluator));
    assert_int_equal((int64_t)evaluator_value(evaluator, slot), sample.value);
    assert_true(sample.term->low <= sample.value && sample.value <= sample.term->high);
    if (round % 10 == 0)
      assert_false(solver_refutes(z3, term_and(chosen, term_zero(term_plus(sample.term, -sample.value)))));
  }
  solver_free(z3);
}

/* Whatever value a term takes somewhere is found again, and a value that it never takes is refuted. */
static void search_agrees_with_enumeration(void **state) {
  Fixture *f = *state;
  g_autoptr(GRand) random = g_rand_new_with_seed(11);
  for (int round = 0; round < 1500; round++) {
    Sample variables[3];
    for (int i = 0; i < 3; i++)
      variables[i] = (Sample){term_variable(f->pool, "v", SOURCE_THREAD, i == 2 ? -4 : 0, 7), 1};
    Term formula =
        TERM_AND(term_zero(term_plus(random_term(random, variables, 3).term, g_rand_int_range(random, -4, 5))),
                 term_less(random_term(random, variables, 2).term, random_term(random, variables, 2).term));
    g_autoptr(Evaluator) evaluator = evaluator_new(NULL, NULL);
    uint32_t slot = evaluator_add(evaluator, formula);
    bool possible = false;
    evaluator_first(evaluator, evaluator_inputs(evaluator));
    do possible |= evaluator_run(evaluator) && evaluator_value(evaluator, slot);
    while (evaluator_next(evaluator, evaluator_inputs(evaluator)));

    g_autoptr(Network) network = network_new(formula);
    Model *model = NULL;
    Answer answer = network_start(network) ? search_exhaust(network, UINT32_MAX, &model) : ANSWER_IMPOSSIBLE;
    assert_int_equal(answer, possible ? ANSWER_POSSIBLE : ANSWER_IMPOSSIBLE);
    if (!model) continue;
    assert_true(model_value(model, formula));
    model_free(model);
  }
}

static void unifying_keeps_every_solution(void **state) {
  Fixture *f = *state;
  g_autoptr(GRand) random = g_rand_new_with_seed(13);
  int changed = 0;
  for (int round = 0; round < 600; round++) {
    Sample variables[3];
    for (int i = 0; i < 3; i++)
      variables[i] = (Sample){term_variable(f->pool, "v", SOURCE_THREAD, i == 2 ? -4 : 0, 7), 1};
    Term sides[2];
    for (int i = 0; i < 2; i++) sides[i] = term_modulo_by(random_term(random, variables, round % 3).term, 13);
    Term formula = term_and(term_equal(sides[0], sides[1]), term_less(term_multiply(sides[1], variables[0].term),
                                                                      random_term(random, variables, 2).term));
    Term unified = equalities_unify(formula);
    changed += unified != formula;
    g_autoptr(Evaluator) evaluator = evaluator_new(NULL, NULL);
    uint32_t before = evaluator_add(evaluator, formula), after = evaluator_add(evaluator, unified);
    evaluator_first(evaluator, evaluator_inputs(evaluator));
    do {
      assert_true(evaluator_run(evaluator));
      assert_int_equal((int)evaluator_value(evaluator, before), (int)evaluator_value(evaluator, after));
    } while (evaluator_next(evaluator, evaluator_inputs(evaluator)));
  }
  assert_true(changed > 50);
}

static void a_model_covers_functions_of_fixed_variables(void **state) {
  Fixture *f = *state;
  Term i = index_of(f, "i");
  Term load = term_apply(f->pool, symbol_new(f->pool, "load", SOURCE_DATA, 0, 255), &i, 1);
  Term formula = term_and(term_zero(term_plus(i, -3)), term_zero(term_plus(load, -77)));
  assert_int_equal(solver_check(f->solver, formula, &f->model), ANSWER_POSSIBLE);
  assert_int_equal(value(f, load), 77);
}

static guint count_parts(Term formula) {
  g_auto(Parts) parts = parts_of(formula);
  return parts.formulas->len;
}

static void parts_are_joined_by_facts_and_by_equal_arguments(void **state) {
  Fixture *f = *state;
  Term i = index_of(f, "i"), j = index_of(f, "j"), n = size(f, "n"), ten = term_constant(f->pool, 10);
  Symbol *load = symbol_new(f->pool, "load", SOURCE_DATA, 0, 255);
  Term first = term_apply(f->pool, load, &i, 1), second = term_apply(f->pool, load, &j, 1);
  assert_int_equal(count_parts(TERM_AND(term_less(first, ten), term_less(i, ten), term_less(n, ten))), 3);
  assert_int_equal(count_parts(TERM_AND(term_less(first, ten), term_less(ten, second), term_equal(i, j))), 1);
  term_define(j, term_less(j, n));
  assert_int_equal(count_parts(term_and(term_less(ten, j), term_less(n, ten))), 1);
}

static void sizes_rounded_up_and_digits_joined_have_one_form(void **state) {
  Fixture *f = *state;
  Term n = size(f, "n"), width = size(f, "width"), height = size(f, "height"), i = index_of(f, "i");
  Term ragged = term_indicator(term_not(term_zero(term_modulo(n, width))));
  assert_ptr_equal(term_add(term_quotient(n, width), ragged), term_quotient(term_plus(term_add(n, width), -1), width));
  Term row = term_modulo(term_quotient(i, width), height);
  Term plane = term_quotient(i, term_multiply(width, height));
  assert_ptr_equal(term_recomposed(row_major(row_major(plane, height, row), width, term_modulo(i, width))), i);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(rows_and_columns_do_not_race),
      TEST(global_thread_numbers_do_not_race),
      TEST(guarded_matrix_index_is_in_bounds),
      TEST(grid_stride_loop_does_not_race),
      TEST(four_axes_do_not_race),
      TEST(a_model_covers_functions_of_fixed_variables),
      TEST(unifying_keeps_every_solution),
      TEST(parts_are_joined_by_facts_and_by_equal_arguments),
      TEST(transposed_index_does_not_race),
      TEST(shrinking_finds_the_least_values),
      TEST(normal_forms_and_lemmas_keep_the_value),
      TEST(search_agrees_with_enumeration),
      TEST(sizes_rounded_up_and_digits_joined_have_one_form),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
