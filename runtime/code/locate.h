/* What an address of a module's code stands for. */
#ifndef ICC_RUNTIME_LOCATE_H
#define ICC_RUNTIME_LOCATE_H

#include "format/solve.h"
#include "runtime/code/modules.h"

/* Where a thread stands. */
typedef struct {
    CodeAddress address;
    Registers registers;
} Position;

IccPlace locate(CodeAddress address);

/* The loop that a register counts at this place, or NULL. */
const IccInduction *induction_at(IccPlace place);

#endif
