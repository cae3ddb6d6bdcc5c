#include "support/x86_64_encoding.h"

#include <stdint.h>

enum {
    REX = 0x40,
    REX2 = 0xd5,
    REX2_MAP = 0x80, /* in its second byte, whose low half is that of a REX prefix */
    ESCAPE = 0x0f,
    JMPABS = 0xa1,
    JMPABS_LENGTH = 11,
    SHORT_VEX = 0xc5,
    LONG_VEX = 0xc4,
    EVEX = 0x62,
};

static bool is_among(uint8_t byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

size_t length_of_legacy_prefixes(Text code)
{
    size_t length = 0;
    while (length < code.length &&
           is_among((uint8_t)code.at[length], "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"))
        length++;
    return length;
}

static Text first_bytes(Text code)
{
    return code.length > X86_64_LONGEST_INSTRUCTION ? (Text){code.at, X86_64_LONGEST_INSTRUCTION}
                                                    : code;
}

bool is_jmpabs(Text code)
{
    code = first_bytes(code);
    const size_t start = length_of_legacy_prefixes(code);
    const uint8_t *at = (const uint8_t *)code.at + start;
    return start + JMPABS_LENGTH <= code.length && at[0] == REX2 && !(at[1] & REX2_MAP) &&
           at[2] == JMPABS;
}

/* Of several REX prefixes all but the last are ignored, which keeps the length. */
Text without_rex2(Text code, char room[X86_64_LONGEST_INSTRUCTION])
{
    const Text head = first_bytes(code);
    const size_t start = length_of_legacy_prefixes(head);
    if (start + 2 >= head.length || (uint8_t)head.at[start] != REX2)
        return code;
    uint8_t *at = (uint8_t *)memcpy(room, head.at, head.length) + start;
    const uint8_t payload = at[1];
    if (is_jmpabs(head)) {
        static const uint8_t indirect_jump[] = {0xff, 0xe0};
        memset(at, REX, JMPABS_LENGTH);
        memcpy(at + JMPABS_LENGTH - sizeof indirect_jump, indirect_jump, sizeof indirect_jump);
    } else {
        at[0] = REX | (payload & 0xf);
        at[1] = payload & REX2_MAP ? ESCAPE : at[0];
    }
    return (Text){room, head.length};
}

/* The ModRM byte, the SIB byte and the displacement. */
static size_t length_of_operand(const uint8_t *modrm)
{
    const unsigned mode = modrm[0] >> 6;
    const bool has_sib = mode != 3 && (modrm[0] & 7) == 4;
    const bool has_no_base = mode == 0 && (modrm[has_sib] & 7) == 5;
    return 1U + has_sib + (mode == 1 ? 1U : mode == 2 || has_no_base ? 4U : 0U);
}

static size_t length_of_immediate(unsigned map, const uint8_t *opcode, bool has_16_bits)
{
    const bool may_be_test = (opcode[1] >> 3 & 7) < 2;
    switch (map) {
    case 1:
        return is_among(*opcode, "\x70\x71\x72\x73\xc2\xc4\xc5\xc6");
    case 3:
        return 1;
    case 4: /* APX's forms of the integer instructions */
        if (is_among(*opcode, "\x69\x81") || (*opcode == 0xf7 && may_be_test))
            return has_16_bits ? 2 : 4;
        return is_among(*opcode, "\x24\x2c\x6b\x80\x83\xc0\xc1") ||
               (*opcode == 0xf6 && may_be_test);
    case 7:
        return 4;
    default:
        return 0;
    }
}

size_t length_with_vex(Text code)
{
    code = first_bytes(code);
    uint8_t bytes[2 * X86_64_LONGEST_INSTRUCTION] = {0}; /* so that reading on is harmless */
    memcpy(bytes, code.at, code.length);
    const uint8_t *prefix = bytes + length_of_legacy_prefixes(code);
    if (*prefix != SHORT_VEX && *prefix != LONG_VEX && *prefix != EVEX)
        return 0;
    const uint8_t *opcode = prefix + (*prefix == SHORT_VEX ? 2 : *prefix == LONG_VEX ? 3 : 4);
    const unsigned map = *prefix == SHORT_VEX ? 1 : prefix[1] & (*prefix == EVEX ? 7U : 31U);
    const bool has_16_bits = (prefix[2] & 0x83) == 1; /* it stands for 0x66, without REX.W */
    const size_t length = (size_t)(opcode + 1 - bytes) + length_of_operand(opcode + 1) +
                          length_of_immediate(map, opcode, has_16_bits);
    return map >= 1 && map <= 7 && length <= code.length ? length : 0;
}
