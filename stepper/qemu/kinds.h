/* The kinds of AArch64 instruction. */
#ifndef ICC_STEPPER_QEMU_KINDS_H
#define ICC_STEPPER_QEMU_KINDS_H

#include "stepper/instruction.h"

enum {
    INSTRUCTION_SIZE = 4
};

InstructionKind aarch64_kind(const uint8_t *code, size_t length);

#endif
