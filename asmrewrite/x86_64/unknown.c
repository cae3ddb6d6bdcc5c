/* Instructions that are newer than Zydis. */
#include "asmrewrite/x86_64/x86_64.h"
#include "support/x86_64_encoding.h"

enum {
    REX = 0x40,
    ESCAPE = 0x0f,
    GS_PREFIX = 0x65,
};

/* REX2 is a REX prefix that also reaches %r16 to %r31, which added code never uses. So it is read
 * as one. A high register then passes for a low one: that one may be used, but is not surely. */
bool x86_64_decode_rex2(Text code, Facts *facts)
{
    char room[X86_64_LONGEST_INSTRUCTION];
    const Text older = without_rex2(code, room);
    if (older.at == code.at || !x86_64_decode(older, facts))
        return false;
    if (is_jmpabs(code))
        facts->reads = 0;
    facts->kills &= STATUS_FLAGS;
    facts->reads |= facts->result;
    facts->step = 0;
    facts->clears_result = facts->sets_up_frame = facts->computes_in_stack_pointer = false;
    return true;
}

/* No branch has a VEX or EVEX prefix, or an opcode of three bytes. */
bool x86_64_assume(Text code, Facts *facts)
{
    const size_t prefixes = length_of_legacy_prefixes(code);
    const uint8_t *at = (const uint8_t *)code.at + prefixes;
    if (prefixes + 3 > code.length || code.length > ZYDIS_MAX_INSTRUCTION_LENGTH)
        return false;
    const bool is_vector = at[0] == 0x62 || at[0] == 0xc4 || at[0] == 0xc5;
    at += (at[0] & 0xf0) == REX;
    if (!is_vector && (at[0] != ESCAPE || (at[1] != 0x38 && at[1] != 0x3a)))
        return false;
    *facts = (Facts){.reads = GENERAL_REGISTERS | STATUS_FLAGS,
                     .writes = GENERAL_REGISTERS,
                     .result = GENERAL_REGISTERS,
                     .length = (uint8_t)code.length,
                     .is_arithmetic = true,
                     .may_fault = true,
                     .moves_stack = true,
                     .uses_counter_base = memchr(code.at, GS_PREFIX, prefixes)};
    return true;
}
