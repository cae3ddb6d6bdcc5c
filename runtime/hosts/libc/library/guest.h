/* The guest is the copy of the core that a library carries, for a plain host. */
#ifndef ICC_RUNTIME_GUEST_H
#define ICC_RUNTIME_GUEST_H

#include <link.h>
#include <stdbool.h>

/* The guest's entry point. False if it cannot run here. */
typedef bool GuestStart(const struct r_debug *loader, char *const *environment,
                        const char *is_single_threaded);

/* Copies the guest to memory that outlasts the library. NULL on failure. */
GuestStart *load_guest(void);

#endif
