/* The one executor of host and device code. For this folder only.
 *
 * It runs the IR on terms and merges paths where they rejoin. An integer is held as any term *congruent* to its value,
 * and is wrapped into its type only where it is observed. A float is its bits. A pointer is an integer too: its
 * object's base symbol plus an offset. */
#ifndef PARASOT_SYMBOLIC_EXECUTOR_H
#define PARASOT_SYMBOLIC_EXECUTOR_H

#include "solver/solver.h"
#include "symbolic/callgraph.h"
#include "symbolic/launch.h"

typedef struct {
  int64_t offset;
  IrType type;
  Term value;
} Cell;

/* What one object holds. Immutable. */
struct Contents {
  Term rest; /* the bytes outside the cells: NULL if indeterminate, 0 if zero, else a term that names them */
  unsigned sources;
  uint32_t count;
  Cell cells[]; /* disjoint, by offset */
};

typedef struct {
  Term guard;       /* within the executor's context; false where nothing runs */
  GPtrArray *slots; /* Contents by Object.slot; NULL stands for the object's initial contents */
} State;

typedef enum { LEAVE_SCOPE, LEAVE_FUNCTION, LEAVE_PROGRAM } LeaveKind;

/* A path that has left, and waits to rejoin. */
typedef struct {
  LeaveKind kind;
  int64_t label;
  bool exits; /* it ends the thread in a way that barriers allow for */
  Term context, value;
  IrType type; /* of the value */
  State state;
} Leave;

typedef struct Executor {
  const IrModule *module;
  TermPool *pool;
  bool on_host;
  bool surveying;           /* only the shape of the trace is wanted, so nothing is proved */
  bool from_main;           /* so host variables start with their initial values */
  Solver *solver;           /* NULL on the host */
  unsigned costly_failures; /* of executor_proves, in a row */
  CallGraph *calls_of;
  const Geometry *geometry;
  Object *dynamic_shared;
  GHashTable *written_variables; /* those that an earlier run found some thread to write */
  GHashTable *private_loads;     /* nodes whose loads may see a concurrent write */
  GHashTable *objects;           /* by variable */

  State state;
  Term context; /* of the iteration being run */
  const CallFrame *frame;
  const LoopFrame *loops;
  GArray *leaves;
  Trace *trace;
  GArray *launches;
  struct HostLog *log; /* or NULL: receives the host trace */

  GPtrArray *owners; /* Object by slot; slot 0 holds the counts */
  GArray *free_slots;
  GPtrArray *locals;    /* the objects that hold slots, innermost frame last */
  GHashTable *pointees; /* Object by unknown pointer */
  GHashTable *symbols;  /* by name */
  GHashTable *scalars;  /* by layout */
  GHashTable *loop_hints;
  uint32_t births, loop_count, unrolled_copies;
  uint32_t indexed_stores; /* of known integers, that a constant index would have kept */
  uint32_t launches_met;   /* also in runs that were taken back */
  uint64_t steps;
  bool gave_up;
  unsigned lost_launches; /* Lost: what the host may launch unseen */
} Executor;

/* executor.c */
Executor *executor_new(const IrModule *module, TermPool *pool, bool on_host);
void executor_free(Executor *executor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Executor, executor_free)
static inline Term executor_number(const Executor *executor, Integer value) {
  return term_constant(executor->pool, value);
}
static inline bool executor_live(const Executor *executor) { return !term_is_false(executor->state.guard); }
Term executor_guard(const Executor *executor);
IrId executor_place(const Executor *executor, IrId node);
/* The event lasts until the next is added. */
Event *executor_record(Executor *executor, EventKind kind, IrId node);
void executor_record_opaque(Executor *executor, IrId node, unsigned flags, const char *reason);
/* Whether a term belongs to a run that only looks for the shape of things, and so may hope for the best. */
bool executor_is_guessing(const Executor *executor, Term term);
/* Whether a formula holds wherever execution now is. */
bool executor_proves(Executor *executor, Term formula);
/* A new function of the current iterations, and of the thread or block if `sources` says so. */
Term executor_fresh_within(Executor *executor, const char *name, unsigned sources, Integer low, Integer high);
Term executor_fresh(Executor *executor, const char *name, unsigned sources, IrType type);
/* The one uninterpreted function of that name and type. */
Term executor_function(Executor *executor, const char *name, IrType type, const Term *arguments, uint32_t count);

typedef struct {
  guint events, launches, leaves;
  unsigned lost_launches;
  guint remarks, host_steps;
} Checkpoint;
Checkpoint executor_checkpoint(const Executor *executor);
void executor_roll_back(Executor *executor, Checkpoint checkpoint);

/* control.c */
Term execute(Executor *executor, IrId id);
Term execute_child(Executor *executor, const IrNode *node, uint32_t index);
Term execute_condition(Executor *executor, IrId node);
void executor_stop_unless(Executor *executor, Term condition);
void executor_leave(Executor *executor, Leave leave);
/* Merges in the paths that left for `kind` and `label` since `first`. Returns the value that they all give. */
Term executor_rejoin(Executor *executor, guint first, LeaveKind kind, int64_t label, Term entry_guard, Term value);

/* call.c */
Term execute_call(Executor *executor, IrId id);
/* Calls a function, or none, with the values of the children of `id`. */
Term executor_call(Executor *executor, IrId id, IrId function, const Term *operands);
Term execute_opaque(Executor *executor, IrId id);
/* Runs the function at which a thread or the host starts. */
void executor_run_entry(Executor *executor, IrId function, const Argument *arguments, uint32_t count);
Term executor_function_address(const Executor *executor, IrId function);
typedef struct {
  Term condition, value;
} Case;
/* Splits a term on the choices among its summands that `splits` picks. NULL if there are too many cases. */
GArray *cases_of(Term term, bool (*splits)(Term choice));

/* host.c */
void execute_launch(Executor *executor, IrId id);
/* After a call of the user's code in another file, which may write globals and what it was once given. */
void host_forget_escaped(Executor *executor);
void host_raise_shared(Executor *executor, Term kernel, Term bytes);
/* Runs a function with free arguments. */
void host_run_entry(Executor *executor, CallGraph *graph, IrId function);
/* Whose launches may be missing: the kernels that a function names, those whose address is taken, and those of the
 * functions whose address is taken. */
typedef enum { LOST_NAMED = 1, LOST_KERNEL_POINTER = 2, LOST_FUNCTION_POINTER = 4, LOST_ALL = 7 } Lost;
/* The launches that running `function` makes are appended. Returns what is Lost. */
unsigned host_run(const IrModule *module, TermPool *pool, CallGraph *graph, IrId function, GArray *launches);
Launch host_free_launch(const IrModule *module, TermPool *pool, IrId kernel);

/* launch.c: the places of every term of a launch but its condition and buffer sizes. The arguments come last. */
GPtrArray *launch_terms(Launch *launch);

/* generalize.c */
void launches_generalize(GArray *launches);

/* intrinsic.c */
Term execute_intrinsic(Executor *executor, IrId id);
Term execute_atomic(Executor *executor, IrId id);
/* The result of a commutative operation on a float and on its counterpart in another lane, which both lanes get. NULL
 * for any other operands. */
Term intrinsic_butterfly(Executor *executor, Term a, Term b, IrType type);

/* host_trace.c: runs a loop where Executor.log is set. */
void host_log_loop(Executor *executor, IrId id);

/* loop.c */
void execute_loop(Executor *executor, IrId id);

/* arithmetic.c */
Integer type_lowest(IrType type);
Integer type_highest(IrType type);
Term type_wrap(Term value, IrType type);
/* The true value of the result of `node`. */
Term executor_observe(Executor *executor, Term value, IrType type, IrId node);
Term execute_observed(Executor *executor, const IrNode *node, uint32_t index);
Term execute_arithmetic(Executor *executor, IrId id);
Term execute_comparison(Executor *executor, IrId id);
Term execute_cast(Executor *executor, IrId id);

/* floating.c */
Term floating_operation(Executor *executor, const char *name, IrType type, IrType operand, const Term *operands,
                        uint32_t count);
Term floating_convert(Executor *executor, Term value, IrType from, IrType to);

/* state.c */
State state_copy(const State *state);
void state_clear(State *state);
const Contents *state_contents(const State *state, const Object *object);
void state_set(Executor *executor, Object *object, const Contents *contents);
/* Makes the executor's state that of `other` where `condition` holds. Consumes `other`, and leaves the guard alone. */
void state_merge(Executor *executor, Term condition, State *other);
Term state_choose(Executor *executor, Term condition, Term a, Term b, IrType type);
void state_substitute(Executor *executor, State *state, TermMap *map);
Term state_count(Executor *executor, int64_t count);
void state_set_count(Executor *executor, int64_t count, Term value);
const Contents *contents_new(TermPool *pool, Term rest, const Cell *cells, uint32_t count);
Term contents_read(Executor *executor, const Contents *contents, int64_t offset, IrType type);
const Contents *contents_write(Executor *executor, const Contents *contents, Cell cell);
const Contents *contents_unknown(Executor *executor);

/* object.c */
enum { BUFFER_ALIGNMENT = 256 }; /* as cudaMalloc gives */
Object *object_new(TermPool *pool, const char *name, Space space, uint32_t alignment, Term size);
Object *object_of_variable(Executor *executor, IrId variable);
void object_declare(Executor *executor, IrId variable);
void object_release_locals(Executor *executor, guint first);
Term object_pointee(Executor *executor, Term pointer);
typedef struct {
  Term condition;
  Object *object; /* NULL if not known */
  Term offset;
} Target;
/* Whether two pointers are the starts of different variables or allocations. */
bool object_pointers_differ(Executor *executor, Term a, Term b);
/* Where a pointer may point. */
GArray *object_targets(Executor *executor, Term pointer);

/* memory.c */
typedef struct {
  int64_t offset;
  IrType type;
} Scalar;
/* The disjoint scalars of a layout; NULL if they are too many to follow. */
const GArray *memory_scalars(Executor *executor, IrId layout);
Term memory_load(Executor *executor, IrId node, Term pointer, IrType type);
void memory_store(Executor *executor, IrId node, Term pointer, IrType type, Term value);
/* With no `from`, fills with zeros. */
void memory_copy(Executor *executor, IrId node, Term to, Term from, IrId layout);
/* An access whose value is not followed. `shape` lacks only its object and offset. */
void memory_touch(Executor *executor, IrId node, Term pointer, Access shape);
/* Forgets what the objects that a pointer reaches hold. Returns whether one of them is shared between threads. */
bool memory_clobber(Executor *executor, Term pointer);
/* The scalar at a pointer, with no event. */
Term memory_peek(Executor *executor, IrId node, Term pointer, IrType type);

#endif
