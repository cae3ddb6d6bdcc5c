#include "runtime/threads/thread.h"

#include "runtime/core/process.h"

#include <errno.h>

Thread *_Atomic threads;

Thread *thread_in_use(void)
{
    const intptr_t distance = counter_distance();
    EACH_THREAD(thread)
    if (thread->distance == distance)
        return thread;
    return NULL;
}

Thread *known_thread(void)
{
    /* A new thread inherits its creator's distance. */
    Thread *thread = thread_in_use();
    const bool is_mine = thread && thread->state != THREAD_GONE && thread->tid == thread_id();
    return is_mine || (thread && is_borrowing_memory()) ? thread : NULL;
}

bool is_alive(Thread *thread)
{
    if (thread->state != THREAD_GONE && KERNEL(tgkill, process_id(), thread->tid, 0) == -ESRCH)
        thread->state = THREAD_GONE;
    return thread->state != THREAD_GONE;
}
