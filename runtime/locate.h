/* What an address of a module's code stands for. */
#ifndef ICC_RUNTIME_LOCATE_H
#define ICC_RUNTIME_LOCATE_H

#include "format/solve.h"
#include "runtime/modules.h"

IccPlace locate(CodeAddress address);

/* The loop that a register counts at this place, or NULL. */
const IccInduction *stride_at(IccPlace place);

#endif
