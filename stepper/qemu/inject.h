/* Changes the system calls of a task that ptrace has stopped. */
#ifndef ICC_STEPPER_QEMU_INJECT_H
#define ICC_STEPPER_QEMU_INJECT_H

#include <stdint.h>
#include <sys/types.h>

/* The task must have just left a system call. It makes this one too, and is then as it was.
 * Returns the result, which is minus an errno on failure, and -ESRCH if the task was killed. */
long inject_syscall(pid_t tid, long number, const uint64_t arguments[3]);

/* The address of an empty string in its memory, which lasts until it runs on. */
uint64_t inject_empty_string(pid_t tid);

void set_syscall_result(pid_t tid, uint64_t result);                  /* as it leaves one */
void set_syscall_argument(pid_t tid, unsigned index, uint64_t value); /* as it enters one */

#endif
