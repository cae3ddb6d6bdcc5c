#include "stepper/host.h"

#include <err.h>
#include <linux/audit.h>

const uint32_t host_audit_arch = AUDIT_ARCH_AARCH64;

SyscallRegisters host_syscall_registers(struct user_regs_struct *registers)
{
    unsigned long long *x = registers->regs;
    return (SyscallRegisters){
        .pc = &registers->pc,
        .sp = &registers->sp,
        .number = &x[8],
        .arguments = {&x[0], &x[1], &x[2]},
        .result = &x[0],
        .instruction_size = 4,
    };
}

/* Nothing is stepped natively here: each trap would fail the store that ends an exclusive pair, so
 * its loop would never end. */
Outcome host_step_program(char *const *command, Modules *modules)
{
    (void)modules;
    errx(EXIT_CANNOT_RUN, "cannot run %s: found no AArch64 program of that name", command[0]);
}
