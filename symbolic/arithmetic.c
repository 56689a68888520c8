/* Machine integers. Sums and products commute with wrapping, so a value is wrapped only where it is observed, and not
 * even there if it provably fits. Sums and products of free sizes are assumed to fit, and that is recorded. */
#include "symbolic/host_log.h"
#include "symbolic/magnitude.h"

enum { MOST_PRODUCT_SUMMANDS = 400, HIGHEST_DEGREE = 8, DEEPEST_TERM = 200, DEEPEST_BIT_MIX = 12 };

static Integer modulus_of(IrType type) { return type == IR_BOOL ? 2 : INTEGER_POWER(8 * MAX(ir_type_size(type), 1)); }
Integer type_lowest(IrType type) { return ir_type_signed(type) ? -modulus_of(type) / 2 : 0; }
Integer type_highest(IrType type) { return type_lowest(type) + modulus_of(type) - 1; }

Term type_wrap(Term value, IrType type) {
  if (term_fits(value, type_lowest(type), type_highest(type))) return value;
  return term_plus(term_modulo_by(term_plus(value, -type_lowest(type)), modulus_of(type)), type_lowest(type));
}

static Term is_natural(Term value) { return term_at_most_zero(term_scale(value, -1)); }

/* Whether each summand has at most one factor that is no size, and that has 32 bits at most. */
static bool scales_narrow_values(Term sizes, unsigned sources) {
  for (uint32_t i = 0; i < term_monomial_count(sizes); i++) {
    unsigned others = 0;
    for (uint32_t j = 0; j < term_factor_count(term_monomial(sizes, i)); j++) {
      Term atom = term_factor(term_monomial(sizes, i), j);
      if (atom->sources & sources) others += term_fits(atom, INT32_MIN, UINT32_MAX) ? 1 : 2;
    }
    if (others > 1 || (others && integer_abs(term_coefficient(sizes, i)) > LARGEST_ASSUMED_COEFFICIENT)) return false;
  }
  return true;
}

static bool is_made_of_sizes(const Executor *executor, Term value, IrType type) {
  unsigned excluded = SOURCE_DATA | (executor->on_host ? 0 : SOURCE_APPROXIMATION);
  if (ir_type_size(type) < 4 || !(value->sources & SOURCE_FREE)) return false;
  Term sizes = term_part(value, SOURCE_FREE);
  Term others = term_subtract(value, sizes);
  /* In 64 bits, a stride times any 32-bit index is still a size. */
  if (ir_type_size(type) == 8 && scales_narrow_values(sizes, excluded)) excluded = 0;
  if (sizes->sources & excluded || !term_fits(others, -type_highest(type) / 2, type_highest(type) / 2)) return false;
  if (term_largest_coefficient(sizes) > (ir_type_size(type) == 4 ? LARGEST_ASSUMED_COEFFICIENT : INTEGER_POWER(40)))
    return false;
  for (uint32_t i = 0; i < term_monomial_count(sizes); i++)
    for (uint32_t j = 0; j < term_factor_count(term_monomial(sizes, i)); j++) {
      Term atom = term_factor(term_monomial(sizes, i), j);
      bool bit_pattern = atom->kind == TERM_MODULO || (atom->kind >= TERM_BIT_AND && atom->kind <= TERM_BIT_XOR);
      bool is_size = atom->sources & SOURCE_FREE && !bit_pattern;
      if (!is_size && atom->high > type_highest(type) / 2 &&
          !(atom->kind == TERM_MODULO && atom->operands[1]->sources & SOURCE_FREE))
        return false;
    }
  return magnitude_at_least_sizes(value) <= type_highest(type);
}

static bool scales_wide_load(Term value) {
  for (uint32_t i = 0; i < term_monomial_count(value); i++)
    if (term_scales_wide_load(term_monomial(value, i))) return true;
  return false;
}

static bool is_address(Term value, IrType type) {
  for (uint32_t i = 0; i < term_monomial_count(value); i++) {
    Term monomial = term_monomial(value, i);
    if (term_has_role(monomial, ROLE_BASE) && term_coefficient(value, i) > 0)
      return ir_type_size(type) >= (((const Object *)monomial->symbol->data)->space == SPACE_SHARED ? 4 : 8);
  }
  return type == IR_POINTER;
}

static Term record_wrap(Executor *executor, IrId node, IrType type, Term exact, Term wrapped) {
  Event *event = executor_record(executor, EVENT_WRAP, node);
  event->wrap.exact = exact;
  event->wrap.wrapped = wrapped;
  event->wrap.type = type;
  return wrapped;
}

Term executor_observe(Executor *executor, Term value, IrType type, IrId node) {
  if (term_is_constant(value)) return type_wrap(value, type);
  if (term_fits(value, type_lowest(type), type_highest(type)) || is_address(value, type)) return value;
  if (executor_is_guessing(executor, value)) return value;
  if (is_made_of_sizes(executor, value, type)) {
    record_wrap(executor, node, type, value, value);
    if (ir_type_signed(type) || executor_proves(executor, is_natural(value))) return value;
    return record_wrap(executor, node, type, value,
                       term_add(value, term_scale(term_indicator(term_not(is_natural(value))), modulus_of(type))));
  }
  if (executor_proves(executor, term_within(value, type_lowest(type), type_highest(type)))) return value;
  return record_wrap(executor, node, type, value, type_wrap(value, type));
}

static IrType child_type(const Executor *executor, const IrNode *node, uint32_t index) {
  return ir_node(executor->module, ir_child(executor->module, node, index))->type;
}

Term execute_observed(Executor *executor, const IrNode *node, uint32_t index) {
  Term value = execute_child(executor, node, index);
  return executor_observe(executor, value, child_type(executor, node, index), ir_child(executor->module, node, index));
}

/* Keeps constants in their type, coefficients small and terms shallow. */
static Term tidy(Executor *executor, Term value, IrType type) {
  if (term_is_constant(value)) return type_wrap(value, type);
  if (value->depth > DEEPEST_TERM)
    return executor_fresh(executor, "value", value->sources | SOURCE_APPROXIMATION, type);
  bool large = term_largest_coefficient(value) > modulus_of(type) / 2;
  return large && !term_fits(value, type_lowest(type), type_highest(type)) ? term_reduce(value, modulus_of(type))
                                                                           : value;
}

static uint32_t degree_of(Term term) {
  uint32_t degree = 0;
  for (uint32_t i = 0; i < term_monomial_count(term); i++)
    degree = MAX(degree, term_factor_count(term_monomial(term, i)));
  return degree;
}

static Term multiply(Executor *executor, Term a, Term b, IrType type) {
  if (term_is_constant(a) && term_is_constant(b))
    return executor_number(executor, (uint64_t)a->constant * (uint64_t)b->constant);
  bool unwieldy = (term_monomial_count(a) + 1) * (term_monomial_count(b) + 1) > MOST_PRODUCT_SUMMANDS ||
                  integer_multiply(term_largest_coefficient(a), term_largest_coefficient(b)) > INTEGER_POWER(100) ||
                  degree_of(a) + degree_of(b) > HIGHEST_DEGREE;
  return unwieldy ? executor_function(executor, "product", type, (Term[]){a, b}, 2) : term_multiply(a, b);
}

/* C rounds towards zero, and gives the remainder the sign of the dividend (C11 6.5.5). */
static Term divide(Executor *executor, Term a, Term divisor, bool remainder) {
  if (!executor_proves(executor, is_natural(divisor))) {
    Term flipped = divide(executor, a, term_max(term_scale(divisor, -1), executor_number(executor, 0)), remainder);
    Term straight = divide(executor, a, term_max(divisor, executor_number(executor, 0)), remainder);
    return term_choice(is_natural(divisor), straight, remainder ? flipped : term_scale(flipped, -1));
  }
  Term (*operation)(Term, Term) = remainder ? term_modulo : term_quotient;
  if (executor_proves(executor, is_natural(a))) return operation(a, divisor);
  return term_choice(is_natural(a), operation(a, divisor), term_scale(operation(term_scale(a, -1), divisor), -1));
}

static Term from_shared_bits(TermKind kind, Term a, Term b, Term both) {
  return kind == TERM_BIT_AND ? both : term_subtract(term_add(a, b), term_scale(both, kind == TERM_BIT_XOR ? 2 : 1));
}

/* Only the low bits of `a` matter beside a small mask, or beside the complement of one. */
static Term bits_with_mask(TermKind kind, Term a, Term mask, IrType type) {
  Integer modulus = modulus_of(type);
  if (term_is_constant(mask) && type != IR_BOOL && integer_modulo(mask->constant, modulus) >= modulus / 2) {
    Term complement = term_constant(a->pool, integer_modulo(~mask->constant, modulus));
    Term both = term_subtract(a, bits_with_mask(TERM_BIT_AND, a, complement, type));
    return from_shared_bits(kind, a, term_plus(term_scale(complement, -1), -1), both);
  }
  Integer span = INTEGER_POWER(integer_bit_length(mask->high));
  Term low = term_modulo_by(a, span);
  Term combined = term_bits(kind, low, mask);
  return kind == TERM_BIT_AND ? combined : term_add(term_scale(term_quotient_by(a, span), span), combined);
}

static Term combine_bits(Executor *executor, TermKind kind, Term a, Term b, IrId id) {
  const IrNode *node = ir_node(executor->module, id);
  if (term_is_constant(a) || (!term_is_constant(b) && a->low >= 0 && (b->low < 0 || a->high < b->high))) {
    Term swapped = a;
    a = b;
    b = swapped;
  }
  if (term_is_constant(b) || term_fits(b, 0, UINT16_MAX)) return bits_with_mask(kind, a, b, node->type);
  /* Nothing is proved from the structure of a hash, and its bits would swamp the solver. */
  if (a->high > UINT16_MAX && b->high > UINT16_MAX && a->depth + b->depth > DEEPEST_BIT_MIX)
    return executor_fresh(executor, "bits", ((a->sources | b->sources) & ~SOURCE_FREE) | SOURCE_APPROXIMATION,
                          node->type);
  Term operands[2] = {a, b};
  for (int i = 0; i < 2; i++) {
    operands[i] = executor_observe(executor, operands[i], node->type, id);
    if (!executor_proves(executor, is_natural(operands[i])))
      operands[i] = term_modulo_by(operands[i], modulus_of(node->type));
  }
  return term_bits(kind, operands[0], operands[1]);
}

/* Division by multiplying with a magic number is beyond the solver unless that number is known. As a plain function of
 * its operands it still shows what is most often needed: that quotient and remainder together tell threads apart. */
static Term shift_right(Executor *executor, Term a, Term bits, IrType type) {
  bool high_half = term_is(bits, 32) && degree_of(a) > 1 && a->sources & SOURCE_VARYING;
  bool scaled = !term_is_constant(bits) && a->sources & SOURCE_APPROXIMATION && a->sources & SOURCE_VARYING;
  if (executor->on_host || a->low < 0 || (!high_half && !scaled)) return term_quotient(a, term_power(bits));
  return executor_function(executor, "shifted", high_half ? IR_U32 : type, (Term[]){a, bits}, 2);
}

static Term integer_operation(Executor *executor, IrId id, Term a, Term b) {
  const IrModule *module = executor->module;
  const IrNode *node = ir_node(module, id);
  switch (node->operation) {
  case IR_ADD: return term_add(a, b);
  case IR_SUBTRACT: return term_subtract(a, b);
  case IR_MULTIPLY: return multiply(executor, a, b, node->type);
  case IR_AND: return combine_bits(executor, TERM_BIT_AND, a, b, id);
  case IR_OR: return combine_bits(executor, TERM_BIT_OR, a, b, id);
  case IR_XOR: return combine_bits(executor, TERM_BIT_XOR, a, b, id);
  default: break;
  }
  b = executor_observe(executor, b, child_type(executor, node, 1), ir_child(module, node, 1));
  bool shift = node->operation == IR_SHIFT_LEFT || node->operation == IR_SHIFT_RIGHT;
  if (shift && !executor_proves(executor, is_natural(b)))
    b = term_choice(is_natural(b), b, executor_number(executor, 64));
  if (node->operation == IR_SHIFT_LEFT) return multiply(executor, a, term_power(b), node->type);
  a = executor_observe(executor, a, node->type, ir_child(module, node, 0));
  switch (node->operation) {
  case IR_SHIFT_RIGHT: return shift_right(executor, a, b, node->type);
  case IR_MIN: return term_min(a, b);
  case IR_MAX: return term_max(a, b);
  default: break;
  }
  if (term_is(b, 0)) return executor_fresh(executor, "undefined", SOURCE_THREAD | SOURCE_APPROXIMATION, node->type);
  if (node->operation == IR_DIVIDE && a->low >= 0 && term_is(b, INTEGER_POWER(32)))
    return shift_right(executor, a, executor_number(executor, 32), node->type);
  return divide(executor, a, b, node->operation == IR_REMAINDER);
}

Term execute_arithmetic(Executor *executor, IrId id) {
  const IrNode *node = ir_node(executor->module, id);
  Term a = execute_child(executor, node, 0);
  Term b = execute_child(executor, node, 1);
  if (ir_type_float(node->type))
    return floating_operation(executor, ir_operation_name(node->operation), node->type, node->type, (Term[]){a, b}, 2);
  if (executor->log && node->operation == IR_MULTIPLY && term_is_constant(a) && term_is_constant(b) &&
      ir_type_size(node->type) == 4)
    host_log_wrap(executor, id, term_multiply(a, b));
  return tidy(executor, integer_operation(executor, id, a, b), node->type);
}

Term execute_comparison(Executor *executor, IrId id) {
  const IrNode *node = ir_node(executor->module, id);
  IrType type = child_type(executor, node, 0);
  if (ir_type_float(type)) {
    Term a = execute_child(executor, node, 0);
    Term b = execute_child(executor, node, 1);
    return floating_operation(executor, ir_operation_name(node->operation), IR_BOOL, type, (Term[]){a, b}, 2);
  }
  Term a = execute_observed(executor, node, 0);
  Term b = execute_observed(executor, node, 1);
  if (type == IR_POINTER && node->operation <= IR_NOT_EQUAL && object_pointers_differ(executor, a, b))
    return executor_number(executor, node->operation == IR_NOT_EQUAL);
  switch (node->operation) {
  case IR_EQUAL: return term_indicator(term_equal(a, b));
  case IR_NOT_EQUAL: return term_indicator(term_not(term_equal(a, b)));
  case IR_LESS: return term_indicator(term_less(a, b));
  case IR_LESS_EQUAL: return term_indicator(term_at_most(a, b));
  case IR_GREATER: return term_indicator(term_less(b, a));
  default: return term_indicator(term_at_most(b, a));
  }
}

Term execute_cast(Executor *executor, IrId id) {
  const IrNode *node = ir_node(executor->module, id);
  IrType from = child_type(executor, node, 0);
  IrType to = node->type;
  if (to == IR_VOID || from == to) return execute_child(executor, node, 0);
  if (ir_type_float(from)) return floating_convert(executor, execute_child(executor, node, 0), from, to);
  /* On the device an integer that only feeds a float needs no proof that it fits. */
  if (ir_type_float(to))
    return floating_convert(
        executor, executor->on_host ? execute_observed(executor, node, 0) : execute_child(executor, node, 0), from, to);
  if (to == IR_BOOL) return term_indicator(term_not(term_zero(execute_observed(executor, node, 0))));
  if (ir_type_size(to) > ir_type_size(from) || from == IR_BOOL)
    return tidy(executor, execute_observed(executor, node, 0), to);
  Term value = execute_child(executor, node, 0);
  if (executor->log && ir_type_size(from) == 8) host_log_wrap(executor, id, value);
  if (ir_type_size(from) == 8 && ir_type_size(to) == 4 && !(node->flags & IR_FLAG_EXPLICIT) &&
      value->sources & SOURCE_VARYING && !term_fits(value, type_lowest(to), type_highest(to)) &&
      (is_made_of_sizes(executor, value, to) || scales_wide_load(value))) {
    record_wrap(executor, id, to, value, value);
    g_array_index(executor->trace->events, Event, executor->trace->events->len - 1).wrap.narrowed = true;
  }
  return tidy(executor, value, to);
}
