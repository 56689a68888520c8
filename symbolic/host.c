/* Running host code, to see what it launches. */
#include "symbolic/host_log.h"

enum { FIRST_ARGUMENT = 8, LARGEST_NAMED_STRUCT = 512 };

typedef struct {
  Executor *executor;
  GArray *arguments;
  uint32_t parameter;
  const char *name;
  Term value; /* of a scalar parameter, or the address of an aggregate; NULL for a free one */
  bool aggregate;
} ArgumentWalk;

static Term free_value(Executor *executor, const char *name, IrType type) {
  Term value =
      term_variable(executor->pool, name, SOURCE_ARGUMENT | SOURCE_FREE, type_lowest(type), type_highest(type));
  return type == IR_POINTER ? object_pointee(executor, value) : value;
}

static void add_argument(const IrLayout *scalar, uint64_t offset, const char *path, void *data) {
  const ArgumentWalk *walk = data;
  Executor *executor = walk->executor;
  const Argument *last =
      walk->arguments->len ? &g_array_index(walk->arguments, Argument, walk->arguments->len - 1) : NULL;
  if (last && last->parameter == walk->parameter && (int64_t)offset < last->offset + ir_type_size(last->type)) return;
  Argument argument = {term_pool_text(executor->pool, "%s%s", walk->name, path),
                       walk->parameter,
                       (int64_t)offset,
                       scalar->type,
                       scalar->element,
                       walk->value};
  if (!walk->value)
    argument.value = free_value(executor, argument.name, scalar->type);
  else if (walk->aggregate)
    argument.value = memory_peek(executor, IR_NONE, term_plus(walk->value, offset), scalar->type);
  argument.value = executor_observe(executor, argument.value, scalar->type, IR_NONE);
  g_array_append_val(walk->arguments, argument);
}

/* With no `values`, every argument is free. */
static void bind_arguments(Executor *executor, Launch *launch, const Term *values) {
  const IrModule *module = executor->module;
  const IrFunction *function = ir_function(module, launch->kernel);
  g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(Argument));
  for (uint32_t i = 0; i < function->parameter_count; i++) {
    const IrVariable *parameter = ir_variable(module, function->first_parameter + i);
    ArgumentWalk walk = {executor,
                         arguments,
                         i,
                         parameter->name ? ir_string(module, parameter->name)
                                         : term_pool_text(executor->pool, "argument%u", i + 1),
                         values ? values[i] : NULL,
                         ir_layout(module, parameter->layout)->kind != IR_LAYOUT_SCALAR};
    if (memory_scalars(executor, parameter->layout)) ir_visit_scalars(module, parameter->layout, add_argument, &walk);
  }
  launch->argument_count = arguments->len;
  launch->arguments = term_pool_allocate(executor->pool, arguments->len * sizeof(Argument));
  for (guint i = 0; i < arguments->len; i++) launch->arguments[i] = g_array_index(arguments, Argument, i);
}

void host_raise_shared(Executor *executor, Term kernel, Term bytes) {
  g_autoptr(GArray) cases = cases_of(kernel, NULL);
  for (guint i = 0; cases && i < cases->len; i++) {
    Case option = g_array_index(cases, Case, i);
    int64_t count = COUNT_KINDS + launch_function_at(executor->module, option.value);
    state_set_count(executor, count, term_choice(option.condition, bytes, state_count(executor, count)));
  }
}

static void record_launch(Executor *executor, IrId node, IrId kernel, Term condition, const Term *operands) {
  const IrFunction *function = ir_function(executor->module, kernel);
  if (!function->kernel || function->parameter_count + FIRST_ARGUMENT != ir_node(executor->module, node)->child_count) {
    executor->lost_launches |= LOST_NAMED | LOST_KERNEL_POINTER;
    return;
  }
  Launch launch = {.kernel = kernel,
                   .place = executor_place(executor, node),
                   .shared_bytes = operands[7],
                   .condition = condition,
                   .shared_limit = state_count(executor, COUNT_KINDS + kernel)};
  bool unseen_raise = !executor->from_main || !term_is(state_count(executor, COUNT_KINDS + IR_NONE), 0);
  if (unseen_raise && term_is(launch.shared_limit, 0)) launch.shared_limit = NULL;
  for (int axis = 0; axis < 3; axis++) {
    launch.grid[axis] = operands[1 + axis];
    launch.block[axis] = operands[4 + axis];
  }
  bind_arguments(executor, &launch, operands + FIRST_ARGUMENT);
  g_array_append_val(executor->launches, launch);
  if (executor->log) host_log_launch(executor, node, &launch);
}

/* Managed memory is the host's too. */
static void forget_what_kernels_write(Executor *executor, guint first_launch) {
  for (guint i = first_launch; i < executor->launches->len; i++) {
    const Launch *launch = &g_array_index(executor->launches, Launch, i);
    for (uint32_t j = 0; j < launch->argument_count; j++) {
      if (launch->arguments[j].type != IR_POINTER) continue;
      g_autoptr(GArray) targets = object_targets(executor, launch->arguments[j].value);
      for (guint k = 0; k < targets->len; k++) {
        Object *object = g_array_index(targets, Target, k).object;
        if (object && !object->variable) state_set(executor, object, contents_unknown(executor));
      }
    }
  }
  for (IrId id = 1; id < executor->module->variables->len; id++) {
    const IrVariable *variable = ir_variable(executor->module, id);
    if (variable->space == IR_SPACE_GLOBAL && !variable->read_only)
      state_set(executor, object_of_variable(executor, id), contents_unknown(executor));
  }
}

void host_forget_escaped(Executor *executor) {
  const IrModule *module = executor->module;
  for (IrId id = 1; id < module->variables->len; id++) {
    const IrVariable *variable = ir_variable(module, id);
    if (variable->space == IR_SPACE_HOST && !variable->read_only && variable->name &&
        !ir_file(module, ir_range(module, variable->range)->file)->library)
      state_set(executor, object_of_variable(executor, id), contents_unknown(executor));
  }
  for (guint i = 0; i < executor->locals->len; i++) {
    Object *object = executor->locals->pdata[i];
    const Contents *contents = state_contents(&executor->state, object);
    if (object->escaped && contents && contents->count) state_set(executor, object, contents_unknown(executor));
  }
}

void execute_launch(Executor *executor, IrId id) {
  const IrNode *node = ir_node(executor->module, id);
  g_autofree Term *operands = g_new0(Term, MAX(node->child_count, FIRST_ARGUMENT));
  for (uint32_t i = 0; i < node->child_count; i++)
    operands[i] = i < FIRST_ARGUMENT ? execute_observed(executor, node, i) : execute_child(executor, node, i);
  if (!executor_live(executor) || executor->gave_up || node->child_count < FIRST_ARGUMENT) return;
  if (!executor->on_host) {
    /* What the other kernel is given is no longer constant. */
    executor->trace->launches_kernels = true;
    for (uint32_t i = FIRST_ARGUMENT; i < node->child_count; i++) {
      if (ir_node(executor->module, ir_child(executor->module, node, i))->type != IR_POINTER) continue;
      g_autoptr(GArray) targets = object_targets(executor, operands[i]);
      for (guint j = 0; j < targets->len; j++)
        if (g_array_index(targets, Target, j).object) g_array_index(targets, Target, j).object->written = true;
    }
    return;
  }
  /* A host trace chooses for itself which loops are worth a copy for each launch. */
  executor->launches_met += !executor->log;
  guint first = executor->launches->len;
  g_autoptr(GArray) cases = cases_of(operands[0], NULL);
  if (!cases) executor->lost_launches |= LOST_NAMED | LOST_KERNEL_POINTER;
  for (guint i = 0; cases && i < cases->len; i++) {
    Case option = g_array_index(cases, Case, i);
    Term condition = term_and(executor_guard(executor), option.condition);
    if (!term_is_false(condition) && !term_is(option.value, 0))
      record_launch(executor, id, launch_function_at(executor->module, option.value), condition, operands);
  }
  forget_what_kernels_write(executor, first);
}

/* The members of a small struct behind a pointer parameter are inputs with names of their own. */
static void add_member(const IrLayout *scalar, uint64_t offset, const char *path, void *data) {
  const ArgumentWalk *walk = data;
  Term value = free_value(walk->executor, term_pool_text(walk->executor->pool, "%s%s", walk->name, path), scalar->type);
  memory_store(walk->executor, IR_NONE, term_plus(walk->value, offset), scalar->type, value);
}

void host_run_entry(Executor *executor, CallGraph *graph, IrId function) {
  const IrModule *module = executor->module;
  executor->calls_of = graph;
  executor->from_main = g_str_equal(ir_string(module, ir_function(module, function)->name), "main");
  Launch entry = {.kernel = function};
  bind_arguments(executor, &entry, NULL);
  for (const Argument *argument = entry.arguments; argument < entry.arguments + entry.argument_count; argument++) {
    const IrLayout *pointee = ir_layout(module, argument->pointee);
    if (argument->type == IR_POINTER && pointee->kind == IR_LAYOUT_RECORD && pointee->size <= LARGEST_NAMED_STRUCT)
      ir_visit_scalars(module, argument->pointee, add_member,
                       &(ArgumentWalk){executor, .name = argument->name, .value = argument->value});
  }
  executor_run_entry(executor, function, entry.arguments, entry.argument_count);
}

unsigned host_run(const IrModule *module, TermPool *pool, CallGraph *graph, IrId function, GArray *launches) {
  g_autoptr(Executor) executor = executor_new(module, pool, true);
  host_run_entry(executor, graph, function);
  g_array_append_vals(launches, executor->launches->data, executor->launches->len);
  return executor->gave_up || term_pool_spoiled(pool) ? LOST_ALL : executor->lost_launches;
}

Launch host_free_launch(const IrModule *module, TermPool *pool, IrId kernel) {
  g_autoptr(Executor) executor = executor_new(module, pool, true);
  Launch launch = {.kernel = kernel, .condition = term_truth(pool, true)};
  for (int axis = 0; axis < 3; axis++) {
    launch.grid[axis] = term_variable(pool, term_pool_text(pool, "gridDim.%c", "xyz"[axis]),
                                      SOURCE_ARGUMENT | SOURCE_FREE, 1, INT32_MAX);
    launch.block[axis] =
        term_variable(pool, term_pool_text(pool, "blockDim.%c", "xyz"[axis]), SOURCE_ARGUMENT, 1, INT32_MAX);
  }
  bind_arguments(executor, &launch, NULL);
  return launch;
}
