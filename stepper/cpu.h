/* All that the stepper knows of the CPU. A folder named after it implements this. */
#ifndef ICC_STEPPER_CPU_H
#define ICC_STEPPER_CPU_H

#include "stepper/x86_64/encoding.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef enum {
    KIND_ORDINARY,
    KIND_CALL,
    KIND_SYSCALL,
    KIND_REPEATED,    /* stops after every round, and is done only when it moves on */
    KIND_SAVES_FLAGS, /* would show the program that it is being stepped */
} InstructionKind;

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
