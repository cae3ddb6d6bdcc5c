#include "stepper/qemu/kinds.h"

#include "support/memory.h"

#include <string.h>

InstructionKind aarch64_kind(const uint8_t *code, size_t length)
{
    /* Whole groups of the encoding, so that an instruction newer than any decoder has its kind. */
    static const struct {
        uint32_t mask, value;
        InstructionKind kind;
    } groups[] = {
        {0xfc000000, 0x94000000, KIND_CALL},    /* bl */
        {0xfeff0000, 0xd63f0000, KIND_CALL},    /* blr, with or without authentication */
        {0xffe0001f, 0xd4000001, KIND_SYSCALL}, /* svc */
        {0x0a000000, 0x08000000, KIND_ACCESS},  /* loads and stores */
        {0x9a000000, 0x80000000, KIND_ACCESS},  /* those of SVE and SME */
        {0xfff80000, 0xd5080000, KIND_ACCESS},  /* sys, as in dc zva */
    };
    uint32_t word = 0;
    if (length >= sizeof word)
        memcpy(&word, code, sizeof word);
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if ((word & groups[i].mask) == groups[i].value)
            return groups[i].kind;
    return KIND_ORDINARY;
}
