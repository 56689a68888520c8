/* The work on one kernel instance and launch. For this folder, and for the rules that read its trace.
 *
 * Each property is a set of *obligations*: formulas that describe a fault. One that the solver refutes holds. One that
 * only free inputs can meet may be excluded by a requirement. Otherwise its model is replayed, and it is a finding if
 * the replay shows the fault, and unknown if not. */
#ifndef PARASOT_PROVE_JOB_H
#define PARASOT_PROVE_JOB_H

#include "findings/findings.h"
#include "replay/replay.h"
#include "symbolic/instance.h"

/* One condition on free inputs. */
typedef struct {
  Term holds;
  Term variable, value; /* a substitution that it allows, or NULL */
  const char *text;     /* as C */
  bool keeps_branches;  /* it must leave both sides of every branch on the thread reachable */
} Condition;

/* Which variables of a thread another may differ in. */
typedef enum { OTHER_SAME_ITERATION, OTHER_IN_BLOCK, OTHER_ANYWHERE, OTHER_BLOCK_SAME_ITERATION, OTHER_KINDS } Other;

/* What job_first remembers, beside the kinds of fault. */
enum { TOPIC_SAME_VALUE = REPLAY_REQUEST + 1, TOPIC_ACQUIRE, TOPIC_SUSPECT, TOPIC_REQUIREMENT /* plus the property */ };

typedef struct Job {
  const IrModule *module;
  const GpuArchitecture *architecture;
  Instance *instance;
  TermPool *pool;
  Solver *solver;
  const Trace *trace;
  const Geometry *geometry;
  Findings *findings;
  LedgerEntry *entry;
  Term other_thread[3], other_block[3];
  TermMap *others[OTHER_KINDS];
  GArray *requirements; /* Condition: adopted so far */
  GHashTable *settled;  /* keys of the faults that need no second look */
  Verdict phases;       /* of the block's barriers, leaving out warp operations */
  unsigned failed_replays;
  uint64_t replayed;                         /* steps */
  unsigned second_looks[PROPERTY_COUNT + 1]; /* at suspects, since the property's verdict was lost */
  uint64_t lost_at[PROPERTY_COUNT];          /* the solver's steps when the property became unknown */
  IrId early_return;                         /* or none: where a thread was seen to return before a barrier */
  Verdict shared_races;                      /* of the accesses of shared memory alone */
  bool has_early_exit;                       /* that only some threads take */
  bool grid_may_pass_limit[3];               /* for some inputs, which the proofs then leave out */
  bool hangs_on_values; /* a fault that did not replay turns on loaded data, or on an approximation */
  bool few_shapes;      /* of block are allowed, and costs were judged at each */
  bool has_protocol;    /* so a race that replay sees may be meant */
} Job;

typedef struct {
  Property property;
  ReplayFaultKind kind;
  Term fault;
  const Event *event, *other_event; /* the second is of the other thread, or NULL */
  bool two_threads;
  Other other;
  const char *question;  /* "whether ...", for an unknown's reason */
  const Object *resized; /* or NULL: a buffer of unknown size that replay ends at the event's offset */
  uint32_t cost;         /* of the request that is sought */
  const Event *ticket;   /* or NULL: an atomic whose counter replay starts as if every other block had been */
  bool no_requirement;
  bool whatever_the_host; /* the kernel's own text shows the fault, even where the host's values are out of view */
  bool any_read;          /* see ReplayInput */
} Obligation;

typedef struct {
  const Model *model;
  ReplayFault fault;
  const Object *object; /* of a memory fault, if the trace has it */
  Level level;
  bool replayed;
  const ReplayInput *input; /* or NULL: what replay was given */
} Counterexample;

static inline Term job_number(const Job *job, Integer value) { return term_constant(job->pool, value); }
static inline bool event_is_memory(const Event *event) {
  return event->kind == EVENT_ACCESS && event->access.object->space != SPACE_LOCAL;
}

/* obligation.c */
/* Whether a fault is impossible, outright or under the requirements so far, which the property then lists. */
bool job_excludes(Job *job, Property property, Term fault);
/* Once a property is unknown or disproved there is nothing to prove, and a fault is worth a look only if it is easy to
 * find, and is not just the ragged edge of one that was reported. */
bool job_can_skip(Job *job, Property property, Term fault);
/* Whether that goes for every further fault. */
bool job_is_done_with(const Job *job, Property property);
/* Returns true, with the counterexample, if there is a fault to report. Else the ledger says how it stands. */
bool job_settle(Job *job, const Obligation *obligation, Counterexample *found);
void job_unknown(Job *job, Property property, IrId place, const char *reason);
void job_assume(Job *job, const char *text);
/* Makes `property` no better than `on`, whose proof it uses. */
void job_lean_on(Job *job, Property property, Property on, IrId place);
void job_share_requirements(Job *job, Property property, Property on);
/* Whether this is the first time that these three are passed. */
bool job_first(Job *job, unsigned kind, IrId first, IrId second);
bool job_seen(const Job *job, unsigned kind, IrId first, IrId second);

/* requirement.c */
/* A formula together with some conditions. */
Term conditions_apply(const GArray *conditions, Term formula);
/* As a last resort, for a fault that does not replay, it may rule out inputs that the code visibly accepts. */
bool requirement_find(Job *job, const Obligation *obligation, bool last_resort);
void requirement_list(Job *job, Property property, const Condition *condition);
/* The fault with every free input as round as can be, if it remains then; else NULL. */
Term requirement_is_hopeless(Job *job, Term fault);
/* That free sizes are moderate, and that free strides leave room for them, as in any real call. */
Term requirement_plausible_inputs(const Job *job, const Obligation *obligation);
/* Whether inputs that are multiples of the grid's tiles remove a fault. */
bool requirement_is_raggedness(Job *job, Term fault);
/* The usual shapes of block that the launch and the requirements allow, as conditions. */
GPtrArray *usual_block_shapes(const Job *job);

/* shapes.c */
typedef struct {
  unsigned size[3];
} BlockShape;
/* The shapes that people use, likeliest first, up to one of size 0. */
extern const BlockShape block_shapes[];
/* That those of a launch's sizes which are not fixed have a shape. False if it would leave one of them unused. */
Term block_shape_condition(const BlockShape *shape, const Term *sizes);
bool block_is_free(const Instance *instance);

/* strides.c */
typedef struct {
  Term meet;        /* that the two accesses overlap, given the requirement */
  guint count;      /* of the free strides; if 0, nothing is required */
  const char *text; /* the requirement */
} Strided;
/* Reads two accesses of a race as those of a view, whose free strides give each element a place of its own. */
Strided strides_apart(Job *job, const Obligation *obligation, const Access *a, const Access *b);
/* Settles a race by requiring that `least` or more free strides do not make elements overlap. */
bool strides_require(Job *job, const Obligation *obligation, guint least, bool last_resort);

/* indirect.c */
/* Settles a fault whose address comes from a buffer's contents by a requirement on those, if one fits. */
bool indirect_require(Job *job, const Obligation *obligation);
/* The same for a race. As a last resort it may require something of the sizes too. */
bool indirect_require_distinct(Job *job, const Obligation *obligation, bool last_resort);
/* A loaded index that is in range does not wrap, which may bare the strides of a view. */
bool indirect_require_unwrapped(Job *job, const Obligation *obligation);
bool indirect_address(const Obligation *obligation);
/* That the two threads of a race load their indices from the same places, so that it is there whatever they load. */
Term indirect_same_source(const Job *job, const Obligation *obligation);

/* witness.c */
/* Shrinks a model of the obligation and replays it. Returns whether the fault showed, or plainly would have. */
bool witness_confirm(Job *job, const Obligation *obligation, Term formula, const Model *model, Counterexample *found);
/* Runs two blocks with no goal. The caller frees the faults, which are Counterexample. */
GArray *witness_explore(Job *job, const Model *model);
void witness_describe(Job *job, const Counterexample *found, Witness *witness);

/* report.c */
Finding *report_finding(Job *job, const char *rule, Property property, const Obligation *obligation,
                        const Counterexample *found);
/* Reports a fault of replay's under its usual rule. The obligation may be NULL. */
Finding *report_fault(Job *job, const Obligation *obligation, const Counterexample *found);
/* Advice that needs no witness. */
Finding *report_note(Job *job, const char *rule, IrId place);
const char *report_thread(Job *job, const Counterexample *found, int index);
const char *report_number(Job *job, Integer value);
/* An amount of an object, such as "n*m floats". */
const char *report_amount(Job *job, const Object *object, Term bytes);

/* The element that a memory fault is at, such as `tile[3][7]`. */
const char *report_location(Job *job, const Counterexample *found);
bool report_spans_blocks(const Counterexample *found);

/* race_report.c */
typedef enum { HANDOVER_NONE, HANDOVER_ORDERED, HANDOVER_UNFENCED } Handover;
typedef struct {
  bool scattered_update;
  Handover handover;
} RaceContext;
/* Reports a race under the most specific rule. The obligation may be NULL. */
Finding *report_race(Job *job, const Obligation *obligation, const Counterexample *found, RaceContext context);

/* pair.c */
void pair_prepare(Job *job);
void pair_release(Job *job);
static inline Term other(const Job *job, Other kind, Term term) { return term_map_apply(job->others[kind], term); }
Term pair_same_thread(const Job *job);
Term pair_same_block(const Job *job);
Term pair_same_warp(const Job *job);
Term pair_lane(const Job *job);
/* That a thread's lane is in a mask. `lane_of` leads to that thread, or is NULL for the first. */
Term pair_mask_has(const Job *job, Term mask, TermMap *lane_of);
Term pair_overlap(const Job *job, Other kind, const Access *a, const Access *b);
/* Whether both lie within the element that a thread's rank in a one-dimensional grid selects. This is the commonest
 * pair by far, and settling it here spares a simple kernel the start of Z3. */
bool pair_own_elements(const Job *job, const Access *a, const Access *b);
/* That `a` comes before `b` in program order, each in the iterations that its map gives (NULL for its own). */
Term event_precedes(const Event *a, TermMap *a_map, const Event *b, TermMap *b_map);
/* The frame of `event` for the same loop, or NULL. */
const LoopFrame *event_loop(const Event *event, const LoopFrame *loop);

/* bound.c */
/* A term of the launch alone that is at least `term` wherever the guard holds; NULL if none is found. */
Term bound_above(const Job *job, Term term, Term guard);

/* The checks. check_launch says whether the kernel can run, and check_loads whether the trace stands. */
bool check_launch(Job *job);
void check_shared_size(Job *job);
void check_assertions(Job *job);
bool check_loads(Job *job);
void check_barriers(Job *job);
void check_races(Job *job);
void check_bounds(Job *job);
void check_overflows(Job *job);
void check_footprints(Job *job, const GPtrArray *accesses);
void check_initialized(Job *job);
void check_costs(Job *job);
void hunt_faults(Job *job);

/* coverage.c */
/* What has been listed of the writes of one shared array. */
typedef struct Coverage Coverage;
Coverage *coverage_new(Job *job, const Object *object);
void coverage_free(Coverage *coverage);
/* What must hold if a read finds a byte of the array unwritten. `*exact` says whether every write could be listed. */
Term coverage_lacks(const Coverage *coverage, const Event *read, const GPtrArray *writes, bool race_free, bool *exact);

/* protocol.c */
/* Tells the solver what a block reads from a shared variable that only its first thread writes. */
void protocol_forward_values(Job *job);
/* Whether `late` is made by the last block, after every other block's `early`. */
Handover protocol_between(Job *job, const Event *early, const Event *late, const Event **unfenced);
Term protocol_block_count(const Job *job);

/* Whether both events are made by the last block alone. */
bool protocol_is_exclusive(const Job *job, const Event *a, const Event *b);

/* ordering.c */
/* That nothing orders the first thread's `a` and another's `b`. `by_warps` includes the costlier warp barriers. */
Term ordering_unordered(Job *job, const Event *a, const Event *b, Other kind, bool by_warps);
bool ordering_has_warp_barriers(const Job *job);

#endif
