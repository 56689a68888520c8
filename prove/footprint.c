/* A buffer of unknown size is never overrun, only too small: bounds then hold provided it covers its *footprint*. Some
 * footprints are suspect in themselves: one that ignores the count from which the grid was rounded up, and one that
 * passes the limit in its own guard. */
#include "prove/job.h"

enum { MOST_SIZES = 3, ROUND_COUNT = 1024 };

static bool is_any_product(Term fault) {
  g_autoptr(GPtrArray) inputs = instance_inputs_of(fault);
  return inputs->len == 1 && input_of(inputs->pdata[0])->product;
}

static Finding *warn(Job *job, const char *rule, const Event *event, Term past, Term count, const char *cause) {
  const Object *object = event->access.object;
  Obligation obligation = {PROPERTY_COUNT,
                           REPLAY_OUT_OF_BOUNDS,
                           term_and(event->guard, past),
                           event,
                           .resized = object,
                           .question = "whether an access keeps within the count",
                           .no_requirement = true,
                           .whatever_the_host = (past->kind == TERM_ZERO && object->size) ||
                                                is_any_product(term_and(event->guard, past))};
  Counterexample found;
  if (!job_first(job, TOPIC_SUSPECT, obligation.fault->id, 0) || !job_settle(job, &obligation, &found) ||
      found.fault.tainted)
    return NULL;
  found.level = LEVEL_WARNING;
  Finding *finding = report_finding(job, rule, PROPERTY_BOUNDS, &obligation, &found);
  finding->message =
      findings_text(job->findings, "%s indexes %s past the %s = %s elements that %s", report_thread(job, &found, 0),
                    object->name, instance_text(count), report_number(job, model_value(found.model, count)), cause);
  finding->detail = findings_text(
      job->findings, "the size of %s is not in view; this is an overrun unless it is padded", object->name);
  finding->advice = findings_text(job->findings, "guard the access with `index < %s`", instance_text(count));
  return finding;
}

/* The grid is (count + tile - 1) / tile, and the offset is a multiple of blockIdx * tile + something of the thread's.
 */
static bool check_rounded_grid(Job *job, const Event *event, int axis) {
  Term grid = job->instance->launch.grid[axis];
  Term block = job->geometry->block[axis];
  if (term_monomial_count(grid) != 1 || term_monomial(grid, 0)->kind != TERM_QUOTIENT ||
      term_coefficient(grid, 0) != 1 || term_is_constant(block))
    return false;
  Term tile = term_monomial(grid, 0)->operands[1];
  Term count = term_add(term_monomial(grid, 0)->operands[0], term_plus(term_scale(tile, grid->constant - 1), 1));
  /* (count + 255)/256/4 rounds up too, though not every count. */
  if (term_is_constant(tile) && count->constant < 0 && count->constant > 1 - tile->constant)
    count = term_plus(count, -count->constant);
  if (count->constant != 0 || term_is_constant(count) || term_is_constant(job->geometry->thread[axis])) return false;
  Term rest = NULL;
  Term per_block = term_factor_out(event->access.offset, block, &rest);
  Term per_thread = term_factor_out(event->access.offset, job->geometry->thread[axis], &rest);
  Term threads = job->geometry->block_size[axis];
  if (term_is(per_thread, 0) || term_multiply(per_thread, threads) != per_block) return false;
  Term each = term_quotient(tile, threads);
  if (!term_is_constant(each) || term_multiply(each, threads) != tile) return false;
  /* A thread with several elements of the tile has to have them side by side. */
  Integer element = ir_layout(job->module, event->access.object->element)->size;
  if (each->constant > 1 && per_thread->low < each->constant * element) return false;
  Term first = term_multiply(each, term_add(term_multiply(block, threads), job->geometry->thread[axis]));
  return warn(job, "CU306", event, term_at_most(count, first), count, "the grid was rounded up from");
}

/* Reads a guard's test as `index < count + slack`, on an index that varies and a count that is a product of inputs. */
static bool read_limit(Term test, Term *index, Term *count, Integer *slack) {
  if (test->kind != TERM_AT_MOST_ZERO) return false;
  *index = term_part(test->operands[0], SOURCE_VARYING);
  *count = term_subtract(*index, test->operands[0]);
  *slack = (*count)->constant + 1;
  *count = term_plus(*count, -(*count)->constant);
  bool input = (*count)->kind != TERM_SUM;
  for (uint32_t i = 0; i < term_factor_count(*count); i++) input &= term_has_role(term_factor(*count, i), ROLE_INPUT);
  return input && (*index)->low >= 0 && !term_is_constant(*index);
}

static bool check_limits(Job *job, const Event *event) {
  const Access *access = &event->access;
  Integer element = ir_layout(job->module, access->object->element)->size;
  if (!term_is_constant(access->size) || !element || !(access->offset->sources & SOURCE_THREAD)) return false;
  for (uint32_t i = 0; i < term_conjunct_count(event->guard); i++) {
    Term index = NULL;
    Term count = NULL;
    Integer slack = 0;
    if (!read_limit(term_conjunct(event->guard, i), &index, &count, &slack) ||
        term_scale(index, element) != access->offset)
      continue;
    /* A grid that has a thread for `count` even when that is round was made for one element more. */
    Term beyond_round = TERM_AND(event->guard, term_equal(index, count), term_zero(term_modulo_by(count, ROUND_COUNT)));
    if (slack == 1 && !solver_refutes(job->solver, term_and(event->guard, term_zero(index))) &&
        (!term_contains(job->instance->launch.grid[0], count) || solver_refutes(job->solver, beyond_round)))
      return warn(job, "CU306", event, term_equal(index, count), count, "its guard names");
    Integer lanes = access->size->constant / element;
    Finding *finding = slack == 0 && lanes > 1 ? warn(job, "CU321", event, term_less(count, term_plus(index, lanes)),
                                                      count, "its guard names")
                                               : NULL;
    if (!finding) continue;
    finding->advice = findings_text(
        job->findings,
        "guard the last element of the vector and handle the tail apart, or assert that %s is a multiple of %s",
        instance_text(count), report_number(job, lanes));
    return true;
  }
  return false;
}

static Term limit_of(const Event *event, Term wanted) {
  for (uint32_t i = 0; i < term_conjunct_count(event->guard); i++) {
    Term index = NULL;
    Term count = NULL;
    Integer slack = 0;
    if (read_limit(term_conjunct(event->guard, i), &index, &count, &slack) && index == wanted && slack == 0)
      return count;
  }
  return NULL;
}

/* In `row*width + column`, it is the row that is kept below the width, and the column below something else. */
static bool check_swapped_limits(Job *job, const Event *event) {
  if (!term_is_constant(event->access.size)) return false;
  Term index = term_quotient_by(event->access.offset, event->access.size->constant);
  g_autoptr(GPtrArray) inputs = instance_inputs_of(index);
  for (guint i = 0; i < inputs->len; i++) {
    Term width = inputs->pdata[i];
    Term column = NULL;
    Term row = term_factor_out(index, width, &column);
    Term limit = limit_of(event, column);
    if (!limit || limit == width || limit_of(event, row) != width) continue;
    Finding *finding = warn(job, "CU322", event, term_at_most(width, column), width, "a row has");
    if (finding)
      finding->advice = findings_text(job->findings, "compare the column with %s and the row with %s",
                                      instance_text(width), instance_text(limit));
    return finding;
  }
  return false;
}

static bool is_suspect(Job *job, const Event *event) {
  if (event->access.object->space != SPACE_GLOBAL || event->access.object->indirect) return false;
  return check_rounded_grid(job, event, 0) || check_rounded_grid(job, event, 1) || check_limits(job, event) ||
         check_swapped_limits(job, event);
}

static void require(Job *job, const char *text) {
  ledger_require(job->entry, (Requirement){PROPERTY_BOUNDS, text, NULL});
}

static bool is_at_most(Job *job, Term a, Term b) {
  return solver_refutes_quickly(job->solver, conditions_apply(job->requirements, term_less(b, a)));
}

static void add_size(Job *job, GPtrArray *sizes, Term size) {
  for (guint i = 0; i < sizes->len; i++)
    if (is_at_most(job, size, sizes->pdata[i])) return;
  for (guint i = sizes->len; i-- > 0;)
    if (is_at_most(job, sizes->pdata[i], size)) g_ptr_array_remove_index(sizes, i);
  g_ptr_array_add(sizes, (gpointer)size);
}

/* Requirements of divisibility make bounds tighter and shorter, so they are used, and listed where they matter. */
static Term end_of(Job *job, const Event *event) {
  Term end = term_add(event->access.offset, event->access.size);
  Term loose = bound_above(job, end, event->guard);
  for (guint i = 0; loose && i < job->requirements->len; i++) {
    const Condition *condition = &g_array_index(job->requirements, Condition, i);
    if (!condition->variable || !term_is_variable(term_monomial(condition->value, 0))) continue;
    Term count = term_monomial(condition->value, 0);
    Term rest = NULL;
    Term tight = term_replace(loose, condition->variable, condition->value);
    Term multiple = term_factor_out(tight, condition->value, &rest);
    tight = term_add(term_multiply(multiple, condition->variable), rest);
    if (tight == loose || term_contains(tight, count)) continue;
    loose = tight;
    requirement_list(job, PROPERTY_BOUNDS, condition);
  }
  return loose;
}

static void check_start(Job *job, const Event *event) {
  const Object *object = event->access.object;
  Obligation obligation = {PROPERTY_BOUNDS, REPLAY_OUT_OF_BOUNDS,
                           term_and(event->guard, term_less(event->access.offset, job_number(job, 0))), event,
                           .question = term_pool_text(job->pool, "whether an index of %s is negative", object->name)};
  if (object->space == SPACE_SHARED) {
    Counterexample found;
    if (job_settle(job, &obligation, &found)) report_fault(job, &obligation, &found);
    return;
  }
  if (job_excludes(job, PROPERTY_BOUNDS, obligation.fault)) return;
  Term before = bound_above(job, term_scale(event->access.offset, -1), event->guard);
  if (before && before->low > 0 && before->low < INTEGER_POWER(24))
    require(job, findings_text(job->findings, "%s points at least %s into its buffer", object->name,
                               report_amount(job, object, before)));
  else
    require(job, findings_text(job->findings, "no index of %s at line %u is negative", object->name,
                               ir_range(job->module, event->place)->line));
}

static void check_object(Job *job, const GPtrArray *accesses, const Object *object, bool *warned) {
  g_autoptr(GPtrArray) sizes = g_ptr_array_new();
  const Event *unbounded = NULL;
  for (guint i = 0; i < accesses->len; i++) {
    const Event *event = accesses->pdata[i];
    if (event->access.object != object) continue;
    if (object->indirect) {
      require(job,
              findings_text(job->findings, "%s is aligned, and holds every element that is indexed", object->name));
      return;
    }
    *warned = *warned || is_suspect(job, event);
    Term end = sizes->len <= MOST_SIZES ? end_of(job, event) : NULL;
    if (end)
      add_size(job, sizes, end);
    else if (!unbounded)
      unbounded = event;
    if (end || object->space == SPACE_SHARED) check_start(job, event);
  }
  if (unbounded || sizes->len > MOST_SIZES) {
    require(job, findings_text(job->findings, "%s holds every element that the kernel indexes", object->name));
    return;
  }
  for (guint i = 0; i < sizes->len; i++)
    require(job, findings_text(job->findings, "%s holds at least %s", object->name,
                               report_amount(job, object, sizes->pdata[i])));
}

void check_footprints(Job *job, const GPtrArray *accesses) {
  g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
  bool warned = false;
  for (guint i = 0; i < accesses->len; i++) {
    const Object *object = ((const Event *)accesses->pdata[i])->access.object;
    if (g_hash_table_add(checked, (gpointer)object)) check_object(job, accesses, object, &warned);
  }
}
