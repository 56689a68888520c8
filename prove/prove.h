/* Proves or disproves the five properties for every kernel instance and launch of a module. */
#ifndef PARASOT_PROVE_PROVE_H
#define PARASOT_PROVE_PROVE_H

#include "findings/findings.h"
#include "solver/solver.h"
#include "symbolic/options.h"

typedef enum {
  STAGE_TRACE,
  STAGE_BARRIERS,
  STAGE_RACES,
  STAGE_BOUNDS,
  STAGE_INITIALIZED,
  STAGE_HUNT,
  STAGE_COSTS,
  STAGE_RULES,
  STAGE_COUNT
} ProveStage;
const char *prove_stage_name(ProveStage stage);

typedef struct {
  uint64_t microseconds[STAGE_COUNT]; /* of CPU time */
  uint64_t queries[RUNG_COUNT];       /* by the rung that settled them */
} ProveStatistics;

enum { PROVE_STEPS_PER_WORK = 10000 }; /* of the solver; the work of Findings is about a millisecond */

typedef struct Job Job;

typedef struct {
  LaunchOptions launch;
  ProfileMode profile;         /* count the requests of each whole launch, in place of proving */
  void (*inspect)(Job *job);   /* or NULL: called with each traced job, once its verdicts are final */
  ProveStatistics *statistics; /* or NULL: each job adds to it */
  bool solver_only;            /* skip the solver's shortcuts, and send every query to Z3 */
  uint64_t budget;             /* of the solver's steps for one attempt; 0 for the usual one */
  GString *trace_dump;         /* or NULL: receives each kernel's trace */
  GString *smt_dump;           /* or NULL: receives SMT-LIB for every obligation */
} ProveOptions;

/* Checks the syntax of the parameters, buffers and assumptions. */
bool prove_check_options(const ProveOptions *options, GError **error);

/* A module's *jobs*: one for each kernel instance and distinct launch, in source order. They are independent of each
 * other. The module and options must outlive the plan. */
typedef struct ProvePlan ProvePlan;

ProvePlan *prove_plan_new(const IrModule *module, const ProveOptions *options);
void prove_plan_free(ProvePlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProvePlan, prove_plan_free)
uint32_t prove_job_count(const ProvePlan *plan);
/* Whether a kernel that has its launches in view in `other` has none in this plan, or only here has sizes that the
 * host computes out of view. */
bool prove_plan_loses_launches(const ProvePlan *plan, const ProvePlan *other);
/* The first job whose kernel is an instance of the same definition. The jobs of one definition are consecutive. */
uint32_t prove_first_of_definition(const ProvePlan *plan, uint32_t job);

/* Whether a parameter, buffer or assumption, as typed, names only arguments that some job's kernel has. */
bool prove_plan_uses(const ProvePlan *plan, const char *option);

/* Equal for two jobs, of any modules, that give the same findings under the same options, but for the numbers of their
 * lines. Fills `lines` as ir_digest_finish does. */
char *prove_job_digest(const ProvePlan *plan, uint32_t job, GArray *lines);

/* Adds to a job's entry what its digest leaves out. */
void prove_label_job(const ProvePlan *plan, uint32_t job, Findings *findings);

/* Both add the job's one ledger entry: with its verdicts and findings, or as unknown for the given reason. */
void prove_job(const ProvePlan *plan, uint32_t job, Findings *findings);
void prove_abandon_job(const ProvePlan *plan, uint32_t job, const char *reason, Findings *findings);

#endif
