/* An executable with a C library that the runtime does not know. Nothing reads its counters. */
#include "runtime/module/image.h"

void module_enter(const uintptr_t *stack)
{
    (void)stack;
    *own_image()->checks_entries = 0;
}

bool module_system_call(SystemCall *call)
{
    (void)call;
    return false;
}

uint64_t __icc_request(int request, const char *name)
{
    (void)request, (void)name;
    return 0;
}
