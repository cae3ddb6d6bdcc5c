/* What the stepper must know of an instruction, whichever CPU it is for. */
#ifndef ICC_STEPPER_INSTRUCTION_H
#define ICC_STEPPER_INSTRUCTION_H

#include <stddef.h>
#include <stdint.h>

enum {
    LONGEST_INSTRUCTION = 15
};

typedef enum {
    KIND_ORDINARY,
    KIND_CALL,
    KIND_SYSCALL,

    /* Only x86-64 tells these apart. */
    KIND_REPEATED,    /* stops after every round, and is done only when it moves on */
    KIND_SAVES_FLAGS, /* would show the program that it is being stepped */

    /* Only AArch64 tells this apart. */
    KIND_ACCESS, /* may read or write memory */
} InstructionKind;

typedef InstructionKind Classifier(const uint8_t *code, size_t length);

#endif
