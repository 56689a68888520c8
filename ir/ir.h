/* The typed, structured IR of one translation unit, host and device code alike.
 *
 * It knows nothing of C++ or libclang. Every variable is an object in memory, reached through IR_ADDRESS; only scalars
 * are values, and aggregates move by IR_COPY. Control flow is scopes, leaves and loops, so there are no jumps. A module
 * is flat arrays whose entries refer to each other by index, and index 0 of each array means "none". */
#ifndef PARASOT_IR_IR_H
#define PARASOT_IR_IR_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "ir/operations.h"

typedef uint32_t IrId;
enum { IR_NONE = 0 };

typedef struct {
  IrId path;    /* string: as the compiler found the file */
  bool library; /* a bundled, toolkit or system header: findings inside it are placed at the user's call */
} IrFile;

/* Lines and byte columns count from 1; the end column is one past the last byte. */
typedef struct {
  IrId file;
  uint32_t line, column, end_line, end_column;
} IrRange;

typedef enum { IR_LAYOUT_SCALAR, IR_LAYOUT_ARRAY, IR_LAYOUT_RECORD } IrLayoutKind;

/* The shape of an object. A reference is a pointer; a base class is a field with no name; union members overlap. */
typedef struct {
  IrLayoutKind kind;
  IrType type; /* of a scalar */
  IrId name;   /* string: the type as a person writes it, without qualifiers */
  uint64_t size;
  uint32_t alignment;
  IrId element;     /* layout of an array's element, or of what a pointer points at (none if void or incomplete) */
  uint64_t count;   /* an array's elements (0 if unsized), or a record's fields */
  IrId first_field; /* a record's fields are consecutive */
} IrLayout;

typedef struct {
  IrId name, layout;
  uint64_t offset;
} IrField;

typedef enum {
  IR_SPACE_LOCAL,          /* a parameter, automatic variable or temporary of one function */
  IR_SPACE_SHARED,         /* a static __shared__ variable */
  IR_SPACE_DYNAMIC_SHARED, /* extern __shared__: all of these are one object */
  IR_SPACE_GLOBAL,         /* __device__, __managed__, or static in device code */
  IR_SPACE_CONSTANT,       /* __constant__ */
  IR_SPACE_HOST,           /* any other static storage; device code may read those that are read-only */
  IR_SPACE_THREAD_INDEX,   /* the four built-in variables, each three IR_U32 that the engines fill in */
  IR_SPACE_BLOCK_INDEX,
  IR_SPACE_BLOCK_DIM,
  IR_SPACE_GRID_DIM,
} IrSpace;

typedef struct {
  IrId name;   /* string; none for a temporary */
  IrId symbol; /* string: the same in every file that names this host variable; none if only one can */
  IrId layout, range;
  IrSpace space;
  uint32_t alignment; /* that of the layout, or more where the declaration asks for it */
  bool read_only;     /* declared const or constexpr */
  bool restricted;    /* a __restrict__ pointer */
  /* Static storage only: a statement that stores the first value into zeroed memory; none if the variable is defined
   * elsewhere. An engine runs it before the variable's first use. It may use temporaries, which it declares. */
  IrId initializer;
} IrVariable;

typedef struct {
  IrId name;   /* string, for people: `reduce<float, 256>` */
  IrId symbol; /* string: the mangled name of a kernel, or of a host function that other files can call; else none */
  IrId range;  /* of the name in its definition */
  uint32_t last_line;
  /* None where no definition is lowered. A call then returns an unknown value and may write whatever its arguments
   * reach, except through arguments marked IR_FLAG_READ_ONLY; in device code it may do anything. */
  IrId body;
  IrId first_parameter; /* variables, consecutive */
  uint32_t parameter_count;
  IrType result; /* an aggregate is returned through a first parameter that points at the caller's storage */
  bool kernel, device, host;
  /* Host code that this module does not show may call or launch it: its address escapes to code that was not lowered,
   * or a use may have been lost to a parse error. */
  bool hidden_uses;
  bool address_taken;      /* by host code, other than to call or launch it on the spot */
  uint32_t max_threads;    /* from __launch_bounds__, else 0 */
  uint32_t cluster_blocks; /* from __cluster_dims__, else 0 */
  IrId damage;             /* string: why this kernel cannot be analysed (it has no body then) */
} IrFunction;

/* The damage of a kernel that is only declared. */
#define IR_DEFINED_ELSEWHERE "its definition is not in this file"

typedef struct {
  uint8_t operation; /* IrOperation */
  uint8_t type;      /* IrType of the result */
  uint16_t flags;    /* IrFlag */
  IrId range;
  IrId first_child; /* index into children */
  uint32_t child_count;
  int64_t value; /* see IR_OPERATIONS */
} IrNode;

typedef struct IrSyntax IrSyntax;

/* Nodes form trees: none has two parents. */
typedef struct {
  GArray *files, *ranges, *layouts, *fields, *variables, *functions, *nodes, *children;
  GString *strings;    /* a string's ID is its offset here; ID 0 is "" */
  GArray *assumptions; /* strings: what every proof about this module rests on, such as a header that was missing */
  IrSyntax *syntax;    /* or NULL */
  GDestroyNotify free_syntax;
} IrModule;

IrModule *ir_module_new(void);
void ir_module_free(IrModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IrModule, ir_module_free)

/* Appends one entry to one of a module's arrays. Pointers into that array do not survive it. */
IrId ir_append(GArray *array, const void *entry);
IrId ir_add_string(IrModule *module, const char *text);
IrId ir_add_node(IrModule *module, IrNode node, const IrId *children, uint32_t count);

#define IR_ACCESSOR(Type, one, many)                                                                                   \
  static inline const Type *ir_##one(const IrModule *module, IrId id) { return &g_array_index(module->many, Type, id); }
IR_ACCESSOR(IrFile, file, files)
IR_ACCESSOR(IrRange, range, ranges)
IR_ACCESSOR(IrLayout, layout, layouts)
IR_ACCESSOR(IrField, field, fields)
IR_ACCESSOR(IrVariable, variable, variables)
IR_ACCESSOR(IrFunction, function, functions)
IR_ACCESSOR(IrNode, node, nodes)

static inline const char *ir_string(const IrModule *module, IrId id) { return module->strings->str + id; }
static inline IrId ir_child(const IrModule *module, const IrNode *node, uint32_t index) {
  return g_array_index(module->children, IrId, node->first_child + index);
}

/* Where a finding about `node` belongs: its own range in the user's code, else `outer`, the place of the call that led
 * into the library. A node and its place together are a *site*, by which the prover and replay name one operation. */
IrId ir_place(const IrModule *module, const IrNode *node, IrId outer);

/* Calls `visit` for each scalar of a layout, in order of declaration. `path` is like `.rows` or `[2].x`. */
typedef void (*IrScalarVisitor)(const IrLayout *scalar, uint64_t offset, const char *path, void *data);
void ir_visit_scalars(const IrModule *module, IrId layout, IrScalarVisitor visit, void *data);

/* The width of the accesses that IR_COPY and IR_ZERO of a layout make in shared and global memory. */
static inline uint32_t ir_copy_width(const IrLayout *layout) { return CLAMP(layout->alignment, 1, 16); }

void ir_print(const IrModule *module, GString *out);

#endif
