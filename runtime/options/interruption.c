#include "runtime/options/interruption.h"

#include "runtime/options/hooks/server.h"

void options_leave_hook(ucontext_t *context, bool has_faulted)
{
    leave_hook(context, has_faulted);
}

Interruption options_begin_handler(Thread *thread, const Position *position,
                                   const ucontext_t *interrupted, const ucontext_t *own)
{
    const SavedWord mark = save_word(mark_at(thread, position->address));
    return (Interruption){mark, begin_handler(thread, interrupted, own)};
}

void options_end_handler(Thread *thread, const Position *position, const Interruption *interruption)
{
    end_handler(thread, &interruption->frame);
    restore_word(mark_at(thread, position->address), interruption->mark);
    correct_mark(thread, position->address, &position->registers);
}

void options_resume(Thread *thread, const ucontext_t *resumed, const Interruption *interruption)
{
    resume_return(thread, resumed, &interruption->frame);
}
