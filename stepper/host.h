/* What depends on the CPU that icc-step itself runs on. The folder named after it implements this.
 */
#ifndef ICC_STEPPER_HOST_H
#define ICC_STEPPER_HOST_H

#include "stepper/launch.h"
#include "stepper/module.h"

#include <sys/user.h>

/* Where a system call lies among the registers. */
typedef struct {
    unsigned long long *pc, *sp, *number, *arguments[3], *result;
    uint32_t instruction_size;
} SyscallRegisters;

SyscallRegisters host_syscall_registers(struct user_regs_struct *registers);

extern const uint32_t host_audit_arch; /* as seccomp names it */

/* Runs a program that is not for AArch64, and follows all its threads and descendants to their end.
 * `command` ends with a null. The counts are left in `modules`. */
Outcome host_step_program(char *const *command, Modules *modules);

#endif
