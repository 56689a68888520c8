/* Finds the functions of a translation unit that are lowered for their own sake, and owns the state of doing so. */
#include "frontend/unit.h"

#include "frontend/syntax.h"
#include "ir/escape.h"

typedef struct {
  Lowering *lowering;
  GArray *functions, *kernel_templates, *variables;
} Survey;

static void note_instance(Lowering *lowering, CXCursor method) {
  void *owner = cursor_key(clang_getCursorSemanticParent(method));
  GArray *methods = g_hash_table_lookup(lowering->instances, owner);
  if (!methods) g_hash_table_insert(lowering->instances, owner, methods = g_array_new(FALSE, FALSE, sizeof(CXCursor)));
  g_array_append_val(methods, method);
}

static bool in_template(CXCursor function) {
  CXCursor scope = clang_getCursorSemanticParent(function);
  while (cursor_is_record(scope)) scope = clang_getCursorSemanticParent(scope);
  return scope.kind == CXCursor_ClassTemplate || scope.kind == CXCursor_ClassTemplatePartialSpecialization;
}

/* Two constants of one name, in different namespaces, leave the name without a meaning. */
static void note_constant(Lowering *lowering, CXCursor variable) {
  if (!clang_isConstQualifiedType(cursor_type(variable))) return;
  char *name = cursor_string(clang_getCursorSpelling(variable));
  bool again = g_hash_table_contains(lowering->constants, name);
  g_hash_table_insert(lowering->constants, name, again ? NULL : g_memdup2(&variable, sizeof variable));
}

/* The index is made so that the unit's children include every instantiated function. */
static enum CXChildVisitResult survey_declaration(CXCursor cursor, CXCursor parent, CXClientData data) {
  Survey *survey = data;
  bool function = cursor_is_function(cursor);
  if (function && cursor.kind != CXCursor_FunctionDecl && parent.kind == CXCursor_TranslationUnit &&
      !cursor_missing(clang_getSpecializedCursorTemplate(cursor)))
    note_instance(survey->lowering, cursor);
  bool scope = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec || cursor_is_record(cursor);
  if (!function && !scope && cursor.kind != CXCursor_FunctionTemplate && cursor.kind != CXCursor_VarDecl)
    return CXChildVisit_Continue;
  if (source_is_library(survey->lowering, cursor))
    return cursor.kind == CXCursor_LinkageSpec ? CXChildVisit_Recurse : CXChildVisit_Continue;
  if (cursor.kind == CXCursor_VarDecl && !cursor_is_record(parent)) note_constant(survey->lowering, cursor);
  if (cursor.kind == CXCursor_VarDecl && !in_template(cursor)) g_array_append_val(survey->variables, cursor);
  if (scope) return CXChildVisit_Recurse;
  if (!clang_isCursorDefinition(cursor)) return CXChildVisit_Continue;
  if (function && !in_template(cursor)) g_array_append_val(survey->functions, cursor);
  if (cursor.kind == CXCursor_FunctionTemplate && cursor_has(cursor, CXCursor_CUDAGlobalAttr))
    g_array_append_val(survey->kernel_templates, cursor);
  return CXChildVisit_Continue;
}

static void add_damaged(Lowering *lowering, const char *name, IrId range, const char *reason) {
  IrFunction function = {.name = emit_string(lowering, name), .range = range, .kernel = true, .device = true};
  function.damage = emit_string(lowering, reason);
  ir_append(lowering->module->functions, &function);
}

static void add_unused_templates(const Survey *survey, GPtrArray *instances) {
  Lowering *lowering = survey->lowering;
  g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
  for (guint i = 1; i < lowering->functions->len; i++) {
    const Callee *callee = lowering->functions->pdata[i];
    if (callee->kernel) g_hash_table_add(used, cursor_key(clang_getSpecializedCursorTemplate(callee->cursor)));
  }
  for (guint i = 0; i < survey->kernel_templates->len; i++) {
    CXCursor pattern = CURSOR_AT(survey->kernel_templates, i);
    if (g_hash_table_contains(used, cursor_key(pattern))) continue;
    g_autoptr(GArray) children = cursor_template_parameters(pattern);
    g_autoptr(GString) parameters = g_string_new(NULL);
    for (guint j = 0; j < children->len; j++) {
      g_autofree char *name = cursor_string(clang_getCursorSpelling(CURSOR_AT(children, j)));
      g_string_append_printf(parameters, "%s%s", parameters->len ? "," : "", name);
    }
    g_autofree char *name = cursor_string(clang_getCursorSpelling(pattern));
    g_autofree char *reason = g_strdup_printf(
        "this file never instantiates the template; choose an instance with --kernel '%s<%s>'", name, parameters->str);
    const char *fault = function_fault(lowering, pattern);
    if (!fault) instances_suggest(lowering->repair, pattern, instances);
    add_damaged(lowering, name, source_name_range(lowering, pattern), fault ? fault : reason);
  }
}

static void add_repairs(Lowering *lowering) {
  const Repair *repair = lowering->repair;
  CXTranslationUnit unit = repair->outline->unit;
  for (guint i = 0; i < repair->losses->len; i++) {
    const RepairLoss *loss = &g_array_index(repair->losses, RepairLoss, i);
    CXFile file = clang_getFile(unit, loss->path);
    CXSourceRange name = clang_getRange(clang_getLocationForOffset(unit, file, loss->offset),
                                        clang_getLocationForOffset(unit, file, loss->offset + strlen(loss->name)));
    add_damaged(lowering, loss->name, source_range(lowering, name), loss->reason);
  }
  for (guint i = 0; i < repair->assumptions->len; i++) {
    IrId assumption = emit_string(lowering, repair->assumptions->pdata[i]);
    ir_append(lowering->module->assumptions, &assumption);
  }
}

/* What device code may call is lowered only if it is called, but a library may be all that calls a lambda. */
static bool is_root(const Callee *callee) {
  if (!callee->defined || g_str_equal(callee->name, PARSER_INSTANCE_NAME)) return callee->kernel;
  return callee->kernel || !callee->device ||
         (callee->host && lambda_is_closure(cursor_type(clang_getCursorSemanticParent(callee->cursor))));
}

typedef struct {
  Lowering *lowering;
  bool used; /* a function here uses the variable, so launches through it are followed */
} Initializer;

static enum CXChildVisitResult hide_function(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data) {
  const Initializer *initializer = data;
  Lowering *lowering = initializer->lowering;
  CXCursor named = clang_getCursorReferenced(cursor);
  if (!clang_isExpression(cursor.kind) || !cursor_is_function(named) || source_is_library(lowering, named))
    return CXChildVisit_Recurse;
  Callee *callee = function_callee(lowering, named);
  if (callee->kernel ? !initializer->used : !callee->device) {
    IrId id = function_require(lowering, callee);
    function_entry(lowering, id)->hidden_uses = true;
  }
  return CXChildVisit_Recurse;
}

/* A variable may register a launcher with code that is out of view, or call it before main. */
static void hide_functions_in_initializers(Lowering *lowering, const GArray *variables) {
  for (guint i = 0; i < variables->len; i++) {
    Initializer initializer = {lowering, g_hash_table_contains(lowering->statics, cursor_key(CURSOR_AT(variables, i)))};
    clang_visitChildren(CURSOR_AT(variables, i), hide_function, &initializer);
  }
  function_lower_queued(lowering);
}

static guint hash_range(const void *key) {
  const IrRange *range = key;
  return (((range->file * 1021 + range->line) * 131 + range->column) * 31 + range->end_line) * 131 + range->end_column;
}

static gboolean equal_ranges(const void *first, const void *second) { return !memcmp(first, second, sizeof(IrRange)); }

static void free_array(void *array) { g_array_unref(array); }

static void finish(Lowering *lowering) {
  GHashTable *tables[] = {lowering->strings,   lowering->files,    lowering->ranges,  lowering->layouts,
                          lowering->statics,   lowering->callees,  lowering->records, lowering->captures,
                          lowering->instances, lowering->constants};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) g_hash_table_unref(tables[i]);
  g_ptr_array_unref(lowering->functions);
  g_array_unref(lowering->pending_statics);
  g_array_unref(lowering->steps);
}

IrModule *unit_lower(const Repair *repair, GPtrArray *instances) {
  Lowering lowering = {.repair = repair,
                       .module = ir_module_new(),
                       .strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .files = g_hash_table_new(NULL, NULL),
                       .ranges = g_hash_table_new_full(hash_range, equal_ranges, g_free, NULL),
                       .layouts = g_hash_table_new(NULL, NULL),
                       .statics = g_hash_table_new(NULL, NULL),
                       .callees = g_hash_table_new_full(NULL, NULL, NULL, function_free_callee),
                       .records = g_hash_table_new_full(NULL, NULL, NULL, record_free),
                       .captures = g_hash_table_new_full(NULL, NULL, NULL, free_array),
                       .instances = g_hash_table_new_full(NULL, NULL, NULL, free_array),
                       .constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                       .functions = g_ptr_array_new(),
                       .pending_statics = g_array_new(FALSE, FALSE, sizeof(CXCursor)),
                       .steps = g_array_sized_new(FALSE, FALSE, sizeof(IrId), 64)};
  g_ptr_array_add(lowering.functions, NULL);
  g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(CXCursor));
  g_autoptr(GArray) kernel_templates = g_array_new(FALSE, FALSE, sizeof(CXCursor));
  g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(CXCursor));
  Survey survey = {&lowering, functions, kernel_templates, variables};
  clang_visitChildren(clang_getTranslationUnitCursor(repair->outline->unit), survey_declaration, &survey);
  for (guint i = 0; i < functions->len; i++) {
    Callee *callee = function_callee(&lowering, CURSOR_AT(functions, i));
    if (is_root(callee)) function_require(&lowering, callee);
  }
  function_lower_queued(&lowering);
  hide_functions_in_initializers(&lowering, variables);
  add_unused_templates(&survey, instances);
  add_repairs(&lowering);
  ir_mark_escapes(lowering.module);
  lowering.module->syntax = view_make(&lowering, functions, variables);
  lowering.module->free_syntax = syntax_free;
  finish(&lowering);
  return lowering.module;
}
