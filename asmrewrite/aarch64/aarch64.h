/* The target for AArch64, and what its files share. */
#ifndef ICC_ASMREWRITE_AARCH64_H
#define ICC_ASMREWRITE_AARCH64_H

#include "asmrewrite/target/target.h"

/* Registers have the bit of their number. Added code leaves the flags alone, so they have none. */
#define BIT_OF(number) ((RegisterSet)1 << (number))
#define EVERY_REGISTER UINT32_MAX

enum {
    BASE_REGISTER = 16,
    SPARE_REGISTER = 17,
    LINK_REGISTER = 30,
    STACK_REGISTER = 31,
    INSTRUCTION_SIZE = 4,
};

extern const Target aarch64_target;

/* facts.c. Facts.operation is the instruction itself. */
bool aarch64_decode(Text code, Facts *facts);
bool aarch64_assume(Text code, Facts *facts);
ReturnAddressUse aarch64_return_address_use(Text code);

/* tables.c */
void aarch64_widen_tables(struct Program *program);

#endif
