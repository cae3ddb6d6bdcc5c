/* The registers and stack that added code may use. */
#ifndef ICC_ASMREWRITE_X86_64_SCRATCH_H
#define ICC_ASMREWRITE_X86_64_SCRATCH_H

#include "asmrewrite/x86_64/x86_64.h"

enum {
    RED_ZONE = 128,
    /* rax, rcx, rdx and r8 to r11: no convention lets an exception's landing pad rely on them. */
    SCRATCH_REGISTERS = 0x0f07,
};

const char *register_name(uint32_t number);

/* Names a register outside `spared`, and saves it if it is live. */
const char *borrow_register(const Site *site, RegisterSet spared);
void give_register_back(const Site *site, RegisterSet spared);

/* Keeps the flags. */
void grow_stack(const Site *site, int bytes);
/* For the unwinder, after a push or a pop. */
void describe_stack_growth(const Site *site, int bytes);

#endif
