/* One walk over everything that is reachable. An entry that was met before adds only its number. */
#include "ir/digest.h"

#include <string.h>

struct IrDigest {
  const IrModule *module;
  GByteArray *bytes;
  GHashTable *numbers; /* by address */
  GArray *lines;       /* IrLine, as they were met */
};

/* Seven bits to a byte: most numbers are small, and hashing is the larger cost. */
int64_t ir_digest_number(IrDigest *digest, int64_t number) {
  guint8 bytes[10];
  guint count = 0;
  for (uint64_t rest = number; count == 0 || rest > 0; rest >>= 7) bytes[count++] = (rest & 0x7f) | (rest > 0x7f) << 7;
  g_byte_array_append(digest->bytes, bytes, count);
  return number;
}

const char *ir_digest_text(IrDigest *digest, const char *text) {
  ir_digest_number(digest, text != NULL);
  if (text) g_byte_array_append(digest->bytes, (const guint8 *)text, strlen(text) + 1);
  return text;
}

bool ir_digest_meets(IrDigest *digest, const void *object) {
  guint number = object ? GPOINTER_TO_UINT(g_hash_table_lookup(digest->numbers, object)) + 1 : 0;
  if (ir_digest_number(digest, number) != 1) return false;
  g_hash_table_insert(digest->numbers, (void *)object, GUINT_TO_POINTER(g_hash_table_size(digest->numbers) + 1));
  return true;
}

#define NUMBER(value) ir_digest_number(digest, (int64_t)(value))

static IrId add_string(IrDigest *digest, IrId id) {
  ir_digest_text(digest, ir_string(digest->module, id));
  return id;
}

static IrId add_file(IrDigest *digest, IrId id) {
  const IrFile *file = ir_file(digest->module, id);
  if (ir_digest_meets(digest, file)) IR_DIGEST_FIELDS(IrFile, add_string(digest, file->path), NUMBER(file->library));
  return id;
}

static uint32_t add_line(IrDigest *digest, IrId file, uint32_t number) {
  IrLine line = {ir_string(digest->module, ir_file(digest->module, file)->path), number};
  g_array_append_val(digest->lines, line);
  return number;
}

IrId ir_digest_range(IrDigest *digest, IrId id) {
  const IrRange *range = ir_range(digest->module, id);
  if (ir_digest_meets(digest, id ? range : NULL))
    IR_DIGEST_FIELDS(IrRange, add_file(digest, range->file), add_line(digest, range->file, range->line),
                     NUMBER(range->column), add_line(digest, range->file, range->end_line), NUMBER(range->end_column));
  return id;
}

static IrId add_fields(IrDigest *digest, const IrLayout *layout) {
  for (uint64_t i = 0; layout->kind == IR_LAYOUT_RECORD && i < layout->count; i++) {
    const IrField *field = ir_field(digest->module, layout->first_field + i);
    IR_DIGEST_FIELDS(IrField, add_string(digest, field->name), ir_digest_layout(digest, field->layout),
                     NUMBER(field->offset));
  }
  return layout->first_field;
}

IrId ir_digest_layout(IrDigest *digest, IrId id) {
  const IrLayout *layout = ir_layout(digest->module, id);
  if (ir_digest_meets(digest, id ? layout : NULL))
    IR_DIGEST_FIELDS(IrLayout, NUMBER(layout->kind), NUMBER(layout->type), add_string(digest, layout->name),
                     NUMBER(layout->size), NUMBER(layout->alignment), ir_digest_layout(digest, layout->element),
                     NUMBER(layout->count), add_fields(digest, layout));
  return id;
}

static IrId add_node(IrDigest *digest, IrId id);

static int64_t add_value(IrDigest *digest, const IrNode *node) {
  switch (node->operation) {
  case IR_ADDRESS:
  case IR_DECLARE: return ir_digest_variable(digest, node->value);
  case IR_FUNCTION: return ir_digest_function(digest, node->value);
  case IR_COPY:
  case IR_ZERO: return ir_digest_layout(digest, node->value);
  case IR_PURE:
  case IR_OPAQUE: return add_string(digest, node->value);
  default: return NUMBER(node->value);
  }
}

static IrId add_children(IrDigest *digest, const IrNode *node) {
  for (uint32_t i = 0; i < node->child_count; i++) add_node(digest, ir_child(digest->module, node, i));
  return node->first_child;
}

static IrId add_node(IrDigest *digest, IrId id) {
  const IrNode *node = ir_node(digest->module, id);
  if (NUMBER(id != IR_NONE))
    IR_DIGEST_FIELDS(IrNode, NUMBER(node->operation), NUMBER(node->type), NUMBER(node->flags),
                     ir_digest_range(digest, node->range), (NUMBER(node->child_count), add_children(digest, node)),
                     node->child_count, add_value(digest, node));
  return id;
}

IrId ir_digest_variable(IrDigest *digest, IrId id) {
  const IrVariable *variable = ir_variable(digest->module, id);
  if (ir_digest_meets(digest, id ? variable : NULL))
    IR_DIGEST_FIELDS(IrVariable, add_string(digest, variable->name), variable->symbol,
                     ir_digest_layout(digest, variable->layout), ir_digest_range(digest, variable->range),
                     NUMBER(variable->space), NUMBER(variable->alignment), NUMBER(variable->read_only),
                     NUMBER(variable->restricted), add_node(digest, variable->initializer));
  return id;
}

static IrId add_parameters(IrDigest *digest, const IrFunction *function) {
  NUMBER(function->parameter_count);
  for (uint32_t i = 0; i < function->parameter_count; i++) ir_digest_variable(digest, function->first_parameter + i);
  return function->first_parameter;
}

IrId ir_digest_function(IrDigest *digest, IrId id) {
  const IrFunction *function = ir_function(digest->module, id);
  if (ir_digest_meets(digest, id ? function : NULL))
    IR_DIGEST_FIELDS(IrFunction, add_string(digest, function->name), add_string(digest, function->symbol),
                     ir_digest_range(digest, function->range), function->last_line, add_node(digest, function->body),
                     add_parameters(digest, function), function->parameter_count, NUMBER(function->result),
                     NUMBER(function->kernel), NUMBER(function->device), NUMBER(function->host),
                     NUMBER(function->hidden_uses), NUMBER(function->address_taken), NUMBER(function->max_threads),
                     NUMBER(function->cluster_blocks), add_string(digest, function->damage));
  return id;
}

IrDigest *ir_digest_new(const IrModule *module) {
  IrDigest *digest = g_new(IrDigest, 1);
  *digest =
      (IrDigest){module, g_byte_array_new(), g_hash_table_new(NULL, NULL), g_array_new(FALSE, FALSE, sizeof(IrLine))};
  NUMBER(module->assumptions->len);
  for (guint i = 0; i < module->assumptions->len; i++) add_string(digest, g_array_index(module->assumptions, IrId, i));
  return digest;
}

int ir_line_compare(const void *first, const void *second) {
  const IrLine *a = first, *b = second;
  int order = a->path == b->path ? 0 : strcmp(a->path, b->path);
  return order != 0 ? order : (a->line > b->line) - (a->line < b->line);
}

static void rank_lines(IrDigest *digest, GArray *distinct) {
  g_autoptr(GArray) sorted = g_array_copy(digest->lines);
  g_array_sort(sorted, ir_line_compare);
  for (guint i = 0; i < sorted->len; i++) {
    const IrLine *line = &g_array_index(sorted, IrLine, i);
    if (i == 0 || ir_line_compare(line - 1, line) != 0) g_array_append_vals(distinct, line, 1);
  }
  for (guint i = 0; i < digest->lines->len; i++) {
    guint rank = 0;
    g_array_binary_search(distinct, &g_array_index(digest->lines, IrLine, i), ir_line_compare, &rank);
    NUMBER(rank);
  }
}

char *ir_digest_finish(IrDigest *digest, GArray *lines) {
  rank_lines(digest, lines);
  char *text = g_compute_checksum_for_data(G_CHECKSUM_SHA256, digest->bytes->data, digest->bytes->len);
  g_byte_array_unref(digest->bytes);
  g_hash_table_unref(digest->numbers);
  g_array_unref(digest->lines);
  g_free(digest);
  return text;
}
