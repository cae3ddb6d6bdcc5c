/* The ways to make a process. A child must leave its parent's counters before it runs. */
#include "runtime/counting/children.h"
#include "runtime/hosts/libc/dynamic/redirect.h"
#include "runtime/hosts/libc/launch.h"
#include "runtime/hosts/libc/libc_hooks.h"
#include "runtime/results/report.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

HOOK(pid_t, fork, (void))
{
    expect_fork();
    return (pid_t)after_fork(real_fork());
}

HOOK(pid_t, _Fork, (void))
{
    expect_fork();
    return (pid_t)after_fork(real__Fork());
}

HOOK(pid_t, forkpty, (int *master, char *name, const void *modes, const void *size))
{
    expect_fork();
    return (pid_t)after_fork(real_forkpty(master, name, modes, size));
}

static void (*first_child_handler)(void);

static void begin_child_then_handle(void)
{
    begin_child();
    first_child_handler();
}

/* Only musl has this in its table. A handler of the runtime's own would cost a call of malloc(), so
 * it goes in with the program's first. */
HOOK(int, pthread_atfork, (void (*prepare)(void), void (*parent)(void), void (*child)(void)))
{
    const SignalSet mask = lock_core();
    const bool is_first = child && !first_child_handler;
    first_child_handler = is_first ? child : first_child_handler;
    unlock_core(mask);
    return real_pthread_atfork(prepare, parent, is_first ? begin_child_then_handle : child);
}

static int leave_files(void)
{
    const long nothing = KERNEL(openat, AT_FDCWD, "/dev/null", O_RDWR);
    if (nothing < 0)
        return (int)libc_result(nothing);
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        KERNEL(dup3, nothing, file, 0);
    if (nothing > STDERR_FILENO)
        KERNEL(close, nothing);
    return 0;
}

/* libc's would end the parent without a report. */
HOOK(int, daemon, (int keep_folder, int keep_files))
{
    if (!has_report_to_make())
        return real_daemon(keep_folder, keep_files);
    const pid_t child = hook_fork();
    if (child > 0) {
        report_here(ICC_ENDING_EXIT, 0);
        KERNEL(exit_group, 0);
    }
    if (child < 0 || libc_result(KERNEL(setsid, 0)) < 0)
        return -1;
    if (!keep_folder)
        KERNEL(chdir, "/");
    return keep_files ? 0 : leave_files();
}

/* These two take a variable number of arguments, which arrive just as fixed ones do. */

HOOK(int, clone,
     (int (*function)(void *), void *stack, int flags, void *argument, void *parent_tid, void *tls,
      void *child_tid))
{
    /* An old glibc's pthread_create() has had its own hook. */
    if ((uintptr_t)function - libpthread.base < libpthread.code_end - libpthread.base)
        return real_clone(function, stack, flags, argument, parent_tid, tls, child_tid);
    return hooked_clone(real_clone, function, stack, flags, argument, parent_tid, tls, child_tid);
}

HOOK(long, syscall, (long number, long a, long b, long c, long d, long e, long f))
{
    const Routed routed = route_libc_call(number, a, b, c, d, e);
    return routed.is_made ? routed.result : real_syscall(number, a, b, c, d, e, f);
}

const Hook process_hooks[] = {
    HOOK_OF(fork),   HOOK_OF(_Fork), HOOK_OF(forkpty), HOOK_OF(pthread_atfork),
    HOOK_OF(daemon), HOOK_OF(clone), HOOK_OF(syscall), {0},
};
