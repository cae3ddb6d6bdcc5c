/* The registers and kinds of instruction of a task that is stepped natively. */
#ifndef ICC_STEPPER_X86_64_CPU_H
#define ICC_STEPPER_X86_64_CPU_H

#include "stepper/instruction.h"

#include <stdbool.h>
#include <sys/types.h>

enum {
    CPU_SYSCALL_LENGTH = 2,
    CPU_BREAKPOINT = 0xcc, /* one byte, so it can stand for any instruction without decoding */
};

typedef struct {
    uint64_t pc, sp;
    long syscall; /* the one that the task is in or has just left, or -1 */
    uint64_t syscall_argument;
} Registers;

InstructionKind cpu_classify(const uint8_t *code, size_t length);

/* False if the task has been killed. */
bool cpu_read_registers(pid_t tid, Registers *registers);

void cpu_set_pc(pid_t tid, uint64_t pc);

/* Call after an instruction of KIND_SAVES_FLAGS. */
void cpu_hide_stepping(pid_t tid, const Registers *registers);

#endif
