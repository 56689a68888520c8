/* Arithmetic on scalars, as the device does it. */
#include "replay/value.h"

#include <math.h>

typedef union {
  uint64_t bits;
  double real;
} DoubleBits;

typedef union {
  uint32_t bits;
  float real;
} FloatBits;

double replay_real(IrType type, uint64_t bits) {
  return type == IR_F32 ? (FloatBits){.bits = (uint32_t)bits}.real : (DoubleBits){.bits = bits}.real;
}

uint64_t replay_real_bits(IrType type, double real) {
  return type == IR_F32 ? (FloatBits){.real = (float)real}.bits : (DoubleBits){.real = real}.bits;
}

/* A double holds more than twice a float's digits, so rounding its result again gives the float operation's. */
static uint64_t real_binary(IrOperation operation, IrType type, double a, double b) {
  switch (operation) {
  case IR_ADD: return replay_real_bits(type, a + b);
  case IR_SUBTRACT: return replay_real_bits(type, a - b);
  case IR_MULTIPLY: return replay_real_bits(type, a * b);
  case IR_DIVIDE: return replay_real_bits(type, a / b);
  case IR_REMAINDER: return replay_real_bits(type, fmod(a, b));
  case IR_MIN: return replay_real_bits(type, fmin(a, b));
  case IR_MAX: return replay_real_bits(type, fmax(a, b));
  case IR_EQUAL: return a == b;
  case IR_NOT_EQUAL: return a != b;
  case IR_LESS: return a < b;
  case IR_LESS_EQUAL: return a <= b;
  case IR_GREATER: return a > b;
  default: return a >= b;
  }
}

static bool less(IrType type, uint64_t a, uint64_t b) {
  return replay_types[type].is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t quotient(IrType type, uint64_t a, uint64_t b) {
  if (!b) return 0;
  if (!replay_types[type].is_signed) return a / b;
  return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t shift_right(IrType type, uint64_t a, uint64_t count) {
  if (replay_types[type].is_signed) return (uint64_t)((int64_t)a >> MIN(count, 63));
  return count < 64 ? a >> count : 0;
}

static uint64_t integer_binary(IrOperation operation, IrType type, uint64_t a, uint64_t b) {
  switch (operation) {
  case IR_ADD: return a + b;
  case IR_SUBTRACT: return a - b;
  case IR_MULTIPLY: return a * b;
  case IR_DIVIDE: return quotient(type, a, b);
  case IR_REMAINDER: return b ? a - quotient(type, a, b) * b : 0;
  case IR_AND: return a & b;
  case IR_OR: return a | b;
  case IR_XOR: return a ^ b;
  case IR_MIN: return less(type, a, b) ? a : b;
  case IR_MAX: return less(type, a, b) ? b : a;
  case IR_SHIFT_LEFT: return b < 64 ? a << b : 0;
  case IR_SHIFT_RIGHT: return shift_right(type, a, b);
  case IR_EQUAL: return a == b;
  case IR_NOT_EQUAL: return a != b;
  case IR_LESS: return less(type, a, b);
  case IR_LESS_EQUAL: return !less(type, b, a);
  case IR_GREATER: return less(type, b, a);
  default: return !less(type, a, b);
  }
}

/* An address stays with its object while it is moved, aligned or swizzled. */
static uint16_t provenance(IrOperation operation, Scalar a, Scalar b, uint64_t result) {
  uint16_t only = a.object && b.object ? 0 : a.object | b.object;
  switch (operation) {
  case IR_ADD:
  case IR_OR:
  case IR_XOR: return only;
  case IR_SUBTRACT: return b.object ? 0 : only;
  case IR_AND: return result < REPLAY_LOWEST_ADDRESS ? 0 : only;
  default: return 0;
  }
}

static bool clean_zero(Scalar value) { return !value.bits && !(value.marks & MARK_FLOWING); }

Scalar replay_binary(IrOperation operation, IrType type, Scalar a, Scalar b) {
  bool bitwise = operation == IR_AND || operation == IR_OR || operation == IR_XOR;
  bool commutes = operation == IR_ADD || operation == IR_MULTIPLY || operation == IR_MIN || operation == IR_MAX;
  if (ir_type_float(type) && commutes && replay_are_reversed(a, b)) return replay_binary(operation, type, b, a);
  if (ir_type_float(type) && !bitwise)
    return replay_derive(real_binary(operation, type, replay_real(type, a.bits), replay_real(type, b.bits)), a, b,
                         operation);
  if ((operation == IR_AND || operation == IR_MULTIPLY) && (clean_zero(a) || clean_zero(b))) return (Scalar){0};
  Scalar result = replay_derive(replay_fit(type, integer_binary(operation, type, a.bits, b.bits)), a, b, operation);
  if (a.object | b.object) result.object = provenance(operation, a, b, result.bits);
  if ((operation == IR_DIVIDE || operation == IR_REMAINDER) && !b.bits) result.marks |= MARK_FILLER;
  return result;
}

/* The device saturates, and turns a NaN into zero (PTX ISA, cvt). */
static uint64_t truncate_real(IrType to, double real) {
  bool is_signed = replay_types[to].is_signed;
  int digits = 8 * replay_types[to].bytes - is_signed;
  uint64_t highest = digits < 64 ? ((uint64_t)1 << digits) - 1 : UINT64_MAX;
  double limit = ldexp(1, digits);
  if (isnan(real)) return 0;
  if (real >= limit) return highest;
  if (!is_signed) return real > 0 ? (uint64_t)real : 0;
  return real <= -limit ? ~highest : (uint64_t)(int64_t)real;
}

static uint64_t convert(IrType to, IrType from, uint64_t bits) {
  if (ir_type_float(from)) {
    double real = replay_real(from, bits);
    if (to == IR_BOOL) return real != 0;
    return ir_type_float(to) ? replay_real_bits(to, real) : truncate_real(to, real);
  }
  bool is_signed = replay_types[from].is_signed;
  if (to == IR_F32) return replay_real_bits(to, is_signed ? (float)(int64_t)bits : (float)bits);
  if (to == IR_F64) return replay_real_bits(to, is_signed ? (double)(int64_t)bits : (double)bits);
  return to == IR_BOOL ? bits != 0 : replay_fit(to, bits);
}

Scalar replay_cast(IrType to, IrType from, Scalar value) {
  Scalar result = replay_derive(convert(to, from, value.bits), value, (Scalar){0}, to);
  if (replay_types[to].bytes >= 4 && !ir_type_float(to) && !ir_type_float(from)) {
    result.object = value.object;
    result.marks |= value.marks & MARK_ACTIVE_MASK;
  }
  return result;
}

Scalar replay_atomic_update(IrAtomic atomic, IrType type, Scalar old, Scalar operand, Scalar compared) {
  switch (atomic) {
  case IR_ATOMIC_ADD: return replay_binary(IR_ADD, type, old, operand);
  case IR_ATOMIC_SUBTRACT: return replay_binary(IR_SUBTRACT, type, old, operand);
  case IR_ATOMIC_MIN: return replay_binary(IR_MIN, type, old, operand);
  case IR_ATOMIC_MAX: return replay_binary(IR_MAX, type, old, operand);
  case IR_ATOMIC_AND: return replay_binary(IR_AND, type, old, operand);
  case IR_ATOMIC_OR: return replay_binary(IR_OR, type, old, operand);
  case IR_ATOMIC_XOR: return replay_binary(IR_XOR, type, old, operand);
  case IR_ATOMIC_INCREMENT: return replay_derive(old.bits >= operand.bits ? 0 : old.bits + 1, old, operand, atomic);
  case IR_ATOMIC_DECREMENT:
    return replay_derive(!old.bits || old.bits > operand.bits ? operand.bits : old.bits - 1, old, operand, atomic);
  case IR_ATOMIC_COMPARE_SWAP: {
    Scalar kept = old.bits == compared.bits ? operand : old;
    Scalar result = replay_derive(kept.bits, replay_derive(0, old, compared, atomic), kept, atomic);
    result.object = kept.object;
    return result;
  }
  case IR_ATOMIC_LOAD: return old;
  default: return operand;
  }
}

bool replay_can_wrap(IrOperation operation) {
  return operation == IR_ADD || operation == IR_SUBTRACT || operation == IR_MULTIPLY || operation == IR_SHIFT_LEFT ||
         operation == IR_CAST;
}

static __int128 exact(IrType type, uint64_t bits) {
  return replay_types[type].is_signed ? (__int128)(int64_t)bits : (__int128)bits;
}

bool replay_wraps(IrOperation operation, IrType to, IrType from, uint64_t a, uint64_t b) {
  if (ir_type_float(to) || ir_type_float(from) || to == IR_BOOL) return false;
  __int128 result = exact(from, a);
  if (operation == IR_ADD) result += exact(from, b);
  if (operation == IR_SUBTRACT) result -= exact(from, b);
  if (operation == IR_MULTIPLY || operation == IR_SHIFT_LEFT) {
    __int128 factor = operation == IR_MULTIPLY ? exact(from, b) : (__int128)1 << MIN(b, 64);
    if (__builtin_mul_overflow(result, factor, &result)) return true;
  }
  return result != exact(to, replay_fit(to, (uint64_t)result));
}
