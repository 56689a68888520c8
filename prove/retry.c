/* Further attempts: at the usual shapes of block, and with less of what the host says. */
#include "prove/attempt.h"

enum {
  BUDGET_FOR_SHAPES = 9000000,
  MOST_BEFORE_SHAPES = 40000000,
  CHEAP_ATTEMPT = 1500000,        /* is worth making even if it seems futile */
  BUDGET_FOR_LOOSENING = 2500000, /* where that helps, the proof is an easy one */
  LEAST_WORK = 5,
  MOST_WORK_BEFORE_LOOSENING = 2000
};

/* Gives an entry another's verdict on one property, with what that needs and assumes. */
static void adopt(Findings *findings, const LedgerEntry *from, Property property) {
  LedgerEntry *entry = findings->ledger->pdata[0];
  entry->verdicts[property] = VERDICT_PROVED;
  for (guint i = entry->requirements->len; i-- > 0;)
    if (g_array_index(entry->requirements, Requirement, i).property == property)
      g_array_remove_index(entry->requirements, i);
  for (guint i = entry->unknowns->len; i-- > 0;)
    if (g_array_index(entry->unknowns, Unknown, i).property == property) g_array_remove_index(entry->unknowns, i);
  for (guint i = 0; i < from->requirements->len; i++) {
    const Requirement *needed = &g_array_index(from->requirements, Requirement, i);
    if (needed->property == property)
      ledger_require(entry, (Requirement){property, findings_text(findings, "%s", needed->text),
                                          needed->assertion ? findings_text(findings, "%s", needed->assertion) : NULL});
  }
  for (guint i = 0; i < from->assumptions->len; i++)
    ledger_assume(entry, findings_text(findings, "%s", (const char *)from->assumptions->pdata[i]));
}

static guint count_faults(const Findings *findings) {
  guint count = 0;
  for (guint i = 0; i < findings->findings->len; i++)
    count += ((const Finding *)findings->findings->pdata[i])->property <= PROPERTY_BOUNDS;
  return count;
}

/* What was shown at one shape requires it, unless the general attempt proved it too. Where the block may have many
 * shapes, costs are only ever judged at one, which is an assumption. */
static void state_shape(const Attempt *shaped, const Job *general) {
  Job *job = shaped->job;
  for (Property property = 0; property < PROPERTY_COUNT; property++) {
    bool proved = general->entry->verdicts[property] == VERDICT_PROVED;
    if (property > PROPERTY_BOUNDS && !general->few_shapes)
      job_assume(job, term_pool_text(job->pool, "banks and coalescing are judged where %s", shaped->shape.text));
    else if (!proved)
      ledger_require(job->entry, (Requirement){property, shaped->shape.text, shaped->shape.assertion});
    else if (property <= PROPERTY_BOUNDS)
      adopt(job->findings, general->entry, property);
  }
}

/* A kernel whose block is free, and that is not safe for every block, may well be written for one shape. A shape does
 * not excuse barrier divergence, since a kernel that tests its thread's number means to have both kinds of thread. */
static Attempt prove_at_best_shape(const IrModule *module, const Launch *launch, const ProveOptions *options) {
  g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Attempt general = attempt_run(module, launch, options, NULL, tried);
  Attempt best = general;
  uint64_t spent = 0;
  bool futile = false;
  for (const BlockShape *shape = block_shapes;
       shape->size[0] && !futile && !general.certain && !general.diverges && best.worst >= VERDICT_UNKNOWN &&
       spent < BUDGET_FOR_SHAPES && general.spent < MOST_BEFORE_SHAPES;
       shape++) {
    Attempt shaped = attempt_run(module, launch, options, shape, tried);
    spent += shaped.spent;
    futile = general.futile && shaped.futile && shaped.worst != VERDICT_DISPROVED && spent >= CHEAP_ATTEMPT;
    if (!shaped.job) continue;
    /* A fault that remains is better shown at a shape that people use than at the least that has it. */
    bool better = shaped.worst < best.worst ||
                  (shaped.worst == VERDICT_DISPROVED && best.worst == VERDICT_DISPROVED && best.job == general.job &&
                   count_faults(shaped.job->findings) <= count_faults(general.job->findings));
    Attempt beaten = better ? best : shaped;
    if (beaten.job != general.job) findings_free(attempt_finish(beaten));
    if (better) best = shaped;
  }
  best.job->findings->work = (uint32_t)((general.spent + spent) / PROVE_STEPS_PER_WORK) + LEAST_WORK;
  if (best.job == general.job) return best;
  state_shape(&best, general.job);
  findings_free(attempt_finish(general));
  return best;
}

/* How the host works out its arguments can be what makes a proof hard, and is often beside the point. */
static void retry_loosened(const IrModule *module, const Launch *launch, const ProveOptions *options,
                           Findings *findings) {
  const Verdict *verdicts = ((const LedgerEntry *)findings->ledger->pdata[0])->verdicts;
  Verdict worst = VERDICT_PROVED;
  for (Property property = 0; property <= PROPERTY_BOUNDS; property++) worst = MAX(worst, verdicts[property]);
  bool open = worst == VERDICT_UNKNOWN;
  open &= !options->budget || (uint64_t)findings->work * PROVE_STEPS_PER_WORK < options->budget;
  Launch loosened = open && findings->work < MOST_WORK_BEFORE_LOOSENING ? launch_loosened(launch) : (Launch){0};
  if (!loosened.kernel) return;
  ProveOptions brief = *options;
  brief.budget = BUDGET_FOR_LOOSENING;
  g_autoptr(Findings) retried = attempt_finish(prove_at_best_shape(module, &loosened, &brief));
  const LedgerEntry *entry = retried->ledger->pdata[0];
  findings->work += retried->work;
  for (Property property = 0; property <= PROPERTY_BOUNDS; property++)
    if (verdicts[property] == VERDICT_UNKNOWN && entry->verdicts[property] < VERDICT_UNKNOWN)
      adopt(findings, entry, property);
}

Findings *attempt_until_decided(const IrModule *module, const Launch *launch, const ProveOptions *options) {
  Attempt best = prove_at_best_shape(module, launch, options);
  if (!best.futile || best.spent < CHEAP_ATTEMPT) retry_loosened(module, launch, options, best.job->findings);
  attempt_inspect(best, options);
  return attempt_finish(best);
}
