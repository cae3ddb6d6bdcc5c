/* The core of a plain host. Each counted library carries a copy of this, as a shared object that
 * imports nothing, and the first to start loads it: see load_guest.c. */
#include "runtime/hosts/libc/library/guest.h"

#include "runtime/hosts/libc/dynamic/dynamic.h"

GuestStart start_guest;

bool start_guest(const struct r_debug *loader, char *const *environment,
                 const char *is_single_threaded)
{
    return start_dynamic(&(DynamicHost){loader, environment, is_single_threaded, true});
}
