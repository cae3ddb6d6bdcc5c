/* The system calls that the runtime must see, by whichever way the program makes them. */
#ifndef ICC_RUNTIME_ROUTES_H
#define ICC_RUNTIME_ROUTES_H

#include "runtime/module/image.h"

/* Returns true if it has made the call. Otherwise the caller goes on to make it. */
bool route_system_call(SystemCall *call);

/* Whether an exec needs a report. One that is bound to fail does not. */
bool may_execute(int folder, const char *path);

#endif
