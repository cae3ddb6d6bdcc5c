#include "runtime/hosts/libc/libc_hooks.h"

#include "runtime/control/routes.h"
#include "runtime/core/actions.h"
#include "runtime/core/reasons.h"
#include "runtime/results/report.h"
#include "runtime/system/signal_names.h"
#include "runtime/threads/signal_stack.h"
#include "runtime/threads/to_modes.h"

#include <errno.h>

/* Each libc keeps the signals from the first to its last for itself. */
enum {
    FIRST_RESERVED = 32,
    HALT_SIGNAL = 33, /* glibc's for setuid, musl's for cancellation */
    LAST_OF_MUSL = 34,
};

static LibcTraits traits;
static _Atomic bool has_started_threads, has_asynchronous_thread;

/* If its handler returns, abort() restores the default action behind our back and raises the
 * signal again. Only the return address near the top of the stack tells it from raise(). */
static bool is_inside_abort(const siginfo_t *info, const ucontext_t *context)
{
    enum {
        ABORT_BYTES = 320
    };
    uintptr_t stack[64] = {0};
    if (info->si_code != SI_TKILL)
        return false;
    peek(stack, context_sp(context), sizeof stack);
    for (size_t i = 0; i < COUNT_OF(stack); i++)
        if (unsigned_address(stack[i]) - traits.abort - 1 < ABORT_BYTES - 1)
            return true;
    return false;
}

bool is_musl(void)
{
    return traits.musl_sigaction != NULL;
}

static bool has_had_threads(void)
{
    if (traits.is_single_threaded)
        return !*traits.is_single_threaded;
    if (THREADS_FLAG_PLACE != 0 && !is_musl())
        return *(const int *)((const char *)__builtin_thread_pointer() + THREADS_FLAG_PLACE) != 0;
    return host.is_plain || has_started_threads;
}

Host describe_host(char *const *environment, LibcTraits own)
{
    traits = own;
    return (Host){.environment = environment,
                  .is_privileged = __getauxval(AT_SECURE) != 0,
                  .hwcap2 = __getauxval(AT_HWCAP2),
                  .main_stack = __getauxval(AT_RANDOM),
                  .has_had_threads = has_had_threads,
                  .reserved_signals = signal_bit(FIRST_RESERVED) | signal_bit(HALT_SIGNAL) |
                                      (is_musl() ? signal_bit(LAST_OF_MUSL) : 0),
                  .halt_signal = HALT_SIGNAL,
                  .is_aborting = is_inside_abort,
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
    if (!host.is_plain && has_had_threads() && !has_started_threads)
        mark_inexact(REASON_UNHOOKED_LIBC);
    /* libc installs that handler when a thread is first cancelled. */
    if (has_asynchronous_thread && has_kernel_handler(is_musl() ? HALT_SIGNAL : FIRST_RESERVED))
        mark_inexact(REASON_ASYNC_CANCEL);
}

int hooked_sigaction(int number, const struct sigaction *wanted, struct sigaction *old)
{
    if (number >= FIRST_RESERVED && number <= (is_musl() ? LAST_OF_MUSL : HALT_SIGNAL))
        return (int)libc_result(-EINVAL);
    Action next = {0}, previous = {0};
    if (wanted) {
        next = (Action){(uintptr_t)wanted->sa_handler, (unsigned)wanted->sa_flags | RESTORER_FLAG,
                        RESTORER_FLAG != 0 ? signal_return : wanted->sa_restorer, 0};
        memcpy(&next.mask, &wanted->sa_mask, sizeof next.mask);
    }
    const long result = change_action(number, wanted ? &next : NULL, &previous);
    /* musl notes which signals have handlers, for posix_spawn() and for EINTR. */
    struct sigaction installed;
    if (result == 0 && is_musl() && is_function(next.handler) &&
        traits.musl_sigaction(number, NULL, &installed) == 0)
        traits.musl_sigaction(number, &installed, NULL);
    if (result == 0 && old) {
        *old = (struct sigaction){.sa_handler = (sighandler_t)previous.handler,
                                  .sa_flags = (int)previous.flags,
                                  .sa_restorer = previous.restorer};
        memcpy(&old->sa_mask, &previous.mask, sizeof previous.mask);
    }
    return (int)libc_result(result);
}

void stop_ignoring_abort(void)
{
    struct sigaction action;
    if (has_report_to_make() && hooked_sigaction(SIGABRT, NULL, &action) == 0 &&
        action.sa_handler == SIG_IGN)
        hooked_sigaction(SIGABRT, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

int hooked_sigaltstack(const stack_t *wanted, stack_t *old)
{
    if (is_musl() && wanted && wanted->ss_flags & SS_ONSTACK)
        return (int)libc_result(-EINVAL);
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
        mark_inexact(REASON_RESUMED_CONTEXT);
    modes_switch_stack();
}

void note_cancel_type(int type)
{
    if (type == PTHREAD_CANCEL_ASYNCHRONOUS) /* NOLINT(cert-pos47-c) */
        has_asynchronous_thread = true;
}
