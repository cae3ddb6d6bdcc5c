/* The target for x86-64, and what its files share. */
#ifndef ICC_ASMREWRITE_X86_64_H
#define ICC_ASMREWRITE_X86_64_H

#include "asmrewrite/target/target.h"

#include <Zydis/Zydis.h>

/* Registers have the bit of their encoding. Flags lie above, in the order of RFLAGS. */
enum {
    RSP_BIT = 1 << 4,
    RBP_BIT = 1 << 5,
    GENERAL_REGISTERS = 0xffff,
    FLAG_SHIFT = 16,
    STATUS_FLAGS = (ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_PF | ZYDIS_CPUFLAG_AF | ZYDIS_CPUFLAG_ZF |
                    ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_OF)
                   << FLAG_SHIFT,
};

extern const Target x86_64_target;

/* facts.c */
bool x86_64_decode(Text code, Facts *facts);
ReturnAddressUse x86_64_return_address_use(Text code);

/* unknown.c */
bool x86_64_decode_rex2(Text code, Facts *facts);
bool x86_64_assume(Text code, Facts *facts);

#endif
