/* Instructions that are newer than Zydis. */
#include "asmrewrite/x86_64/x86_64.h"

enum {
    REX = 0x40,
    REX2 = 0xd5,
    REX2_MAP = 0x80, /* in its second byte, whose low half is that of a REX prefix */
    ESCAPE = 0x0f,
    JMPABS = 0xa1,
    GS_PREFIX = 0x65,
};

static size_t length_of_prefixes(Text code)
{
    static const uint8_t prefixes[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, GS_PREFIX,
                                       0x66, 0x67, 0xf0, 0xf2, 0xf3};
    size_t length = 0;
    while (length < code.length && memchr(prefixes, code.at[length], sizeof prefixes))
        length++;
    return length;
}

/* REX2 is a REX prefix that also reaches %r16 to %r31, which added code never uses. So it is read
 * as one. A high register then passes for a low one: that one may be used, but is not surely. */
bool x86_64_decode_rex2(Text code, Facts *facts)
{
    uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    code.length = code.length < sizeof bytes ? code.length : sizeof bytes;
    memcpy(bytes, code.at, code.length);
    const size_t start = length_of_prefixes(code);
    if (start + 2 >= code.length || bytes[start] != REX2)
        return false;
    const uint8_t payload = bytes[start + 1], rex = REX | (payload & 0xf);
    /* Of two REX prefixes the first is ignored, which keeps the length. */
    bytes[start] = rex;
    bytes[start + 1] = payload & REX2_MAP ? ESCAPE : rex;
    if (!x86_64_decode((Text){(const char *)bytes, code.length}, facts))
        return false;
    if (!(payload & REX2_MAP) && bytes[start + 2] == JMPABS)
        *facts = (Facts){.length = facts->length, .control = CONTROL_INDIRECT_JUMP};
    facts->kills &= STATUS_FLAGS;
    facts->reads |= facts->result;
    facts->step = 0;
    facts->clears_result = facts->sets_up_frame = facts->computes_in_stack_pointer = false;
    return true;
}

/* No branch has a VEX or EVEX prefix, or an opcode of three bytes. */
bool x86_64_assume(Text code, Facts *facts)
{
    const size_t prefixes = length_of_prefixes(code);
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
