#include "stepper/x86_64/task.h"

#include "stepper/count.h"
#include "stepper/progress.h"
#include "stepper/trace_listing.h"

#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>

typedef enum {
    STOP_STEPPED,      /* after an instruction, or one round of a repeated one */
    STOP_SYSCALL_DONE, /* after a stepped system call */
    STOP_IN_HANDLER,   /* before the first instruction of a signal handler */
    STOP_AT_COVER,     /* on arrival in covered code */
    STOP_SIGNAL,       /* for a signal that is the program's own */
} Stop;

static bool changes_mappings(long syscall)
{
    return syscall == SYS_mmap || syscall == SYS_munmap || syscall == SYS_mremap ||
           syscall == SYS_mprotect || syscall == SYS_pkey_mprotect;
}

static bool creates_task(long syscall)
{
    return syscall == SYS_clone || syscall == SYS_clone3 || syscall == SYS_fork ||
           syscall == SYS_vfork;
}

static void complete_pending(Task *task)
{
    count_instruction(task->pending, task->previous, task->tid, task->pending_sp);
    task->previous = task->pending;
    task->pending = NULL;
}

/* Tracing lets an ignored signal interrupt a system call. The kernel then backs up to make the call
 * again, which the untraced program would not have done. */
static bool is_restarting(const Task *task, const Registers *registers)
{
    return task->pending && task->pending->kind != KIND_SYSCALL && task->previous &&
           task->previous->kind == KIND_SYSCALL &&
           registers->pc == task->pending_pc - CPU_SYSCALL_LENGTH;
}

/* A fault leaves the program counter where it was; a trap or a system call has moved it on. */
static void complete_if_moved(Task *task, const Registers *registers)
{
    if (task->pending && registers->pc != task->pending_pc && !is_restarting(task, registers))
        complete_pending(task);
}

static void after_step(Task *task, const Registers *registers)
{
    const InstructionKind kind = task->pending->kind;
    if (kind == KIND_SAVES_FLAGS)
        cpu_hide_stepping(task->tid, registers);
    if (kind != KIND_REPEATED || registers->pc != task->pending_pc)
        complete_pending(task);
}

static void lose_track(Task *task)
{
    task->pending = NULL;
    task->previous = NULL;
}

static void note_interruption(Task *task, const Registers *registers)
{
    if (loops_to_start(task->previous, task->pending)) {
        task->interrupted_pc = registers->pc;
        task->interrupted_sp = registers->sp;
    }
}

static void prepare_step(Task *task, const Registers *registers)
{
    space_uncover(task->space);
    if (is_restarting(task, registers))
        return;
    task->pending = space_site(task->space, task->tid, registers->pc);
    task->pending_pc = registers->pc;
    task->pending_sp = registers->sp;
    if (registers->pc == task->interrupted_pc && registers->sp == task->interrupted_sp) {
        task->previous = task->pending; /* back from the handler: this is no new call */
        task->interrupted_pc = 0;
    }
}

static void proceed(Task *task, bool is_stepping, int signal)
{
    if (!is_stepping || (task->pending && task->pending->kind == KIND_SYSCALL))
        progress_hide();
    task->has_run = true;
    task->is_stepping = is_stepping;
    ptrace(is_stepping ? PTRACE_SINGLESTEP : PTRACE_SYSCALL, task->tid, NULL, (long)signal);
}

static void step(Task *task, const Registers *registers, int signal)
{
    prepare_step(task, registers);
    if (signal)
        note_interruption(task, registers);
    proceed(task, true, signal);
}

static void resume(Task *task, const Registers *registers, int signal)
{
    if (space_is_chosen(task->space, task->tid, registers->pc) || !space_cover(task->space)) {
        step(task, registers, signal);
        return;
    }
    lose_track(task);
    proceed(task, false, signal);
}

static Stop classify_trap(const Task *task, const Registers *registers)
{
    siginfo_t info;
    if (ptrace(PTRACE_GETSIGINFO, task->tid, NULL, &info))
        return STOP_SIGNAL;
    if (!task->is_stepping) {
        const bool is_ours =
            info.si_code == SI_KERNEL && space_covers(task->space, registers->pc - 1);
        return is_ours ? STOP_AT_COVER : STOP_SIGNAL;
    }
    switch (info.si_code) {
    case TRAP_TRACE:
        return STOP_STEPPED;
    case TRAP_BRKPT:
        return STOP_SYSCALL_DONE;
    case SIGTRAP: /* the kernel's notice to a tracer carries the signal as its code */
        return STOP_IN_HANDLER;
    default:
        return STOP_SIGNAL;
    }
}

void task_after_signal(Task *task, int signal)
{
    Registers registers;
    if (!cpu_read_registers(task->tid, &registers))
        return;
    const Stop stop = signal == SIGTRAP ? classify_trap(task, &registers) : STOP_SIGNAL;
    switch (stop) {
    case STOP_STEPPED:
        if (task->pending)
            after_step(task, &registers);
        break;
    case STOP_SYSCALL_DONE:
        if (changes_mappings(registers.syscall))
            space_forget_mappings(task->space);
        complete_if_moved(task, &registers);
        break;
    case STOP_IN_HANDLER:
        trace_listing_note_handler(task->tid);
        lose_track(task);
        break;
    case STOP_AT_COVER:
        cpu_set_pc(task->tid, --registers.pc);
        break;
    case STOP_SIGNAL:
        complete_if_moved(task, &registers);
        break;
    }
    resume(task, &registers, stop == STOP_SIGNAL ? signal : 0);
}

/* Code must not be mapped, unmapped or inherited while it is covered. */
void task_after_syscall_stop(Task *task)
{
    Registers registers;
    if (!cpu_read_registers(task->tid, &registers))
        return;
    if (changes_mappings(registers.syscall) || creates_task(registers.syscall))
        step(task, &registers, 0);
    else
        resume(task, &registers, 0);
}

void task_after_event(Task *task)
{
    Registers registers;
    if (!cpu_read_registers(task->tid, &registers))
        return;
    complete_if_moved(task, &registers);
    resume(task, &registers, 0);
}

void task_after_pause(Task *task)
{
    if (task->has_run)
        proceed(task, task->is_stepping, 0);
    else
        task_after_event(task);
}

void task_finish(Task *task, bool can_be_read)
{
    Registers registers;
    if (can_be_read && cpu_read_registers(task->tid, &registers))
        complete_if_moved(task, &registers);
    else if (task->pending && task->pending->kind == KIND_SYSCALL)
        complete_pending(task);
    space_release(task->space);
    *task = (Task){.tid = task->tid};
}
