#include "solver/parts.h"

typedef struct {
  uint32_t *leaders;    /* by conjunct: an earlier one of its part, or itself */
  GHashTable *visitors; /* for each term, the first conjunct to reach it */
  GHashTable *firsts;   /* for each symbol, the first of its applications */
} Grouping;

static uint32_t leader_of(const Grouping *grouping, uint32_t conjunct) {
  while (grouping->leaders[conjunct] != conjunct) conjunct = grouping->leaders[conjunct];
  return conjunct;
}

static void visit(const Grouping *grouping, Term term, uint32_t conjunct);

static void visit_operands(const Grouping *grouping, Term term, uint32_t conjunct) {
  for (uint32_t i = 0; i < term->count; i++) visit(grouping, term->operands[i], conjunct);
}

/* A function that is applied only once may have any value there, whatever its arguments. */
static void visit_application(const Grouping *grouping, Term term, uint32_t conjunct) {
  if (term_fact(term)) visit(grouping, term_fact(term), conjunct);
  Term first = g_hash_table_lookup(grouping->firsts, term->symbol);
  if (!first) {
    g_hash_table_insert(grouping->firsts, term->symbol, (gpointer)term);
    return;
  }
  visit(grouping, first, conjunct);
  visit_operands(grouping, first, conjunct);
  visit_operands(grouping, term, conjunct);
}

static void visit(const Grouping *grouping, Term term, uint32_t conjunct) {
  if (term_is_constant(term)) return;
  gpointer visitor = NULL;
  if (g_hash_table_lookup_extended(grouping->visitors, term, NULL, &visitor)) {
    uint32_t a = leader_of(grouping, GPOINTER_TO_UINT(visitor)), b = leader_of(grouping, conjunct);
    grouping->leaders[MAX(a, b)] = grouping->leaders[conjunct] = MIN(a, b);
    return;
  }
  g_hash_table_insert(grouping->visitors, (gpointer)term, GUINT_TO_POINTER(conjunct));
  (term->kind == TERM_APPLY ? visit_application : visit_operands)(grouping, term, conjunct);
}

Parts parts_of(Term formula) {
  uint32_t count = term_conjunct_count(formula);
  g_autofree uint32_t *leaders = g_new0(uint32_t, count);
  g_autoptr(GHashTable) visitors = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
  Grouping grouping = {leaders, visitors, firsts};
  for (uint32_t i = 0; i < count; i++) {
    leaders[i] = i;
    visit(&grouping, term_conjunct(formula, i), i);
  }
  Parts parts = {g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
  g_autofree Term *joined = g_new0(Term, count);
  g_autofree Term *members = g_new0(Term, count);
  for (uint32_t i = 0; i < count; i++) {
    if (leaders[i] != i) continue;
    uint32_t size = 0;
    for (uint32_t j = i; j < count; j++)
      if (leader_of(&grouping, j) == i) members[size++] = term_conjunct(formula, j);
    joined[i] = size == count ? formula : term_join(formula->pool, TERM_ALL, members, size);
    g_ptr_array_add(parts.formulas, (gpointer)joined[i]);
  }
  GHashTableIter entries;
  g_hash_table_iter_init(&entries, visitors);
  for (gpointer term = NULL, visitor = NULL; g_hash_table_iter_next(&entries, &term, &visitor);)
    if (((Term)term)->kind == TERM_APPLY)
      g_hash_table_insert(parts.owners, term, (gpointer)joined[leader_of(&grouping, GPOINTER_TO_UINT(visitor))]);
  return parts;
}

void parts_clear(Parts *parts) {
  g_ptr_array_unref(parts->formulas);
  g_hash_table_unref(parts->owners);
}
