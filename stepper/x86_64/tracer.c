/* The ptrace loop over all threads and processes of a native program. */
#include "stepper/host.h"
#include "stepper/trace_listing.h"
#include "stepper/x86_64/task.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const CodeRules native_code = {cpu_classify, .breakpoint = CPU_BREAKPOINT};

typedef struct {
    Modules *modules;
    VEC(Task *) tasks;
    pid_t first;
    Outcome outcome;
} Tracer;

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
        child->space = space_open(tracer->modules, tid, &native_code);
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
    task->space = space_open(tracer->modules, task->tid, &native_code);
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

Outcome host_step_program(char *const *command, Modules *modules)
{
    Tracer tracer = {.modules = modules, .first = launch(command, NULL)};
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
