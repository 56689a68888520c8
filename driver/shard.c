/* Which ledger entries speak for a header, and which suppressions are unused, is known only across all files. So a
 * shard keeps its analyses as the workers gave them, and merging gathers them as one run would.
 *
 * The text is FORMAT:LAYOUT:CHECKSUM:DATA. The data is a GVariant, compressed and in base 64. */
#include "driver/shard.h"

#include <string.h>
#include <zlib.h>

#include "driver/project/baseline.h"
#include "driver/project/suppressions.h"
#include "driver/sources.h"

static const char FORMAT[] = "parasot-shard-1";

/* Differs between builds that pack an analysis differently. */
static char *layout_name(void) {
  g_autoptr(Analysis) sample = analysis_new();
  Finding *finding = findings_add(sample->notices, "", LEVEL_NOTE, PROPERTY_COUNT, (Place){0});
  finding->witness.thread_count = 1;
  finding->lanes.mask = 1;
  g_array_append_vals(findings_add_fix(finding, "")->edits, &(Edit){0}, 1);
  g_array_append_vals(findings_add_kernel(sample->notices, "", (Place){0})->accesses, &(AccessRecord){0}, 1);
  g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new_variant(analysis_pack(sample)));
  return g_strdup_printf("%s-%zu", DRIVER_VERSION, g_variant_get_size(packed));
}

static char *encode(GVariant *packed) {
  uLongf size = compressBound(g_variant_get_size(packed));
  g_autofree Bytef *compressed = g_malloc(size);
  compress(compressed, &size, g_variant_get_data(packed), g_variant_get_size(packed));
  return g_base64_encode(compressed, size);
}

static GBytes *decode(const char *text) {
  size_t length = 0;
  g_autofree guchar *compressed = g_base64_decode(text, &length);
  for (uLongf room = 8 * length + 1;; room *= 2) {
    uLongf size = room;
    g_autofree Bytef *data = g_malloc(room);
    if (uncompress(data, &size, compressed, length) != Z_BUF_ERROR)
      return g_bytes_new_take(g_steal_pointer(&data), size);
  }
}

/* Empty for a file that cannot be read. */
static char *file_digest(const char *path) {
  g_autofree char *text = NULL;
  g_autofree char *problem = sources_read(path, &text);
  return problem ? g_strdup("") : g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

static void note_place(Place *place, void *paths) {
  if (place->path) g_hash_table_add(paths, (char *)place->path);
}

static void skip_text(G_GNUC_UNUSED const char *text, G_GNUC_UNUSED void *data) {}

/* The files that gathering and the reports read. Other headers may be generated, and absent where shards are merged. */
static GVariant *pack_sources(const GPtrArray *units) {
  g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
  FindingsVisitor visitor = {note_place, skip_text, paths};
  for (guint i = 0; i < units->len; i++) {
    const Analysis *analysis = ((const Unit *)units->pdata[i])->analysis;
    if (!analysis) continue;
    findings_visit(analysis->notices, &visitor);
    for (guint job = 0; job < analysis->jobs->len; job++) findings_visit(analysis->jobs->pdata[job], &visitor);
    for (guint k = 0; k < analysis->inputs->len; k++) {
      g_autofree char *text = NULL;
      g_autofree char *problem = sources_read(analysis->inputs->pdata[k], &text);
      if (!problem && strcasestr(text, SUPPRESSION_WORD)) g_hash_table_add(paths, analysis->inputs->pdata[k]);
    }
  }
  GVariantBuilder sources;
  g_variant_builder_init(&sources, G_VARIANT_TYPE("a(ayay)"));
  g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(paths), (GCompareFunc)strcmp);
  for (const GList *path = sorted; path; path = path->next) {
    g_autofree char *digest = file_digest(path->data);
    if (*digest) g_variant_builder_add(&sources, "(^ay^ay)", path->data, digest);
  }
  return g_variant_builder_end(&sources);
}

static GVariant *pack_results(const Gathering *run) {
  GVariantBuilder units;
  g_variant_builder_init(&units, G_VARIANT_TYPE("a(uayayuuv)"));
  for (guint i = 0; i < run->units->len; i++) {
    const Unit *unit = run->units->pdata[i];
    if (unit->analysis)
      g_variant_builder_add(&units, "(u^ay^ayuuv)", i, unit->path, unit->target, unit->kind, unit->file,
                            analysis_pack(unit->analysis));
  }
  return g_variant_new("(v^aaya(uayayuuv))", findings_pack(run->notices),
                       run->baseline ? run->baseline : (char *[]){NULL}, &units);
}

static char *plan_digest(const Gathering *run) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < run->units->len; i++) {
    const Unit *unit = run->units->pdata[i];
    g_string_append_printf(text, "%s %s\n", unit->path, unit->target);
  }
  for (char **entry = run->baseline; entry && *entry; entry++) g_string_append(text, *entry);
  return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

char *shard_encode(const Gathering *run) {
  const DriverOptions *options = run->options;
  g_autofree char *root = driver_report_root(options->paths[0]);
  g_autofree char *here = sources_resolve(".");
  g_autofree char *plan = plan_digest(run);
  const char *folder = sources_within(here, root) ? here + strlen(root) + (here[strlen(root)] == '/') : here;
  g_autoptr(GVariant) packed =
      g_variant_ref_sink(g_variant_new("(uu^ay^ay^aaysvv)", options->shard.index, options->shard.count, root, folder,
                                       options->shard.words, plan, pack_sources(run->units), pack_results(run)));
  g_autofree char *data = encode(packed);
  g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, data, -1);
  g_autofree char *layout = layout_name();
  return g_strjoin(":", FORMAT, layout, checksum, data, NULL);
}

static G_GNUC_PRINTF(2, 3) void *refuse(GError **error, const char *format, ...) {
  va_list values;
  va_start(values, format);
  g_propagate_error(error, g_error_new_valist(DRIVER_ERROR, DRIVER_ERROR_INPUT, format, values));
  va_end(values);
  return NULL;
}

Shard *shard_decode(const char *name, const char *text, GError **error) {
  g_auto(GStrv) fields = g_strsplit(text, ":", 4);
  g_autofree char *layout = layout_name();
  g_autofree char *checksum =
      g_strv_length(fields) == 4 ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, fields[3], -1) : NULL;
  if (!checksum || !g_str_equal(fields[2], checksum)) return refuse(error, "the shard in '%s' is damaged", name);
  if (!g_str_equal(fields[0], FORMAT) || !g_str_equal(fields[1], layout))
    return refuse(error, "'%s' is a shard of another version of Parasot", name);
  g_autoptr(GBytes) bytes = decode(fields[3]);
  g_autoptr(GVariant) packed =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE("(uuayayaaysvv)"), bytes, FALSE));
  Shard *shard = g_new(Shard, 1);
  shard->name = g_strdup(name);
  g_variant_get(packed, "(uu^ay^ay^aaysvv)", &shard->index, &shard->count, &shard->root, &shard->folder, &shard->words,
                &shard->plan, &shard->sources, &shard->results);
  return shard;
}

void shard_free(Shard *shard) {
  g_free(shard->name);
  g_free(shard->root);
  g_free(shard->folder);
  g_strfreev(shard->words);
  g_free(shard->plan);
  g_variant_unref(shard->sources);
  g_variant_unref(shard->results);
  g_free(shard);
}

/* The first file that is not as a shard saw it, or NULL. */
static char *find_changed(const GPtrArray *shards, const char *folder) {
  for (guint i = 0; i < shards->len; i++) {
    GVariantIter sources;
    g_variant_iter_init(&sources, ((const Shard *)shards->pdata[i])->sources);
    for (const char *name = NULL, *then = NULL; g_variant_iter_next(&sources, "(^&ay^&ay)", &name, &then);) {
      g_autofree char *path = g_canonicalize_filename(name, folder);
      g_autofree char *now = file_digest(path);
      if (!g_str_equal(now, then)) return g_strdup(name);
    }
  }
  return NULL;
}

/* This checkout, or else the one that they ran in. */
static char *find_checkout(const GPtrArray *shards, GError **error) {
  const Shard *first = shards->pdata[0];
  g_autofree char *own_root = driver_report_root(".");
  g_autofree char *own = g_canonicalize_filename(first->folder, own_root);
  g_autofree char *theirs = g_canonicalize_filename(first->folder, first->root);
  g_autofree char *changed = find_changed(shards, own);
  if (!changed && g_file_test(own, G_FILE_TEST_IS_DIR)) return g_steal_pointer(&own);
  g_autofree char *changed_there = find_changed(shards, theirs);
  if (!changed_there && g_file_test(theirs, G_FILE_TEST_IS_DIR)) return g_steal_pointer(&theirs);
  return refuse(error, "'%s' is missing or has changed since the shards ran; merge them in the same checkout",
                changed ? changed : first->folder);
}

char *shards_check(const GPtrArray *shards, GError **error) {
  const Shard *first = shards->pdata[0];
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < shards->len; i++) {
    Shard *shard = shards->pdata[i];
    const Shard *twin = g_hash_table_lookup(seen, GUINT_TO_POINTER(shard->index));
    if (shard->count != first->count || !g_str_equal(shard->plan, first->plan) ||
        !g_strv_equal((const char *const *)shard->words, (const char *const *)first->words))
      return refuse(error, "'%s' and '%s' are not of one run: their options, files or numbers of shards differ",
                    first->name, shard->name);
    if (twin)
      return refuse(error, "'%s' and '%s' are both shard %u/%u", twin->name, shard->name, shard->index, shard->count);
    g_hash_table_insert(seen, GUINT_TO_POINTER(shard->index), shard);
  }
  for (uint32_t index = 1; index <= first->count; index++)
    if (!g_hash_table_contains(seen, GUINT_TO_POINTER(index)))
      return refuse(error, "shard %u/%u is missing", index, first->count);
  return find_checkout(shards, error);
}

static int compare_positions(const void *first, const void *second) {
  uint32_t a = 0, b = 0;
  g_variant_get_child(*(GVariant *const *)first, 0, "u", &a);
  g_variant_get_child(*(GVariant *const *)second, 0, "u", &b);
  return (a > b) - (a < b);
}

static GPtrArray *unpack_units(const GPtrArray *shards) {
  g_autoptr(GPtrArray) packed = g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
  for (guint i = 0; i < shards->len; i++) {
    g_autoptr(GVariant) list = g_variant_get_child_value(((const Shard *)shards->pdata[i])->results, 2);
    for (size_t k = 0; k < g_variant_n_children(list); k++) g_ptr_array_add(packed, g_variant_get_child_value(list, k));
  }
  g_ptr_array_sort(packed, compare_positions);
  GPtrArray *units = units_new();
  for (guint i = 0; i < packed->len; i++) {
    const char *path = NULL, *target = NULL;
    uint32_t kind = 0, file = 0;
    g_autoptr(GVariant) analysis = NULL;
    g_variant_get(packed->pdata[i], "(u^&ay^&ayuuv)", NULL, &path, &target, &kind, &file, &analysis);
    Unit *unit = units_add(units, path, target, kind, file);
    analysis_unpack(unit->analysis = analysis_new(), analysis);
  }
  return units;
}

Findings *shards_merge(const GPtrArray *shards, const DriverOptions *options, GError **error) {
  g_autoptr(Findings) notices = findings_new();
  g_autoptr(GVariant) packed = NULL;
  g_auto(GStrv) baseline = NULL;
  g_variant_get(((const Shard *)shards->pdata[0])->results, "(v^aay*)", &packed, &baseline, NULL);
  findings_unpack(notices, packed);
  if (options->baseline) {
    g_autofree char *root = driver_report_root(options->paths[0]);
    g_strfreev(baseline);
    baseline = baseline_read(options->baseline, root, error);
    if (!baseline) return NULL;
  }
  g_autoptr(Project) project = project_new(options);
  g_autoptr(GPtrArray) units = unpack_units(shards);
  return gather(&(Gathering){options, project, units, notices, baseline}, error);
}
