/* An executable with libc. Until the core starts there is one thread, which needs no help. */
#include "runtime/control/requests.h"
#include "runtime/control/routes.h"
#include "runtime/module/image.h"

void module_enter(const uintptr_t *stack)
{
    (void)stack;
}

bool module_system_call(SystemCall *call)
{
    return route_system_call(call);
}

uint64_t __icc_request(int request, const char *name)
{
    return serve_request(request, name);
}
