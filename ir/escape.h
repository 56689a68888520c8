/* Which functions code out of view may get hold of. */
#ifndef PARASOT_IR_ESCAPE_H
#define PARASOT_IR_ESCAPE_H

#include "ir/ir.h"

/* Sets `address_taken`, and adds to `hidden_uses`. */
void ir_mark_escapes(IrModule *module);

#endif
