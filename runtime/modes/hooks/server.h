/* Does for the hooks in hooks.S what they cannot do in a few instructions. */
#ifndef ICC_RUNTIME_SERVER_H
#define ICC_RUNTIME_SERVER_H

#include "runtime/modes/call_graph/frames.h"

/* What is left for the hook to do: enter `site` if there is one, or else leave the frames at the
 * stack pointer that it was given. Nothing, if `calls` is NULL. */
typedef struct {
    const Site *site;
    Calls *calls;
} HookAnswer;

/* `stack` points to the hook's return address. `thread` may be NULL. */
HookAnswer serve_hook(Thread *thread, const Image *image, const uintptr_t *stack)
    __attribute__((visibility("hidden")));

/* The registers as a hook found them, from what it has saved for the server. */
Registers saved_registers(const uintptr_t *stack);

/* Takes a context out of any hook of hooks.S, to just after the call, and does the hook's work. */
void leave_hook(ucontext_t *context, bool has_faulted);

/* Does all the work of the hook that returns to `pc`, with signals blocked. */
void run_hook(const Image *image, uintptr_t pc, uintptr_t stack_above, const Registers *registers);

/* The code of server.c. */
extern const char hook_server_start[] __attribute__((visibility("hidden")));
extern const char hook_server_end[] __attribute__((visibility("hidden")));

#endif
