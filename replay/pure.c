/* The functions of the C library that replay computes. Kernels size their loops with a few of them. */
#include "replay/value.h"

#include <math.h>
#include <string.h>

static double reciprocal_root(double x) { return 1 / sqrt(x); }
static double saturate(double x) { return fmin(fmax(x, 0), 1); }
static double divide(double x, double y) { return x / y; }

#define UNARY(function)                                                                                                \
  { #function, .unary = (function) }
#define BINARY(function)                                                                                               \
  { #function, .binary = (function) }

static const struct {
  const char *name;
  double (*unary)(double);
  double (*binary)(double, double);
  double (*ternary)(double, double, double);
} functions[] = {
    {.name = ""},
    UNARY(sqrt),
    UNARY(cbrt),
    UNARY(fabs),
    UNARY(floor),
    UNARY(ceil),
    UNARY(trunc),
    UNARY(round),
    UNARY(rint),
    UNARY(nearbyint),
    UNARY(exp),
    UNARY(exp2),
    UNARY(expm1),
    UNARY(log),
    UNARY(log2),
    UNARY(log10),
    UNARY(log1p),
    UNARY(sin),
    UNARY(cos),
    UNARY(tan),
    UNARY(asin),
    UNARY(acos),
    UNARY(atan),
    UNARY(sinh),
    UNARY(cosh),
    UNARY(tanh),
    UNARY(erf),
    UNARY(erfc),
    BINARY(pow),
    BINARY(fmin),
    BINARY(fmax),
    BINARY(fmod),
    BINARY(atan2),
    BINARY(hypot),
    BINARY(copysign),
    BINARY(fdim),
    {"rsqrt", .unary = reciprocal_root},
    {"saturate", .unary = saturate},
    {"fdivide", .binary = divide},
    {"fma", .ternary = fma},
};

uint32_t replay_find_pure(const char *name, uint32_t operand_count) {
  /* `exp`, `expf` and `__expf` differ only in precision. */
  name += strspn(name, "_");
  for (uint32_t i = 1; i < G_N_ELEMENTS(functions); i++) {
    if (!g_str_has_prefix(name, functions[i].name)) continue;
    const char *suffix = name + strlen(functions[i].name);
    uint32_t takes = functions[i].unary ? 1 : functions[i].binary ? 2 : 3;
    if (takes == operand_count && (!*suffix || g_str_equal(suffix, "f"))) return i;
  }
  return 0;
}

bool replay_pure_commutes(uint32_t function) {
  return functions[function].binary == fmin || functions[function].binary == fmax;
}

double replay_call_pure(uint32_t function, const double operands[3]) {
  if (functions[function].unary) return functions[function].unary(operands[0]);
  if (functions[function].binary) return functions[function].binary(operands[0], operands[1]);
  return functions[function].ternary(operands[0], operands[1], operands[2]);
}
