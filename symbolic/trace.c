#include "symbolic/trace.h"

const Object *pointer_object(Term pointer) {
  const Object *found = NULL;
  for (uint32_t i = 0; pointer->sources & SOURCE_ADDRESS && i < term_monomial_count(pointer); i++) {
    if (!term_has_role(term_monomial(pointer, i), ROLE_BASE)) continue;
    const Object *object = term_monomial(pointer, i)->symbol->data;
    if (found || term_coefficient(pointer, i) != object->alignment) return NULL;
    found = object;
  }
  return found;
}

Term geometry_rank(const Geometry *geometry, const Term thread[3]) {
  Term row = term_add(term_multiply(thread[2], geometry->block_size[1]), thread[1]);
  return term_add(term_multiply(row, geometry->block_size[0]), thread[0]);
}

Term geometry_thread_count(const Geometry *geometry) {
  return term_multiply(term_multiply(geometry->block_size[0], geometry->block_size[1]), geometry->block_size[2]);
}

const char *space_name(Space space) { return (const char *[]){"local", "shared", "global", "constant"}[space]; }
const char *access_kind_name(AccessKind kind) { return (const char *[]){"read", "write", "atomic"}[kind]; }

static void print_event(const Event *event, GString *out) {
  switch (event->kind) {
  case EVENT_ACCESS:
    g_string_append_printf(out, "%s %s %s, %s bytes at %s, phase %s", access_kind_name(event->access.kind),
                           space_name(event->access.object->space), event->access.object->name,
                           term_text(event->access.size), term_text(event->access.offset),
                           term_text(event->counts[COUNT_BARRIERS]));
    break;
  case EVENT_BARRIER: g_string_append(out, event->meeting.whole_grid ? "grid barrier" : "barrier"); break;
  case EVENT_WARP: g_string_append_printf(out, "warp operation, mask %s", term_text(event->meeting.mask)); break;
  case EVENT_FENCE: g_string_append(out, "fence"); break;
  case EVENT_BRANCH: g_string_append_printf(out, "branch on %s", term_text(event->condition)); break;
  case EVENT_ASSUMPTION: g_string_append_printf(out, "assume %s", term_text(event->condition)); break;
  case EVENT_EXIT: g_string_append(out, "return"); break;
  case EVENT_WRAP:
    g_string_append_printf(out, "%s %s: %s",
                           event->wrap.exact == event->wrap.wrapped ? "assumed to fit" : "may wrap in",
                           ir_type_name(event->wrap.type), term_text(event->wrap.exact));
    break;
  case EVENT_OPAQUE: g_string_append_printf(out, "opaque: %s", event->opaque.reason); break;
  }
}

void trace_print(const IrModule *module, const Trace *trace, GString *out) {
  for (guint i = 0; i < trace->events->len; i++) {
    const Event *event = trace_event(trace, i);
    g_string_append_printf(out, "  line %u: ", ir_range(module, event->place)->line);
    print_event(event, out);
    if (!term_is_true(event->guard)) g_string_append_printf(out, "\n      if %s", term_text(event->guard));
    g_string_append_c(out, '\n');
  }
}

bool term_scales_wide_load(Term monomial) {
  for (uint32_t i = 0; term_factor_count(monomial) == 2 && i < 2; i++) {
    Term index = monomial->operands[i], stride = monomial->operands[1 - i];
    const Load *load = term_has_role(index, ROLE_LOAD) ? index->symbol->data : NULL;
    if (load && load->object->space == SPACE_GLOBAL && index->high > UINT32_MAX && stride->sources & SOURCE_FREE &&
        !(stride->sources & (SOURCE_VARYING | SOURCE_DATA)))
      return true;
  }
  return false;
}
