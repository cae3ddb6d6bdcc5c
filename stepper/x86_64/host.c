#include "stepper/host.h"

#include "stepper/x86_64/cpu.h"

#include <linux/audit.h>

const uint32_t host_audit_arch = AUDIT_ARCH_X86_64;

SyscallRegisters host_syscall_registers(struct user_regs_struct *registers)
{
    return (SyscallRegisters){
        .pc = &registers->rip,
        .sp = &registers->rsp,
        .number = &registers->rax,
        .arguments = {&registers->rdi, &registers->rsi, &registers->rdx},
        .result = &registers->rax,
        .instruction_size = CPU_SYSCALL_LENGTH,
    };
}
