#include "stepper/tracer.h"

#include "stepper/task.h"
#include "stepper/trace_listing.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TRACE_OPTIONS = PTRACE_O_EXITKILL | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE |
                    PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC |
                    PTRACE_O_TRACEEXIT,
    SYSCALL_STOP = SIGTRAP | 0x80,
};

typedef struct {
    Modules *modules;
    VEC(Task *) tasks;
    pid_t first;
    Outcome outcome;
} Tracer;

static _Noreturn void become_program(char *const *command, const int gate[2])
{
    char none;
    close(gate[1]);
    while (read(gate[0], &none, 1) < 0 && errno == EINTR)
        continue;
    execvp(command[0], command);
    const int status = errno == ENOENT ? 127 : 126;
    warn("cannot run %s", command[0]);
    _exit(status);
}

/* The child waits for the pipe to close, which happens once it is being traced. */
static pid_t launch(char *const *command)
{
    int gate[2];
    if (pipe2(gate, O_CLOEXEC))
        err(EXIT_FAILURE, "cannot make a pipe");
    const pid_t child = fork();
    if (child < 0)
        err(EXIT_FAILURE, "cannot start a process");
    if (!child)
        become_program(command, gate);
    if (ptrace(PTRACE_SEIZE, child, NULL, (long)TRACE_OPTIONS)) {
        warn("cannot trace %s", command[0]);
        kill(child, SIGKILL);
        exit(EXIT_FAILURE);
    }
    close(gate[0]);
    close(gate[1]);
    return child;
}

/* A new task may stop before its creator reports it, so any task is made on first mention. */
static Task *get_task(Tracer *tracer, pid_t tid)
{
    VEC_EACH(known, tracer->tasks)
        if ((*known)->tid == tid)
            return *known;
    Task *task = NEW(Task, 1);
    task->tid = tid;
    VEC_PUSH(tracer->tasks, task);
    return task;
}

static void remove_task(Tracer *tracer, pid_t tid)
{
    VEC_EACH(known, tracer->tasks) {
        Task *task = *known;
        if (task->tid == tid) {
            *known = tracer->tasks.at[--tracer->tasks.count];
            task_finish(task, false);
            free(task);
            return;
        }
    }
}

static pid_t event_task(pid_t tid)
{
    unsigned long message = 0;
    ptrace(PTRACE_GETEVENTMSG, tid, NULL, &message);
    return (pid_t)message;
}

/* Of a task that is stopped in the system call that made a child. */
static bool child_shares_memory(pid_t tid)
{
    Registers registers;
    if (!cpu_read_registers(tid, &registers))
        return false;
    switch (registers.syscall) {
    case SYS_vfork:
        return true;
    case SYS_clone:
        return registers.syscall_argument & CLONE_VM;
    case SYS_clone3: /* the flags come first in its argument */
        return ptrace(PTRACE_PEEKDATA, tid, registers.syscall_argument, NULL) & CLONE_VM;
    default:
        return false;
    }
}

static void after_creation(Tracer *tracer, Task *parent)
{
    const pid_t tid = event_task(parent->tid);
    if (!tid)
        return;
    Task *child = get_task(tracer, tid);
    if (child_shares_memory(parent->tid)) {
        child->space = space_share(parent->space);
    } else {
        child->space = space_open(tracer->modules, tid);
        trace_listing_note_fork(tid, parent->tid);
    }
    if (child->is_waiting)
        task_after_event(child);
    task_after_event(parent);
}

/* Whichever thread called exec now has the number of the process. */
static void after_exec(Tracer *tracer, Task *task)
{
    const pid_t caller = event_task(task->tid);
    if (caller != task->tid)
        remove_task(tracer, caller);
    task_finish(task, false);
    task->space = space_open(tracer->modules, task->tid);
    tracer->outcome.has_started = true;
    task_after_event(task);
}

/* This is a new task's first stop, or the start or end of a stop by job control. */
static void after_pause(Task *task, int signal)
{
    if (!task->space)
        task->is_waiting = true;
    else if (signal == SIGTRAP)
        task_after_pause(task);
    else
        ptrace(PTRACE_LISTEN, task->tid, NULL, NULL);
}

static void after_stop(Tracer *tracer, Task *task, int signal, int event)
{
    if (!tracer->outcome.has_started && event != PTRACE_EVENT_EXEC) {
        ptrace(PTRACE_CONT, task->tid, NULL, event ? 0L : (long)signal);
        return;
    }
    switch (event) {
    case PTRACE_EVENT_CLONE:
    case PTRACE_EVENT_FORK:
    case PTRACE_EVENT_VFORK:
        after_creation(tracer, task);
        break;
    case PTRACE_EVENT_EXEC:
        after_exec(tracer, task);
        break;
    case PTRACE_EVENT_STOP:
        after_pause(task, signal);
        break;
    case PTRACE_EVENT_EXIT:
        task_finish(task, true);
        ptrace(PTRACE_CONT, task->tid, NULL, NULL);
        break;
    default:
        if (signal == SYSCALL_STOP)
            task_after_syscall_stop(task);
        else
            task_after_signal(task, signal);
    }
}

Outcome trace_program(char *const *command, Modules *modules)
{
    Tracer tracer = {.modules = modules, .first = launch(command)};
    /* The terminal sends these to the program too, and its counts are still wanted. */
    signal(SIGINT, SIG_IGN);
    signal(SIGQUIT, SIG_IGN);

    int status;
    for (pid_t tid; (tid = waitpid(-1, &status, __WALL)) > 0;) {
        if (WIFSTOPPED(status)) {
            after_stop(&tracer, get_task(&tracer, tid), WSTOPSIG(status), status >> 16);
            continue;
        }
        remove_task(&tracer, tid);
        if (tid == tracer.first)
            tracer.outcome.wait_status = status;
    }
    free(tracer.tasks.at);
    return tracer.outcome;
}
