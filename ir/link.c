/* A module is flat arrays, so linking is appending them and moving every index. */
#include "ir/link.h"

enum { FILES, RANGES, LAYOUTS, FIELDS, VARIABLES, FUNCTIONS, NODES, CHILDREN, ASSUMPTIONS, ARRAY_COUNT };

static GArray *array_of(const IrModule *module, int kind) {
  return (GArray *[ARRAY_COUNT]){module->files,  module->ranges,    module->layouts,
                                 module->fields, module->variables, module->functions,
                                 module->nodes,  module->children,  module->assumptions}[kind];
}

GVariant *ir_pack(const IrModule *module) {
  GVariant *parts[ARRAY_COUNT + 1];
  for (int kind = 0; kind < ARRAY_COUNT; kind++) {
    GArray *array = array_of(module, kind);
    parts[kind] = g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, array->data,
                                            (size_t)array->len * g_array_get_element_size(array), 1);
  }
  parts[ARRAY_COUNT] = g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, module->strings->str, module->strings->len, 1);
  return g_variant_new_array(NULL, parts, G_N_ELEMENTS(parts));
}

IrModule *ir_unpack(GVariant *packed) {
  IrModule *module = ir_module_new();
  for (int kind = 0; kind <= ARRAY_COUNT; kind++) {
    g_autoptr(GVariant) part = g_variant_get_child_value(packed, kind);
    size_t size = 0;
    const char *bytes = g_variant_get_fixed_array(part, &size, 1);
    if (kind == ARRAY_COUNT)
      g_string_append_len(g_string_truncate(module->strings, 0), bytes, (gssize)size);
    else
      g_array_append_vals(g_array_set_size(array_of(module, kind), 0), bytes,
                          size / g_array_get_element_size(array_of(module, kind)));
  }
  return module;
}

typedef struct {
  IrModule *module;
  IrId starts[ARRAY_COUNT], first_string; /* where the caller's entries now begin */
  IrId *variables, *functions;            /* by the caller's ID: the one that stands for it */
} Link;

static void move(const Link *link, int kind, IrId *id) { *id += *id ? link->starts[kind] : 0; }
static void move_string(const Link *link, IrId *id) { *id += *id ? link->first_string : 0; }

#define EACH_ADDED(Type, entry, link, kind)                                                                            \
  for (__typeof__(Type) *(entry) = (Type *)array_of((link)->module, kind)->data + (link)->starts[kind];                \
       (entry) < (Type *)array_of((link)->module, kind)->data + array_of((link)->module, kind)->len; (entry)++)

static void move_declarations(const Link *link) {
  EACH_ADDED(IrFile, file, link, FILES) move_string(link, &file->path);
  EACH_ADDED(IrRange, range, link, RANGES) move(link, FILES, &range->file);
  EACH_ADDED(IrId, assumption, link, ASSUMPTIONS) move_string(link, assumption);
  EACH_ADDED(IrLayout, layout, link, LAYOUTS) {
    move_string(link, &layout->name);
    move(link, LAYOUTS, &layout->element);
    move(link, FIELDS, &layout->first_field);
  }
  EACH_ADDED(IrField, field, link, FIELDS) {
    move_string(link, &field->name);
    move(link, LAYOUTS, &field->layout);
  }
  EACH_ADDED(IrVariable, variable, link, VARIABLES) {
    move_string(link, &variable->name);
    move_string(link, &variable->symbol);
    move(link, LAYOUTS, &variable->layout);
    move(link, RANGES, &variable->range);
    move(link, NODES, &variable->initializer);
  }
  EACH_ADDED(IrFunction, function, link, FUNCTIONS) {
    move_string(link, &function->name);
    move_string(link, &function->symbol);
    move_string(link, &function->damage);
    move(link, RANGES, &function->range);
    move(link, NODES, &function->body);
    move(link, VARIABLES, &function->first_parameter);
  }
}

static void move_nodes(const Link *link) {
  EACH_ADDED(IrId, child, link, CHILDREN) move(link, NODES, child);
  EACH_ADDED(IrNode, node, link, NODES) {
    move(link, RANGES, &node->range);
    node->first_child += link->starts[CHILDREN];
    switch (node->operation) {
    case IR_ADDRESS:
    case IR_DECLARE: node->value = link->variables[node->value]; break;
    case IR_FUNCTION: node->value = link->functions[node->value]; break;
    case IR_COPY:
    case IR_ZERO: node->value += node->value ? link->starts[LAYOUTS] : 0; break;
    case IR_PURE:
    case IR_OPAQUE: node->value += node->value ? link->first_string : 0; break;
    default: break;
    }
  }
}

/* The ID that an earlier entry with this symbol has, else `id`. */
static IrId first_with(GHashTable *symbols, const IrModule *module, IrId symbol, IrId id) {
  void *known = symbol ? g_hash_table_lookup(symbols, ir_string(module, symbol)) : NULL;
  if (symbol && !known) g_hash_table_insert(symbols, (char *)ir_string(module, symbol), GUINT_TO_POINTER(id));
  return known ? GPOINTER_TO_UINT(known) : id;
}

static void join_variables(const Link *link) {
  g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
  IrVariable *all = (IrVariable *)link->module->variables->data;
  for (IrId id = 1; id < link->module->variables->len; id++) {
    IrId first = first_with(symbols, link->module, all[id].symbol, id);
    if (id < link->starts[VARIABLES]) continue;
    link->variables[id - link->starts[VARIABLES]] = first;
    if (!all[first].initializer) all[first] = all[id];
  }
}

static bool is_declaration(const IrModule *module, const IrFunction *function) {
  return !function->body &&
         (!function->damage || g_str_equal(ir_string(module, function->damage), IR_DEFINED_ELSEWHERE));
}

/* What both define, such as a header's inline function, stays apart, so that no launch is found twice. */
static void join_functions(const Link *link) {
  g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
  IrFunction *all = (IrFunction *)link->module->functions->data;
  for (IrId id = 1; id < link->module->functions->len; id++) {
    IrId first = first_with(symbols, link->module, all[id].symbol, id);
    if (id < link->starts[FUNCTIONS]) continue;
    bool gives = !all[id].kernel && all[id].body && is_declaration(link->module, &all[first]);
    bool joins = first != id && (gives || is_declaration(link->module, &all[id]));
    link->functions[id - link->starts[FUNCTIONS]] = joins ? first : id;
    bool hidden = all[first].hidden_uses || all[id].hidden_uses;
    bool taken = all[first].address_taken || all[id].address_taken;
    if (gives) all[first] = all[id];
    if (joins) all[first].hidden_uses = hidden;
    if (joins) all[first].address_taken = taken;
    if (joins || all[id].kernel) all[id].body = all[id].damage = all[id].symbol = IR_NONE;
  }
}

void ir_link(IrModule *module, const IrModule *caller) {
  g_autofree IrId *variables = g_new0(IrId, caller->variables->len), *functions = g_new0(IrId, caller->functions->len);
  Link link = {module, {0}, module->strings->len, variables, functions};
  g_string_append_len(module->strings, caller->strings->str, (gssize)caller->strings->len);
  for (int kind = 0; kind < ARRAY_COUNT; kind++) {
    link.starts[kind] = array_of(module, kind)->len;
    g_array_append_vals(array_of(module, kind), array_of(caller, kind)->data, array_of(caller, kind)->len);
  }
  move_declarations(&link);
  join_variables(&link);
  join_functions(&link);
  move_nodes(&link);
}
