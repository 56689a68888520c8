/* The log as a whole, and what is left out of it to keep within GitHub's limits. */
#include "sarif/sarif.h"

#include <string.h>
#include <zlib.h>

#include "findings/json_text.h"
#include "sarif/fingerprint.h"
#include "sarif/writer.h"

static const char SCHEMA[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/* How much a log holds, from most to least. */
typedef enum { EXTENT_ALL, EXTENT_NO_ACCESSES, EXTENT_RESULTS } Extent;

static gboolean has_id(const void *rule, const void *id) {
  return strcmp(((const RuleDescription *)rule)->id, id) == 0;
}

static gboolean has_rule(const void *finding, const void *id) {
  return strcmp(((const Finding *)finding)->rule, id) == 0;
}

/* The registry's, then in order of ID those of plugins. */
static GPtrArray *list_rules(const Findings *findings, const SarifOptions *options) {
  GPtrArray *rules = g_ptr_array_new();
  for (size_t i = 0; i < options->rule_count; i++) g_ptr_array_add(rules, (void *)&options->rules[i]);
  for (uint32_t i = 0; i < findings->rules->len; i++) {
    RuleDescription *rule = &g_array_index(findings->rules, RuleDescription, i);
    if (g_ptr_array_find_with_equal_func(rules, rule->id, has_id, NULL)) continue;
    uint32_t position = rules->len;
    while (position > options->rule_count && strcmp(((RuleDescription *)rules->pdata[position - 1])->id, rule->id) > 0)
      position--;
    g_ptr_array_insert(rules, (int)position, rule);
  }
  return rules;
}

static void add_tool(const Writer *writer, cJSON *run, const SarifOptions *options) {
  cJSON *driver = cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "tool"), "driver");
  writer_add_text(driver, "name", "Parasot");
  writer_add_text(driver, "version", options->version);
  writer_add_text(driver, "semanticVersion", options->version);
  cJSON *rules = cJSON_AddArrayToObject(driver, "rules");
  for (uint32_t i = 0; i < writer->rules->len; i++) {
    const RuleDescription *rule = writer->rules->pdata[i];
    bool reported = g_ptr_array_find_with_equal_func(writer->findings->findings, rule->id, has_rule, NULL);
    writer_fill_rule(writer_append_object(rules), rule, i >= options->rule_count, reported);
  }
}

/* GitHub takes what precedes the last slash as the category. */
static void add_category(cJSON *run, const char *category) {
  if (!category) return;
  g_autofree char *id = g_strconcat(category, g_str_has_suffix(category, "/") ? "" : "/", NULL);
  writer_add_text(cJSON_AddObjectToObject(run, "automationDetails"), "id", id);
}

static void notify(cJSON *invocation, const char *level, const char *text) {
  static const char KEY[] = "toolExecutionNotifications";
  cJSON *notifications = cJSON_GetObjectItemCaseSensitive(invocation, KEY);
  cJSON *notification = writer_append_object(notifications ? notifications : cJSON_AddArrayToObject(invocation, KEY));
  writer_add_text(notification, "level", level);
  writer_add_message(notification, "message", text);
}

static void add_invocation(const Findings *findings, cJSON *run, const char *remark, Extent extent, uint32_t most) {
  cJSON *invocation = writer_append_object(cJSON_AddArrayToObject(run, "invocations"));
  cJSON_AddTrueToObject(invocation, "executionSuccessful");
  if (extent == EXTENT_NO_ACCESSES)
    notify(invocation, "note", "The ledger's accesses are left out, to keep within GitHub's size limit.");
  if (extent == EXTENT_RESULTS)
    notify(invocation, "warning", "The ledger is left out, to keep within GitHub's size limit.");
  if (findings->findings->len > most) {
    g_autofree char *text = g_strdup_printf("The %u least severe results are %s, to keep within GitHub's limits.",
                                            findings->findings->len - most,
                                            extent == EXTENT_RESULTS ? "left out" : "in properties.surplus");
    notify(invocation, "warning", text);
  }
  if (remark) notify(invocation, "note", remark);
}

/* The `most` that are most severe go in `results`, and the others in `surplus` unless that is NULL. */
static void add_results(Writer *writer, cJSON *results, cJSON *surplus, uint32_t most) {
  const GPtrArray *findings = writer->findings->findings;
  uint32_t room[LEVEL_ERROR + 1] = {0};
  for (uint32_t i = 0; i < findings->len; i++) room[((const Finding *)findings->pdata[i])->level]++;
  for (int level = LEVEL_ERROR; level >= LEVEL_NOTE; level--) {
    room[level] = MIN(room[level], most);
    most -= room[level];
  }
  for (uint32_t i = 0; i < findings->len; i++) {
    Level level = ((const Finding *)findings->pdata[i])->level;
    if (room[level] > 0) {
      room[level]--;
      writer_fill_result(writer, writer_append_object(results), i);
    } else if (surplus) {
      cJSON *extra = writer_append_object(surplus);
      writer_add_count(extra, "position", i);
      writer_fill_result(writer, cJSON_AddObjectToObject(extra, "result"), i);
    }
  }
}

static char *print_and_delete(cJSON *tree) {
  char *printed = cJSON_Print(tree);
  char *text = json_text_finish(printed);
  cJSON_free(printed);
  cJSON_Delete(tree);
  return text;
}

static char *write_log(Writer *writer, const SarifOptions *options, Extent extent, uint32_t most) {
  const Findings *findings = writer->findings;
  cJSON *log = cJSON_CreateObject();
  writer_add_text(log, "$schema", SCHEMA);
  writer_add_text(log, "version", "2.1.0");
  cJSON *run = writer_append_object(cJSON_AddArrayToObject(log, "runs"));
  add_tool(writer, run, options);
  add_category(run, options->category);
  add_invocation(findings, run, options->remark, extent, most);
  writer_add_text(run, "columnKind", "utf16CodeUnits");
  cJSON *results = cJSON_AddArrayToObject(run, "results"), *properties = cJSON_AddObjectToObject(run, "properties");
  cJSON *kernels = cJSON_AddArrayToObject(properties, "kernels");
  for (uint32_t i = 0; extent != EXTENT_RESULTS && i < findings->ledger->len; i++)
    writer_fill_kernel(writer, writer_append_object(kernels), findings->ledger->pdata[i], extent == EXTENT_ALL);
  writer_add_fields(properties, run_fields, findings);
  if (extent != EXTENT_ALL) cJSON_AddTrueToObject(properties, "cut");
  bool surplus = findings->findings->len > most && extent != EXTENT_RESULTS;
  add_results(writer, results, surplus ? cJSON_AddArrayToObject(properties, "surplus") : NULL, most);
  return print_and_delete(log);
}

char *sarif_write_rules(const RuleDescription *rules, size_t count) {
  cJSON *array = cJSON_CreateArray();
  for (size_t i = 0; i < count; i++) writer_fill_rule(writer_append_object(array), &rules[i], false, true);
  return print_and_delete(array);
}

static bool fits(const char *text, size_t compressed_limit) {
  size_t size = strlen(text);
  if (size <= compressed_limit) return true;
  enum { GZIP_EXCESS = 12 }; /* of its header and trailer over zlib's */
  uLongf room = compressed_limit - MIN(GZIP_EXCESS, compressed_limit);
  g_autofree Bytef *compressed = g_malloc(compressed_limit);
  return compress(compressed, &room, (const Bytef *)text, size) == Z_OK;
}

char *sarif_write(const Findings *findings, const SarifOptions *options) {
  g_autoptr(Locator) locator = locator_new(options->root);
  g_autoptr(GPtrArray) rules = list_rules(findings, options);
  g_autoptr(GPtrArray) fingerprints = sarif_fingerprints(findings, options->root);
  g_autoptr(GHashTable) hashes =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
  Writer writer = {findings, locator, rules, fingerprints, hashes};
  /* A shard is for `merge`, not for GitHub. */
  if (findings->shard) return write_log(&writer, options, EXTENT_ALL, UINT32_MAX);
  uint32_t most = MIN(findings->findings->len, options->result_limit);
  for (Extent extent = EXTENT_ALL;;) {
    g_autofree char *text = write_log(&writer, options, extent, most);
    if (fits(text, options->compressed_limit) || (extent == EXTENT_RESULTS && most == 0)) return g_steal_pointer(&text);
    if (extent == EXTENT_RESULTS)
      most /= 2;
    else
      extent++;
  }
}
