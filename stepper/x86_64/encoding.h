/* The sizes and bytes of instructions that the stepper must know at compile time. */
#ifndef ICC_STEPPER_X86_64_ENCODING_H
#define ICC_STEPPER_X86_64_ENCODING_H

enum {
    CPU_LONGEST_INSTRUCTION = 15,
    CPU_SYSCALL_LENGTH = 2,
    CPU_BREAKPOINT = 0xcc, /* one byte, so it can stand for any instruction without decoding */
};

#endif
