/* An index from each word to the files that have it outside comments and literals. */
#include "driver/mentions.h"

#include <string.h>

#include "driver/sources.h"
#include "frontend/text.h"

typedef struct {
  const char *path;
  uint32_t count;
  bool header, defines;
  guint scope; /* a hash of what encloses and qualifies a definition that other files can call; else 0 */
} Mention;

struct Mentions {
  GStringChunk *strings;
  GHashTable *words; /* to an array of Mention, one for each file */
};

static bool has_extension(const char *path, const char *const *extensions) {
  const char *dot = strrchr(path, '.');
  return dot && g_strv_contains(extensions, dot + 1);
}

/* Whether parameters and a body follow. */
static bool starts_definition(const char *at, const char *end) {
  if (at == end || *at != '(') return false;
  at = text_skip_blank(text_skip_group(at, end), end);
  while (at < end && text_is_word(*at)) at = text_skip_blank(text_skip_token(at, end), end);
  return at < end && *at == '{';
}

static Mention *mention_of(const Mentions *mentions, const char *word, Mention blank) {
  GArray *files = g_hash_table_lookup(mentions->words, word);
  if (!files)
    g_hash_table_insert(mentions->words, g_string_chunk_insert(mentions->strings, word),
                        files = g_array_new(FALSE, FALSE, sizeof(Mention)));
  if (!files->len || g_array_index(files, Mention, files->len - 1).path != blank.path) g_array_append_val(files, blank);
  return &g_array_index(files, Mention, files->len - 1);
}

typedef struct {
  GArray *outer;  /* the hashes from before each open brace */
  guint hash;     /* of the names before the open braces */
  guint name;     /* a hash of the last name */
  bool qualified; /* a colon came last */
  bool internal;  /* the declaration is static */
} Scope;

static void scope_read(Scope *scope, const char *token) {
  scope->qualified = *token == ':';
  scope->internal = g_str_equal(token, "static") || (scope->internal && !strchr(";{}", *token));
  if (text_is_word(*token) || *token == '"') scope->name = *token == '"' ? 0 : g_str_hash(token);
  if (*token == '{') g_array_append_val(scope->outer, scope->hash);
  /* `extern "C" {` opens no scope. */
  if (*token == '{' && scope->name) scope->hash = scope->hash * 31 + scope->name;
  if (*token != '}' || !scope->outer->len) return;
  scope->hash = g_array_index(scope->outer, guint, scope->outer->len - 1);
  g_array_set_size(scope->outer, scope->outer->len - 1);
}

static void read_file(const Mentions *mentions, const char *path) {
  bool header = has_extension(path, (const char *const[]){"h", "hh", "hpp", "hxx", "cuh", "inl", NULL});
  if (!header && !has_extension(path, (const char *const[]){"c", "cc", "cpp", "cxx", "cu", NULL})) return;
  g_autofree char *text = NULL;
  size_t size = 0;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, &size, NULL)) return;
  g_autofree char *name = sources_name(path);
  Mention blank = {g_string_chunk_insert_const(mentions->strings, name), 0, header, false, 0};
  g_autoptr(GString) word = g_string_new(NULL);
  g_autoptr(GArray) outer = g_array_new(FALSE, FALSE, sizeof(guint));
  Scope scope = {outer, .hash = 1};
  for (const char *end = text + size, *at = text_skip_blank(text, end); at < end;) {
    const char *start = at, *past = text_skip_token(at, end);
    at = text_skip_blank(past, end);
    g_string_append_len(g_string_truncate(word, 0), start, past - start);
    if (g_ascii_isalpha(*start) || *start == '_') {
      Mention *mention = mention_of(mentions, word->str, blank);
      mention->count++;
      if (starts_definition(at, end)) {
        mention->defines = true;
        if (!scope.internal) mention->scope = scope.hash * 31 + (scope.qualified ? scope.name : 0);
      }
    }
    scope_read(&scope, word->str);
  }
}

Mentions *mentions_new(const char *const *paths) {
  if (!paths[0] || (!paths[1] && !g_file_test(paths[0], G_FILE_TEST_IS_DIR))) return NULL;
  Mentions *mentions = g_new(Mentions, 1);
  *mentions = (Mentions){g_string_chunk_new(1 << 16),
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref)};
  for (const char *const *path = paths; *path; path++) {
    g_autoptr(GPtrArray) tree = g_file_test(*path, G_FILE_TEST_IS_DIR) ? sources_list_tree(*path) : NULL;
    for (guint i = 0; i < (tree ? tree->len : 1); i++) read_file(mentions, tree ? tree->pdata[i] : *path);
  }
  return mentions;
}

void mentions_free(Mentions *mentions) {
  g_hash_table_unref(mentions->words);
  g_string_chunk_free(mentions->strings);
  g_free(mentions);
}

/* The steps from one file's folder to the other's. */
static guint distance(const char *first, const char *second) {
  size_t shared = 0;
  for (size_t i = 0; first[i] && first[i] == second[i]; i++)
    if (first[i] == '/') shared = i + 1;
  guint steps = 0;
  for (int side = 0; side < 2; side++)
    for (const char *at = (side ? first : second) + shared; *at; at++) steps += *at == '/';
  return steps;
}

/* A repository of examples defines one name many times, once for each program. A version for the CPU, a method or a
 * static function of the same name is no sign of another program. */
static bool belongs_to(const GArray *files, const Mention *user, const char *definer) {
  guint scope = 0;
  for (guint i = 0; i < files->len; i++)
    if (g_str_equal(g_array_index(files, Mention, i).path, definer)) scope = g_array_index(files, Mention, i).scope;
  for (guint i = 0; scope && i < files->len; i++) {
    const Mention *rival = &g_array_index(files, Mention, i);
    if (rival->scope == scope && has_extension(rival->path, (const char *const[]){"cu", "cuh", NULL}) &&
        distance(user->path, rival->path) < distance(user->path, definer))
      return false;
  }
  return true;
}

bool mentions_find_callers(const Mentions *mentions, const char *name, const char *definer, GPtrArray *callers) {
  const GArray *files = g_hash_table_lookup(mentions->words, name);
  for (guint i = 0; files && i < files->len; i++) {
    const Mention *user = &g_array_index(files, Mention, i);
    if (g_str_equal(user->path, definer)) continue;
    /* What it defines may be an overload, and its other mention a call of this one. Linking tells them apart. */
    if (user->defines ? user->count == 1 : !belongs_to(files, user, definer)) continue;
    /* Once is its declaration. */
    if (user->header && user->count > 1) return false;
    if (!user->header && !g_ptr_array_find_with_equal_func(callers, user->path, g_str_equal, NULL))
      g_ptr_array_add(callers, (char *)user->path);
  }
  return true;
}

char *mentions_digest(const Mentions *mentions, const GPtrArray *names) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; mentions && i < names->len; i++) {
    const GArray *files = g_hash_table_lookup(mentions->words, names->pdata[i]);
    for (guint j = 0; files && j < files->len; j++) {
      const Mention *mention = &g_array_index(files, Mention, j);
      g_string_append_printf(text, "%u %s %d %d %u\n", i, mention->path,
                             (mention->header || mention->defines) && mention->count > 1, mention->defines,
                             mention->scope);
    }
  }
  return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}
