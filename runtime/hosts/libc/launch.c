#include "runtime/hosts/libc/launch.h"

#include "runtime/core/reasons.h"
#include "runtime/counting/attach.h"
#include "runtime/counting/children.h"
#include "runtime/hosts/libc/libc_hooks.h"
#include "runtime/results/report.h"

#include <sched.h>

/* An old static glibc has these only if the program starts threads. */
#pragma weak _pthread_cleanup_push
#pragma weak _pthread_cleanup_pop

static Launch *spare_launches;

static Launch *prepare_launch(Launch launch)
{
    const SignalSet mask = lock_core();
    Launch *record = spare_launches ? spare_launches : allocate(&lasting, sizeof *record);
    if (record) {
        spare_launches = record->next;
        *record = launch;
    } else {
        mark_inexact(REASON_NO_MEMORY);
    }
    unlock_core(mask);
    return record;
}

/* Gives the record back. */
static Launch take_launch(Launch *launch)
{
    const Launch taken = *launch;
    const SignalSet mask = lock_core();
    launch->next = spare_launches;
    spare_launches = launch;
    unlock_core(mask);
    return taken;
}

/* NULL if the thread will have to start without the runtime. */
static Launch *prepare_thread(Launch launch)
{
    Launch *record = threads ? prepare_launch(launch) : NULL;
    if (record) {
        expect_threads();
        record->thread = reserve_thread();
    }
    return record;
}

static void cancel_launch(Launch *launch)
{
    cancel_reservation(take_launch(launch).thread);
}

static Launch begin_launch(Launch *record)
{
    begin_thread(record->thread);
    return take_launch(record);
}

static void note_thread_end(void *unused)
{
    (void)unused;
    end_thread();
}

/* A cleanup handler hears of pthread_exit() and cancellation too. Unlike a key's destructor, it
 * takes neither a key nor heap memory from the program. */
static void *run_pthread(void *record)
{
    const Launch launch = begin_launch(record);
    struct _pthread_cleanup_buffer cleanup;
    _pthread_cleanup_push(&cleanup, note_thread_end, NULL);
    void *result = launch.function.posix(launch.argument);
    _pthread_cleanup_pop(&cleanup, true);
    return result;
}

static int run_c11_thread(void *record)
{
    const Launch launch = begin_launch(record);
    struct _pthread_cleanup_buffer cleanup;
    _pthread_cleanup_push(&cleanup, note_thread_end, NULL);
    const int result = launch.function.returning_int(launch.argument);
    _pthread_cleanup_pop(&cleanup, true);
    return result;
}

int hooked_pthread_create(CreateFunction *create, pthread_t *thread,
                          const pthread_attr_t *attributes, void *(*function)(void *),
                          void *argument)
{
    Launch *launch = prepare_thread((Launch){.function.posix = function, .argument = argument});
    if (!launch)
        return create(thread, attributes, function, argument);
    const int error = create(thread, attributes, run_pthread, launch);
    if (error)
        cancel_launch(launch);
    return error;
}

int hooked_thrd_create(int (*create)(thrd_t *, thrd_start_t, void *), thrd_t *thread,
                       thrd_start_t function, void *argument)
{
    Launch *launch =
        prepare_thread((Launch){.function.returning_int = function, .argument = argument});
    if (!launch)
        return create(thread, function, argument);
    const int result = create(thread, run_c11_thread, launch);
    if (result != thrd_success)
        cancel_launch(launch);
    return result;
}

/* Such a thread may have no thread pointer of its own, so it must stay away from libc. */
static int run_cloned_thread(void *record)
{
    const Launch launch = begin_launch(record);
    const int status = launch.function.returning_int(launch.argument);
    if (!end_thread())
        report_here(ICC_ENDING_EXIT, status);
    return status;
}

/* The record is in the child's copy of its parent's stack. */
static int run_cloned_process(void *record)
{
    const Launch launch = *(const Launch *)record;
    begin_child();
    const int status = launch.function.returning_int(launch.argument);
    report_here(ICC_ENDING_EXIT, status);
    return status;
}

int hooked_clone(CloneFunction *clone_function, int (*function)(void *), void *stack, int flags,
                 void *argument, void *parent_tid, void *tls, void *child_tid)
{
    Launch launch = {.function.returning_int = function, .argument = argument}, *record = NULL;
    if (function && is_awake() && !(flags & CLONE_VM)) {
        expect_fork();
        return (int)after_fork(
            clone_function(run_cloned_process, stack, flags, &launch, parent_tid, tls, child_tid));
    }
    const bool can_move =
        flags & CLONE_THREAD && (flags & CLONE_SETTLS || !DISTANCE_GOES_WITH_THREAD_POINTER);
    if (!can_move && (flags & CLONE_THREAD || !(flags & CLONE_VFORK)))
        mark_inexact(REASON_UNSEEN_THREAD);
    if (function && is_awake() && can_move)
        record = prepare_thread(launch);
    if (!record)
        return clone_function(function, stack, flags, argument, parent_tid, tls, child_tid);
    const int child =
        clone_function(run_cloned_thread, stack, flags, record, parent_tid, tls, child_tid);
    if (child < 0)
        cancel_launch(record);
    return child;
}
