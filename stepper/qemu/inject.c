#include "stepper/qemu/inject.h"

#include "stepper/host.h"

#include <elf.h>
#include <errno.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>

enum {
    BELOW_RED_ZONE = 256
};

static bool transfer(pid_t tid, enum __ptrace_request request, struct user_regs_struct *registers)
{
    return !ptrace(request, tid, (long)NT_PRSTATUS, &(struct iovec){registers, sizeof *registers});
}

/* Runs the task until it leaves a system call. If it is killed instead, that stop or end is left
 * for the main loop to find. */
static bool finish_syscall(pid_t tid, bool *has_met_stop)
{
    for (;;) {
        siginfo_t stop;
        if (ptrace(PTRACE_SYSCALL, tid, NULL, NULL) ||
            waitid(P_PID, (id_t)tid, &stop, WEXITED | WSTOPPED | WNOWAIT | __WALL) ||
            stop.si_code != CLD_TRAPPED || stop.si_status >> 8 == PTRACE_EVENT_EXIT)
            return false;
        waitpid(tid, NULL, __WALL);
        *has_met_stop |= stop.si_status == SIGSTOP;
        struct __ptrace_syscall_info call;
        if (ptrace(PTRACE_GET_SYSCALL_INFO, tid, sizeof call, &call) > 0 &&
            call.op == PTRACE_SYSCALL_INFO_EXIT)
            return true;
    }
}

long inject_syscall(pid_t tid, long number, const uint64_t arguments[3])
{
    struct user_regs_struct saved, changed;
    uint64_t mask;
    if (!transfer(tid, PTRACE_GETREGSET, &saved) ||
        ptrace(PTRACE_GETSIGMASK, tid, sizeof mask, &mask))
        return -ESRCH;
    changed = saved;
    const SyscallRegisters call = host_syscall_registers(&changed);
    *call.pc -= call.instruction_size;
    *call.number = (uint64_t)number;
    for (size_t i = 0; i < COUNT_OF(call.arguments); i++)
        *call.arguments[i] = arguments[i];
    ptrace(PTRACE_SETSIGMASK, tid, sizeof mask, &(uint64_t){UINT64_MAX});
    bool has_met_stop = false; /* SIGSTOP cannot be blocked, so it is sent again */
    if (!transfer(tid, PTRACE_SETREGSET, &changed) || !finish_syscall(tid, &has_met_stop) ||
        !transfer(tid, PTRACE_GETREGSET, &changed))
        return -ESRCH;
    transfer(tid, PTRACE_SETREGSET, &saved);
    ptrace(PTRACE_SETSIGMASK, tid, sizeof mask, &mask);
    if (has_met_stop)
        kill(tid, SIGSTOP);
    return (long)*call.result;
}

uint64_t inject_empty_string(pid_t tid)
{
    struct user_regs_struct registers = {0};
    transfer(tid, PTRACE_GETREGSET, &registers);
    const uint64_t address = *host_syscall_registers(&registers).sp - BELOW_RED_ZONE;
    ptrace(PTRACE_POKEDATA, tid, address, NULL);
    return address;
}

void set_syscall_result(pid_t tid, uint64_t result)
{
    struct user_regs_struct registers;
    if (transfer(tid, PTRACE_GETREGSET, &registers)) {
        *host_syscall_registers(&registers).result = result;
        transfer(tid, PTRACE_SETREGSET, &registers);
    }
}

void set_syscall_argument(pid_t tid, unsigned index, uint64_t value)
{
    struct user_regs_struct registers;
    if (transfer(tid, PTRACE_GETREGSET, &registers)) {
        *host_syscall_registers(&registers).arguments[index] = value;
        transfer(tid, PTRACE_SETREGSET, &registers);
    }
}
