/* Signal handlers in the call graph. Each is called by the function that it interrupts. */
#ifndef ICC_RUNTIME_HANDLER_FRAMES_H
#define ICC_RUNTIME_HANDLER_FRAMES_H

#include "runtime/modes/total/running_total.h"

typedef struct {
    const Calls *calls; /* NULL if there is nothing to undo */
    uint32_t outer_handlers;
    uintptr_t returning_sp; /* of the frames that a hook had left, just before their return */
    RunningTotal *total;    /* of the interrupted function, or NULL */
    int64_t jump;
} HandlerFrame;

/* The first two come between a signal's two stops, and the third after them. `thread` may be NULL.
 * `own` is the context that the kernel made for this signal. */
HandlerFrame begin_handler(Thread *thread, const ucontext_t *interrupted, const ucontext_t *own);
void end_handler(Thread *thread, const HandlerFrame *frame);
void resume_return(Thread *thread, const ucontext_t *resumed, const HandlerFrame *frame);

#endif
