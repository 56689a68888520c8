#include "symbolic/binding.h"
#include "symbolic/expression.h"

enum { DYNAMIC_SHARED_ALIGNMENT = 16 };

typedef struct {
  Instance *instance;
  const Launch *launch;
  TermMap *map;
  unsigned unnamed;
} Import;

Term input_new(TermPool *pool, Input input, const char *name, unsigned sources, Integer low, Integer high) {
  Term variable = term_variable(pool, name, sources, low, high);
  if (term_is_constant(variable)) return variable;
  Input *data = term_pool_allocate(pool, sizeof(Input));
  *data = input;
  if (input.multiple <= 1) {
    data->whole = variable;
    data->multiple = 1;
  }
  variable->symbol->role = ROLE_INPUT;
  variable->symbol->data = data;
  return variable;
}

static Term add_buffer(Instance *instance, const Argument *argument, Term size) {
  Object *object =
      object_new(instance->pool, argument ? term_pool_text(instance->pool, "%s", argument->name) : "a buffer",
                 SPACE_GLOBAL, BUFFER_ALIGNMENT, size);
  object->element = argument ? argument->pointee : IR_NONE;
  g_ptr_array_add(instance->buffers, object);
  return term_monomial(object->base, 0);
}

/* The host's objects are aligned in their own ways, and the importer's caller scales by the old alignment. */
static Term import_object(const Import *import, Term base) {
  const Object *object = base->symbol->data;
  const Argument *named = NULL;
  for (uint32_t i = import->launch->argument_count; i-- > 0;)
    if (term_contains(import->launch->arguments[i].value, base)) named = &import->launch->arguments[i];
  Term size = object->size && !object->variable ? term_map_apply(import->map, object->size) : NULL;
  return term_scale(add_buffer(import->instance, named, size), MAX(BUFFER_ALIGNMENT / object->alignment, 1));
}

static bool is_argument(const Launch *launch, Term value) {
  for (uint32_t i = 0; i < launch->argument_count; i++)
    if (launch->arguments[i].value == value) return true;
  return false;
}

static Term import_application(Term application, void *data) {
  Import *import = data;
  if (term_has_role(application, ROLE_BASE)) return import_object(import, application);
  const char *name = application->symbol->name;
  if (!*name || application->count) name = term_pool_text(import->instance->pool, "input%u", ++import->unnamed);
  for (uint32_t i = import->launch->argument_count; i-- > 0;)
    if (import->launch->arguments[i].value == application) name = import->launch->arguments[i].name;
  Input input = {.opaque = launch_input_is_opaque(application),
                 .product = term_has_role(application, ROLE_PRODUCT),
                 .chosen = term_has_role(application, ROLE_COUNTER),
                 .wide = application->high > UINT32_MAX};
  for (int axis = 0; axis < 3 && (!import->launch->place || import->launch->general); axis++)
    input.dimension |= !is_argument(import->launch, application) &&
                       (application == import->launch->grid[axis] || application == import->launch->block[axis]);
  TermPool *pool = import->instance->pool;
  return input_new(pool, input, term_pool_text(pool, "%s", name),
                   SOURCE_ARGUMENT | (application->sources & SOURCE_FREE), application->low, application->high);
}

static Argument *find_argument(const Launch *launch, const char *name) {
  for (uint32_t i = 0; i < launch->argument_count; i++)
    if (g_str_equal(launch->arguments[i].name, name)) return &launch->arguments[i];
  return NULL;
}

static bool is_integer(const Argument *argument) {
  return argument && argument->type != IR_POINTER && !ir_type_float(argument->type);
}

static Term resolve_name(const char *name, void *data) {
  const Launch *launch = data;
  const Argument *argument = find_argument(launch, name);
  if (is_integer(argument)) return argument->value;
  static const char *const dimensions[] = {"gridDim.x",  "gridDim.y",  "gridDim.z",
                                           "blockDim.x", "blockDim.y", "blockDim.z"};
  for (int i = 0; i < 6; i++)
    if (g_str_equal(name, dimensions[i])) return i < 3 ? launch->grid[i] : launch->block[i - 3];
  return NULL;
}

/* The pointer argument that `name=bytes` is about, if the launch has it and every name in the size. */
static Argument *parse_buffer(const Launch *launch, const char *option, Term *size) {
  const char *text = NULL;
  g_autofree char *name = expression_split_binding(option, &text, NULL);
  Argument *argument = name ? find_argument(launch, name) : NULL;
  if (!argument || argument->type != IR_POINTER) return NULL;
  *size = expression_parse(launch->condition->pool, text, resolve_name, (void *)launch, NULL);
  return *size ? argument : NULL;
}

static Argument *parse_parameter(const Launch *launch, const char *option, Integer *low, Integer *high) {
  g_autofree char *name = expression_parse_range(launch->condition->pool, option, low, high, NULL);
  Argument *argument = name ? find_argument(launch, name) : NULL;
  return is_integer(argument) && *low >= type_lowest(argument->type) && *high <= type_highest(argument->type) ? argument
                                                                                                              : NULL;
}

bool launch_uses_option(const Launch *launch, const char *option) {
  Term size = NULL;
  Integer low = 0;
  Integer high = 0;
  return parse_buffer(launch, option, &size) || parse_parameter(launch, option, &low, &high) ||
         expression_parse(launch->condition->pool, option, resolve_name, (void *)launch, NULL);
}

static void apply_parameter(Instance *instance, const char *option) {
  Integer low = 0;
  Integer high = 0;
  Argument *argument = parse_parameter(&instance->launch, option, &low, &high);
  if (!argument) return;
  Term value = input_new(instance->pool, (Input){.chosen = true}, argument->name, SOURCE_ARGUMENT, low, high);
  /* What the host derives from the same input follows it. */
  if (term_is_variable(argument->value)) instance_substitute(instance, argument->value, value);
  argument->value = value;
}

static void apply_options(Instance *instance) {
  const LaunchOptions *options = instance->options;
  Launch *launch = &instance->launch;
  for (int axis = 0; axis < 3; axis++) {
    if (options->grid[0]) launch->grid[axis] = term_constant(instance->pool, MAX(options->grid[axis], 1));
    if (options->block[0]) launch->block[axis] = term_constant(instance->pool, MAX(options->block[axis], 1));
  }
  instance->free_grid = !launch->place && !options->grid[0];
  instance->free_block = !launch->place && !options->block[0];
  if (options->shared_bytes >= 0) {
    launch->shared_bytes = term_constant(instance->pool, options->shared_bytes);
    launch->shared_limit = NULL;
  }
  for (const char *const *option = options->parameters; option && *option; option++) apply_parameter(instance, *option);
  for (const char *const *option = options->buffers; option && *option; option++) {
    Term size = NULL;
    Argument *argument = parse_buffer(launch, *option, &size);
    if (argument) argument->value = term_scale(add_buffer(instance, argument, size), BUFFER_ALIGNMENT);
  }
  for (const char *const *option = options->assumptions; option && *option; option++) {
    Term value = expression_parse(instance->pool, *option, resolve_name, launch, NULL);
    if (!value) continue;
    launch->condition = term_and(launch->condition, term_not(term_zero(value)));
    g_ptr_array_add(instance->assumptions, (gpointer)*option);
  }
}

static unsigned uses_of(Launch *launch, Term input, Term apart_from) {
  g_autoptr(GPtrArray) terms = launch_terms(launch);
  unsigned uses = 0;
  for (guint i = 0; i < terms->len; i++) {
    Term term = *(Term *)terms->pdata[i];
    uses += term != apart_from && term_contains(term, input);
    g_autoptr(GPtrArray) inputs = term->sources & SOURCE_ADDRESS ? launch_inputs_of(term) : g_ptr_array_new();
    for (guint j = 0; j < inputs->len; j++) {
      const Object *object = term_has_role(inputs->pdata[j], ROLE_BASE) ? ((Term)inputs->pdata[j])->symbol->data : NULL;
      uses += object && object->size && term_contains(object->size, input);
    }
  }
  return uses;
}

/* A value such as `stride_in_bytes / 4`, of an input that nothing else is made of, is an input in its own right. */
static void name_derived_input(const Import *import, Term value, const char *name, IrType type) {
  if (term_is_constant(value) || value->kind == TERM_APPLY || value->sources & SOURCE_ADDRESS ||
      term_content(value) != 1 || !(value->sources & SOURCE_FREE))
    return;
  bool plain = true;
  for (uint32_t i = 0; i < term_monomial_count(value); i++)
    for (uint32_t j = 0; j < term_factor_count(term_monomial(value, i)); j++)
      plain &= term_factor(term_monomial(value, i), j)->kind == TERM_APPLY;
  Launch launch = *import->launch;
  g_autoptr(GPtrArray) inputs = launch_inputs_of(value);
  bool unshared = false;
  bool opaque = false;
  for (guint i = 0; !plain && i < inputs->len; i++) {
    Term input = inputs->pdata[i];
    unshared |= !term_has_role(input, ROLE_COUNTER) && !term_contains(launch.condition, input) &&
                !uses_of(&launch, input, value);
    opaque |= launch_input_is_opaque(input);
  }
  if (!unshared || term_monomial_count(value) != 1 || value->constant) return;
  TermPool *pool = import->instance->pool;
  Input input = {.opaque = opaque || value->kind != TERM_QUOTIENT, .wide = ir_type_size(type) == 8};
  term_map_set(import->map, value,
               input_new(pool, input, term_pool_text(pool, "%s", name), SOURCE_ARGUMENT | SOURCE_FREE,
                         CLAMP(value->low, type_lowest(type), type_highest(type)),
                         CLAMP(value->high, type_lowest(type), type_highest(type))));
}

void instance_import(Instance *instance, const Launch *launch) {
  TermPool *pool = instance->pool;
  Import import = {.instance = instance, .launch = launch};
  g_autoptr(TermMap) map = import.map = term_map_new(pool, import_application, &import);
  Launch *own = &instance->launch;
  *own = *launch;
  own->decided = NULL;
  for (int axis = 0; axis < 3; axis++)
    name_derived_input(&import, launch->block[axis], term_pool_text(pool, "blockDim.%c", "xyz"[axis]), IR_U32);
  for (uint32_t i = launch->argument_count; i-- > 0;)
    if (is_integer(&launch->arguments[i]))
      name_derived_input(&import, launch->arguments[i].value, launch->arguments[i].name, launch->arguments[i].type);
  own->condition = term_map_apply(map, launch->condition);
  for (uint32_t i = 0; launch->decided && i <= term_conjunct_count(launch->decided); i++) {
    Term decided = i ? term_conjunct(launch->decided, i - 1) : launch->decided;
    term_map_set(map, decided, term_truth(pool, true));
    term_map_set(map, term_not(decided), term_truth(pool, false));
  }
  own->arguments = term_pool_allocate(pool, launch->argument_count * sizeof(Argument));
  for (uint32_t i = 0; i < launch->argument_count; i++) {
    Argument *argument = &own->arguments[i];
    *argument = launch->arguments[i];
    argument->value = term_map_apply(map, argument->value);
    if (argument->type == IR_POINTER && !term_is_constant(argument->value) &&
        !(argument->value->sources & SOURCE_ADDRESS))
      argument->value = term_scale(add_buffer(instance, argument, NULL), BUFFER_ALIGNMENT);
  }
  for (int axis = 0; axis < 3; axis++) {
    own->grid[axis] = term_map_apply(map, launch->grid[axis]);
    own->block[axis] = term_map_apply(map, launch->block[axis]);
  }
  if (launch->shared_bytes) own->shared_bytes = term_map_apply(map, launch->shared_bytes);
  if (launch->shared_limit) own->shared_limit = term_map_apply(map, launch->shared_limit);
  apply_options(instance);
  instance->dynamic_shared =
      object_new(pool, "dynamic shared memory", SPACE_SHARED, DYNAMIC_SHARED_ALIGNMENT, own->shared_bytes);
}
