/* The core in a process with a shared libc. libc's calls of its own functions pass no hook, so each
 * member of a family needs one. docs/runtime-hooks.md gives the reason for each. */
#ifndef ICC_RUNTIME_DYNAMIC_H
#define ICC_RUNTIME_DYNAMIC_H

#include "runtime/hosts/hooks.h"
#include "runtime/hosts/redirect.h"

extern const Hook ending_hooks[], process_hooks[], signal_hooks[], thread_hooks[];

typedef struct {
    const struct r_debug *loader;
    char *const *environment;
    const char *is_single_threaded;
    bool is_plain;
} DynamicHost;

/* False if the core cannot run here. */
bool start_dynamic(const DynamicHost *description);

#endif
