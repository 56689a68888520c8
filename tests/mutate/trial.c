/* The solver picks each launch: one that the host code allows, that meets the requirements of the property on trial,
 * and whose free inputs are small and varied. A buffer of unknown size gets just the size that is required of it. */
#include "tests/mutate/trial.h"

#include <string.h>

#include "symbolic/instance.h"
#include "tests/random/claims.h"

enum { LAUNCHES = 3, WISHES = 6, STEP_BUDGET = 3000000 };

typedef struct {
  Instance *instance;
  const LedgerEntry *entry;
  Solver *solver;
  GPtrArray *inputs; /* Term */
  GRand *random;
  Property property;
  bool unread;     /* a requirement's assertion could not be read, or it is on strides and has none */
  bool about_data; /* there is a requirement with no assertion */
  const Model *model;
  TrialResult result;
} Trial;

static Term value_of(const char *name, void *data) {
  const Trial *trial = data;
  const Launch *launch = &trial->instance->launch;
  for (uint32_t i = 0; i < launch->argument_count; i++)
    if (g_str_equal(launch->arguments[i].name, name)) return launch->arguments[i].value;
  if (g_regex_match_simple("^(grid|block)Dim\\.[xyz]$", name, 0, 0))
    return (*name == 'g' ? launch->grid : launch->block)[name[strlen(name) - 1] - 'x'];
  for (guint i = 0; i < trial->inputs->len; i++) {
    const Input *input = input_of(trial->inputs->pdata[i]);
    if (g_str_equal(input->whole->symbol->name, name)) return term_scale(trial->inputs->pdata[i], input->multiple);
  }
  return NULL;
}

static void add_inputs(Trial *trial, Term term) {
  g_autoptr(GPtrArray) inputs = term ? instance_inputs_of(term) : g_ptr_array_new();
  for (guint i = 0; i < inputs->len; i++)
    if (!g_ptr_array_find(trial->inputs, inputs->pdata[i], NULL)) g_ptr_array_add(trial->inputs, inputs->pdata[i]);
}

/* Also finds the inputs. */
static Term valid_launch(Trial *trial) {
  const Instance *instance = trial->instance;
  const Launch *launch = &instance->launch;
  const GpuArchitecture *architecture = instance->options->architecture;
  uint32_t bound = ir_function(instance->module, launch->kernel)->max_threads;
  Term threads = term_multiply(term_multiply(launch->block[0], launch->block[1]), launch->block[2]);
  Term valid =
      term_and(launch->condition, term_within(threads, 1, bound ? bound : architecture->max_threads_per_block));
  for (int axis = 0; axis < 3; axis++) {
    valid = TERM_AND(valid, term_within(launch->grid[axis], 1, architecture->max_grid[axis]),
                     term_within(launch->block[axis], 1, architecture->max_block[axis]));
    add_inputs(trial, launch->block[axis]);
    add_inputs(trial, launch->grid[axis]);
  }
  for (guint i = 0; i < instance->preconditions->len; i++)
    valid = term_and(valid, g_array_index(instance->preconditions, Precondition, i).holds);
  for (uint32_t i = 0; i < launch->argument_count; i++) add_inputs(trial, launch->arguments[i].value);
  for (guint i = 0; i < instance->buffers->len; i++)
    add_inputs(trial, ((const Object *)instance->buffers->pdata[i])->size);
  add_inputs(trial, launch->shared_bytes);
  add_inputs(trial, valid);
  return valid;
}

static Term requirements_of(Trial *trial) {
  Term all = term_truth(trial->instance->pool, true);
  trial->unread = trial->about_data = false;
  for (guint i = 0; i < trial->entry->requirements->len; i++) {
    const Requirement *requirement = &g_array_index(trial->entry->requirements, Requirement, i);
    if (requirement->property != trial->property) continue;
    Term value = claims_assertion(all->pool, requirement, value_of, trial);
    if (value) all = term_and(all, term_not(term_zero(value)));
    trial->unread |= (requirement->assertion && !value) || g_str_has_prefix(requirement->text, "the stride");
    trial->about_data |= !requirement->assertion && !strstr(requirement->text, " holds at least ");
  }
  return all;
}

/* Fails if an input would be large: the prover assumes that products of sizes fit their types. */
static bool choose_launch(Trial *trial, Term formula) {
  static const int sizes[] = {1, 2, 3, 4, 5, 8, 16, 31, 32, 32, 33, 48, 64, 64, 65, 96, 128, 128, 130, 256, 512, 1024};
  if (solver_check(trial->solver, formula, &trial->model) != ANSWER_POSSIBLE) return false;
  for (guint i = 0; i < trial->inputs->len; i++) {
    Term input = trial->inputs->pdata[i];
    for (int wishes = 0; wishes <= WISHES; wishes++) {
      Integer size = sizes[g_rand_int_range(trial->random, 0, G_N_ELEMENTS(sizes))];
      Term wish =
          wishes < WISHES ? term_within(input, size, size) : term_within(input, -1024, MAX(input->low, 0) + 4096);
      if (solver_check(trial->solver, term_and(formula, wish), &trial->model) == ANSWER_POSSIBLE) {
        formula = term_and(formula, wish);
        break;
      }
      if (wishes == WISHES) return false;
    }
  }
  return solver_check(trial->solver, formula, &trial->model) == ANSWER_POSSIBLE;
}

/* From a text such as `2*n floats`. Negative if it cannot be read. */
static int64_t bytes_in(Trial *trial, const Object *object, const char *amount) {
  const IrModule *module = trial->instance->module;
  const char *unit = strrchr(amount, ' ');
  g_autofree char *number = g_strndup(amount, unit - amount);
  Term count = expression_parse(trial->instance->pool, number, value_of, trial, NULL);
  const IrLayout *element = ir_layout(module, object->element);
  int64_t size = g_str_equal(unit, " bytes") ? 1 : (int64_t)element->size;
  return count && size ? (int64_t)MAX(model_value(trial->model, count), 0) * size : -1;
}

/* Negative for any size. A buffer that the host makes too small for a requirement is made larger, to meet it. */
static int64_t size_of(Trial *trial, const Object *object) {
  int64_t size = object->size ? (int64_t)MAX(model_value(trial->model, object->size), 0) : 0;
  if (trial->property != PROPERTY_BOUNDS || trial->entry->verdicts[PROPERTY_BOUNDS] > VERDICT_CONDITIONAL)
    return object->size ? size : -1;
  g_autofree char *lead = g_strconcat(object->name, " holds at least ", NULL);
  g_autofree char *mention = g_strconcat(" ", object->name, " ", NULL);
  for (guint i = 0; i < trial->entry->requirements->len; i++) {
    const Requirement *requirement = &g_array_index(trial->entry->requirements, Requirement, i);
    const char *text = requirement->text;
    if (requirement->property != PROPERTY_BOUNDS || requirement->assertion) continue;
    if (g_str_has_prefix(text, lead)) {
      int64_t bytes = bytes_in(trial, object, text + strlen(lead));
      if (bytes < 0) return -1;
      size = MAX(size, bytes);
    } else if (g_str_has_prefix(text, mention + 1) || (strstr(text, mention) && !strstr(text, " holds at least "))) {
      return -1;
    }
  }
  return size;
}

/* False if it is a choice between buffers. */
static bool fill_value(const Trial *trial, const Argument *argument, ReplayValue *value) {
  const Instance *instance = trial->instance;
  Term address = term_part(argument->value, SOURCE_ADDRESS);
  *value = (ReplayValue){.in_parameter = true,
                         .owner = argument->parameter,
                         .offset = argument->offset,
                         .type = argument->type,
                         .bits = (int64_t)model_value(trial->model, term_subtract(argument->value, address)),
                         .buffer = -1};
  if (argument->type == IR_POINTER) value->function = launch_function_at(instance->module, argument->value);
  if (term_is_constant(address)) return true;
  guint buffer = 0;
  if (term_monomial_count(address) != 1 || !term_has_role(term_monomial(address, 0), ROLE_BASE) ||
      !g_ptr_array_find(instance->buffers, term_monomial(address, 0)->symbol->data, &buffer))
    return false;
  value->buffer = (int32_t)buffer;
  return true;
}

static char *describe(const Trial *trial, const ReplayInput *input, const ReplayFault *fault) {
  GString *text = g_string_new(NULL);
  const uint32_t *thread = fault->threads[0].thread, *block = fault->threads[0].block;
  g_string_printf(text, "%s is %s, but thread (%u,%u,%u) of block (%u,%u,%u) breaks it at line %u",
                  property_name(trial->property), verdict_name(trial->entry->verdicts[trial->property]), thread[0],
                  thread[1], thread[2], block[0], block[1], block[2],
                  ir_range(input->module, fault->sites[0].place)->line);
  g_string_append_printf(text, " with grid (%u,%u,%u), block (%u,%u,%u)", input->grid[0], input->grid[1],
                         input->grid[2], input->block[0], input->block[1], input->block[2]);
  for (uint32_t i = 0; i < input->value_count; i++)
    if (input->values[i].type != IR_POINTER && !ir_type_float(input->values[i].type))
      g_string_append_printf(text, ", %s = %jd", trial->instance->launch.arguments[i].name,
                             (intmax_t)input->values[i].bits);
  if (trial->property == PROPERTY_BOUNDS)
    g_string_append_printf(text, "; it is byte %jd of %jd", (intmax_t)fault->offset, (intmax_t)fault->object_size);
  for (guint i = 0; i < trial->entry->requirements->len; i++) {
    const Requirement *requirement = &g_array_index(trial->entry->requirements, Requirement, i);
    if (requirement->property == trial->property) g_string_append_printf(text, "\n  needs: %s", requirement->text);
  }
  return g_string_free(text, FALSE);
}

/* Replay reports two things that are harmless: a mask that names lanes which have ended, and the plain read
 * before a compare-and-swap. */
static bool is_excused(const Trial *trial, const ReplayFault *fault) {
  for (guint i = 0; fault->kind == REPLAY_RACE && i < trial->entry->assumptions->len; i++)
    if (strstr(trial->entry->assumptions->pdata[i], "compare-and-swap") && fault->writes[0] != fault->writes[1])
      return true;
  return fault->lane_ended;
}

static void judge(Trial *trial, const ReplayInput *input) {
  g_autoptr(GArray) faults = replay_run(input).faults;
  for (guint i = 0; i < faults->len; i++)
    if (g_array_index(faults, ReplayFault, i).kind == REPLAY_ASSUMPTION) return;
  trial->result.ran = true;
  for (guint i = 0; i < faults->len; i++) {
    const ReplayFault *fault = &g_array_index(faults, ReplayFault, i);
    if (claims_broken_by(fault) != trial->property || is_excused(trial, fault)) continue;
    trial->result.faulty = true;
    if (trial->entry->verdicts[trial->property] > VERDICT_CONDITIONAL) continue;
    if (trial->unread || (trial->about_data && fault->tainted))
      trial->result.unchecked = true;
    else if (!trial->result.false_proof)
      trial->result.false_proof = describe(trial, input, fault);
  }
}

/* Blocks that collide are most often neighbours, and those that overrun come last. */
static void choose_threads(const Trial *trial, ReplayInput *input, int number) {
  input->thread_count = 2;
  int along = g_rand_int_range(trial->random, 0, 3);
  while (along > 0 && input->grid[along] == 1) along--;
  for (int axis = 0; axis < 3; axis++) {
    input->threads[1].block[axis] = number % 2 == 0 ? input->grid[axis] - 1 : axis == along && input->grid[axis] > 1;
    input->threads[1].thread[axis] = input->block[axis] - 1;
  }
}

static void replay_launch(Trial *trial, int number) {
  const Instance *instance = trial->instance;
  const Launch *launch = &instance->launch;
  g_autofree ReplayBuffer *buffers = g_new(ReplayBuffer, instance->buffers->len);
  for (guint i = 0; i < instance->buffers->len; i++)
    buffers[i] = (ReplayBuffer){.size = size_of(trial, instance->buffers->pdata[i])};
  g_autofree ReplayValue *values = g_new(ReplayValue, launch->argument_count);
  for (uint32_t i = 0; i < launch->argument_count; i++)
    if (!fill_value(trial, &launch->arguments[i], &values[i])) return;
  ReplayInput input = {.module = instance->module,
                       .architecture = instance->options->architecture,
                       .kernel = launch->kernel,
                       .shared_bytes =
                           launch->shared_bytes ? (int64_t)model_value(trial->model, launch->shared_bytes) : -1,
                       .buffers = buffers,
                       .buffer_count = instance->buffers->len,
                       .values = values,
                       .value_count = launch->argument_count,
                       .varied_filler = number > 0,
                       .step_budget = STEP_BUDGET};
  for (int axis = 0; axis < 3; axis++) {
    input.grid[axis] = (uint32_t)model_value(trial->model, launch->grid[axis]);
    input.block[axis] = (uint32_t)model_value(trial->model, launch->block[axis]);
  }
  choose_threads(trial, &input, number);
  judge(trial, &input);
}

TrialResult trial_run(const IrModule *module, const Launch *launch, const LaunchOptions *options,
                      const LedgerEntry *entry, uint32_t seed) {
  g_autoptr(Instance) instance = instance_new(module, launch, options, (SolverOptions){0});
  g_autoptr(GPtrArray) inputs = g_ptr_array_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Trial trial = {.instance = instance,
                 .entry = entry,
                 .solver = solver_new(instance->pool, (SolverOptions){0}),
                 .inputs = inputs,
                 .random = random};
  Term valid = valid_launch(&trial);
  for (trial.property = 0; trial.property <= PROPERTY_BOUNDS; trial.property++) {
    Term formula = term_and(valid, requirements_of(&trial));
    for (int number = 0; number < LAUNCHES; number++)
      if (choose_launch(&trial, formula)) replay_launch(&trial, number);
  }
  solver_free(trial.solver);
  return trial.result;
}
