/* QEMU runs ahead, and its log is read meanwhile. An address in the log means something only while
 * its code is mapped, so the reader catches up at each stop, and QEMU stops before any change. */
#include "stepper/qemu/emulator.h"

#include "report/base/display.h"
#include "stepper/progress.h"
#include "stepper/qemu/filter.h"
#include "stepper/qemu/guest.h"
#include "stepper/qemu/inject.h"
#include "stepper/qemu/log_file.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    READ_AT_ONCE = 1 << 20,
    MOST_BACKLOG = 16 << 20, /* beyond this, the process is made to wait */
    IDLE_NANOSECONDS = 2000000,
};

typedef struct {
    Guest *guest;
    LogFile log;
    uint32_t task_count;
} Process;

typedef struct {
    pid_t tid;
    Process *process;  /* null unless it is QEMU, with a log, and has not begun to exit */
    bool is_announced; /* the event that created it has been seen */
    bool has_stopped;  /* for the first time; it runs once both have happened */
    bool is_forked;    /* and still has its parent's log */
    bool is_mapping, is_opening_log; /* in such a system call */
} Task;

typedef struct {
    const Emulation *emulation;
    Modules *modules;
    VEC(Task *) tasks;
    pid_t first;
    bool has_log; /* until then, the first task stops at every system call */
    int wait_status;
} Emulator;

static Task *get_task(Emulator *emulator, pid_t tid)
{
    VEC_EACH(known, emulator->tasks)
        if ((*known)->tid == tid)
            return *known;
    Task *task = NEW(Task, 1);
    task->tid = tid;
    VEC_PUSH(emulator->tasks, task);
    return task;
}

static void read_line(const char *text, void *guest)
{
    const LogLine line = parse_log_line(text);
    guest_follow(guest, &line);
}

/* Whether there was anything to read. */
static bool read_log(const Task *task, off_t most)
{
    Process *process = task->process;
    if (!process || task->is_forked)
        return false;
    const off_t backlog = log_backlog(&process->log);
    log_read(&process->log, MIN(backlog, most), read_line, process->guest);
    return backlog;
}

static void catch_up(const Task *task)
{
    read_log(task, INT64_MAX);
}

static void join_process(Task *task, Process *process)
{
    task->process = process;
    process->task_count++;
}

static void leave_process(Task *task)
{
    Process *process = task->process;
    catch_up(task);
    task->process = NULL;
    if (!process || --process->task_count)
        return;
    guest_close(process->guest);
    if (!task->is_forked)
        log_close(&process->log);
    free(process);
}

static void remove_task(Emulator *emulator, pid_t tid)
{
    VEC_EACH(known, emulator->tasks) {
        Task *task = *known;
        if (task->tid == tid) {
            *known = emulator->tasks.at[--emulator->tasks.count];
            leave_process(task);
            free(task);
            return;
        }
    }
}

static void resume(const Emulator *emulator, const Task *task, int signal)
{
    const bool watches = task->is_mapping || (!emulator->has_log && task->tid == emulator->first);
    ptrace(watches ? PTRACE_SYSCALL : PTRACE_CONT, task->tid, NULL, (long)signal);
}

static void start_if_ready(const Emulator *emulator, Task *task)
{
    if (!task->is_announced || !task->has_stopped)
        return;
    if (task->is_forked && !log_attach(&task->process->log, task->tid))
        return;
    task->is_forked = false;
    resume(emulator, task, 0);
}

static Process *new_process(Guest *guest)
{
    Process *process = NEW(Process, 1);
    process->guest = guest;
    return process;
}

/* QEMU makes a process for every clone that is not a thread, even for vfork. */
static void after_creation(Emulator *emulator, const Task *parent, bool is_thread)
{
    const pid_t tid = event_task(parent->tid);
    if (!tid)
        return;
    Task *child = get_task(emulator, tid);
    child->is_announced = true;
    if (parent->process && is_thread) {
        join_process(child, parent->process);
        guest_name_thread(parent->process->guest, tid);
    } else if (parent->process) {
        join_process(child, new_process(guest_fork(parent->process->guest, parent->tid, tid)));
        child->is_forked = true;
    }
    start_if_ready(emulator, child);
}

/* The kernel runs the new program, natively or in a QEMU that keeps no log. */
static void warn_of_exec(const Emulator *emulator, pid_t tid)
{
    char *link = format_string("/proc/%d/exe", tid), *path = realpath(link, NULL);
    if (path && (modules_choose(emulator->modules, path) || strstr(basename(path), "qemu"))) {
        char *name = escape_unprintable(path);
        progress_hide();
        warnx("%s is not counted: QEMU's log ends at exec", name);
        free(name);
    }
    free(path);
    free(link);
}

/* Whichever thread called exec now has the number of the process. */
static void after_exec(Emulator *emulator, Task *task)
{
    const pid_t caller = event_task(task->tid);
    if (caller != task->tid)
        remove_task(emulator, caller);
    leave_process(task);
    if (emulator->has_log)
        warn_of_exec(emulator, task->tid);
}

static bool holds_log_name(pid_t tid, uint64_t address)
{
    char name[sizeof QEMU_LOG_NAME + sizeof(long)];
    for (size_t i = 0; i < sizeof QEMU_LOG_NAME; i += sizeof(long))
        memcpy(name + i, &(long){ptrace(PTRACE_PEEKDATA, tid, address + i, NULL)}, sizeof(long));
    return !memcmp(name, QEMU_LOG_NAME, sizeof QEMU_LOG_NAME);
}

/* False if the task was killed. */
static bool give_first_log(Emulator *emulator, Task *task)
{
    LogFile log;
    if (!log_attach(&log, task->tid))
        return false;
    set_syscall_result(task->tid, (uint64_t)log_descriptor());
    join_process(task, new_process(guest_open(emulator->modules, emulator->emulation, task->tid)));
    task->process->log = log;
    emulator->has_log = true;
    return true;
}

static struct __ptrace_syscall_info syscall_of(const Task *task)
{
    struct __ptrace_syscall_info call = {0};
    ptrace(PTRACE_GET_SYSCALL_INFO, task->tid, sizeof call, &call);
    return call;
}

static void after_syscall_stop(Emulator *emulator, Task *task)
{
    const struct __ptrace_syscall_info call = syscall_of(task);
    if (task->is_mapping && task->process)
        guest_read_mappings(task->process->guest, task->tid);
    if (task->is_opening_log && !give_first_log(emulator, task))
        return;
    task->is_mapping = false;
    task->is_opening_log = call.op == PTRACE_SYSCALL_INFO_ENTRY && call.entry.nr == SYS_openat &&
                           holds_log_name(task->tid, call.entry.args[1]);
    resume(emulator, task, 0);
}

/* Makes close_range leave the log alone, at the cost of any descriptors above it. */
static void spare_log(pid_t tid, uint32_t first, uint32_t last)
{
    const uint32_t log = (uint32_t)log_descriptor();
    if (first < log && log <= last) {
        set_syscall_argument(tid, 1, log - 1);
    } else if (first == log) {
        set_syscall_argument(tid, 0, last > log ? log + 1 : UINT32_MAX);
        set_syscall_argument(tid, 1, last > log ? last : UINT32_MAX);
    }
}

static void after_filtered_call(Task *task)
{
    const struct __ptrace_syscall_info call = syscall_of(task);
    if (call.op != PTRACE_SYSCALL_INFO_SECCOMP)
        return;
    const FilteredCall reason = (FilteredCall)call.seccomp.ret_data;
    if (reason == CALL_PRINTS)
        progress_hide();
    if (!task->process)
        return;
    task->is_mapping = reason == CALL_MAPS;
    if (reason == CALL_CLOSES)
        spare_log(task->tid, (uint32_t)call.seccomp.args[0], (uint32_t)call.seccomp.args[1]);
    if (reason == CALL_REPLACES)
        fatal("the program takes over descriptor %d, which holds QEMU's log", log_descriptor());
}

static void after_stop(Emulator *emulator, Task *task, int signal, int event)
{
    if (event)
        catch_up(task);
    switch (event) {
    case PTRACE_EVENT_CLONE:
    case PTRACE_EVENT_FORK:
    case PTRACE_EVENT_VFORK:
        after_creation(emulator, task, event == PTRACE_EVENT_CLONE);
        break;
    case PTRACE_EVENT_EXEC:
        after_exec(emulator, task);
        break;
    case PTRACE_EVENT_SECCOMP:
        after_filtered_call(task);
        break;
    case PTRACE_EVENT_EXIT:
        leave_process(task);
        break;
    case PTRACE_EVENT_STOP:
        if (!task->has_stopped) {
            task->has_stopped = true;
            start_if_ready(emulator, task);
            return;
        }
        if (signal != SIGTRAP) { /* job control has stopped it */
            ptrace(PTRACE_LISTEN, task->tid, NULL, NULL);
            return;
        }
        break;
    default:
        if (signal == SYSCALL_STOP) {
            after_syscall_stop(emulator, task);
            return;
        }
    }
    resume(emulator, task, event ? 0 : signal);
}

/* Whether there was anything to read. */
static bool read_logs(const Emulator *emulator)
{
    bool has_read = false;
    VEC_EACH(task, emulator->tasks) {
        if (!read_log(*task, READ_AT_ONCE))
            continue;
        has_read = true;
        if (log_backlog(&(*task)->process->log) > MOST_BACKLOG)
            ptrace(PTRACE_INTERRUPT, (*task)->tid, NULL, NULL);
    }
    return has_read;
}

Outcome emulate_program(const Emulation *emulation, Modules *modules)
{
    char **command = qemu_command(emulation);
    Emulator emulator = {emulation, modules, .first = launch(command, install_filter)};
    free((void *)command);
    Task *first = get_task(&emulator, emulator.first);
    first->is_announced = first->has_stopped = true;

    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGCHLD);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    int status;
    for (pid_t tid; (tid = waitpid(-1, &status, __WALL | WNOHANG)) >= 0;) {
        if (!tid) {
            if (!read_logs(&emulator))
                sigtimedwait(&stops, NULL, &(struct timespec){.tv_nsec = IDLE_NANOSECONDS});
        } else if (WIFSTOPPED(status)) {
            after_stop(&emulator, get_task(&emulator, tid), WSTOPSIG(status), status >> 16);
        } else {
            remove_task(&emulator, tid);
            if (tid == emulator.first)
                emulator.wait_status = status;
        }
    }
    free((void *)emulator.tasks.at);
    return (Outcome){modules->site_count > 0, emulator.wait_status};
}
