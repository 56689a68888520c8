/* One kernel with one launch, in a pool and a solver of its own, so that no job depends on another. */
#ifndef PARASOT_SYMBOLIC_INSTANCE_H
#define PARASOT_SYMBOLIC_INSTANCE_H

#include "solver/solver.h"
#include "symbolic/launch.h"

/* A variable that stands for a value of the launch which the source does not fix. */
typedef struct {
  Term whole; /* for printing: the value is `multiple` times the variable */
  Integer multiple;
  bool opaque;    /* the host computes it in a way that was not followed */
  bool product;   /* it is opaque, but a product of free factors, so nothing keeps it round */
  bool chosen;    /* by the program or the user: a host loop's counter, or a range from the command line */
  bool dimension; /* of a launch that is not in view */
  bool wide;      /* it has 64 bits */
  bool extent;    /* it bounds an index, or sizes a grid or a buffer */
} Input;

typedef struct {
  IrId node, place;
  Term holds;
} Precondition;

typedef struct {
  const IrModule *module;
  const LaunchOptions *options;
  TermPool *pool;
  SolverOptions solver_options;
  Launch launch;         /* in this pool, with the options applied; its condition has the user's assumptions */
  GArray *preconditions; /* Precondition: the kernel's assertions about the launch */
  GPtrArray *buffers;    /* Object */
  Object *dynamic_shared;
  GPtrArray *assumptions; /* strings */
  bool free_grid, free_block;
  bool too_large; /* even to survey */

  /* Set by instance_run. */
  Geometry geometry;
  Solver *solver; /* it assumes the launch's condition */
  const Trace *trace;
  uint64_t steps; /* of every run so far */
  struct Executor *executor;
  GHashTable *private_loads; /* nodes whose loads are taken to differ between threads */
} Instance;

Instance *instance_new(const IrModule *module, const Launch *launch, const LaunchOptions *options,
                       SolverOptions solver_options);
void instance_free(Instance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instance, instance_free)

/* Adds to the launch's condition, and folds what it says of single inputs into their ranges. */
void instance_restrict(Instance *instance, Term condition);
/* Makes the trace, anew if there is one. Returns false if the kernel outgrew the executor's budget. */
bool instance_run(Instance *instance);

/* The input variables of a term. The caller frees the array. */
GPtrArray *instance_inputs_of(Term term);
static inline const Input *input_of(Term variable) { return variable->symbol->data; }
/* A term in the names that the source uses. */
const char *instance_text(Term term);

/* Whether a parameter, buffer or assumption names only what this launch has. */
bool launch_uses_option(const Launch *launch, const char *option);

#endif
