/* From runs of the host code to the distinct launches of each kernel. */
#include <string.h>

#include "solver/evaluate.h"
#include "symbolic/executor.h"

enum { MOST_SPLITS = 4, MOST_LAUNCHES_OF_A_KERNEL = 256, MOST_SPLITS_IN_A_FILE = 1000, SOLVER_BUDGET = 1000000 };

typedef struct {
  const IrModule *module;
  const LaunchOptions *options;
  LaunchSet *set;
  CallGraph *graph;
  Solver *solver;
  GHashTable *keys;
  uint32_t *counts; /* by kernel */
  bool *incomplete; /* by kernel: it may have launches that were not seen */
  unsigned splits;
} Search;

GPtrArray *launch_inputs_of(Term term) {
  g_autoptr(Evaluator) evaluator = evaluator_new(NULL, NULL);
  evaluator_add(evaluator, term);
  return g_ptr_array_ref((GPtrArray *)evaluator_inputs(evaluator));
}

bool launch_input_is_opaque(Term input) {
  return input->sources & SOURCE_APPROXIMATION && !term_has_role(input, ROLE_INPUT);
}

GPtrArray *launch_terms(Launch *launch) {
  GPtrArray *terms = g_ptr_array_new();
  for (int axis = 0; axis < 3; axis++) {
    g_ptr_array_add(terms, &launch->block[axis]);
    g_ptr_array_add(terms, &launch->grid[axis]);
  }
  if (launch->shared_bytes) g_ptr_array_add(terms, &launch->shared_bytes);
  if (launch->shared_limit) g_ptr_array_add(terms, &launch->shared_limit);
  for (uint32_t i = 0; i < launch->argument_count; i++) g_ptr_array_add(terms, &launch->arguments[i].value);
  return terms;
}

static void add_inputs(Term term, GHashTable *inputs) {
  g_autoptr(GPtrArray) found = launch_inputs_of(term);
  for (guint i = 0; i < found->len; i++) {
    Term input = found->pdata[i];
    if (!term_has_role(input, ROLE_BASE))
      g_hash_table_add(inputs, (gpointer)input);
    else if (((const Object *)input->symbol->data)->size)
      add_inputs(((const Object *)input->symbol->data)->size, inputs);
  }
}

static bool bears_on(Term input, GHashTable *relevant) {
  g_autoptr(GPtrArray) checked = launch_inputs_of(term_has_role(input, ROLE_CHECK) ? input->operands[0] : input);
  for (guint i = 0; i < checked->len; i++)
    if (g_hash_table_contains(relevant, checked->pdata[i])) return true;
  return false;
}

/* Keeps the conditions that bear on the launch's values. */
static void prune_condition(Launch *launch) {
  g_autoptr(GHashTable) relevant = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) terms = launch_terms(launch);
  for (guint i = 0; i < terms->len; i++) add_inputs(*(Term *)terms->pdata[i], relevant);
  Term all = launch->condition;
  bool partial = launch->partial || launch->doubtful;
  launch->condition = term_truth(all->pool, true);
  for (Term before = NULL; before != launch->condition;) {
    before = launch->condition;
    launch->partial = partial;
    for (uint32_t i = 0; i < term_conjunct_count(all); i++) {
      Term condition = term_conjunct(all, i);
      if (condition->sources & SOURCE_ADDRESS || term_has_conjunct(launch->condition, condition)) continue;
      g_autoptr(GPtrArray) inputs = launch_inputs_of(condition);
      bool bears = false;
      bool opaque = false;
      for (guint j = 0; j < inputs->len; j++) {
        bears |= bears_on(inputs->pdata[j], relevant);
        opaque |= !g_hash_table_contains(relevant, inputs->pdata[j]) && launch_input_is_opaque(inputs->pdata[j]);
      }
      launch->partial |= bears && opaque;
      if (!bears || opaque) continue;
      launch->condition = term_and(launch->condition, condition);
      add_inputs(condition, relevant);
    }
  }
}

/* Launches that differ only in which buffers of the same sizes they use have one key. */
static char *key_of(Launch *launch) {
  GString *key = g_string_new(NULL);
  g_autoptr(GPtrArray) terms = launch_terms(launch);
  g_autoptr(GPtrArray) bases = g_ptr_array_new();
  g_string_printf(key, "%u %u", launch->kernel, launch->condition->id);
  for (guint i = 0; i < terms->len; i++) {
    Term term = *(Term *)terms->pdata[i];
    Term address = term_part(term, SOURCE_ADDRESS);
    if (term_monomial_count(address) == 1 && term_has_role(term_monomial(address, 0), ROLE_BASE)) {
      const Object *object = term_monomial(address, 0)->symbol->data;
      guint position = bases->len;
      if (!g_ptr_array_find(bases, object, &position)) g_ptr_array_add(bases, (gpointer)object);
      g_string_append_printf(key, " buffer %u of %u at", position, object->size ? object->size->id + 1 : 0);
      term = term_subtract(term, address);
    }
    g_string_append_printf(key, " %u", term->id);
  }
  return g_string_free(key, FALSE);
}

static bool shares_an_input(Term a, Term b) {
  g_autoptr(GPtrArray) inputs = launch_inputs_of(a);
  for (guint i = 0; i < inputs->len; i++)
    if (term_contains(b, inputs->pdata[i])) return true;
  return false;
}

/* A condition by which the host picks between unrelated values, as in `argc > 1 ? atoi(argv[1]) : 256`. */
static Term dispatch_in(Term term) {
  for (uint32_t i = 0; i < term_monomial_count(term); i++)
    for (uint32_t j = 0; j < term_factor_count(term_monomial(term, i)); j++) {
      Term atom = term_factor(term_monomial(term, i), j);
      if (atom->kind == TERM_APPLY) continue;
      if (atom->kind == TERM_CHOICE) {
        Term test = atom->operands[0];
        bool wraps = shares_an_input(test, term_subtract(term, term_summand(term, i)));
        if (!wraps && !shares_an_input(test, atom->operands[1]) && !shares_an_input(test, atom->operands[2]))
          return test;
      }
      for (uint32_t k = atom->kind == TERM_CHOICE; k < atom->count; k++) {
        Term inner = atom->operands[k]->depth < 12 ? dispatch_in(atom->operands[k]) : NULL;
        if (inner) return inner;
      }
    }
  return NULL;
}

static Launch launch_where(TermPool *pool, Launch launch, Term condition) {
  g_autoptr(TermMap) map = term_map_new(pool, NULL, NULL);
  term_map_set(map, condition, term_truth(pool, true));
  term_map_set(map, term_not(condition), term_truth(pool, false));
  Argument *arguments = term_pool_allocate(pool, launch.argument_count * sizeof(Argument));
  launch.arguments = memcpy(arguments, launch.arguments, launch.argument_count * sizeof(Argument));
  g_autoptr(GPtrArray) terms = launch_terms(&launch);
  for (guint i = 0; i < terms->len; i++) *(Term *)terms->pdata[i] = term_map_apply(map, *(Term *)terms->pdata[i]);
  launch.condition = term_and(term_map_apply(map, launch.condition), condition);
  launch.doubtful |= condition->sources & SOURCE_APPROXIMATION;
  launch.decided = term_and(launch.decided ? launch.decided : condition, condition);
  return launch;
}

/* A buffer of unknown size may be null already, so a choice between it and null says no more than the buffer does. */
static void drop_null_choices(const Launch *launch) {
  for (uint32_t i = 0; i < launch->argument_count; i++) {
    g_autoptr(GArray) cases =
        launch->arguments[i].type == IR_POINTER ? cases_of(launch->arguments[i].value, NULL) : NULL;
    for (guint null = 0; cases && cases->len == 2 && null < 2; null++) {
      Term buffer = g_array_index(cases, Case, 1 - null).value;
      if (term_is(g_array_index(cases, Case, null).value, 0) && buffer->low == 0 && term_monomial_count(buffer) == 1 &&
          term_has_role(term_monomial(buffer, 0), ROLE_BASE))
        launch->arguments[i].value = buffer;
    }
  }
}

static void add_launch(Search *search, Launch launch, int splits) {
  if (term_is_false(launch.condition) || search->counts[launch.kernel] > MOST_LAUNCHES_OF_A_KERNEL) return;
  if (!splits) {
    if (solver_bounds_refute(launch.condition)) return;
    Term all = launch.condition;
    prune_condition(&launch);
    /* Tests of pointers still rule out some of the splits. */
    for (uint32_t i = 0; i < term_conjunct_count(all); i++)
      if (term_conjunct(all, i)->sources == SOURCE_ADDRESS)
        launch.condition = term_and(launch.condition, term_conjunct(all, i));
  }
  g_autoptr(GPtrArray) terms = launch_terms(&launch);
  for (guint i = 0; i < terms->len && splits < MOST_SPLITS && search->splits < MOST_SPLITS_IN_A_FILE; i++) {
    Term term = *(Term *)terms->pdata[i];
    Term test = term_fits(term, 0, 1) && i >= 6 ? NULL : dispatch_in(term);
    if (!test) continue;
    search->splits++;
    add_launch(search, launch_where(search->set->pool, launch, test), splits + 1);
    add_launch(search, launch_where(search->set->pool, launch, term_not(test)), splits + 1);
    return;
  }
  for (int axis = 0; axis < 3 && launch.doubtful; axis++)
    if (term_is(launch.grid[axis], 0) || term_is(launch.block[axis], 0)) return;
  drop_null_choices(&launch);
  Term whole = launch.condition;
  prune_condition(&launch);
  g_autofree char *key = key_of(&launch);
  if (g_hash_table_contains(search->keys, key)) return;
  if (splits && solver_bounds_refute(whole)) return;
  g_hash_table_add(search->keys, g_steal_pointer(&key));
  if (++search->counts[launch.kernel] > MOST_LAUNCHES_OF_A_KERNEL)
    search->incomplete[launch.kernel] = true;
  else
    g_array_append_val(search->set->launches, launch);
}

static bool is_selected(const Search *search, IrId kernel) {
  const IrFunction *function = ir_function(search->module, kernel);
  if (!function->kernel || (!function->body && !function->damage)) return false;
  if (ir_file(search->module, ir_range(search->module, function->range)->file)->library) return false;
  bool listed = !search->options->kernels;
  for (const char *const *name = search->options->kernels; name && *name; name++)
    listed |= launch_options_name(*name, ir_string(search->module, function->name));
  if (!listed) return false;
  return !search->options->kernel ||
         launch_options_name(search->options->kernel, ir_string(search->module, function->name));
}

static bool lacks_a_launch(const Search *search, IrId kernel) {
  return !search->counts[kernel] && !search->incomplete[kernel] && ir_function(search->module, kernel)->body &&
         is_selected(search, kernel);
}

static bool leads_to(const Search *search, IrId function, IrId kernel) {
  return g_hash_table_contains(callgraph_summary(search->graph, function)->kernels, GUINT_TO_POINTER(kernel));
}

static bool is_among_lost(const Search *search, IrId entry, unsigned lost, IrId kernel) {
  if (lost & LOST_NAMED && leads_to(search, entry, kernel)) return true;
  if (lost & LOST_KERNEL_POINTER && ir_function(search->module, kernel)->address_taken) return true;
  for (IrId id = 1; lost & LOST_FUNCTION_POINTER && id < search->module->functions->len; id++) {
    const IrFunction *function = ir_function(search->module, id);
    /* One with hidden uses is run with free arguments anyway. */
    if (function->address_taken && !function->kernel && !function->hidden_uses && leads_to(search, id, kernel))
      return true;
  }
  return false;
}

/* With `only_new`, keeps the launches of kernels that had none. */
static void run_from(Search *search, IrId function, bool only_new) {
  guint functions = search->module->functions->len;
  g_autofree bool *wanted = g_new0(bool, functions);
  bool any = false;
  for (IrId kernel = 1; kernel < functions; kernel++) {
    if (!ir_function(search->module, kernel)->kernel) continue;
    wanted[kernel] = only_new ? lacks_a_launch(search, kernel)
                              : ir_function(search->module, kernel)->body && is_selected(search, kernel);
    any |= wanted[kernel] && (!only_new || leads_to(search, function, kernel));
  }
  if (!any) return;
  g_autoptr(GArray) launches = g_array_new(FALSE, FALSE, sizeof(Launch));
  unsigned lost = host_run(search->module, search->set->pool, search->graph, function, launches);
  for (guint i = 0; i < launches->len; i++)
    if (wanted[g_array_index(launches, Launch, i).kernel]) add_launch(search, g_array_index(launches, Launch, i), 0);
  for (IrId kernel = 1; lost && kernel < functions; kernel++)
    search->incomplete[kernel] |= wanted[kernel] && is_among_lost(search, function, lost, kernel);
}

static gint compare_sizes(gconstpointer a, gconstpointer b, gpointer graph) {
  uint64_t left = callgraph_summary(graph, *(const IrId *)a)->size;
  uint64_t right = callgraph_summary(graph, *(const IrId *)b)->size;
  return (left > right) - (left < right);
}

static gint compare_source_order(gconstpointer a, gconstpointer b, gpointer module) {
  const IrFunction *kernels[2] = {ir_function(module, ((const Launch *)a)->kernel),
                                  ir_function(module, ((const Launch *)b)->kernel)};
  const IrRange *left = ir_range(module, kernels[0]->range);
  const IrRange *right = ir_range(module, kernels[1]->range);
  int by_path = strcmp(ir_string(module, ir_file(module, left->file)->path),
                       ir_string(module, ir_file(module, right->file)->path));
  if (by_path || left->line != right->line)
    return by_path ? by_path : (left->line > right->line) - (left->line < right->line);
  return strcmp(ir_string(module, kernels[0]->name), ir_string(module, kernels[1]->name));
}

static void search_host_code(Search *search) {
  const IrModule *module = search->module;
  g_autoptr(GArray) launchers = g_array_new(FALSE, FALSE, sizeof(IrId));
  for (IrId id = 1; id < module->functions->len; id++) {
    const IrFunction *function = ir_function(module, id);
    if (!function->host || function->kernel || !function->body || !callgraph_summary(search->graph, id)->launches)
      continue;
    if (!callgraph_is_named(search->graph, id) || function->hidden_uses)
      run_from(search, id, false);
    else
      g_array_append_val(launchers, id);
  }
  /* A launch that no caller reaches is still analysed from the function that holds it. */
  g_array_sort_with_data(launchers, compare_sizes, search->graph);
  for (guint i = 0; i < launchers->len; i++) run_from(search, g_array_index(launchers, IrId, i), true);
}

static void rank_launches(const IrModule *module, const GArray *launches) {
  for (guint i = 1; i < launches->len; i++) {
    Launch *pair = &g_array_index(launches, Launch, i - 1);
    const IrRange *earlier = ir_range(module, ir_function(module, pair[0].kernel)->range);
    const IrRange *own = ir_range(module, ir_function(module, pair[1].kernel)->range);
    if (own->file == earlier->file && own->line == earlier->line) pair[1].rank = pair[0].rank + 1;
  }
}

static void drop_impossible(const Search *search) {
  GArray *launches = search->set->launches;
  for (guint i = launches->len; i-- > 0 && solver_spent(search->solver) < SOLVER_BUDGET;) {
    const Launch *launch = &g_array_index(launches, Launch, i);
    Term happens = launch->condition;
    /* An empty launch on a path that was only guessed at is no fault of the program's. */
    for (int axis = 0; axis < 3 && (launch->partial || launch->decided); axis++)
      happens = TERM_AND(happens, term_not(term_zero(launch->grid[axis])), term_not(term_zero(launch->block[axis])));
    if (term_is_true(happens) || !solver_refutes_at_a_glance(search->solver, happens)) continue;
    search->counts[launch->kernel]--;
    g_array_remove_index(launches, i);
  }
}

LaunchSet *launch_set_new(const IrModule *module, const LaunchOptions *options) {
  LaunchSet *set = g_new(LaunchSet, 1);
  *set = (LaunchSet){term_pool_new(), g_array_new(FALSE, FALSE, sizeof(Launch))};
  g_autoptr(CallGraph) graph = callgraph_new(module);
  g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree uint32_t *counts = g_new0(uint32_t, module->functions->len);
  g_autofree bool *incomplete = g_new0(bool, module->functions->len);
  Search search = {module, options, set, graph, solver_new(set->pool, (SolverOptions){0}), keys, counts, incomplete, 0};
  search_host_code(&search);
  launches_generalize(set->launches);
  drop_impossible(&search);
  solver_free(search.solver);
  for (IrId kernel = 1; kernel < module->functions->len; kernel++) {
    if (!is_selected(&search, kernel) ||
        (counts[kernel] && !incomplete[kernel] && !ir_function(module, kernel)->hidden_uses))
      continue;
    Launch launch = host_free_launch(module, set->pool, kernel);
    /* The launches that were not seen are most likely like those that were. */
    launch.general = launch.partial = counts[kernel] > 0;
    g_array_append_val(set->launches, launch);
  }
  g_array_sort_with_data(set->launches, compare_source_order, (gpointer)module);
  rank_launches(module, set->launches);
  return set;
}

void launch_set_free(LaunchSet *set) {
  g_array_unref(set->launches);
  term_pool_free(set->pool);
  g_free(set);
}
