/* What the optional modes do around a signal's handler. `thread` may be NULL. */
#ifndef ICC_RUNTIME_INTERRUPTION_H
#define ICC_RUNTIME_INTERRUPTION_H

#include "runtime/modes/call_graph/handler_frames.h"
#include "runtime/threads/stops.h"

typedef struct {
    SavedWord mark;
    HandlerFrame frame;
} Interruption;

/* First of all: takes a context out of any hook, to just after its call, and does the hook's work.
 */
void modes_leave_hook(ucontext_t *context, bool has_faulted);

/* The first two come between a signal's two stops, and the third after them. `own` is the context
 * that the kernel made for this signal. */
Interruption modes_begin_handler(Thread *thread, const Position *position,
                                 const ucontext_t *interrupted, const ucontext_t *own);
void modes_end_handler(Thread *thread, const Position *position, const Interruption *interruption);
void modes_resume(Thread *thread, const ucontext_t *resumed, const Interruption *interruption);

#endif
