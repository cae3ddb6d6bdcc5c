#include "report/cpu/aarch64/cpu.h"

#include "report/cpu/aarch64/classify.h"
#include "report/cpu/aarch64/decode.h"
#include "report/cpu/aarch64/disassemble.h"

#include <elf.h>

static size_t instruction_length(Text code)
{
    Decoded decoded;
    return aarch64_decode(&decoded, code) ? AARCH64_INSTRUCTION_SIZE : 0;
}

const Cpu aarch64_cpu = {
    .machine = EM_AARCH64,
    .name = "AArch64",
    .architecture = &aarch64_architecture,
    .open_ended = "cpy, set or dc zva",
    .alignment = AARCH64_INSTRUCTION_SIZE,
    .instruction_length = instruction_length,
    .classify = aarch64_classify,
    .disassemble = aarch64_disassemble,
};
