#include "solver/search.h"

enum { DEEPEST_SPLIT = 400, TRIES_FOR_A_VALUE = 4, SMALL_DOMAIN = 1 << 12 };
#define NO_NODE UINT32_MAX

typedef struct {
  Network *network;
  Interval *images; /* what follows from the applications' intervals alone */
  bool *open;       /* the node bears on a root that does not yet follow */
  uint64_t limit;
  uint64_t random;
  Model *model;
} Search;

static Integer nearest_zero(Interval a) { return CLAMP(0, a.low, a.high); }
static bool is_input(const Node *node) { return node->term->kind == TERM_APPLY; }

typedef enum { ROOTS_FAIL, ROOTS_OPEN, ROOTS_HOLD } Standing;

/* With `settled`, each application takes its value nearest to zero. */
static Standing evaluate(const Search *search, bool settled) {
  Network *network = search->network;
  network->work += network->count;
  for (uint32_t i = 0; i < network->count; i++) {
    Interval own = network->domains[i];
    if (!is_input(&network->nodes[i]))
      search->images[i] = node_image(&network->nodes[i], search->images);
    else
      search->images[i] = settled ? (Interval){nearest_zero(own), nearest_zero(own)} : own;
    search->open[i] = false;
  }
  Standing standing = ROOTS_HOLD;
  for (guint i = 0; i < network->roots->len; i++) {
    uint32_t root = g_array_index(network->roots, uint32_t, i);
    if (!search->images[root].high) return ROOTS_FAIL;
    if (!search->images[root].low) standing = ROOTS_OPEN;
    search->open[root] = true;
  }
  return standing;
}

static void mark_open(const Search *search) {
  const Network *network = search->network;
  for (uint32_t i = network->count; i-- > 0;) {
    const Node *node = &network->nodes[i];
    search->open[i] &= !interval_is_point(search->images[i]);
    if (!search->open[i] || is_input(node)) continue;
    Interval condition = node->term->kind == TERM_CHOICE ? search->images[node->operands[0]] : (Interval){0, 1};
    for (uint32_t j = 0; j < node->term->count; j++)
      search->open[node->operands[j]] |= !interval_is_point(condition) || j == (condition.low ? 1U : 2U);
  }
}

/* Whether two applications of one symbol give different values for the same arguments. */
static bool disagree(const Search *search, uint32_t first, uint32_t second) {
  const Node *a = &search->network->nodes[first];
  const Node *b = &search->network->nodes[second];
  if (a->term->symbol != b->term->symbol || a->term->count != b->term->count) return false;
  /* How such a count grows is known to the linear rung only. */
  if (a->term->symbol->successor) return true;
  for (uint32_t i = 0; i < a->term->count; i++)
    if (search->images[a->operands[i]].low != search->images[b->operands[i]].low) return false;
  return search->images[first].low != search->images[second].low;
}

/* Where the roots hold throughout the intervals, a point of them is a model if the applications are functions. */
static Answer settle(Search *search) {
  Network *network = search->network;
  if (evaluate(search, true) != ROOTS_HOLD) return ANSWER_UNKNOWN;
  g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  for (uint32_t i = 0; i < network->count; i++) {
    if (!interval_is_point(search->images[i])) return ANSWER_UNKNOWN;
    if (!is_input(&network->nodes[i]) || !network->nodes[i].term->count) continue;
    network->work += functions->len / 8;
    for (guint j = 0; j < functions->len; j++)
      if (disagree(search, i, g_array_index(functions, uint32_t, j))) return ANSWER_UNKNOWN;
    g_array_append_val(functions, i);
  }
  search->model = model_new();
  for (uint32_t i = 0; i < network->count; i++)
    if (is_input(&network->nodes[i])) model_set(search->model, network->nodes[i].term, search->images[i].low);
  return ANSWER_POSSIBLE;
}

static Integer width_of(Interval a) { return a.high - a.low; }

static uint32_t narrowest_input(const Search *search) {
  const Network *network = search->network;
  uint32_t best = NO_NODE;
  for (uint32_t i = 0; i < network->count; i++)
    if (search->open[i] && is_input(&network->nodes[i]) &&
        (best == NO_NODE || width_of(network->domains[i]) < width_of(network->domains[best])))
      best = i;
  return best;
}

/* The part nearer to zero, which grows with its distance from there, and then the rest. */
static void split(Interval whole, Interval parts[2]) {
  if (whole.high < 0 || (whole.high == 0 && whole.low < 0)) {
    split((Interval){-whole.high, -whole.low}, parts);
    for (int i = 0; i < 2; i++) parts[i] = (Interval){-parts[i].high, -parts[i].low};
  } else if (whole.low < 0) {
    parts[0] = (Interval){0, whole.high};
    parts[1] = (Interval){whole.low, -1};
  } else {
    parts[0] = (Interval){whole.low, whole.low + MIN(width_of(whole) / 2, whole.low)};
    parts[1] = (Interval){parts[0].high + 1, whole.high};
  }
}

static Answer exhaust(Search *search, uint32_t input, unsigned depth) {
  Network *network = search->network;
  if (network->work > search->limit || depth > DEEPEST_SPLIT) return ANSWER_UNKNOWN;
  if (input == NO_NODE || interval_is_point(network->domains[input]) ||
      width_of(network->domains[input]) > SMALL_DOMAIN) {
    Standing standing = evaluate(search, false);
    if (standing != ROOTS_OPEN) return standing == ROOTS_HOLD ? settle(search) : ANSWER_IMPOSSIBLE;
    mark_open(search);
    input = narrowest_input(search);
    if (input == NO_NODE) return ANSWER_UNKNOWN;
  }
  Interval parts[2];
  split(network->domains[input], parts);
  Answer answer = ANSWER_IMPOSSIBLE;
  for (int i = 0; i < 2 && answer != ANSWER_POSSIBLE; i++) {
    guint trail = network->trail->len;
    Answer own = network_narrow(network, input, parts[i]) ? exhaust(search, input, depth + 1) : ANSWER_IMPOSSIBLE;
    network_undo(network, trail);
    if (own != ANSWER_IMPOSSIBLE) answer = own;
  }
  return answer;
}

static Integer draw(Search *search, Integer bound) {
  search->random = search->random * 6364136223846793005U + 1442695040888963407U;
  return (Integer)((search->random >> 24) % (uint64_t)MIN(bound, INTEGER_POWER(40)));
}

/* Faults gather at the ends of a range, at small values and at round ones. */
static Integer likely_value(Search *search, Interval domain) {
  Integer base = nearest_zero(domain);
  Integer value = base;
  switch ((int)draw(search, 8)) {
  case 0:
  case 1: break;
  case 2: value = base + 1 + draw(search, 3); break;
  case 3: value = domain.high; break;
  case 4: value = base + INTEGER_POWER(draw(search, 13)); break;
  case 5: value = INTEGER_POWER(3 + draw(search, 10)); break;
  case 6: value = domain.low < 0 ? base - 1 - draw(search, 3) : base; break;
  default: value = base + draw(search, MIN(domain.high - base + 1, SMALL_DOMAIN));
  }
  return CLAMP(value, domain.low, domain.high);
}

/* Sizes come before the indices that they bound, most of the time. */
static uint32_t any_input(Search *search) {
  const Network *network = search->network;
  uint32_t best = NO_NODE;
  Integer best_score = -1;
  for (uint32_t i = 0; i < network->count; i++) {
    if (!search->open[i] || !is_input(&network->nodes[i])) continue;
    Integer score = draw(search, 64) + (network->nodes[i].term->sources & (SOURCE_VARYING | SOURCE_DATA) ? 0 : 40);
    if (score <= best_score) continue;
    best = i;
    best_score = score;
  }
  return best;
}

static bool guess(Search *search, uint32_t input) {
  Network *network = search->network;
  guint trail = network->trail->len;
  for (int tries = 0; tries < TRIES_FOR_A_VALUE; tries++) {
    Integer value = likely_value(search, network->domains[input]);
    if (network_narrow(network, input, (Interval){value, value})) return true;
    network_undo(network, trail);
  }
  return false;
}

static Answer dive(Search *search) {
  for (Standing standing; (standing = evaluate(search, false)) != ROOTS_FAIL;) {
    if (standing == ROOTS_HOLD) return settle(search);
    mark_open(search);
    uint32_t input = any_input(search);
    if (input == NO_NODE || search->network->work > search->limit || !guess(search, input)) break;
  }
  return ANSWER_UNKNOWN;
}

static Answer probe(Search *search) {
  Answer answer = ANSWER_UNKNOWN;
  for (guint trail = search->network->trail->len; answer == ANSWER_UNKNOWN && search->network->work <= search->limit;) {
    answer = dive(search);
    network_undo(search->network, trail);
  }
  return answer;
}

static Answer run(Network *network, uint64_t budget, bool in_order, Model **model) {
  g_autofree Interval *images = g_new0(Interval, network->count);
  g_autofree bool *open = g_new0(bool, network->count);
  Search search = {network, images, open, network->work + budget, .random = budget};
  Answer answer = in_order ? exhaust(&search, NO_NODE, 0) : probe(&search);
  *model = search.model;
  return answer;
}

Answer search_exhaust(Network *network, uint64_t budget, Model **model) { return run(network, budget, true, model); }
Answer search_probe(Network *network, uint64_t budget, Model **model) { return run(network, budget, false, model); }

Answer search_near(Network *network, const Model *old, uint64_t budget, Model **model) {
  g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
  for (uint32_t i = 0; i < network->count; i++)
    if (is_input(&network->nodes[i]))
      g_hash_table_insert(positions, (gpointer)network->nodes[i].term, GUINT_TO_POINTER(i + 1));
  guint start = network->trail->len;
  const GPtrArray *applications = model_applications(old);
  for (guint i = 0; i < applications->len; i++) {
    uint32_t position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, applications->pdata[i]));
    Integer value = model_value_at(old, i);
    guint trail = network->trail->len;
    if (position && !network_narrow(network, position - 1, (Interval){value, value})) network_undo(network, trail);
  }
  Answer answer = search_exhaust(network, budget, model);
  network_undo(network, start);
  return answer == ANSWER_POSSIBLE ? answer : ANSWER_UNKNOWN;
}
