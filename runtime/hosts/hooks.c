#include "runtime/hosts/hooks.h"

#include "runtime/children.h"
#include "runtime/doubts.h"
#include "runtime/report.h"
#include "runtime/routes.h"
#include "runtime/signal_names.h"
#include "runtime/signal_stack.h"
#include "runtime/signals.h"
#include "runtime/slots.h"

#include <errno.h>
#include <sched.h>

static Launch *spare_launches;
static _Atomic bool has_started_threads, has_asynchronous_thread;

Host describe_host(char *const *environment, const char *is_single_threaded)
{
    return (Host){.environment = environment,
                  .is_privileged = __getauxval(AT_SECURE) != 0,
                  .hwcap2 = __getauxval(AT_HWCAP2),
                  .main_stack = __getauxval(AT_RANDOM),
                  .is_single_threaded = is_single_threaded,
                  .check = check_threads};
}

long libc_result(long result)
{
    enum {
        LAST_ERROR = 4095
    };
    if (result >= 0 || result < -LAST_ERROR)
        return result;
    errno = (int)-result;
    return -1;
}

void expect_threads(void)
{
    has_started_threads = true;
}

void check_threads(void)
{
    if (!host.is_plain && !*host.is_single_threaded && !has_started_threads)
        raise_doubt(DOUBT_UNHOOKED_LIBC);
    /* libc installs that handler when a thread is first cancelled. */
    if (has_asynchronous_thread && has_kernel_handler(CANCEL_SIGNAL))
        raise_doubt(DOUBT_ASYNC_CANCEL);
}

static Launch *prepare_launch(Launch launch)
{
    const SignalSet mask = lock_core();
    Launch *record = spare_launches ? spare_launches : allocate(&lasting, sizeof *record);
    if (record) {
        spare_launches = record->next;
        *record = launch;
    } else {
        raise_doubt(DOUBT_NO_MEMORY);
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

Launch *prepare_thread(Launch launch)
{
    Launch *record = slots ? prepare_launch(launch) : NULL;
    if (record) {
        expect_threads();
        record->slot = reserve_slot();
    }
    return record;
}

void cancel_launch(Launch *launch)
{
    cancel_reservation(take_launch(launch).slot);
}

static Launch begin_launch(Launch *record)
{
    begin_thread(record->slot);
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

int run_c11_thread(void *record)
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
    if (!(flags & (CLONE_THREAD | CLONE_VFORK)))
        raise_doubt(DOUBT_UNSEEN_THREAD);
    if (function && is_awake() && flags & CLONE_THREAD)
        record = prepare_thread(launch);
    if (!record)
        return clone_function(function, stack, flags, argument, parent_tid, tls, child_tid);
    const int child =
        clone_function(run_cloned_thread, stack, flags, record, parent_tid, tls, child_tid);
    if (child < 0)
        cancel_launch(record);
    return child;
}

int hooked_sigaction(int number, const struct sigaction *wanted, struct sigaction *old)
{
    if (number == CANCEL_SIGNAL || number == HALT_SIGNAL)
        return (int)libc_result(-EINVAL);
    Action next = {0}, previous = {0};
    if (wanted) {
        next = (Action){(uintptr_t)wanted->sa_handler, (unsigned)wanted->sa_flags | HAS_RESTORER,
                        signal_return, 0};
        memcpy(&next.mask, &wanted->sa_mask, sizeof next.mask);
    }
    const long result = change_action(number, wanted ? &next : NULL, &previous);
    if (result == 0 && old) {
        *old = (struct sigaction){.sa_handler = (sighandler_t)previous.handler,
                                  .sa_flags = (int)previous.flags,
                                  .sa_restorer = previous.restorer};
        memcpy(&old->sa_mask, &previous.mask, sizeof previous.mask);
    }
    return (int)libc_result(result);
}

int hooked_sigaltstack(const stack_t *wanted, stack_t *old)
{
    return (int)libc_result(change_signal_stack(wanted, old));
}

Routed route_libc_call(long number, long a, long b, long c, long d, long e)
{
    SystemCall call = {number, {a, b, c, d, e}, 0};
    return route_system_call(&call) ? (Routed){true, libc_result(call.number)} : (Routed){0};
}

void before_exec(int folder, const char *path)
{
    if (may_execute(folder, path))
        report_here(ICC_ENDING_EXEC, 0);
}

int after_exec(int result)
{
    resume_after_exec();
    return result;
}

void note_context_switch(const ucontext_t *target)
{
    if (is_signal_context(target) && code_address(context_pc(target)).module)
        raise_doubt(DOUBT_RESUMED_CONTEXT);
    if (is_in_any_plan(ICC_PLAN_CALL_GRAPH))
        raise_doubt(DOUBT_SWITCHED_STACKS);
}

void note_cancel_type(int type)
{
    if (type == PTHREAD_CANCEL_ASYNCHRONOUS) /* NOLINT(cert-pos47-c) */
        has_asynchronous_thread = true;
}
