/* A *trace* is what one arbitrary thread of a launch may do: its accesses, barriers and warp operations in program
 * order, each under a guard. An event inside a summarised loop stands for every iteration.
 *
 * A value that was not worked out is an uninterpreted function of the thread, block and iterations that it may depend
 * on. So guards are exact, for the true meaning of those functions, and substituting other variables for the thread
 * and loop variables gives the trace of another thread. */
#ifndef PARASOT_SYMBOLIC_TRACE_H
#define PARASOT_SYMBOLIC_TRACE_H

#include "ir/ir.h"
#include "solver/term.h"

/* Symbol.role, and what Symbol.data then points at. */
typedef enum {
  ROLE_NONE,
  ROLE_BASE,         /* an object's address over its alignment: Object */
  ROLE_INPUT,        /* a value of the launch that the source does not fix: Input, once imported */
  ROLE_LOAD,         /* memory by offset, and by block and phase if it is written: Load */
  ROLE_PRIVATE_LOAD, /* what one thread loaded from memory that threads write: Load */
  ROLE_TICKET,       /* the result of an atomic */
  ROLE_BALLOT,       /* Term: the condition under which a thread's bit is set */
  ROLE_ACTIVE_MASK,  /* some of the lanes that run together. Term: the guard under which it was taken */
  ROLE_EXCHANGED,    /* a float from the lane that differs in one bit */
  ROLE_REDUCED,      /* a float on which lanes that differ in some bits agree */
  ROLE_CHECK,        /* whether host code that was not followed accepts its argument */
  ROLE_PRODUCT,      /* what a host loop made of free factors, as of a tensor's sizes */
  ROLE_COUNTER,      /* a loop's iteration */
} Role;

typedef enum { SPACE_LOCAL, SPACE_SHARED, SPACE_GLOBAL, SPACE_CONSTANT } Space;

typedef struct Contents Contents;

typedef struct {
  const char *name;
  Space space;
  IrId variable; /* none for a buffer, and for dynamic shared memory */
  IrId element;  /* the layout that a person counts it in, or none */
  uint32_t alignment;
  Term base;
  Term size;      /* NULL if unknown */
  bool written;   /* by some thread of the launch */
  bool indirect;  /* reached through a pointer that was loaded from memory */
  bool scattered; /* through different such pointers: an offset includes the pointer */
  /* The executor's own. */
  bool read_as_constant, escaped;
  int32_t slot;
  uint32_t birth;
  const Contents *initial;
} Object;

typedef struct {
  const Object *object;
  IrType type;
  IrId node;
} Load;

typedef struct CallFrame {
  const struct CallFrame *caller;
  IrId function, place;
  uint32_t depth;
  bool tail; /* returning from it ends the thread */
} CallFrame;

typedef struct LoopFrame {
  const struct LoopFrame *outer;
  uint32_t id, depth;
  Term counter; /* iterations before this one. A loop's test and its body may each have their own variable */
  IrId node;
} LoopFrame;

/* What a thread has done so far. */
typedef enum {
  COUNT_BARRIERS, /* its *phase* */
  COUNT_GRID_BARRIERS,
  COUNT_COMMITTED, /* groups of asynchronous copies */
  COUNT_AWAITED,   /* of those, at least this many are complete */
  COUNT_PUBLISHED, /* and this many were at its last barrier */
  COUNT_KINDS,
} Count;

typedef enum {
  EVENT_ACCESS,
  EVENT_BARRIER,
  EVENT_WARP,
  EVENT_FENCE,
  EVENT_BRANCH,
  EVENT_ASSUMPTION,
  EVENT_EXIT, /* an early return that ends the thread */
  EVENT_WRAP,
  EVENT_OPAQUE,
} EventKind;

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC } AccessKind;

typedef struct {
  const Object *object;
  AccessKind kind;
  Term offset, size;
  uint32_t width;     /* of each request; 0 where there is no cost model */
  uint32_t alignment; /* that it needs */
  IrAtomic atomic;
  bool asynchronous, matrix, block_scope, is_volatile;
  Term value;  /* the scalar read or written, or an atomic's operand; else NULL */
  Term result; /* of an atomic */
} Access;

typedef struct {
  EventKind kind;
  uint32_t order; /* its position in the trace */
  IrId node, place;
  Term guard;
  const CallFrame *calls;
  const LoopFrame *loops;
  Term counts[COUNT_KINDS];
  union {
    Access access;
    struct {
      Term excused;    /* the thread has already left the kernel */
      Term mask, lane; /* of a warp operation; the lane that a shuffle reads, else NULL */
      bool whole_grid, orders;
    } meeting;
    Term condition; /* of a branch or an assumption */
    struct {
      Term exact, wrapped; /* the same where the value is assumed to fit */
      IrType type;
      bool narrowed; /* from 64 bits, with no cast in the source */
    } wrap;
    struct {
      const char *reason;
      unsigned flags; /* IR_FLAG_MAY_ */
    } opaque;
  };
} Event;

/* A thread's built-in variables. Each is a constant or holds the constraints of the launch. */
typedef struct {
  Term thread[3], block[3], block_size[3], grid_size[3];
} Geometry;

/* An operation that the proofs have no use for, kept with its values for the rules: see remark.c. */
typedef struct {
  Event event;    /* of no kind. Its order is that of the next event, and its guard lacks `context` */
  Term context;   /* of the iteration */
  Term *operands; /* of the node's children, each congruent to its value */
  Term result;
} Remark;
enum { TRACE_MOST_REMARKS = 20000 };

typedef struct {
  GArray *events;
  GArray *remarks; /* Remark, in program order. Those after the first TRACE_MOST_REMARKS are lost */
  Term *values;    /* or NULL: by node, what it gave when it last ran; NULL if it never did */
  Term last_phase; /* the barriers that the thread passes in all */
  int64_t static_shared_bytes;
  bool launches_kernels;
  bool reads_dimension[2][3]; /* of the grid, then of the block */
} Trace;

static inline const Event *trace_event(const Trace *trace, guint i) { return &g_array_index(trace->events, Event, i); }
static inline bool access_writes(const Access *access) {
  return access->kind == ACCESS_WRITE || (access->kind == ACCESS_ATOMIC && access->atomic != IR_ATOMIC_LOAD);
}
static inline bool term_has_role(Term term, Role role) { return term->symbol && term->symbol->role == role; }

/* Whether a monomial is a 64-bit index from global memory times a free stride. */
bool term_scales_wide_load(Term monomial);

/* The object whose address a pointer adds to. NULL if there is none, or a choice of them. */
const Object *pointer_object(Term pointer);

/* The position of a thread in its block, which warps are cut from. */
Term geometry_rank(const Geometry *geometry, const Term thread[3]);
Term geometry_thread_count(const Geometry *geometry);
const char *space_name(Space space);
const char *access_kind_name(AccessKind kind);
void trace_print(const IrModule *module, const Trace *trace, GString *out);

#endif
