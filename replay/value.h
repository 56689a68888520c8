/* A concrete scalar, with what replay knows about where it came from, and the arithmetic on it. */
#ifndef PARASOT_REPLAY_VALUE_H
#define PARASOT_REPLAY_VALUE_H

#include "ir/ir.h"

enum {
  MARK_TAINTED = 1 << 0,
  MARK_INVENTED = 1 << 1,    /* not even the witness chose it */
  MARK_UNDEFINED = 1 << 2,   /* from unwritten shared memory or an absent lane */
  MARK_WRAPPED = 1 << 3,     /* kept only while an overflow is the goal */
  MARK_ACTIVE_MASK = 1 << 4, /* the unchanged result of IR_INTRINSIC_ACTIVE_MASK */
  MARK_UNWRITTEN = 1 << 5,   /* only on bytes of shared memory; reading one makes an undefined value */
  MARK_UNCHOSEN = 1 << 6,    /* only on bytes of varied filler that nothing has read */
  MARK_FILLER = MARK_TAINTED | MARK_INVENTED,
  MARK_FLOWING = MARK_FILLER | MARK_UNDEFINED, /* what every result inherits from its operands */
};

/* No object lies below this address, so masking a pointer down to less leaves a plain integer. */
enum { REPLAY_LOWEST_ADDRESS = 1 << 24 };

typedef struct {
  uint64_t bits; /* as IR_CONSTANT holds them */
  /* Of an undefined value, the index of its origin. Otherwise a hash of how it was computed from tainted inputs, or 0
   * if the bits tell all: two values with equal bits and datum are equal whatever the inputs hold. */
  uint32_t datum;
  uint16_t object; /* that the value points into, or 0 */
  uint16_t marks;
} Scalar;

static inline uint64_t replay_mix(uint64_t hash, uint64_t item) {
  hash = (hash * 0xff51afd7ed558ccdU + item + 1) * 0x9e3779b97f4a7c15U;
  return hash ^ hash >> 32;
}

static inline uint32_t replay_datum(uint64_t hash, uint64_t item) { return (uint32_t)replay_mix(hash, item) | 1; }

static inline Scalar replay_filler(uint32_t datum) { return (Scalar){.datum = datum, .marks = MARK_FILLER}; }

static inline uint64_t replay_identity(Scalar value) { return value.datum ? (uint64_t)value.datum << 32 : value.bits; }

/* Whether to swap the operands of a float operation that commutes. The two lanes of a butterfly step get one value, so
 * they must get one datum. */
static inline bool replay_are_reversed(Scalar a, Scalar b) {
  return replay_identity(a) > replay_identity(b) && !((a.marks | b.marks) & MARK_UNDEFINED);
}

/* The result `bits` of the operation that `salt` stands for, marked as its operands are. */
static inline Scalar replay_derive(uint64_t bits, Scalar a, Scalar b, uint64_t salt) {
  Scalar result = {.bits = bits, .marks = (a.marks | b.marks) & MARK_FLOWING};
  if (!(a.datum | b.datum)) return result;
  if (result.marks & MARK_UNDEFINED)
    result.datum = a.marks & MARK_UNDEFINED ? a.datum : b.datum;
  else
    result.datum = replay_datum(replay_mix(salt, replay_identity(a)), replay_identity(b));
  return result;
}

/* These repeat ir_type_size and ir_type_signed in a form that inlines: every instruction needs them. */
#define REPLAY_TYPE_SHAPE(name, text, bytes, is_signed) {bytes, is_signed},
static const struct {
  uint8_t bytes;
  bool is_signed;
} replay_types[] = {IR_TYPES(REPLAY_TYPE_SHAPE)};

/* Cuts bits to a type, and extends them by its sign. */
static inline uint64_t replay_fit(IrType type, uint64_t bits) {
  unsigned spare = (64 - 8 * replay_types[type].bytes) % 64;
  return replay_types[type].is_signed ? (uint64_t)((int64_t)(bits << spare) >> spare) : bits << spare >> spare;
}

double replay_real(IrType type, uint64_t bits);
uint64_t replay_real_bits(IrType type, double real);

/* IR_ADD to IR_GREATER_EQUAL, on a first operand of `type`. */
Scalar replay_binary(IrOperation operation, IrType type, Scalar a, Scalar b);
Scalar replay_cast(IrType to, IrType from, Scalar value);
/* What an atomic leaves in memory. */
Scalar replay_atomic_update(IrAtomic atomic, IrType type, Scalar old, Scalar operand, Scalar compared);

/* Whether an operation's integer result can fail to fit its type, and whether on these operands it does. */
bool replay_can_wrap(IrOperation operation);
bool replay_wraps(IrOperation operation, IrType to, IrType from, uint64_t a, uint64_t b);

/* The number of a function of the C library that replay computes, or 0. Its operands and result are floats. */
uint32_t replay_find_pure(const char *name, uint32_t operand_count);
bool replay_pure_commutes(uint32_t function);
double replay_call_pure(uint32_t function, const double operands[3]);

#endif
