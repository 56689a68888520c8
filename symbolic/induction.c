#include "symbolic/induction.h"

enum { LONGEST_PERIOD = 6, LONGEST_SUMMED_PERIOD = 8, MOST_BOUNDED_CELLS = 6 };
enum { AT_LEAST_INITIAL = 1, AT_MOST_INITIAL = 2, NATURAL = 4, POSITIVE = 8 };
enum { LEVELS = SOURCE_THREAD | SOURCE_BLOCK | SOURCE_DATA };

static Carried *carried_at(const Induction *induction, guint i) {
  return &g_array_index(induction->carried, Carried, i);
}
static bool is_integer(IrType type) { return type != IR_VOID && !ir_type_float(type); }
static bool is_count(const Carried *carried) { return carried->object->slot == 0; }

static Term read_carried(const Induction *induction, const State *state, const Carried *carried) {
  return contents_read(induction->executor, state_contents(state, carried->object), carried->offset, carried->type);
}

/* Returns whether the cell was not yet known to be carried. Cells that overlap make their whole object so. */
static bool carry(Induction *induction, Object *object, int64_t offset, IrType type) {
  for (guint i = 0; i < induction->carried->len; i++) {
    const Carried *known = carried_at(induction, i);
    if (known->object != object) continue;
    if (known->type == IR_VOID || (known->offset == offset && ir_type_size(known->type) == ir_type_size(type)))
      return false;
    if (type == IR_VOID)
      g_array_remove_index(induction->carried, i--);
    else if (known->offset < offset + ir_type_size(type) && offset < known->offset + ir_type_size(known->type))
      return carry(induction, object, 0, IR_VOID);
  }
  Carried carried = {.object = object, .offset = offset, .type = type};
  if (type != IR_VOID) {
    carried.initial = read_carried(induction, &induction->entry, &carried);
    carried.sources = carried.initial->sources & LEVELS;
    carried.placeholder = term_variable(induction->executor->pool, object->name, SOURCE_GUESS | SOURCE_LOOP,
                                        type_lowest(type), type_highest(type));
  }
  g_array_append_val(induction->carried, carried);
  return true;
}

static bool carry_changes(Induction *induction, const State *top) {
  Executor *executor = induction->executor;
  bool found = false;
  for (guint slot = 0; slot < executor->state.slots->len; slot++) {
    Object *object = executor->owners->pdata[slot];
    if (!object || object->birth > induction->births || !state_contents(&induction->entry, object)) continue;
    const Contents *before = state_contents(top, object);
    const Contents *after = state_contents(&executor->state, object);
    if (before == after) continue;
    if (after->rest && after->rest != before->rest) found |= carry(induction, object, 0, IR_VOID);
    for (uint32_t i = 0, j = 0; i < after->count; i++) {
      const Cell *cell = &after->cells[i];
      while (j < before->count && before->cells[j].offset < cell->offset) j++;
      bool kept = j < before->count && before->cells[j].offset == cell->offset && before->cells[j].value == cell->value;
      if (!kept) found |= carry(induction, object, cell->offset, cell->type);
    }
    /* Cells vanish when a whole object is zeroed. */
    if (after->rest && after->count < before->count) found |= carry(induction, object, 0, IR_VOID);
  }
  return found;
}

void induction_forget_locals(const Executor *executor, const State *entry, State *state) {
  for (guint slot = 0; state->slots && slot < state->slots->len; slot++) {
    const Object *object = executor->owners->pdata[slot];
    if (!object || !state_contents(entry, object)) state->slots->pdata[slot] = NULL;
  }
}

static void start_from_entry(const Induction *induction) {
  Executor *executor = induction->executor;
  state_clear(&executor->state);
  executor->state = state_copy(&induction->entry);
  executor->state.guard = term_truth(executor->pool, true);
}

static void write_carried(const Induction *induction, const Carried *carried, Term value) {
  Executor *executor = induction->executor;
  const Contents *contents = state_contents(&executor->state, carried->object);
  state_set(executor, carried->object,
            value ? contents_write(executor, contents, (Cell){carried->offset, carried->type, value})
                  : contents_unknown(executor));
}

/* Returns whether the run changed a cell that had no placeholder. */
static bool run_on_placeholders(Induction *induction) {
  Executor *executor = induction->executor;
  const IrNode *loop = ir_node(executor->module, induction->loop);
  Checkpoint checkpoint = executor_checkpoint(executor);
  uint32_t indexed_stores = executor->indexed_stores;
  uint32_t launches_met = executor->launches_met;
  start_from_entry(induction);
  for (guint i = 0; i < induction->carried->len; i++)
    write_carried(induction, carried_at(induction, i), carried_at(induction, i)->placeholder);
  State top = state_copy(&executor->state);
  induction->passes_test = execute_condition(executor, ir_child(executor->module, loop, 0));
  induction->passes_test = term_and(induction->passes_test, executor->state.guard);
  executor->state.guard = term_truth(executor->pool, !term_is_false(induction->passes_test));
  execute_child(executor, loop, 1);
  induction->passes_body = executor->state.guard;
  induction->launches |= executor->launches_met > launches_met;
  induction->fills_arrays |= executor->indexed_stores > indexed_stores;
  bool grew = executor_live(executor) && carry_changes(induction, &top);
  for (guint i = 0; i < induction->carried->len; i++) {
    Carried *carried = carried_at(induction, i);
    if (carried->type != IR_VOID) carried->next = read_carried(induction, &executor->state, carried);
  }
  state_clear(&top);
  executor_roll_back(executor, checkpoint);
  return grew;
}

/* Whether a term holds something of the first run, other than `allowed`. */
static bool is_open(const Induction *induction, Term term, Term allowed) {
  g_autoptr(GPtrArray) parts = term_subterms(term, SOURCE_GUESS);
  for (guint i = 0; i < parts->len; i++) {
    Term part = parts->pdata[i];
    if (term_is_variable(part) && part != allowed && part->id >= induction->guess_counter->id) return true;
  }
  return false;
}

static Term with_forms(const Induction *induction, Term term) {
  if (!(term->sources & SOURCE_GUESS)) return term;
  g_autoptr(TermMap) map = term_map_new(term->pool, NULL, NULL);
  for (guint i = 0; i < induction->carried->len; i++)
    if (carried_at(induction, i)->form)
      term_map_set(map, carried_at(induction, i)->placeholder, carried_at(induction, i)->form);
  return term_map_apply(map, term);
}

Term induction_close(const Induction *induction, Term term) {
  term = with_forms(induction, term);
  return is_open(induction, term, NULL) ? NULL : term;
}

/* In how many of the iterations before the counter's a condition held. NULL if that has no closed form. */
static Term times_held(Term condition, Term counter) {
  Term start = NULL;
  if (condition->kind >= TERM_ALL) return NULL;
  Term slope = term_factor_out(condition->operands[0], counter, &start);
  if (!term_is_constant(slope) || term_contains(start, counter) || term_is(slope, 0)) return NULL;
  if (condition->kind == TERM_NOT_ZERO || (condition->kind == TERM_AT_MOST_ZERO && slope->constant < 0)) {
    Term others = times_held(term_not(condition), counter);
    return others ? term_subtract(counter, others) : NULL;
  }
  if (condition->kind == TERM_ZERO) {
    Term at = term_scale(start, -slope->constant);
    return integer_abs(slope->constant) == 1
               ? term_indicator(term_and(term_at_most_zero(term_scale(at, -1)), term_less(at, counter)))
               : NULL;
  }
  Term passing = term_plus(term_quotient(term_scale(start, -1), slope), 1);
  return term_min(counter, term_max(passing, term_constant(counter->pool, 0)));
}

static Term cycle_through(Term counter, const Term *values, int period);

/* The sum of a step that repeats, over the iterations before the counter's. */
static Term accumulate_cycles(Term step, Term counter) {
  for (int period = 2; period <= LONGEST_SUMMED_PERIOD; period++) {
    if (term_replace(step, counter, term_plus(counter, period)) != step) continue;
    Term sums[LONGEST_SUMMED_PERIOD + 1] = {term_constant(step->pool, 0)};
    for (int i = 0; i < period; i++)
      sums[i + 1] = term_add(sums[i], term_replace(step, counter, term_constant(step->pool, i)));
    return term_add(term_multiply(sums[period], term_quotient_by(counter, period)),
                    cycle_through(counter, sums, period));
  }
  return NULL;
}

/* The sum of a step over the iterations before the counter's. NULL if that has no closed form. */
static Term accumulate(Term step, Term counter) {
  if (!term_contains(step, counter)) return term_multiply(step, counter);
  Term total = term_scale(counter, step->constant);
  for (uint32_t i = 0; i < term_monomial_count(step); i++) {
    Term part = term_monomial(step, i);
    Term sum = term_multiply(part, counter);
    if (term_contains(part, counter)) {
      bool switches =
          part->kind == TERM_CHOICE && term_is_constant(part->operands[1]) && term_is_constant(part->operands[2]);
      Term held = switches ? times_held(part->operands[0], counter) : NULL;
      sum = held ? term_add(term_multiply(part->operands[1], held),
                            term_multiply(part->operands[2], term_subtract(counter, held)))
                 : accumulate_cycles(part, counter);
      if (!sum) return NULL;
    }
    total = term_add(total, term_scale(sum, term_coefficient(step, i)));
  }
  return total;
}

static Term solve_directly(const Induction *induction, const Carried *carried) {
  if (carried->next == carried->placeholder) return carried->initial;
  if (!is_integer(carried->type)) return NULL;
  Term counter = induction->counter;
  Term next = with_forms(induction, carried->next);
  Term step = term_subtract(next, carried->placeholder);
  Term total = is_open(induction, step, NULL) ? NULL : accumulate(step, counter);
  if (total) return term_add(carried->initial, total);
  if (is_open(induction, next, NULL)) return NULL;
  /* It holds what the last iteration left. */
  Term left = term_replace(next, counter, term_plus(counter, -1));
  return term_choice(term_zero(counter), carried->initial, left);
}

static Term cycle_through(Term counter, const Term *values, int period) {
  Term position = term_modulo_by(counter, period);
  Term step = term_subtract(values[1], values[0]);
  bool even = term_is_constant(step);
  Term table = values[period - 1];
  for (int i = period - 1; i-- > 0;) {
    even &= term_subtract(values[i + 1], values[i]) == step;
    table = term_choice(term_zero(term_plus(position, -i)), values[i], table);
  }
  return even ? term_add(values[0], term_multiply(step, position)) : table;
}

/* Toggles, counters modulo a constant and swapped pointers come back to where they began. */
static bool solve_cycles(Induction *induction) {
  enum { STEPS = 2 * LONGEST_PERIOD };
  guint count = induction->carried->len;
  g_autofree Term(*values)[STEPS + 1] = g_malloc0_n(count + 1, sizeof *values);
  for (guint i = 0; i < count; i++) {
    const Carried *carried = carried_at(induction, i);
    bool simple =
        is_integer(carried->type) && !carried->form && !(carried->next->sources & (SOURCE_DATA | SOURCE_APPROXIMATION));
    if (simple && (term_is_constant(carried->initial) || term_is_variable(carried->next) || carried->next->depth < 4))
      values[i][0] = carried->initial;
  }
  for (int step = 0; step < STEPS; step++) {
    g_autoptr(TermMap) map = term_map_new(induction->executor->pool, NULL, NULL);
    for (guint i = 0; i < count; i++)
      if (values[i][step]) term_map_set(map, carried_at(induction, i)->placeholder, values[i][step]);
    for (guint i = 0; i < count; i++) {
      Term value = values[i][step] ? term_map_apply(map, with_forms(induction, carried_at(induction, i)->next)) : NULL;
      bool tame = value && value->depth <= values[i][0]->depth + 4 &&
                  term_largest_coefficient(value) < INTEGER_POWER(33) && term_monomial_count(value) < 8;
      if (tame && !is_open(induction, value, NULL) && !term_contains(value, induction->counter))
        values[i][step + 1] = value;
    }
  }
  bool solved = false;
  for (guint i = 0; i < count; i++)
    for (int period = 1; values[i][STEPS] && period <= LONGEST_PERIOD && !carried_at(induction, i)->form; period++) {
      bool repeats = true;
      for (int step = period; step <= STEPS; step++) repeats &= values[i][step] == values[i][step - period];
      if (repeats) carried_at(induction, i)->form = cycle_through(induction->counter, values[i], period);
      solved |= repeats;
    }
  return solved;
}

static void solve(Induction *induction) {
  for (bool progress = true; progress;) {
    progress = false;
    for (guint i = 0; i < induction->carried->len; i++) {
      Carried *carried = carried_at(induction, i);
      if (carried->form || carried->type == IR_VOID) continue;
      carried->form = solve_directly(induction, carried);
      progress |= carried->form != NULL;
    }
    progress = progress || solve_cycles(induction);
  }
}

/* Guesses what can still be said of the cells that have no form. */
static void guess_the_rest(Induction *induction) {
  unsigned bounded = 0;
  for (guint i = 0; i < induction->carried->len; i++) {
    Carried *carried = carried_at(induction, i);
    if (carried->type == IR_VOID) continue;
    carried->sources |= with_forms(induction, carried->next)->sources & LEVELS;
    Term step = term_subtract(carried->next, carried->placeholder);
    if (carried->type == IR_POINTER) carried->unit = MAX(integer_gcd(term_content(step), step->constant), 1);
    if (carried->form || !is_integer(carried->type) || carried->type == IR_POINTER || carried->type == IR_BOOL)
      continue;
    bool checkable =
        induction->executor->solver && !induction->executor->surveying && !(carried->initial->sources & SOURCE_GUESS);
    if (is_count(carried))
      carried->bounds = AT_LEAST_INITIAL;
    else if (checkable && bounded++ < MOST_BOUNDED_CELLS)
      carried->bounds = AT_LEAST_INITIAL | AT_MOST_INITIAL | (carried->initial->low >= 0 ? NATURAL : 0) |
                        (carried->initial->low >= 1 ? POSITIVE : 0);
  }
}

/* A loop that ran before most likely carries the same cells, which saves a run. */
static void recall_cells(Induction *induction) {
  const Carried *earlier = g_hash_table_lookup(induction->executor->loop_hints, GUINT_TO_POINTER(induction->loop));
  for (; earlier && earlier->object; earlier++)
    if (earlier->type != IR_VOID && state_contents(&induction->entry, earlier->object))
      carry(induction, earlier->object, earlier->offset, earlier->type);
}

static void remember_cells(const Induction *induction) {
  Carried *cells = term_pool_allocate(induction->executor->pool, (induction->carried->len + 1) * sizeof(Carried));
  for (guint i = 0; i < induction->carried->len; i++) cells[i] = *carried_at(induction, i);
  g_hash_table_insert(induction->executor->loop_hints, GUINT_TO_POINTER(induction->loop), cells);
}

Induction *induction_new(Executor *executor, IrId loop) {
  Induction *induction = g_new(Induction, 1);
  *induction =
      (Induction){.executor = executor,
                  .loop = loop,
                  .entry = state_copy(&executor->state),
                  .births = executor->births,
                  .carried = g_array_new(FALSE, FALSE, sizeof(Carried)),
                  .counter = term_variable(executor->pool, "k", SOURCE_LOOP, 0, INT64_MAX),
                  .guess_counter = term_variable(executor->pool, "guess", SOURCE_GUESS | SOURCE_LOOP, 0, INT64_MAX)};
  Term context = executor->context;
  LoopFrame frame = {.outer = executor->loops, .counter = induction->guess_counter};
  executor->loops = &frame;
  executor->context = executor_guard(executor);
  recall_cells(induction);
  guint recalled = induction->carried->len;
  while (run_on_placeholders(induction) && !executor->gave_up) continue;
  if (induction->carried->len != recalled) remember_cells(induction);
  executor->loops = frame.outer;
  executor->context = context;
  start_from_entry(induction);
  executor->state.guard = induction->entry.guard;
  solve(induction);
  guess_the_rest(induction);
  return induction;
}

void induction_free(Induction *induction) {
  state_clear(&induction->entry);
  g_array_unref(induction->carried);
  g_free(induction);
}

bool induction_is_irregular(const Induction *induction, Term term) {
  for (guint i = 0; i < induction->carried->len; i++) {
    const Carried *carried = carried_at(induction, i);
    if (carried->form || !is_integer(carried->type) || (term && !term_contains(term, carried->placeholder))) continue;
    unsigned excluded = induction->executor->on_host ? SOURCE_DATA : SOURCE_DATA | SOURCE_APPROXIMATION;
    if (!(carried->next->sources & excluded) && !term_contains(carried->next, induction->guess_counter) &&
        !(carried->initial->sources & (SOURCE_GUESS | SOURCE_DATA)))
      return true;
  }
  return false;
}

static Term bound_holds(const Carried *carried, unsigned bound, Term value) {
  Term initial = is_count(carried) ? carried->initial : type_wrap(carried->initial, carried->type);
  if (bound >= NATURAL) return term_at_most_zero(term_plus(term_scale(value, -1), bound == POSITIVE));
  return bound == AT_LEAST_INITIAL ? term_at_most(initial, value) : term_at_most(value, initial);
}

static Term any_value(const Induction *induction, const Carried *carried) {
  Executor *executor = induction->executor;
  const char *name = is_count(carried) ? "count" : carried->object->name;
  unsigned sources = carried->sources | SOURCE_APPROXIMATION;
  if (carried->unit)
    return term_add(carried->initial, term_scale(executor_fresh(executor, name, sources, IR_I64), carried->unit));
  if (!carried->bounds) return executor_fresh(executor, name, sources, carried->type);
  Term initial = type_wrap(carried->initial, carried->type);
  Integer low = carried->bounds & AT_LEAST_INITIAL ? initial->low : type_lowest(carried->type);
  if (carried->bounds >= NATURAL) low = MAX(low, carried->bounds >= POSITIVE);
  Term value = executor_fresh_within(executor, name, sources, low,
                                     carried->bounds & AT_MOST_INITIAL ? initial->high : type_highest(carried->type));
  for (unsigned bound = 1; bound < NATURAL; bound *= 2)
    if (carried->bounds & bound) term_define(value, bound_holds(carried, bound, value));
  return value;
}

static bool multiplies_free_factors(const Carried *carried) {
  Term rest = NULL;
  if (!is_integer(carried->type) || !term_is(carried->initial, 1) || !carried->next) return false;
  Term factor = term_factor_out(carried->next, carried->placeholder, &rest);
  return term_is(rest, 0) && factor->sources & SOURCE_FREE && !term_contains(factor, carried->placeholder) &&
         term_monomial_count(factor) == 1 && term_content(factor) == 1;
}

static Term havoc(const Induction *induction, const Carried *carried) {
  Term value = any_value(induction, carried);
  if (induction->executor->on_host && value->symbol && multiplies_free_factors(carried))
    value->symbol->role = ROLE_PRODUCT;
  return value;
}

void induction_enter(Induction *induction, Term counter) {
  start_from_entry(induction);
  for (guint i = 0; i < induction->carried->len; i++) {
    Carried *carried = carried_at(induction, i);
    if (carried->type != IR_VOID)
      carried->head =
          carried->form ? term_replace(carried->form, induction->counter, counter) : havoc(induction, carried);
    write_carried(induction, carried, carried->head);
  }
}

static bool check_form(const Induction *induction, const Carried *carried, Term next, Term counter) {
  Term difference = term_subtract(next, term_replace(carried->form, induction->counter, term_plus(counter, 1)));
  if (term_is(difference, 0)) return true;
  if (!is_count(carried) && carried->type != IR_BOOL &&
      term_is(term_modulo_by(difference, INTEGER_POWER(8 * ir_type_size(carried->type))), 0))
    return true;
  return executor_proves(induction->executor, term_zero(difference));
}

static bool check_havoc(const Induction *induction, Carried *carried, Term head, Term next) {
  Executor *executor = induction->executor;
  Carried before = *carried;
  carried->sources |= next->sources & LEVELS;
  Term moved = term_subtract(next, carried->initial);
  if (carried->unit && term_part(moved, SOURCE_ADDRESS) != executor_number(executor, 0)) carried->unit = 0;
  if (carried->unit) carried->unit = integer_gcd(carried->unit, integer_gcd(term_content(moved), moved->constant));
  if (is_count(carried) && term_subtract(next, head)->low < 0) carried->bounds = 0;
  if (carried->bounds && !is_count(carried)) {
    next = executor_observe(executor, next, carried->type, induction->loop);
    for (unsigned bound = 1; bound <= POSITIVE; bound *= 2)
      if (carried->bounds & bound && !executor_proves(executor, bound_holds(carried, bound, next)))
        carried->bounds &= ~bound;
  }
  return before.sources == carried->sources && before.unit == carried->unit && before.bounds == carried->bounds;
}

bool induction_check(Induction *induction, const State *top, TermMap *map, Term counter) {
  Executor *executor = induction->executor;
  if (!executor_live(executor)) return true;
  if (carry_changes(induction, top)) return false;
  bool holds = true;
  for (guint i = 0; i < induction->carried->len; i++) {
    Carried *carried = carried_at(induction, i);
    if (carried->type == IR_VOID) continue;
    Term next = read_carried(induction, &executor->state, carried);
    Term head = term_map_apply(map, carried->head);
    if (!carried->form) {
      holds &= check_havoc(induction, carried, head, next);
    } else if (!check_form(induction, carried, next, counter)) {
      carried->form = NULL;
      carried->sources |= next->sources & LEVELS;
      carried->bounds = is_count(carried) ? AT_LEAST_INITIAL : 0;
      holds = false;
    }
    if (holds && is_count(carried) && !carried->form && carried->bounds && head->symbol && term_is_variable(counter)) {
      head->symbol->pattern = carried->head;
      head->symbol->successor = term_replace(next, counter, carried->head->operands[carried->head->count - 1]);
    }
  }
  return holds;
}
