/* What an address of a module's code stands for. */
#ifndef ICC_RUNTIME_LOCATE_H
#define ICC_RUNTIME_LOCATE_H

#include "format/locate.h"
#include "format/solve.h"
#include "runtime/code/modules.h"

/* Where a thread stands. */
typedef struct {
    CodeAddress address;
    Registers registers;
} Position;

IccPlace locate(CodeAddress address);

static inline IccStop stop_at(CodeAddress address, int64_t count)
{
    const IccPlace place = locate(address);
    return (IccStop){place.plan, {place.node, place.instruction, count}};
}

#endif
