#include "runtime/control/routes.h"

#include "runtime/core/actions.h"
#include "runtime/core/process.h"
#include "runtime/core/reasons.h"
#include "runtime/counting/attach.h"
#include "runtime/counting/children.h"
#include "runtime/files/live_file.h"
#include "runtime/results/report.h"
#include "runtime/threads/signal_stack.h"
#include "runtime/threads/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/sched.h>
#include <unistd.h>

bool may_execute(int folder, const char *path)
{
    if (!has_report_to_make())
        return false;
    const long result = KERNEL(faccessat, folder, path, X_OK);
    if (result == -ENOENT)
        return folder != AT_FDCWD && !*path; /* the descriptor itself is the program */
    return result != -ENOTDIR && (result != -EACCES || host.is_privileged);
}

static void report_call(const SystemCall *call, IccEnding kind, long code)
{
    report((Ending){kind, (int)(code & 0xff), call->pc, (uintptr_t)call});
}

static long make(const SystemCall *call)
{
    const long *at = call->arguments;
    return enter_kernel(call->number, at[0], at[1], at[2], at[3], at[4], at[5]);
}

static bool route_exec(SystemCall *call, long folder, long path)
{
    if (!may_execute((int)folder, (const char *)path))
        return false;
    report_call(call, ICC_ENDING_EXEC, 0);
    call->number = make(call);
    resume_after_exec();
    return true;
}

/* A child with a stack of its own could not return from here. */
static bool route_clone(SystemCall *call, uint64_t flags, uint64_t stack)
{
    if (flags & CLONE_VM && !(flags & CLONE_VFORK))
        mark_inexact(REASON_UNSEEN_THREAD);
    if (!(flags & CLONE_VM) && stack && live_header())
        mark_inexact(REASON_UNSEEN_FORK);
    if (flags & CLONE_VM || stack)
        return false;
    expect_fork();
    call->number = after_fork(make(call));
    return true;
}

bool route_system_call(SystemCall *call)
{
    const long *arguments = call->arguments;
    struct clone_args clone = {0};
    if (!is_awake())
        return false;
    switch ((int)call->number) {
    case SYS_exit:
        if (!end_thread())
            report_call(call, ICC_ENDING_EXIT, arguments[0]);
        return false;
    case SYS_exit_group:
        report_call(call, ICC_ENDING_EXIT, arguments[0]);
        return false;
    case SYS_execve:
        return route_exec(call, AT_FDCWD, arguments[0]);
    case SYS_execveat:
        return route_exec(call, arguments[0], arguments[1]);
#ifdef SYS_fork
    case SYS_fork:
        return route_clone(call, 0, 0);
#endif
    case SYS_clone:
        return route_clone(call, (uint64_t)arguments[0], (uint64_t)arguments[1]);
    case SYS_clone3:
        return peek(&clone, (uintptr_t)arguments[0], CLONE_ARGS_SIZE_VER0) &&
               route_clone(call, clone.flags, clone.stack);
    case SYS_rt_sigaction:
        if (arguments[3] != sizeof(SignalSet))
            return false;
        call->number =
            change_action((int)arguments[0], (const Action *)arguments[1], (Action *)arguments[2]);
        return true;
    case SYS_sigaltstack:
        call->number = change_signal_stack((const stack_t *)arguments[0], (stack_t *)arguments[1]);
        return true;
    default:
        return false;
    }
}
