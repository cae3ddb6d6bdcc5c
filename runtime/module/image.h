/* What passes between a module (an executable or library) and the process's one core. */
#ifndef ICC_RUNTIME_IMAGE_H
#define ICC_RUNTIME_IMAGE_H

#include "runtime/module/image_modes.h"
#include "runtime/system/kernel.h"

#include <signal.h>

typedef struct Module Module;

/* Calls a signal's handler from a frame that an unwinder takes for the kernel's own call. */
typedef void HandlerCall(int number, siginfo_t *info, ucontext_t *context, uintptr_t handler);

/* One loading of a module. It lies in the module's own memory. */
typedef struct {
    const char *plans;
    size_t plan_bytes;
    char *counters;
    size_t counter_bytes; /* whole pages */
    uintptr_t hook, hook_end;
    volatile uint8_t *checks_entries;
    /* If not 0, where libc keeps a thread's id, from the thread pointer. A thread that has passed
     * the entry check once is known by it, and passes quickly. */
    volatile intptr_t *thread_id_place;
    ImageModes modes;
    bool uses_header; /* some source of it includes <icc.h> */

    /* Filled by the core. */
    Module *module;
    uint64_t stamp; /* differs from whatever lies here once the module is unloaded */

    /* A library that was built by version 0.1.0 ends here. */
    volatile uint8_t *routes_calls; /* whether system calls in its code go to the core */
    HandlerCall *call_handler;
} Image;

typedef struct {
    long number; /* replaced by the result if the runtime makes the call itself */
    long arguments[6];
    uintptr_t pc;
} SystemCall;

typedef struct {
    void (*add)(Image *image, const char *path);
    void (*close)(Image *image);
    void (*enter)(const Image *image);
    bool (*route)(SystemCall *call);
    uint64_t (*request)(int request, const char *name);
} Core;

/* The module that this code is linked into. */
Image *own_image(void);

/* Each kind of module defines these for module.S. `stack` points to the entry check's return
 * address. The second is true if it made the call. */
void module_enter(const uintptr_t *stack);
bool module_system_call(SystemCall *call);

/* Each kind defines this too, for <icc.h>. */
__attribute__((visibility("hidden"))) uint64_t __icc_request(int request, const char *name);

#endif
