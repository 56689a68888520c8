/* A host that sweeps over options launches one kernel in hundreds of ways that it does not fix. One launch then stands
 * for them all: it keeps what they share, and leaves the rest open. */
#include <string.h>

#include "symbolic/executor.h"

enum { MOST_OPAQUE_LAUNCHES = 3, MOST_FREE_LAUNCHES = 16, TANGLED_DEPTH = 14 };

typedef enum { LAUNCH_FIXED, LAUNCH_FREE, LAUNCH_OPAQUE, LAUNCH_KINDS } LaunchKind;

static LaunchKind kind_of(Launch *launch) {
  g_autoptr(GPtrArray) terms = launch_terms(launch);
  LaunchKind kind = LAUNCH_FIXED;
  for (guint i = 0; i < terms->len; i++) {
    Term term = *(Term *)terms->pdata[i];
    guint argument = i + launch->argument_count - terms->len;
    if (argument < launch->argument_count && ir_type_float(launch->arguments[argument].type)) continue;
    g_autoptr(GPtrArray) inputs = launch_inputs_of(term);
    for (guint j = 0; j < inputs->len; j++)
      if (!term_has_role(inputs->pdata[j], ROLE_BASE))
        kind = MAX(kind, launch_input_is_opaque(inputs->pdata[j]) ? LAUNCH_OPAQUE : LAUNCH_FREE);
  }
  return kind;
}

static bool is_function(Term pointer) { return term_is_constant(pointer) && !term_is(pointer, 0); }

static bool are_aliases(const Launch *launch, guint first, guint second) {
  return launch->arguments[first].value == launch->arguments[second].value &&
         !term_is_constant(launch->arguments[first].value);
}

/* Which pointer arguments share a buffer with an earlier one, and how each is aligned, has to be common to the
 * launches. */
static bool point_alike(const Launch *a, const Launch *b) {
  for (uint32_t i = 0; i < a->argument_count; i++) {
    if (a->arguments[i].type != IR_POINTER) continue;
    Term values[2] = {a->arguments[i].value, b->arguments[i].value};
    for (int side = 0; side < 2; side++)
      if (!term_is_constant(values[side]) && (term_monomial_count(values[side]) != 1 || values[side]->constant ||
                                              !term_has_role(term_monomial(values[side], 0), ROLE_BASE)))
        return false;
    if ((is_function(values[0]) || is_function(values[1])) && values[0] != values[1]) return false;
    for (uint32_t j = 0; j < i; j++)
      if (are_aliases(a, j, i) != are_aliases(b, j, i)) return false;
  }
  return true;
}

static bool is_akin(Launch *a, Launch *b) {
  for (int axis = 0; axis < 3; axis++)
    if (a->block[axis] != b->block[axis] && (term_is_constant(a->block[axis]) || term_is_constant(b->block[axis])))
      return false;
  return a->kernel == b->kernel && a->place == b->place && kind_of(b) == kind_of(a) && point_alike(a, b);
}

/* Positions count the arguments, then the grid, then the block. */
static Term *value_at(Launch *launch, guint position) {
  if (position < launch->argument_count) return &launch->arguments[position].value;
  position -= launch->argument_count;
  return position < 3 ? &launch->grid[position] : &launch->block[position - 3];
}

static bool always_equal(const GPtrArray *group, guint first, guint second) {
  for (guint i = 0; i < group->len; i++) {
    Launch *launch = group->pdata[i];
    Term excess = term_subtract(*value_at(launch, second), *value_at(launch, first));
    /* A negative size, wrapped into a dimension, is too large to launch. */
    bool wraps = second >= launch->argument_count && term_fits(excess, 0, INTEGER_POWER(32)) &&
                 term_is(term_modulo_by(excess, INTEGER_POWER(32)), 0);
    if (!term_is(excess, 0) && !wraps) return false;
  }
  return true;
}

/* An input that spans the values at one position; a constant if they are all the same. */
static Term common_value(const GPtrArray *group, Launch *general, guint position) {
  TermPool *pool = general->condition->pool;
  const Argument *argument = position < general->argument_count ? &general->arguments[position] : NULL;
  guint dimension = position - general->argument_count;
  Integer low = INTEGER_INFINITY;
  Integer high = -INTEGER_INFINITY;
  for (guint i = 0; i < group->len; i++) {
    low = MIN(low, (*value_at(group->pdata[i], position))->low);
    high = MAX(high, (*value_at(group->pdata[i], position))->high);
  }
  for (guint earlier = 0; earlier < MIN(position, general->argument_count) && low < high; earlier++)
    if (always_equal(group, earlier, position)) return general->arguments[earlier].value;
  IrType type = argument ? argument->type : IR_U32;
  const char *name = argument
                         ? argument->name
                         : term_pool_text(pool, "%sDim.%c", dimension < 3 ? "grid" : "block", "xyz"[dimension % 3]);
  unsigned sources = SOURCE_ARGUMENT | SOURCE_APPROXIMATION | (argument || dimension < 3 ? SOURCE_FREE : 0);
  return term_variable(pool, name, sources, CLAMP(low, type_lowest(type), type_highest(type)),
                       CLAMP(high, type_lowest(type), type_highest(type)));
}

/* A pointer that is null in some launches becomes a buffer that may be null. */
static Term common_pointer(const GPtrArray *group, const Launch *general, guint position) {
  const Launch *first = group->pdata[0];
  Term value = first->arguments[position].value;
  if (is_function(value)) return value;
  for (guint earlier = 0; earlier < position; earlier++)
    if (are_aliases(first, earlier, position)) return general->arguments[earlier].value;
  return object_new(value->pool, "a buffer", SPACE_GLOBAL, BUFFER_ALIGNMENT, NULL)->base;
}

static Launch generalize(const GPtrArray *group) {
  const Launch *first = group->pdata[0];
  TermPool *pool = first->condition->pool;
  Launch general = {.kernel = first->kernel,
                    .place = first->place,
                    .shared_bytes =
                        first->shared_bytes && term_is_constant(first->shared_bytes) ? first->shared_bytes : NULL,
                    .condition = term_truth(pool, true),
                    .partial = true,
                    .doubtful = true,
                    .general = true,
                    .rank = first->rank,
                    .arguments = term_pool_allocate(pool, first->argument_count * sizeof(Argument)),
                    .argument_count = first->argument_count};
  for (guint i = 0; i < group->len; i++)
    if (((const Launch *)group->pdata[i])->shared_bytes != general.shared_bytes) general.shared_bytes = NULL;
  memcpy(general.arguments, first->arguments, first->argument_count * sizeof(Argument));
  for (guint i = 0; i < first->argument_count + 6; i++)
    *value_at(&general, i) = i < first->argument_count && first->arguments[i].type == IR_POINTER
                                 ? common_pointer(group, &general, i)
                                 : common_value(group, &general, i);
  return general;
}

Launch launch_loosened(const Launch *launch) {
  Launch copy = *launch;
  g_autoptr(GPtrArray) group = g_ptr_array_new();
  g_ptr_array_add(group, &copy);
  return launch->place && !launch->general && kind_of(&copy) != LAUNCH_FIXED && point_alike(launch, launch)
             ? generalize(group)
             : (Launch){0};
}

/* Long arithmetic on values that are not known anyway would only weigh down every query. */
static bool is_tangled(Launch *launch) {
  g_autoptr(GPtrArray) terms = launch_terms(launch);
  uint32_t depth = 0;
  for (guint i = 0; i < terms->len; i++) {
    Term term = *(Term *)terms->pdata[i];
    g_autoptr(GPtrArray) inputs = launch_inputs_of(term);
    /* How a product came about is not imported with it. */
    Term product = inputs->len == 1 && term_has_role(inputs->pdata[0], ROLE_PRODUCT) ? inputs->pdata[0] : NULL;
    depth = MAX(depth, term->depth - (product ? product->depth : 0));
  }
  return depth > TANGLED_DEPTH && kind_of(launch) == LAUNCH_OPAQUE;
}

void launches_generalize(GArray *launches) {
  g_autofree bool *grouped = g_new0(bool, launches->len + 1);
  g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(Launch));
  for (guint i = 0; i < launches->len; i++) {
    if (grouped[i]) continue;
    Launch *first = &g_array_index(launches, Launch, i);
    LaunchKind kind = kind_of(first);
    g_autoptr(GPtrArray) group = g_ptr_array_new();
    g_ptr_array_add(group, first);
    for (guint j = i + 1; kind != LAUNCH_FIXED && j < launches->len; j++) {
      if (grouped[j] || !is_akin(first, &g_array_index(launches, Launch, j))) continue;
      g_ptr_array_add(group, &g_array_index(launches, Launch, j));
      grouped[j] = true;
    }
    bool many = group->len > (kind == LAUNCH_OPAQUE ? MOST_OPAQUE_LAUNCHES : MOST_FREE_LAUNCHES) ||
                (is_tangled(first) && point_alike(first, first));
    for (guint j = 0; j < (many ? 1 : group->len); j++) {
      Launch launch = many ? generalize(group) : *(Launch *)group->pdata[j];
      g_array_append_val(kept, launch);
    }
  }
  g_array_set_size(launches, 0);
  g_array_append_vals(launches, kept->data, kept->len);
}
