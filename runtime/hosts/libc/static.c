/* A static executable, whose hooks stand where libc's functions would.
 *
 * libc calls its own functions by reserved names, which the linker's --wrap leads here. So a few
 * names cover whole families: every exit ends in _exit, and every exec in __execve. The program
 * calls public names, which it may also define. Those come from an archive just before libc, of
 * which the linker takes only what is still undefined: each member jumps to __icc_hook_NAME.
 *
 * One object serves each kind of libc, so a name that some lack is weak. static.mk lists for each
 * kind which names are wrapped, and which must be taken from libc. */
#include "runtime/control/loading.h"
#include "runtime/control/start.h"
#include "runtime/counting/children.h"
#include "runtime/hosts/libc/launch.h"
#include "runtime/hosts/libc/libc_hooks.h"
#include "runtime/results/report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/single_threaded.h>
#include <threads.h>
#include <unistd.h>

/* Weak, since a test may wrap the same name. */
#define WRAP(type, name, parameters)                     \
    __attribute__((weak)) type __real_##name parameters; \
    __attribute__((weak)) type __wrap_##name parameters; \
    type __wrap_##name parameters

#define PUBLIC(type, name, parameters)                                       \
    __attribute__((visibility("hidden"))) type __icc_hook_##name parameters; \
    type __icc_hook_##name parameters

#define PUBLIC_AS(name, wrapped)                          \
    extern __typeof__(__wrap_##wrapped) __icc_hook_##name \
        __attribute__((visibility("hidden"), alias("__wrap_" #wrapped)))

#define WEAK __attribute__((weak))

CloneFunction __clone;
WEAK CreateFunction __pthread_create_2_1;
WEAK int __real_thrd_create(thrd_t *thread, thrd_start_t function, void *argument);
WEAK int __real_pthread_setcanceltype(int type, int *old);
WEAK int __pthread_setcanceltype(int type, int *old);
WEAK int __setcontext(const ucontext_t *target);
WEAK int __swapcontext(ucontext_t *saved, const ucontext_t *target);
WEAK pid_t __libc_fork(void);
WEAK int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                           void *dso);
WEAK void __init_tls(void); /* only musl has it */
#pragma weak __libc_single_threaded

WRAP(void, abort, (void))
{
    stop_ignoring_abort();
    __real_abort();
}

WRAP(void, _exit, (int status))
{
    report_here(ICC_ENDING_EXIT, status);
    __real__exit(status);
}

WRAP(void, _Exit, (int status))
{
    report_here(ICC_ENDING_EXIT, status);
    __real__Exit(status);
}

WRAP(pid_t, _Fork, (void))
{
    expect_fork();
    return (pid_t)after_fork(__real__Fork());
}

/* For a glibc without _Fork(). */
PUBLIC(pid_t, fork, (void))
{
    expect_fork();
    return (pid_t)after_fork(__libc_fork());
}

WRAP(int, __execve, (const char *path, char *const *arguments, char *const *environment))
{
    /* libc's would bring its public name along, before link-time code has asked for ours. */
    before_exec(AT_FDCWD, path);
    return after_exec((int)libc_result(KERNEL(execve, path, arguments, environment)));
}
PUBLIC_AS(execve, __execve);

WRAP(int, __sigaction, (int number, const struct sigaction *wanted, struct sigaction *old))
{
    return hooked_sigaction(number, wanted, old);
}
PUBLIC_AS(sigaction, __sigaction);

WRAP(int, __pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*function)(void *),
      void *argument))
{
    return hooked_pthread_create(__real___pthread_create ? __real___pthread_create
                                                         : __pthread_create_2_1,
                                 thread, attributes, function, argument);
}
PUBLIC_AS(pthread_create, __pthread_create);

PUBLIC(int, thrd_create, (thrd_t * thread, thrd_start_t function, void *argument))
{
    return hooked_thrd_create(__real_thrd_create, thread, function, argument);
}

/* This and the next take a variable number of arguments, which arrive just as fixed ones do. */
PUBLIC(long, syscall, (long number, long a, long b, long c, long d, long e, long f))
{
    const Routed routed = route_libc_call(number, a, b, c, d, e);
    return routed.is_made ? routed.result : libc_result(enter_kernel(number, a, b, c, d, e, f));
}

PUBLIC(int, clone,
       (int (*function)(void *), void *stack, int flags, void *argument, void *parent_tid,
        void *tls, void *child_tid))
{
    const int child =
        hooked_clone(__clone, function, stack, flags, argument, parent_tid, tls, child_tid);
    return is_musl() ? (int)libc_result(child) : child;
}

PUBLIC(int, execveat,
       (int folder, const char *path, char *const *arguments, char *const *environment, int flags))
{
    return (int)__icc_hook_syscall(SYS_execveat, folder, (long)path, (long)arguments,
                                   (long)environment, flags, 0);
}

PUBLIC(int, fexecve, (int file, char *const *arguments, char *const *environment))
{
    if (!is_musl() && (file < 0 || !arguments || !environment))
        return (int)libc_result(-EINVAL);
    return __icc_hook_execveat(file, "", arguments, environment, AT_EMPTY_PATH);
}

PUBLIC(int, sigaltstack, (const stack_t *wanted, stack_t *old))
{
    return hooked_sigaltstack(wanted, old);
}

PUBLIC(int, pthread_setcanceltype, (int type, int *old))
{
    note_cancel_type(type);
    return (__real_pthread_setcanceltype ? __real_pthread_setcanceltype
                                         : __pthread_setcanceltype)(type, old);
}

PUBLIC(int, setcontext, (const ucontext_t *target))
{
    note_context_switch(target);
    return __setcontext(target);
}

PUBLIC(int, swapcontext, (ucontext_t * saved, const ucontext_t *target))
{
    note_context_switch(target);
    return __swapcontext(saved, target);
}

static void start(void)
{
    if (threads)
        return;
    const Host description =
        describe_host(__environ, (LibcTraits){&__libc_single_threaded, (uintptr_t)__real_abort,
                                              __init_tls ? __real___sigaction : NULL});
    start_core(&description);
    add_executable(own_image());
    if (__real__Fork == NULL)
        __register_atfork(NULL, NULL, begin_child, NULL);
}

/* Before every constructor. musl runs only the second. */
__attribute__((used, section(".preinit_array"))) static void (*const starter)(void) = start;
__attribute__((used, section(".init_array.00000"))) static void (*const musl_starter)(void) = start;
