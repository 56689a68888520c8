/* Which trials are run, and which together. */
#include "fix/rounds.h"

/* For each file. Work is about a millisecond. */
enum { MOST_ROUNDS = 2, MOST_WORK = 2000, MOST_WORK_TO_TRY_AGAIN = 400 };
/* A fix that makes a proof far harder than it was is given up. */
enum { WORK_TO_SPARE = 200 };

static bool are_alternatives(const Trial *a, const Trial *b) {
  return a->recipe.kind == b->recipe.kind && place_compare(a->subject, b->subject) == 0;
}

static bool share_kernel(const Trial *a, const Trial *b) {
  for (guint i = 0; i < a->reached->len; i++)
    if (g_ptr_array_find(b->reached, a->reached->pdata[i], NULL)) return true;
  return false;
}

/* The layouts of two arrays have nothing to do with each other, but for the limit on shared memory: what one of them
 * gives up must not be what lets the other grow. */
static bool can_share_round(const Trial *a, const Trial *b) {
  if (!share_kernel(a, b)) return true;
  if (a->recipe.kind != RECIPE_LAYOUT || b->recipe.kind != RECIPE_LAYOUT || are_alternatives(a, b) || a->alone ||
      b->alone)
    return false;
  return a->reached->len == 1 || (int64_t)a->recipe.layout.added_bytes * b->recipe.layout.added_bytes >= 0;
}

static bool is_settled(const GPtrArray *trials, const Trial *trial) {
  for (guint i = 0; i < trials->len; i++)
    if (((const Trial *)trials->pdata[i])->state == TRIAL_PROVED && are_alternatives(trial, trials->pdata[i]))
      return true;
  return false;
}

static bool has_turn(const GPtrArray *trials, guint index) {
  const Trial *trial = trials->pdata[index];
  for (guint i = 0; i < index; i++)
    if (((const Trial *)trials->pdata[i])->state != TRIAL_FAILED && are_alternatives(trial, trials->pdata[i]))
      return false;
  return trial->state == TRIAL_WAITING && !is_settled(trials, trial);
}

/* Faults of correctness come before costs. `spent` holds each file's work so far. */
static GPtrArray *choose_round(const GPtrArray *trials, GHashTable *spent, Effort effort, bool again) {
  GPtrArray *round = g_ptr_array_new();
  for (int layouts = 0; layouts <= 1; layouts++)
    for (guint i = 0; i < trials->len; i++) {
      Trial *trial = trials->pdata[i];
      if ((trial->recipe.kind == RECIPE_LAYOUT) != layouts || !has_turn(trials, i)) continue;
      size_t work = (size_t)trial->recipe.work * trial->reached->len;
      bool fits = true;
      for (guint j = 0; j < round->len; j++) {
        fits &= can_share_round(trial, round->pdata[j]);
        if (share_kernel(trial, round->pdata[j])) work = 0;
      }
      work += GPOINTER_TO_SIZE(g_hash_table_lookup(spent, trial->unit));
      if (!fits ||
          (effort == EFFORT_BOUNDED && (work > MOST_WORK || (again && trial->recipe.work > MOST_WORK_TO_TRY_AGAIN))))
        continue;
      g_hash_table_insert(spent, (char *)trial->unit, GSIZE_TO_POINTER(work));
      g_ptr_array_add(round, trial);
    }
  return round;
}

/* Of two layouts that were tried together, either may be why both failed. */
static void review(const GPtrArray *round) {
  for (guint i = 0; i < round->len; i++)
    for (guint j = 0; j < round->len; j++) {
      Trial *trial = round->pdata[i];
      const Trial *beside = round->pdata[j];
      if (i != j && trial->state == TRIAL_FAILED && beside->state != TRIAL_PROVED && share_kernel(trial, beside)) {
        trial->state = TRIAL_WAITING;
        trial->alone = true;
      }
    }
}

/* What holds is then only the round as a whole, so a layout that was proved beside one that failed is tried again. */
static void keep_together(const GPtrArray *trials, const GPtrArray *round) {
  for (guint i = 0; i < round->len; i++)
    for (guint j = 0; j < round->len; j++) {
      Trial *trial = round->pdata[i];
      const Trial *beside = round->pdata[j];
      if (trial->state == TRIAL_PROVED && beside->state != TRIAL_PROVED && share_kernel(trial, beside))
        trial->state = TRIAL_WAITING;
    }
  for (guint i = 0; i < round->len; i++)
    for (guint j = 0; j < trials->len; j++) {
      const Trial *proved = round->pdata[i];
      Trial *trial = trials->pdata[j];
      if (proved->state == TRIAL_PROVED && trial->state == TRIAL_WAITING && share_kernel(trial, proved) &&
          !is_settled(trials, trial))
        trial->state = TRIAL_PUT_OFF;
    }
}

void rounds_run(const DriverOptions *options, Files *files, const GPtrArray *trials, Effort effort) {
  g_autoptr(GHashTable) spent = g_hash_table_new(g_str_hash, g_str_equal);
  for (int count = 0; effort != EFFORT_BOUNDED || count < MOST_ROUNDS; count++) {
    g_autoptr(GPtrArray) round = choose_round(trials, spent, effort, count > 0);
    if (round->len == 0) break;
    DriverOptions limited = *options;
    for (guint i = 0; effort == EFFORT_BOUNDED && i < round->len; i++) {
      uint32_t work = ((const Trial *)round->pdata[i])->recipe.work;
      limited.most_work = MAX(limited.most_work, work + work / 2 + WORK_TO_SPARE);
    }
    trials_run(&limited, files, round);
    review(round);
    if (effort == EFFORT_TOGETHER) keep_together(trials, round);
  }
}
