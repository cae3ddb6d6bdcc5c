#include "report/cpu/x86_64/cpu.h"

#include "report/cpu/x86_64/classify.h"
#include "report/cpu/x86_64/disassemble.h"
#include "support/x86_64_encoding.h"

#include <Zydis/Zydis.h>
#include <elf.h>

static size_t instruction_length(Text code)
{
    char room[X86_64_LONGEST_INSTRUCTION];
    code = without_rex2(code, room);
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(
            ZydisDecoderDecodeInstruction(&decoder, NULL, code.at, code.length, &decoded)) ||
        decoded.encoding == ZYDIS_INSTRUCTION_ENCODING_MVEX)
        return length_with_vex(code);
    return decoded.length;
}

const Cpu x86_64_cpu = {
    .machine = EM_X86_64,
    .name = "x86-64",
    .architecture = &x86_64_architecture,
    .open_ended = "rep or xsave",
    .alignment = 1,
    .instruction_length = instruction_length,
    .classify = x86_64_classify,
    .disassemble = x86_64_disassemble,
};
