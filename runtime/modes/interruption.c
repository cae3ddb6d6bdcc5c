#include "runtime/modes/interruption.h"

#include "runtime/modes/hooks/server.h"

void modes_leave_hook(ucontext_t *context, bool has_faulted)
{
    leave_hook(context, has_faulted);
}

Interruption modes_begin_handler(Thread *thread, const Position *position,
                                 const ucontext_t *interrupted, const ucontext_t *own)
{
    const SavedWord mark = save_word(mark_at(thread, position->address));
    return (Interruption){mark, begin_handler(thread, interrupted, own)};
}

void modes_end_handler(Thread *thread, const Position *position, const Interruption *interruption)
{
    end_handler(thread, &interruption->frame);
    restore_word(mark_at(thread, position->address), interruption->mark);
    correct_mark(thread, position->address, &position->registers);
}

void modes_resume(Thread *thread, const ucontext_t *resumed, const Interruption *interruption)
{
    resume_return(thread, resumed, &interruption->frame);
}
