/* Starts the core in a process with a shared libc. */
#ifndef ICC_RUNTIME_DYNAMIC_H
#define ICC_RUNTIME_DYNAMIC_H

#include <link.h>
#include <stdbool.h>

typedef struct {
    const struct r_debug *loader;
    char *const *environment;
    const char *is_single_threaded;
    bool is_plain;
} DynamicHost;

/* False if the core cannot run here. */
bool start_dynamic(const DynamicHost *description);

#endif
