/* Whether the writes of a block cover what it reads, judged on whole regions.
 *
 * One earlier write of a byte is enough, so of a long loop only the first few iterations are listed: they fill every
 * stage of a pipeline. What is left for the solver is a formula with no thread in it. */
#include "prove/region.h"

enum { LARGEST_ARRAY = 1 << 18, MOST_STAGES = 6, EVERY_PERIOD = 60, LONGEST_LISTED_LOOP = 1024, MOST_COVERS = 48 };
enum { SAME_ITERATION = -1 };

/* A write, listed for the reads that share its loops down to one depth. */
typedef struct {
  GArray *regions;
  Term phase;
  TermMap *map;
} Instantiation;

struct Coverage {
  Job *job;
  size_t words;
  GHashTable *listed; /* Listed, by write and depth */
};

typedef struct {
  GArray *instantiations;
  bool exact;
} Listed;

static void free_listed(gpointer data) {
  Listed *listed = data;
  for (guint i = 0; i < listed->instantiations->len; i++) {
    g_array_unref(g_array_index(listed->instantiations, Instantiation, i).regions);
    term_map_free(g_array_index(listed->instantiations, Instantiation, i).map);
  }
  g_array_unref(listed->instantiations);
  g_free(listed);
}

Coverage *coverage_new(Job *job, const Object *object) {
  Integer end = 0;
  for (guint i = 0; i < job->trace->events->len; i++) {
    const Event *event = trace_event(job->trace, i);
    if (event_is_memory(event) && event->access.object == object)
      end = MAX(end, event->access.offset->high + event->access.size->high);
  }
  if (object->size) end = MIN(end, object->size->high);
  Coverage *coverage = g_new(Coverage, 1);
  *coverage = (Coverage){job, (size_t)CLAMP(end, 0, LARGEST_ARRAY) / 64 + 1,
                         g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_listed)};
  return coverage;
}

void coverage_free(Coverage *coverage) {
  g_hash_table_unref(coverage->listed);
  g_free(coverage);
}

static Term in_iteration(Term term, const LoopFrame *loop, Integer iteration) {
  return term_replace(term, loop->counter, term_constant(term->pool, iteration));
}

/* Whether each iteration touches new bytes. */
static bool advances(const Event *event, const LoopFrame *loop) {
  return in_iteration(event->access.offset, loop, 0) != in_iteration(event->access.offset, loop, EVERY_PERIOD);
}

static bool is_listed_whole(const Event *event, const LoopFrame *loop) {
  return loop->counter->high < LONGEST_LISTED_LOOP && (advances(event, loop) || loop->counter->high < 2);
}

/* The loop, other than those listed whole, whose first iterations write different stages. */
static const LoopFrame *staging_loop(const Event *write, uint32_t shared, int *stages) {
  const LoopFrame *staging = NULL;
  for (const LoopFrame *loop = write->loops; loop; loop = loop->outer)
    if ((loop->depth <= shared || !is_listed_whole(write, loop)) && term_contains(write->access.offset, loop->counter))
      staging = loop;
  *stages = 1;
  while (staging && *stages < MOST_STAGES && *stages <= staging->counter->high &&
         in_iteration(write->access.offset, staging, *stages) != in_iteration(write->access.offset, staging, 0))
    ++*stages;
  return staging;
}

static void instantiate(const Coverage *coverage, const Event *write, uint32_t shared, int iteration, Listed *listed) {
  const Job *job = coverage->job;
  int stages = 0;
  const LoopFrame *staging = staging_loop(write, shared, &stages);
  if (iteration >= stages) return;
  g_autoptr(GPtrArray) counters = g_ptr_array_new();
  Instantiation one = {regions_new(), .map = term_map_new(job->pool, NULL, NULL)};
  for (const LoopFrame *loop = write->loops; loop; loop = loop->outer) {
    if (loop->depth > shared && is_listed_whole(write, loop)) {
      g_ptr_array_add(counters, (gpointer)loop->counter);
    } else if (loop->depth > shared || iteration != SAME_ITERATION) {
      term_map_set(one.map, loop->counter, job_number(job, loop == staging ? MAX(iteration, 0) : 0));
      listed->exact &=
          !advances(write, loop) && (loop == staging || !term_contains(write->access.offset, loop->counter));
    }
  }
  RegionQuery query = {term_map_apply(one.map, write->access.offset), term_map_apply(one.map, write->guard),
                       write->access.size->constant, counters, true};
  one.phase = term_map_apply(one.map, write->counts[COUNT_BARRIERS]);
  for (guint i = 0; i < counters->len; i++)
    if (term_contains(one.phase, counters->pdata[i])) one.phase = job_number(job, MIN(one.phase->high, INT64_MAX));
  if (one.phase->sources & SOURCE_THREAD) one.phase = job_number(job, MIN(one.phase->high, INT64_MAX));
  if (!term_is_constant(write->access.size) || !regions_list(job, query, coverage->words, one.regions, &listed->exact))
    listed->exact = false;
  g_array_append_val(listed->instantiations, one);
}

/* Both arms of a branch often write one element, as when one of them pads. The later then stands for both. */
static Event with_other_arms(const Job *job, const Event *write) {
  Event joined = *write;
  for (guint i = write->order; i-- > 0;) {
    const Event *event = trace_event(job->trace, i);
    if (event->kind == EVENT_BARRIER || event->loops != write->loops) break;
    if (event_is_memory(event) && event->access.kind == ACCESS_WRITE && event->access.object == write->access.object &&
        event->access.offset == write->access.offset && event->access.size == write->access.size)
      joined.guard = term_or(joined.guard, event->guard);
  }
  return joined;
}

static const Listed *list_write(const Coverage *coverage, const Event *write, const Event *read) {
  const LoopFrame *shared = write->loops;
  while (shared && !event_loop(read, shared)) shared = shared->outer;
  /* A loop's test and its body have different counters, so the same iteration is of use within one of them only. */
  bool alongside = shared && event_loop(read, shared)->counter == shared->counter;
  uint32_t depth = shared ? shared->depth : 0;
  gint64 key = (gint64)depth << 32 | write->order << 1 | alongside; /* GLib hashes the low half */
  Listed *listed = g_hash_table_lookup(coverage->listed, &key);
  if (listed) return listed;
  listed = g_new(Listed, 1);
  *listed = (Listed){g_array_new(FALSE, FALSE, sizeof(Instantiation)), true};
  g_hash_table_insert(coverage->listed, g_memdup2(&key, sizeof key), listed);
  Event joined = with_other_arms(coverage->job, write);
  for (int iteration = alongside ? SAME_ITERATION : 0; iteration < MOST_STAGES; iteration++)
    instantiate(coverage, &joined, depth, iteration, listed);
  return listed;
}

/* Regions with one condition are joined. */
static void add_cover(const Coverage *coverage, GArray *covers, Term when, const uint64_t *bytes) {
  if (term_is_false(when)) return;
  guint at = 0;
  while (at < covers->len && g_array_index(covers, Region, at).when != when) at++;
  if (at == covers->len) {
    Region cover = {when, g_new0(uint64_t, coverage->words)};
    g_array_append_val(covers, cover);
  }
  for (size_t i = 0; i < coverage->words; i++) g_array_index(covers, Region, at).bytes[i] |= bytes[i];
}

static gint unconditional_first(gconstpointer a, gconstpointer b) {
  return (int)((const Region *)a)->when->depth - (int)((const Region *)b)->when->depth;
}

/* That some byte of a set is in no cover, from the `first` on, whose condition holds. */
static Term uncovered(const Coverage *coverage, const GArray *covers, guint first, const uint64_t *bytes) {
  TermPool *pool = coverage->job->pool;
  if (first >= MIN(covers->len, MOST_COVERS)) return term_truth(pool, true);
  const Region *cover = &g_array_index(covers, Region, first);
  g_autofree uint64_t *part = g_new(uint64_t, coverage->words);
  Term result = term_truth(pool, false);
  for (int inside = 0; inside <= !term_is_true(cover->when); inside++) {
    uint64_t any = 0;
    for (size_t i = 0; i < coverage->words; i++)
      any |= part[i] = bytes[i] & (inside ? cover->bytes[i] : ~cover->bytes[i]);
    if (!any) continue;
    Term rest = uncovered(coverage, covers, first + 1, part);
    result = term_or(result, inside ? term_and(rest, term_not(cover->when)) : rest);
  }
  return result;
}

static GArray *covers_for(const Coverage *coverage, const Event *read, const GPtrArray *writes, bool race_free,
                          bool *exact) {
  GArray *covers = regions_new();
  for (guint i = 0; i < writes->len; i++) {
    const Listed *listed = list_write(coverage, writes->pdata[i], read);
    *exact &= listed->exact;
    for (guint j = 0; j < listed->instantiations->len; j++) {
      const Instantiation *one = &g_array_index(listed->instantiations, Instantiation, j);
      Term earlier = race_free ? event_precedes(writes->pdata[i], one->map, read, NULL)
                               : term_less(one->phase, read->counts[COUNT_BARRIERS]);
      for (guint k = 0; k < one->regions->len; k++) {
        const Region *region = &g_array_index(one->regions, Region, k);
        add_cover(coverage, covers, term_and(term_without(region->when, read->guard), earlier), region->bytes);
      }
    }
  }
  g_array_sort(covers, unconditional_first);
  *exact &= race_free && covers->len <= MOST_COVERS;
  return covers;
}

Term coverage_lacks(const Coverage *coverage, const Event *read, const GPtrArray *writes, bool race_free, bool *exact) {
  const Job *job = coverage->job;
  const Access *access = &read->access;
  g_autoptr(GPtrArray) counters = g_ptr_array_new();
  for (const LoopFrame *loop = read->loops; loop; loop = loop->outer)
    if (loop->counter->high < LONGEST_LISTED_LOOP && advances(read, loop))
      g_ptr_array_add(counters, (gpointer)loop->counter);
  g_autoptr(GArray) regions = regions_new();
  Integer end = access->offset->high + access->size->high;
  *exact = term_is_constant(access->size) &&
           (end <= LARGEST_ARRAY || (access->object->size && access->object->size->high <= LARGEST_ARRAY));
  RegionQuery query = {access->offset, read->guard, access->size->constant, counters, false};
  bool listed = *exact && regions_list(job, query, coverage->words, regions, exact);
  if (*exact && !listed) {
    /* A counter that picks the stage together with a size is better taken case by case. */
    for (guint i = counters->len; i-- > 0;) {
      Term rest = NULL;
      term_factor_out(access->offset, counters->pdata[i], &rest);
      if (term_contains(rest, counters->pdata[i])) g_ptr_array_remove_index(counters, i);
    }
    g_array_set_size(regions, 0);
    listed = regions_list(job, query, coverage->words, regions, exact);
  }
  if (!listed) {
    *exact = false;
    return term_truth(job->pool, true);
  }
  g_autoptr(GArray) covers = covers_for(coverage, read, writes, race_free, exact);
  Term lacks = term_truth(job->pool, false);
  for (guint i = 0; i < regions->len; i++) {
    const Region *region = &g_array_index(regions, Region, i);
    bool empty = true;
    for (size_t j = 0; j < coverage->words; j++) empty &= !region->bytes[j];
    if (!empty) lacks = term_or(lacks, term_and(region->when, uncovered(coverage, covers, 0, region->bytes)));
  }
  return lacks;
}
