/* Calls are inlined. One that cannot be, or is not worth it on the host, havocs whatever escapes to it. */
#include <stdlib.h>

#include "symbolic/host_log.h"

enum { DEEPEST_CALL = 64, MOST_CASES = 64, SMALL_FUNCTION = 600, SMALL_CHECK = 4000 };
#define FIRST_FUNCTION_ADDRESS INTEGER_POWER(50)

Term executor_function_address(const Executor *executor, IrId function) {
  return executor_number(executor, FIRST_FUNCTION_ADDRESS + function);
}

IrId launch_function_at(const IrModule *module, Term address) {
  Integer id = address->constant - FIRST_FUNCTION_ADDRESS;
  return term_is_constant(address) && id > 0 && id < module->functions->len ? (IrId)id : IR_NONE;
}

static bool add_cases(GArray *cases, Term condition, Term term, bool (*splits)(Term)) {
  if (term_is_false(condition)) return true;
  for (uint32_t i = 0; i < term_monomial_count(term); i++) {
    Term choice = term_monomial(term, i);
    if (choice->kind != TERM_CHOICE || (splits && !splits(choice))) continue;
    Term rest = term_subtract(term, term_summand(term, i));
    for (int arm = 1; arm <= 2; arm++) {
      Term chosen = term_and(condition, arm == 1 ? choice->operands[0] : term_not(choice->operands[0]));
      if (!add_cases(cases, chosen, term_add(rest, term_scale(choice->operands[arm], term_coefficient(term, i))),
                     splits))
        return false;
    }
    return true;
  }
  Case option = {condition, term};
  return g_array_append_val(cases, option)->len <= MOST_CASES;
}

GArray *cases_of(Term term, bool (*splits)(Term)) {
  g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
  return add_cases(cases, term_truth(term->pool, true), term, splits) ? g_steal_pointer(&cases) : NULL;
}

static Term run_body(Executor *executor, IrId function, IrId place, bool tail, guint first_local) {
  CallFrame *frame = term_pool_allocate(executor->pool, sizeof(CallFrame));
  *frame = (CallFrame){executor->frame, function, place, executor->frame ? executor->frame->depth + 1 : 0, tail};
  guint first_leave = executor->leaves->len;
  Term entry = executor->state.guard;
  const IrFunction *callee = ir_function(executor->module, function);
  executor->frame = frame;
  guint first_step = executor->log ? executor->log->steps->len : 0;
  execute(executor, callee->body);
  if (executor->log) host_log_exits(executor, first_step, first_leave);
  Term value = NULL;
  if (callee->result != IR_VOID && executor_live(executor))
    value = executor_fresh(executor, "result", SOURCE_THREAD | SOURCE_APPROXIMATION, callee->result);
  value = executor_rejoin(executor, first_leave, LEAVE_FUNCTION, 0, entry, value);
  if (executor->log) host_log_return(executor, first_step, first_local, value);
  if (!frame->caller && !executor->on_host) executor->trace->last_phase = state_count(executor, COUNT_BARRIERS);
  executor->frame = frame->caller;
  object_release_locals(executor, first_local);
  return value ? value : executor_number(executor, 0);
}

void executor_run_entry(Executor *executor, IrId function, const Argument *arguments, uint32_t count) {
  const IrFunction *entry = ir_function(executor->module, function);
  for (uint32_t i = 0; i < entry->parameter_count; i++) {
    Term rest = term_variable(executor->pool, "contents", SOURCE_ARGUMENT | SOURCE_APPROXIMATION, 0, INT64_MAX);
    Object *parameter = object_of_variable(executor, entry->first_parameter + i);
    g_autoptr(GArray) cells = g_array_sized_new(FALSE, FALSE, sizeof(Cell), 1);
    for (const Argument *argument = arguments; argument < arguments + count; argument++) {
      Cell cell = {argument->offset, argument->type, argument->value};
      if (argument->parameter == i) g_array_append_val(cells, cell);
    }
    state_set(executor, parameter, contents_new(executor->pool, rest, &g_array_index(cells, Cell, 0), cells->len));
  }
  run_body(executor, function, IR_NONE, true, 0);
}

static Term unknown_result(Executor *executor, IrType type) {
  if (type == IR_VOID) return executor_number(executor, 0);
  return executor_fresh(executor, executor->on_host ? "" : "opaque", SOURCE_THREAD | SOURCE_APPROXIMATION, type);
}

/* Returns whether the operands reach memory that other threads see. */
static bool let_escape(Executor *executor, const IrNode *node, uint32_t first, const Term *operands) {
  bool shared = false;
  for (uint32_t i = first; i < node->child_count; i++) {
    const IrNode *operand = ir_node(executor->module, ir_child(executor->module, node, i));
    if (operand->type == IR_POINTER && !(operand->flags & IR_FLAG_READ_ONLY))
      shared |= memory_clobber(executor, operands[i]);
  }
  return shared;
}

static Term *execute_children(Executor *executor, const IrNode *node) {
  Term *values = g_new0(Term, node->child_count + 1);
  for (uint32_t i = 0; i < node->child_count; i++) values[i] = execute_child(executor, node, i);
  return values;
}

Term execute_opaque(Executor *executor, IrId id) {
  const IrNode *node = ir_node(executor->module, id);
  g_autofree Term *operands = execute_children(executor, node);
  if (!executor_live(executor)) return executor_number(executor, 0);
  Term logged = executor->log ? host_log_opaque(executor, id, operands) : NULL;
  if (logged) return logged;
  unsigned flags = node->flags & (IR_FLAG_MAY_ACCESS | IR_FLAG_MAY_SYNCHRONIZE | IR_FLAG_MAY_JUMP);
  if (let_escape(executor, node, 0, operands)) flags |= IR_FLAG_MAY_ACCESS;
  if (flags) executor_record_opaque(executor, id, flags, ir_string(executor->module, node->value));
  /* The host goes on, but nothing that it had worked out can be trusted. */
  for (guint i = 0; executor->on_host && flags & IR_FLAG_MAY_JUMP && i < executor->locals->len; i++)
    state_set(executor, executor->locals->pdata[i], contents_unknown(executor));
  return unknown_result(executor, node->type);
}

static bool is_running(const Executor *executor, IrId function) {
  for (const CallFrame *frame = executor->frame; frame; frame = frame->caller)
    if (frame->function == function || frame->depth >= DEEPEST_CALL) return true;
  return false;
}

static bool is_worth_inlining(const Executor *executor, IrId function) {
  if (!executor->on_host) return true;
  const FunctionSummary *summary = callgraph_summary(executor->calls_of, function);
  if (executor->log && summary->calls_cuda) return true;
  return summary->launches || summary->allocates || summary->size <= (summary->stops ? SMALL_CHECK : SMALL_FUNCTION);
}

static int compare_keys(gconstpointer a, gconstpointer b) { return (a > b) - (a < b); }

static void mark_escaped(Executor *executor, const IrNode *operand, Term pointer) {
  if (operand->type != IR_POINTER || operand->flags & IR_FLAG_READ_ONLY) return;
  g_autoptr(GArray) targets = object_targets(executor, pointer);
  for (guint i = 0; i < targets->len; i++)
    if (g_array_index(targets, Target, i).object) g_array_index(targets, Target, i).object->escaped = true;
}

/* Code that was not followed may turn down the sizes that it is given, by its result or by not returning. */
static void let_it_check(Executor *executor, const IrNode *node, const Term *operands) {
  for (uint32_t i = 1; i < node->child_count; i++) {
    IrType type = ir_node(executor->module, ir_child(executor->module, node, i))->type;
    if (type == IR_POINTER || ir_type_float(type) || !(operands[i]->sources & SOURCE_FREE)) continue;
    Symbol *accepts = symbol_new(executor->pool, "accepts", SOURCE_APPROXIMATION, 0, 1);
    accepts->role = ROLE_CHECK;
    executor_stop_unless(executor, term_zero(term_apply(executor->pool, accepts, &operands[i], 1)));
  }
}

static bool has_pointer_operand(const Executor *executor, const IrNode *node) {
  for (uint32_t i = 1; i < node->child_count; i++)
    if (ir_node(executor->module, ir_child(executor->module, node, i))->type == IR_POINTER) return true;
  return false;
}

static Term skip_call(Executor *executor, IrId id, IrId function, const Term *operands) {
  const IrNode *node = ir_node(executor->module, id);
  const IrFunction *callee = ir_function(executor->module, function);
  if (executor->log) host_log_skipped(executor, id, function, operands);
  let_escape(executor, node, 1, operands);
  if (!function) executor->lost_launches |= LOST_FUNCTION_POINTER;
  if (executor->on_host && !callee->body &&
      !ir_file(executor->module, ir_range(executor->module, callee->range)->file)->library) {
    host_forget_escaped(executor);
    let_it_check(executor, node, operands);
    for (uint32_t i = 1; i < node->child_count; i++)
      mark_escaped(executor, ir_node(executor->module, ir_child(executor->module, node, i)), operands[i]);
  } else if (executor->on_host && function) {
    const FunctionSummary *summary = callgraph_summary(executor->calls_of, function);
    if (summary->launches) executor->lost_launches |= LOST_ALL;
    if (callee->body && (summary->stops || callee->result == IR_BOOL) && !has_pointer_operand(executor, node))
      let_it_check(executor, node, operands);
    g_autoptr(GList) changed = g_list_sort(g_hash_table_get_keys(summary->changes), compare_keys);
    for (const GList *item = changed; item; item = item->next)
      state_set(executor, object_of_variable(executor, GPOINTER_TO_UINT(item->data)), contents_unknown(executor));
  } else if (!executor->on_host) {
    const char *reason = "a call through a pointer whose target is not known";
    if (function)
      reason = term_pool_text(executor->pool,
                              callee->body ? "a recursive call of %s" : "a call of %s, whose definition is not in view",
                              ir_string(executor->module, callee->name));
    executor_record_opaque(executor, id, IR_FLAG_MAY_ACCESS | IR_FLAG_MAY_SYNCHRONIZE, reason);
  }
  return unknown_result(executor, node->type);
}

Term executor_call(Executor *executor, IrId id, IrId function, const Term *operands) {
  Term logged = executor->log ? host_log_call(executor, id, function, operands) : NULL;
  if (logged) return logged;
  const IrModule *module = executor->module;
  const IrNode *node = ir_node(module, id);
  const IrFunction *callee = ir_function(module, function);
  if (!callee->body || callee->parameter_count >= node->child_count || is_running(executor, function) ||
      !is_worth_inlining(executor, function))
    return skip_call(executor, id, function, operands);
  guint first_local = executor->locals->len;
  for (uint32_t i = 0; i < callee->parameter_count; i++) {
    IrId variable = callee->first_parameter + i;
    IrId layout = ir_variable(module, variable)->layout;
    Object *parameter = object_of_variable(executor, variable);
    if (ir_layout(module, layout)->kind == IR_LAYOUT_SCALAR) {
      state_set(executor, parameter,
                contents_new(executor->pool, NULL, &(Cell){0, ir_layout(module, layout)->type, operands[i + 1]}, 1));
    } else {
      object_declare(executor, variable);
      memory_copy(executor, id, parameter->base, operands[i + 1], layout);
    }
  }
  bool tail = executor->frame && executor->frame->tail && node->flags & IR_FLAG_TAIL;
  return run_body(executor, function, executor_place(executor, id), tail, first_local);
}

Term execute_call(Executor *executor, IrId id) {
  g_autofree Term *operands = execute_children(executor, ir_node(executor->module, id));
  if (!operands[0] || !executor_live(executor) || executor->gave_up) return executor_number(executor, 0);
  g_autoptr(GArray) cases = cases_of(operands[0], NULL);
  if (!cases || cases->len == 1)
    return executor_call(executor, id, launch_function_at(executor->module, operands[0]), operands);
  /* Each callee runs on a path of its own, and the paths rejoin as if each had returned. */
  guint first_leave = executor->leaves->len;
  State before = state_copy(&executor->state);
  for (guint i = 0; i < cases->len; i++) {
    Case option = g_array_index(cases, Case, i);
    state_clear(&executor->state);
    executor->state = state_copy(&before);
    executor->state.guard = term_and(before.guard, option.condition);
    if (!executor_live(executor)) continue;
    Term value = executor_call(executor, id, launch_function_at(executor->module, option.value), operands);
    if (executor_live(executor))
      executor_leave(executor,
                     (Leave){.kind = LEAVE_FUNCTION, .value = value, .type = ir_node(executor->module, id)->type});
  }
  state_clear(&before);
  Term value = executor_rejoin(executor, first_leave, LEAVE_FUNCTION, 0, before.guard, NULL);
  return value ? value : executor_number(executor, 0);
}
