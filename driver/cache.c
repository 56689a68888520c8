/* The keys, and what is stored under them. A file's key cannot cover its headers, which only a parse finds: so its
 * value lists them, with a digest of their state that must still hold. */
#include "driver/cache.h"

#include <link.h>
#include <string.h>

#include "driver/sources.h"
#include "driver/store.h"
#include "ir/digest.h"

static void add_text(GChecksum *checksum, const char *text) {
  g_checksum_update(checksum, (const guint8 *)(text ? "+" : "-"), 1);
  if (text) g_checksum_update(checksum, (const guint8 *)text, (gssize)strlen(text) + 1);
}

static void add_list(GChecksum *checksum, const char *const *list) {
  for (const char *const *text = list; text && *text; text++) add_text(checksum, *text);
  add_text(checksum, NULL);
}

/* An object's notes hold its build ID, which the linker computes from its contents. */
static int add_loaded_object(struct dl_phdr_info *object, G_GNUC_UNUSED size_t size, void *checksum) {
  bool from_kernel = *object->dlpi_name && !strchr(object->dlpi_name, '/');
  for (int i = 0; i < object->dlpi_phnum && !from_kernel; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    g_checksum_update(checksum, (const guint8 *)segment, sizeof *segment);
    if (segment->p_type == PT_NOTE)
      g_checksum_update(checksum, (const guint8 *)(object->dlpi_addr + segment->p_vaddr), (gssize)segment->p_memsz);
  }
  return 0;
}

static void add_launch(GChecksum *checksum, const LaunchOptions *launch) {
  g_autofree char *numbers =
      g_strdup_printf("%u,%u,%u %u,%u,%u %jd %d", launch->grid[0], launch->grid[1], launch->grid[2], launch->block[0],
                      launch->block[1], launch->block[2], (intmax_t)launch->shared_bytes, launch->strict_sync);
  add_text(checksum, numbers);
  add_list(checksum, launch->parameters);
  add_list(checksum, launch->buffers);
  add_list(checksum, launch->assumptions);
  add_text(checksum, launch->recipes ? "" : NULL);
  add_list(checksum, launch->recipes);
}

char *cache_salt(const DriverOptions *options) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  dl_iterate_phdr(add_loaded_object, checksum);
  g_autofree char *switches =
      g_strdup_printf("%s %d %u %d %d %a", options->launch.architecture->name, options->solver_only, options->most_work,
                      options->profile, options->no_rules, options->kernel_seconds);
  add_text(checksum, switches);
  add_launch(checksum, &options->launch);
  for (const LaunchOptions *own = options->launch.by_kernel; own && own->kernel; own++) {
    add_text(checksum, own->kernel);
    add_launch(checksum, own);
  }
  return g_strdup(g_checksum_get_string(checksum));
}

/* These options bear on a job only through its IR. */
static char *file_key(const Context *context, const char *path, const char *root) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_autofree char *here = sources_name(".");
  const char *parts[] = {context->salt, context->environment, here, root, path, context->options->launch.kernel};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) add_text(checksum, parts[i]);
  const DriverOptions *options = context->options;
  add_list(checksum, options->compiler_arguments);
  add_list(checksum, options->build_flags);
  g_autofree char *switches = g_strdup_printf("%d %d %u %u", options->no_proofs, options->ptxas, options->max_registers,
                                              options->min_occupancy);
  add_list(checksum, options->launch.kernels);
  add_text(checksum, switches);
  add_text(checksum, options->ptxas_log);
  for (const Overlay *overlay = options->overlays; overlay && overlay->path; overlay++)
    add_list(checksum, (const char *const[]){overlay->path, overlay->text, NULL});
  return g_strdup(g_checksum_get_string(checksum));
}

/* Which files may call into this one, and the flags of those that were read. */
static char *callers_digest(const Context *context, const char *path, const Analysis *analysis) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_autofree char *mentions = mentions_digest(context->mentions, analysis->exports);
  add_text(checksum, mentions);
  for (guint i = 0; context->mentions && i < analysis->inputs->len; i++) {
    const char *input = analysis->inputs->pdata[i];
    if (g_str_equal(input, path) || sources_is_header(input)) continue;
    g_auto(GStrv) arguments = project_caller_arguments(context->project, input, context->options->compiler_arguments);
    add_text(checksum, arguments ? input : NULL);
    add_list(checksum, (const char *const *)arguments);
  }
  return g_strdup(g_checksum_get_string(checksum));
}

/* A plugin may read anything. */
static bool has_plugins(const Context *context) { return context->options->plugins && *context->options->plugins; }

Analysis *cache_get_file(const Context *context, const char *path, Snapshot *snapshot) {
  if (has_plugins(context)) return NULL;
  g_autofree char *root = sources_project_root(path);
  g_autofree char *key = file_key(context, path, root);
  g_autoptr(GVariant) stored = store_get(key);
  if (!stored) return NULL;
  g_autoptr(GVariant) inputs = NULL;
  g_autoptr(GVariant) packed = NULL;
  const char *then = NULL, *mentioned = NULL;
  g_variant_get(stored, "(v&s&sv)", &inputs, &then, &mentioned, &packed);
  g_autofree char *now = snapshot_digest(snapshot, inputs, root);
  if (strcmp(now, then) != 0) return NULL;
  g_autoptr(Analysis) analysis = analysis_new();
  analysis_unpack(analysis, packed);
  g_autofree char *mentions = callers_digest(context, path, analysis);
  if (strcmp(mentions, mentioned) != 0) return NULL;
  analysis->effort = (Effort){.files_reused = 1, .jobs_reused = analysis->jobs->len};
  for (uint32_t job = 0; job < analysis->jobs->len; job++) g_array_index(analysis->job_seconds, double, job) = 0;
  return g_steal_pointer(&analysis);
}

void cache_put_file(const Context *context, const char *path, Snapshot *snapshot, const FrontendInputs *inputs,
                    const Analysis *analysis) {
  if (inputs->incomplete || has_plugins(context)) return;
  g_autofree char *root = sources_project_root(path);
  g_autofree char *key = file_key(context, path, root);
  g_autoptr(GVariant) listed = g_variant_ref_sink(snapshot_pack_inputs(inputs));
  g_autofree char *state = snapshot_digest(snapshot, listed, root);
  g_autofree char *mentions = callers_digest(context, path, analysis);
  if (snapshot_is_settled(snapshot))
    store_put(key, g_variant_new("(vssv)", listed, state, mentions, analysis_pack(analysis)));
}

CachedJob *cache_job_new(const char *salt, const ProvePlan *plan, uint32_t job) {
  CachedJob *cached = g_new(CachedJob, 1);
  cached->lines = g_array_new(FALSE, FALSE, sizeof(IrLine));
  g_autofree char *digest = prove_job_digest(plan, job, cached->lines);
  g_autofree char *salted = g_strconcat(salt, digest, NULL);
  cached->key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, salted, -1);
  return cached;
}

void cache_job_free(CachedJob *job) {
  if (!job) return;
  g_free(job->key);
  g_array_unref(job->lines);
  g_free(job);
}

typedef struct {
  GArray *before, *after; /* IrLine */
  bool stuck;
} Move;

static void move_line(Move *move, const char *path, uint32_t *line) {
  guint index = 0;
  if (g_array_binary_search(move->before, &(IrLine){path, *line}, ir_line_compare, &index))
    *line = g_array_index(move->after, IrLine, index).line;
  else
    move->stuck = true;
}

static void move_place(Place *place, void *move) {
  if (!place->path) return;
  move_line(move, place->path, &place->line);
  move_line(move, place->path, &place->end_line);
}

/* A sentence does not say which file's line it names, so it cannot be moved. */
static void check_text(const char *text, void *data) {
  Move *move = data;
  for (const char *word = text; (word = strstr(word, "line ")); word++) {
    guint64 named = g_ascii_strtoull(word + strlen("line "), NULL, 10);
    for (guint i = 0; named > 0 && i < move->before->len; i++)
      move->stuck |=
          g_array_index(move->before, IrLine, i).line == named && g_array_index(move->after, IrLine, i).line != named;
  }
}

Findings *cache_get_job(const CachedJob *job) {
  g_autoptr(GVariant) stored = store_get(job->key);
  if (!stored) return NULL;
  g_autoptr(GVariant) numbers = NULL;
  g_autoptr(GVariant) packed = NULL;
  g_variant_get(stored, "(@auv)", &numbers, &packed);
  const uint32_t *lines = g_variant_get_fixed_array(numbers, &(gsize){0}, sizeof(uint32_t));
  g_autoptr(GArray) before = g_array_copy(job->lines);
  for (guint i = 0; i < before->len; i++) g_array_index(before, IrLine, i).line = lines[i];
  g_autoptr(Findings) findings = findings_new();
  findings_unpack(findings, packed);
  Move move = {before, job->lines, false};
  findings_visit(findings, &(FindingsVisitor){move_place, check_text, &move});
  return move.stuck ? NULL : g_steal_pointer(&findings);
}

void cache_put_job(const CachedJob *job, Findings *findings) {
  g_autofree uint32_t *lines = g_new(uint32_t, job->lines->len);
  for (guint i = 0; i < job->lines->len; i++) lines[i] = g_array_index(job->lines, IrLine, i).line;
  GVariant *numbers = g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, lines, job->lines->len, sizeof *lines);
  store_put(job->key, g_variant_new("(@auv)", numbers, findings_pack(findings)));
}
