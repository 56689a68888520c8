/* From a model to a small concrete launch, and from its replay to a witness. */
#include <string.h>

#include "prove/recipe.h"

enum { CONFIRMING_STEPS = 60000000, GUESSING_STEPS = 1500000, EXPLORING_STEPS = 1000000, SPARE_STEPS = 100000 };

enum { AMPLE_GRID = 1024 };

typedef struct {
  Job *job;
  const Model *model;
  const Obligation *obligation;
  GPtrArray *objects; /* by buffer */
  GArray *buffers, *values;
  const float *fill; /* or NULL: the value of every float that the fault depends on */
} Setup;

static int32_t buffer_of(const Setup *setup, const Object *object) {
  guint index = 0;
  if (g_ptr_array_find(setup->objects, object, &index)) return (int32_t)index;
  ReplayBuffer buffer = {object->variable, -1};
  if (object->size) buffer.size = (int64_t)CLAMP(model_value(setup->model, object->size), 0, INT64_MAX / 2);
  if (setup->obligation && setup->obligation->resized == object)
    buffer.size = (int64_t)model_value(setup->model, setup->obligation->event->access.offset);
  g_ptr_array_add(setup->objects, (gpointer)object);
  return (int32_t)g_array_append_val(setup->buffers, buffer)->len - 1;
}

/* Takes the object out of a pointer, and leaves the offset. */
static const Object *split_pointer(const Model *model, Term *pointer) {
  for (uint32_t i = 0; i < term_monomial_count(*pointer); i++) {
    Term monomial = term_monomial(*pointer, i);
    Term rest = term_subtract(*pointer, term_summand(*pointer, i));
    if (term_has_role(monomial, ROLE_BASE)) {
      bool null = monomial->low == 0 && g_ptr_array_find((GPtrArray *)model_applications(model), monomial, NULL) &&
                  model_value(model, monomial) == 0;
      *pointer = rest;
      return null ? NULL : monomial->symbol->data;
    }
    if (monomial->kind != TERM_CHOICE || !(monomial->sources & SOURCE_ADDRESS)) continue;
    *pointer = term_add(rest, term_scale(monomial->operands[model_value(model, monomial->operands[0]) ? 1 : 2],
                                         term_coefficient(*pointer, i)));
    return split_pointer(model, pointer);
  }
  return NULL;
}

static void add_arguments(const Setup *setup) {
  const Launch *launch = &setup->job->instance->launch;
  for (uint32_t i = 0; i < launch->argument_count; i++) {
    const Argument *argument = &launch->arguments[i];
    Term term = argument->value;
    const Object *object = argument->type == IR_POINTER ? split_pointer(setup->model, &term) : NULL;
    ReplayValue value = {.in_parameter = true,
                         .owner = argument->parameter,
                         .offset = argument->offset,
                         .type = argument->type,
                         .bits = (int64_t)model_value(setup->model, term),
                         .buffer = object ? buffer_of(setup, object) : -1};
    if (argument->type == IR_POINTER && !object) value.function = launch_function_at(setup->job->module, term);
    g_array_append_val(setup->values, value);
  }
}

static bool supply(const Setup *setup, const Object *object, Term offset, IrType type, Term loaded) {
  if (object->space == SPACE_SHARED || object->indirect || type == IR_POINTER) return false;
  ReplayValue value = {.owner = buffer_of(setup, object),
                       .offset = (int64_t)model_value(setup->model, offset),
                       .type = type,
                       .bits = (int64_t)model_value(setup->model, loaded),
                       .buffer = -1,
                       .tainted = true};
  if (setup->fill && ir_type_float(type)) {
    double wide = *setup->fill;
    value.bits = 0;
    memcpy(&value.bits, type == IR_F32 ? (const void *)setup->fill : &wide, ir_type_size(type));
  }
  g_array_append_val(setup->values, value);
  return ir_type_float(type);
}

/* Returns whether some of the contents are floats. */
static bool add_contents(const Setup *setup) {
  const Job *job = setup->job;
  GPtrArray *applications = (GPtrArray *)model_applications(setup->model);
  bool floats = false;
  const Event *ticket = setup->obligation ? setup->obligation->ticket : NULL;
  if (ticket)
    supply(setup, ticket->access.object, ticket->access.offset, ir_node(job->module, ticket->node)->type,
           term_plus(protocol_block_count(job), -2));
  for (guint i = 0; i < applications->len; i++) {
    Term term = applications->pdata[i];
    const Load *load = term_has_role(term, ROLE_LOAD) ? term->symbol->data : NULL;
    if (load) floats |= supply(setup, load->object, term->operands[0], load->type, term);
  }
  for (guint i = 0; setup->obligation && i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    Term value = event_is_memory(event) && event->access.kind == ACCESS_READ ? event->access.value : NULL;
    if (!value || !term_has_role(value, ROLE_PRIVATE_LOAD)) continue;
    IrType type = ir_node(job->module, event->node)->type;
    Other kind = setup->obligation->other;
    if (g_ptr_array_find(applications, value, NULL))
      floats |= supply(setup, event->access.object, event->access.offset, type, value);
    if (g_ptr_array_find(applications, other(job, kind, value), NULL))
      floats |=
          supply(setup, event->access.object, other(job, kind, event->access.offset), type, other(job, kind, value));
  }
  return floats;
}

static void read_triple(const Model *model, const Term *terms, uint32_t *values) {
  for (int axis = 0; axis < 3; axis++) values[axis] = (uint32_t)model_value(model, terms[axis]);
}

static ReplayInput launch_from(const Job *job, const Model *model) {
  const Launch *launch = &job->instance->launch;
  ReplayInput input = {.module = job->module,
                       .architecture = job->architecture,
                       .kernel = launch->kernel,
                       .thread_count = 1,
                       .shared_bytes = launch->shared_bytes ? (int64_t)model_value(model, launch->shared_bytes) : -1};
  read_triple(model, launch->grid, input.grid);
  read_triple(model, launch->block, input.block);
  return input;
}

static ReplayInput input_from(const Job *job, const Model *model, bool two_threads, Other kind) {
  ReplayInput input = launch_from(job, model);
  input.thread_count += two_threads;
  read_triple(model, job->geometry->grid_size, input.grid);
  read_triple(model, job->geometry->block_size, input.block);
  read_triple(model, job->geometry->block, input.threads[0].block);
  read_triple(model, job->geometry->thread, input.threads[0].thread);
  read_triple(model, kind >= OTHER_ANYWHERE ? job->other_block : job->geometry->block, input.threads[1].block);
  read_triple(model, job->other_thread, input.threads[1].thread);
  return input;
}

static void *pooled(const Job *job, const void *data, size_t bytes) {
  return bytes ? memcpy(term_pool_allocate(job->pool, bytes), data, bytes) : NULL;
}

/* Gives the input its buffers and values, and returns whether other floats might go another way. The caller frees the
 * setup's objects. */
static bool add_memory(Setup *setup, ReplayInput *input) {
  setup->objects = g_ptr_array_new();
  g_autoptr(GArray) buffers = setup->buffers = g_array_new(FALSE, FALSE, sizeof(ReplayBuffer));
  g_autoptr(GArray) values = setup->values = g_array_new(FALSE, FALSE, sizeof(ReplayValue));
  add_arguments(setup);
  bool floats = add_contents(setup);
  input->buffers = pooled(setup->job, buffers->data, buffers->len * sizeof(ReplayBuffer));
  input->buffer_count = buffers->len;
  input->values = pooled(setup->job, values->data, values->len * sizeof(ReplayValue));
  input->value_count = values->len;
  return floats;
}

static const ReplayInput *with_memory(Setup setup, ReplayInput input) {
  add_memory(&setup, &input);
  g_ptr_array_unref(setup.objects);
  return pooled(setup.job, &input, sizeof input);
}

ReplayInput witness_input(Job *job, const Model *model) {
  return *with_memory((Setup){.job = job, .model = model}, launch_from(job, model));
}

static const Object *object_at(const GPtrArray *objects, const Job *job, const ReplayFault *fault) {
  if (!fault->variable && fault->buffer >= 0 && (guint)fault->buffer < objects->len)
    return objects->pdata[fault->buffer];
  if (ir_variable(job->module, fault->variable)->space == IR_SPACE_DYNAMIC_SHARED) return job->instance->dynamic_shared;
  for (guint i = 0; fault->variable && i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    if (event->kind == EVENT_ACCESS && event->access.object->variable == fault->variable) return event->access.object;
  }
  return NULL;
}

/* Appends a Counterexample for each fault. `*floats` says whether other floats might go another way. */
static ReplayEnd replay(Setup setup, ReplayInput input, GArray *found, bool *floats) {
  *floats = add_memory(&setup, &input);
  g_autoptr(GPtrArray) objects = setup.objects;
  const ReplayInput *kept = pooled(setup.job, &input, sizeof input);
  ReplayResult result = replay_run(&input);
  setup.job->replayed += result.steps;
  for (guint i = 0; i < result.faults->len; i++) {
    const ReplayFault *fault = &g_array_index(result.faults, ReplayFault, i);
    Counterexample example = {setup.model, *fault, object_at(objects, setup.job, fault), LEVEL_WARNING, true, kept};
    g_array_append_val(found, example);
  }
  g_array_unref(result.faults);
  return result.end;
}

static bool prefer(Job *job, Term *formula, const Model **model, Term wish) {
  const Model *granted = *model;
  if (!model_value(*model, wish) && solver_glance(job->solver, term_and(*formula, wish), &granted) != ANSWER_POSSIBLE)
    return false;
  *formula = term_and(*formula, wish);
  *model = granted;
  return true;
}

/* Smallest sizes, then lowest threads; but whole warps and real buffers, where the fault allows them. */
static const Model *shrink(Job *job, const Obligation *obligation, Term formula, const Model *model) {
  const Geometry *geometry = job->geometry;
  Term placed = formula;
  for (int axis = 0; axis < 3; axis++)
    placed = TERM_AND(placed, term_less(geometry->thread[axis], geometry->block_size[axis]),
                      term_less(geometry->block[axis], geometry->grid_size[axis]));
  if (placed != formula && solver_check(job->solver, placed, &model) != ANSWER_POSSIBLE) return NULL;
  formula = placed;
  prefer(job, &formula, &model, term_zero(term_modulo_by(geometry->block_size[0], GPU_WARP_SIZE)));
  if (obligation->kind == REPLAY_RACE) prefer(job, &formula, &model, indirect_same_source(job, obligation));
  /* Two blocks show that no barrier is the cure. */
  if (obligation->kind == REPLAY_RACE && obligation->other == OTHER_ANYWHERE &&
      obligation->event->access.offset->sources & obligation->other_event->access.offset->sources & SOURCE_BLOCK)
    prefer(job, &formula, &model, term_not(pair_same_block(job)));
  const Launch *launch = &job->instance->launch;
  /* Where the work is fixed and the grid is not, a small grid leaves each block a long way to run. */
  bool fixed_work = launch->place;
  for (uint32_t i = 0; i < launch->argument_count; i++)
    fixed_work &= ir_type_float(launch->arguments[i].type) || !(launch->arguments[i].value->sources & SOURCE_ARGUMENT);
  for (int axis = 0; axis < 3 && fixed_work; axis++)
    if (!term_is_constant(geometry->grid_size[axis]))
      prefer(job, &formula, &model, term_at_most(job_number(job, AMPLE_GRID), geometry->grid_size[axis]));
  for (uint32_t i = 0; i < launch->argument_count; i++)
    if (term_is_variable(launch->arguments[i].value) && launch->arguments[i].type != IR_BOOL &&
        !ir_type_float(launch->arguments[i].type))
      prefer(job, &formula, &model, term_less(job_number(job, 0), launch->arguments[i].value));
  g_autoptr(GPtrArray) terms = g_ptr_array_new();
  const GPtrArray *applications = model_applications(model);
  for (guint i = 0; i < applications->len; i++) {
    Term term = applications->pdata[i];
    if (term_has_role(term, ROLE_BASE)) prefer(job, &formula, &model, term_not(term_zero(term)));
    if (term_has_role(term, ROLE_INPUT)) g_ptr_array_add(terms, (gpointer)term);
  }
  const Term *positions[] = {geometry->block, job->other_block, geometry->thread, job->other_thread};
  for (size_t i = 0; i < G_N_ELEMENTS(positions); i++)
    for (int axis = 3; axis-- > 0;)
      if (term_contains(formula, positions[i][axis])) g_ptr_array_add(terms, (gpointer)positions[i][axis]);
  /* Replay has to run up to the fault's iteration, so that is made small first. */
  for (const LoopFrame *loop = obligation->event->loops; loop; loop = loop->outer)
    prefer(job, &formula, &model, term_at_most(loop->counter, job_number(job, 2)));
  for (guint i = 0; i < applications->len; i++)
    if (term_has_role(applications->pdata[i], ROLE_LOAD) &&
        !ir_type_float(((const Load *)((Term)applications->pdata[i])->symbol->data)->type) && terms->len < 24)
      g_ptr_array_add(terms, applications->pdata[i]);
  return solver_shrink(job->solver, formula, model, (const Term *)terms->pdata, terms->len);
}

static bool is_at(ReplaySite site, const Event *event) { return event && site.place == event->place; }

static int relevance(const Obligation *obligation, const Counterexample *found) {
  const ReplayFault *fault = &found->fault;
  if (fault->kind != obligation->kind) return 0;
  int matches = 0;
  for (int i = 0; i < 2; i++)
    matches += is_at(fault->sites[i], obligation->event) || is_at(fault->sites[i], obligation->other_event);
  if (obligation->kind == REPLAY_OVERFLOW) matches = 1;
  /* A value made of several unwritten ones remembers only one of them. */
  if (obligation->kind == REPLAY_UNINITIALIZED && found->object == obligation->event->access.object)
    matches = MAX(matches, 1);
  return matches ? 2 * matches + !fault->tainted : 0;
}

/* A thread that skips a barrier and returns further on has not returned before it. */
static void reclassify(const Job *job, const Obligation *obligation, ReplayFault *fault) {
  const Event *barrier = obligation->event;
  if (obligation->kind != REPLAY_BARRIER_DIVERGENCE || fault->kind != REPLAY_EXIT_BEFORE_BARRIER ||
      !is_at(fault->sites[0], barrier))
    return;
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *exit = trace_event(job->trace, i);
    if (exit->kind == EVENT_EXIT && exit->node == fault->sites[1].node &&
        !term_is_false(event_precedes(exit, job->others[OTHER_IN_BLOCK], barrier, NULL)))
      return;
  }
  fault->kind = REPLAY_BARRIER_DIVERGENCE;
  fault->sites[1] = (ReplaySite){0};
}

/* What replay would report, for a model that is exact and that it cannot run far enough. */
static Counterexample predicted(const Obligation *obligation, const Model *model, const ReplayInput *input) {
  const Event *event = obligation->event;
  const Event *second = obligation->other_event;
  ReplayFault fault = {.kind = obligation->kind,
                       .sites = {{event->node, event->place}},
                       .threads = {input->threads[0], input->threads[1]},
                       .thread_count = input->thread_count};
  if (second) fault.sites[1] = (ReplaySite){second->node, second->place};
  if (event->kind == EVENT_WARP) fault.mask = (uint32_t)model_value(model, event->meeting.mask);
  if (event->kind != EVENT_ACCESS) return (Counterexample){.model = model, .fault = fault};
  const Access *access = &event->access;
  fault.offset = (int64_t)model_value(model, access->offset);
  fault.width = (uint32_t)model_value(model, access->size);
  fault.object_size = access->object->size ? (int64_t)model_value(model, access->object->size) : fault.offset;
  fault.writes[0] = access_writes(access);
  fault.writes[1] = second && second->kind == EVENT_ACCESS && access_writes(&second->access);
  return (Counterexample){.model = model, .fault = fault, .object = access->object};
}

/* An index may wrap at any of the operations that make it. */
static void add_goals(const IrModule *module, IrId id, bool arithmetic, GArray *goals) {
  g_array_append_val(goals, id);
  const IrNode *node = ir_node(module, id);
  bool passes_on = node->operation == IR_ADD || node->operation == IR_SUBTRACT || node->operation == IR_MULTIPLY ||
                   node->operation == IR_SHIFT_LEFT || node->operation == IR_CAST;
  for (uint32_t i = 0; arithmetic && passes_on && i < node->child_count && goals->len < 12; i++)
    if (ir_node(module, ir_child(module, node, i))->operation != IR_CONSTANT)
      add_goals(module, ir_child(module, node, i), true, goals);
}

bool witness_confirm(Job *job, const Obligation *obligation, Term formula, const Model *model, Counterexample *found) {
  static const float fills[] = {1.0F, -1.0F, 1e30F};
  model = shrink(job, obligation, formula, model);
  if (!model) return false;
  /* Two stores that the model only shows to meet may well be of one value. */
  bool stores = obligation->kind == REPLAY_RACE && obligation->event->access.kind == ACCESS_WRITE &&
                obligation->other_event->access.kind == ACCESS_WRITE;
  bool exact = !(obligation->fault->sources & (SOURCE_DATA | SOURCE_APPROXIMATION));
  ReplayInput input = input_from(job, model, obligation->two_threads, obligation->other);
  bool patient = exact && !stores && !job->instance->launch.rank && job->replayed < CONFIRMING_STEPS / 2 &&
                 obligation->property != PROPERTY_COUNT;
  input.step_budget = patient ? CONFIRMING_STEPS : GUESSING_STEPS;
  input.goal = obligation->kind;
  input.goal_cost = obligation->cost;
  input.any_read = obligation->any_read;
  input.only_shared = obligation->property == PROPERTY_BANKS;
  input.only_global = obligation->property == PROPERTY_COALESCING;
  g_autoptr(GArray) goals = g_array_new(FALSE, FALSE, sizeof(IrId));
  add_goals(job->module, obligation->event->node, obligation->kind == REPLAY_OVERFLOW, goals);
  if (obligation->kind == REPLAY_REQUEST || obligation->kind == REPLAY_UNINITIALIZED)
    input.step_budget = GUESSING_STEPS;
  if (obligation->kind == REPLAY_REQUEST && job->entry->verdicts[obligation->property] == VERDICT_DISPROVED)
    input.step_budget = SPARE_STEPS;
  ReplayEnd end = REPLAY_FINISHED;
  bool floats = false;
  /* Other floats, and then other filler, may take a branch that the model takes. */
  guint last = goals->len + G_N_ELEMENTS(fills);
  for (guint attempt = 0; attempt <= last; attempt++) {
    bool refills = attempt >= goals->len && attempt < last;
    if ((refills && !floats) ||
        (attempt == last && !(obligation->fault->sources & SOURCE_DATA && obligation->property == PROPERTY_BARRIERS)))
      continue;
    input.varied_filler = attempt == last;
    input.goal_site = (ReplaySite){g_array_index(goals, IrId, attempt < goals->len ? attempt : 0),
                                   goals->len > 1 ? IR_NONE : obligation->event->place};
    g_autoptr(GArray) faults = g_array_new(FALSE, FALSE, sizeof(Counterexample));
    end = replay((Setup){job, model, obligation, .fill = refills ? &fills[attempt - goals->len] : NULL}, input, faults,
                 &floats);
    int best = 0;
    for (guint i = 0; i < faults->len; i++) {
      reclassify(job, obligation, &g_array_index(faults, Counterexample, i).fault);
      int score = relevance(obligation, &g_array_index(faults, Counterexample, i));
      if (score > best) *found = g_array_index(faults, Counterexample, i);
      best = MAX(best, score);
    }
    if (best) return true;
    if (end == REPLAY_OUT_OF_STEPS) break;
  }
  /* That no write covers a read was not shown by the model, only left unproved. */
  if (!exact || stores || end != REPLAY_OUT_OF_STEPS || obligation->kind == REPLAY_UNINITIALIZED ||
      obligation->kind == REPLAY_REQUEST)
    return false;
  *found = predicted(obligation, model, &input);
  found->input = with_memory((Setup){.job = job, .model = model, .obligation = obligation}, input);
  return true;
}

GArray *witness_explore(Job *job, const Model *model) {
  ReplayInput input = input_from(job, model, true, OTHER_ANYWHERE);
  for (int axis = 0; axis < 3; axis++) {
    input.threads[0].block[axis] = input.threads[0].thread[axis] = 0;
    input.threads[1].block[axis] = input.grid[axis] - 1;
    input.threads[1].thread[axis] = input.block[axis] - 1;
  }
  input.step_budget = EXPLORING_STEPS;
  GArray *found = g_array_new(FALSE, FALSE, sizeof(Counterexample));
  bool floats = false;
  replay((Setup){.job = job, .model = model}, input, found, &floats);
  return found;
}

void witness_describe(Job *job, const Counterexample *found, Witness *witness) {
  const Launch *launch = &job->instance->launch;
  witness->thread_count = found->fault.thread_count;
  witness->replayed = found->replayed;
  ReplayInput input = found->input ? *found->input : witness_input(job, found->model);
  witness->program = recipe_write(job, found->model, &input);
  for (uint32_t i = 0; i < witness->thread_count; i++) {
    memcpy(witness->threads[i].block, found->fault.threads[i].block, sizeof witness->threads[i].block);
    memcpy(witness->threads[i].thread, found->fault.threads[i].thread, sizeof witness->threads[i].thread);
  }
  read_triple(found->model, job->geometry->grid_size, witness->grid);
  read_triple(found->model, job->geometry->block_size, witness->block);
  for (uint32_t i = 0; i < launch->argument_count; i++) {
    const Argument *argument = &launch->arguments[i];
    if (argument->type == IR_POINTER || ir_type_float(argument->type)) continue;
    WitnessArgument shown = {findings_text(job->findings, "%s", argument->name),
                             report_number(job, model_value(found->model, argument->value))};
    g_array_append_val(witness->arguments, shown);
  }
}
