/* A function's address is followed, in no order, through variables, parameters, results, and the standard maps and
 * sets. A value is *loose* once it, and all that it points to, may be anywhere else: stored through a pointer, in a
 * variable that other files can name, or with a callee that has no body. */
#include "ir/escape.h"

#include <string.h>

typedef struct {
  IrModule *module;
  bool *variables, *results, *functions; /* which hold, give or have a loose address */
  IrId current;
  bool changed, any_taken;
  bool open; /* code that can launch a kernel is out of view */
} Flow;

static void loosen(Flow *flow, bool *mark, bool loose) {
  flow->changed |= loose && !*mark;
  *mark |= loose;
}

static IrFunction *function_at(const Flow *flow, IrId id) {
  return &g_array_index(flow->module->functions, IrFunction, id);
}

static bool is_library(const IrModule *module, const IrFunction *function) {
  return ir_file(module, ir_range(module, function->range)->file)->library;
}

static void follow(Flow *flow, IrId id, bool loose);

/* An address that is only read or written through. Returns whether what it holds is loose. */
static bool follow_access(Flow *flow, IrId id, bool loose) {
  const IrNode *node = ir_node(flow->module, id);
  if (node->operation == IR_OFFSET) {
    follow(flow, ir_child(flow->module, node, 1), false);
    return follow_access(flow, ir_child(flow->module, node, 0), loose);
  }
  if (node->operation == IR_SEQUENCE && node->child_count) {
    for (uint32_t i = 0; i + 1 < node->child_count; i++) follow(flow, ir_child(flow->module, node, i), false);
    return follow_access(flow, ir_child(flow->module, node, node->child_count - 1), loose);
  }
  if (node->operation != IR_ADDRESS) {
    follow(flow, id, loose);
    return true;
  }
  loosen(flow, &flow->variables[node->value], loose || ir_variable(flow->module, node->value)->symbol);
  return flow->variables[node->value];
}

/* Of the libraries, only the runtime's own launches and graph nodes run a kernel. */
static bool may_launch(const IrModule *module, const IrFunction *unseen) {
  const char *name = ir_string(module, unseen->name);
  return !is_library(module, unseen) || strstr(name, "Launch") || strstr(name, "Node");
}

static bool is_of_container(const char *name) {
  static const char *const containers[] = {"std::map<", "std::set<", "std::unordered_map<", "std::unordered_set<"};
  for (size_t i = 0; i < G_N_ELEMENTS(containers); i++)
    if (g_str_has_prefix(name, containers[i])) return true;
  return false;
}

static bool is_standard_method(const char *name) {
  return g_str_has_prefix(name, "std::") && strstr(name + strlen("std::"), "::");
}

/* A container's method may copy between its arguments and its result, and a standard method that is given only its
 * object can only return that. Returns false for any other call. */
static bool follow_standard_call(Flow *flow, const IrNode *call, const char *name, bool loose) {
  const IrModule *module = flow->module;
  uint32_t pointers = 0;
  for (uint32_t i = 1; i < call->child_count; i++)
    pointers += ir_node(module, ir_child(module, call, i))->type == IR_POINTER;
  bool copies = is_of_container(name);
  if (!copies && !(pointers == 1 && is_standard_method(name)) && !g_str_equal(name, "operator==") &&
      !g_str_equal(name, "operator!="))
    return false;
  loose &= call->type == IR_POINTER;
  for (uint32_t i = 1; copies && i < call->child_count; i++)
    loose |= follow_access(flow, ir_child(module, call, i), false);
  for (uint32_t i = 1; i < call->child_count; i++) follow(flow, ir_child(module, call, i), loose);
  return true;
}

static void follow_call(Flow *flow, const IrNode *call, bool loose) {
  const IrModule *module = flow->module;
  const IrNode *target = ir_node(module, ir_child(module, call, 0));
  IrId id = target->operation == IR_FUNCTION ? target->value : IR_NONE;
  const IrFunction *callee = ir_function(module, id);
  if (!id) follow(flow, ir_child(module, call, 0), false);
  if (id && !callee->body && is_library(module, callee) &&
      follow_standard_call(flow, call, ir_string(module, callee->name), loose))
    return;
  flow->open |= id && !callee->body && may_launch(module, callee);
  loosen(flow, &flow->results[id], loose);
  for (uint32_t i = 1; i < call->child_count; i++) {
    IrId argument = ir_child(module, call, i), parameter = callee->first_parameter + i - 1;
    if (call->operation == IR_LAUNCH || !callee->body || i > callee->parameter_count)
      follow(flow, argument, true);
    else if (ir_layout(module, ir_variable(module, parameter)->layout)->kind == IR_LAYOUT_SCALAR)
      follow(flow, argument, flow->variables[parameter]);
    else
      follow_access(flow, argument, flow->variables[parameter]);
  }
}

static bool loosens_operand(const Flow *flow, const IrNode *node, uint32_t index, bool loose) {
  const IrFunction *current = ir_function(flow->module, flow->current);
  switch (node->operation) {
  case IR_SEQUENCE: return loose && index + 1 == node->child_count;
  case IR_IF: return loose && index > 0;
  case IR_OFFSET: return loose && index == 0;
  case IR_CAST: return node->type != IR_BOOL && (loose || node->type != IR_POINTER);
  case IR_RETURN: return flow->results[flow->current] || current->symbol || current->address_taken;
  case IR_INTRINSIC: return node->value != IR_INTRINSIC_RAISE_SHARED;
  case IR_EQUAL:
  case IR_NOT_EQUAL:
  case IR_SCOPE:
  case IR_LOOP: return false;
  default: return true;
  }
}

/* Through a pointer, an address may be read as a number. */
static bool may_load_address(const IrModule *module, const IrNode *load) {
  const IrNode *from = ir_node(module, ir_child(module, load, 0));
  while (from->operation == IR_OFFSET) from = ir_node(module, ir_child(module, from, 0));
  return load->type == IR_POINTER || (from->operation != IR_ADDRESS && load->type != IR_BOOL);
}

/* `loose` says whether the node's value goes to a loose place. */
static void follow(Flow *flow, IrId id, bool loose) {
  const IrModule *module = flow->module;
  const IrNode *node = ir_node(module, id);
  IrId first = node->child_count ? ir_child(module, node, 0) : IR_NONE;
  switch (node->operation) {
  case IR_FUNCTION:
    flow->any_taken = true;
    loosen(flow, &function_at(flow, node->value)->address_taken, true);
    loosen(flow, &flow->functions[node->value], loose);
    break;
  case IR_ADDRESS: follow_access(flow, id, loose); break;
  case IR_LOAD: follow_access(flow, first, loose && may_load_address(module, node)); break;
  case IR_ZERO: follow_access(flow, first, false); break;
  case IR_STORE: follow(flow, ir_child(module, node, 1), follow_access(flow, first, false) || loose); break;
  case IR_COPY: follow_access(flow, ir_child(module, node, 1), follow_access(flow, first, loose)); break;
  case IR_CALL:
  case IR_LAUNCH: follow_call(flow, node, loose); break;
  default:
    flow->open |= node->operation == IR_OPAQUE && node->flags & IR_FLAG_MAY_SYNCHRONIZE;
    for (uint32_t i = 0; i < node->child_count; i++)
      follow(flow, ir_child(module, node, i), loosens_operand(flow, node, i, loose));
  }
}

static void follow_module(Flow *flow) {
  const IrModule *module = flow->module;
  for (flow->current = 1; flow->current < module->functions->len; flow->current++) {
    const IrFunction *function = ir_function(module, flow->current);
    if (function->host && !function->kernel && function->body) follow(flow, function->body, false);
  }
  flow->current = IR_NONE;
  for (IrId id = 1; id < module->variables->len; id++)
    if (ir_variable(module, id)->initializer) follow(flow, ir_variable(module, id)->initializer, false);
}

static bool has_main(const IrModule *module) {
  for (IrId id = 1; id < module->functions->len; id++)
    if (ir_function(module, id)->body && g_str_equal(ir_string(module, ir_function(module, id)->name), "main"))
      return true;
  return false;
}

void ir_mark_escapes(IrModule *module) {
  g_autofree bool *variables = g_new0(bool, module->variables->len);
  g_autofree bool *results = g_new0(bool, module->functions->len);
  g_autofree bool *functions = g_new0(bool, module->functions->len);
  Flow flow = {module, variables, results, functions, .open = !has_main(module)};
  do {
    flow.changed = false;
    follow_module(&flow);
  } while (flow.changed && flow.any_taken);
  for (IrId id = 1; id < module->functions->len; id++) {
    IrFunction *function = function_at(&flow, id);
    /* Any library may call a host function back. */
    bool usable = function->kernel ? flow.open : function->host && !is_library(module, function);
    function->hidden_uses |= functions[id] && usable;
  }
}
