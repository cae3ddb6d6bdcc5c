#include "report/cpu/cpu.h"

#include "support/memory.h"

#include <Zydis/Zydis.h>
#include <dis-asm.h>
#include <elf.h>
#include <stdlib.h>

const uint32_t cpu_machine = EM_X86_64;
const char cpu_name[] = "x86-64";

size_t cpu_instruction_length(Text code)
{
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, NULL, code.at, code.length, &decoded)))
        return 0;
    return decoded.length;
}

void cpu_set_architecture(disassemble_info *info)
{
    info->arch = bfd_arch_i386;
    info->mach = bfd_mach_x86_64;
}

void cpu_name_displacement(Buffer *text, const char *name)
{
    char *old = text_to_string(buffer_text(text));
    const char *rest = strstr(old, "(%rip)");
    if (rest) {
        text->length = (size_t)(rest - old);
        while (text->length && !strchr(" ,*:", old[text->length - 1]))
            text->length--;
        buffer_format(text, "%s%s", name, rest);
    }
    free(old);
}

const char *cpu_relocation_suffix(uint32_t type)
{
    static const char *const suffixes[] = {
        [R_X86_64_64] = "",
        [R_X86_64_32] = "",
        [R_X86_64_32S] = "",
        [R_X86_64_PC32] = "",
        [R_X86_64_PLT32] = "",
        [R_X86_64_GOTPCREL] = "@GOTPCREL",
        [R_X86_64_GOTPCRELX] = "@GOTPCREL",
        [R_X86_64_REX_GOTPCRELX] = "@GOTPCREL",
        [R_X86_64_TLSGD] = "@tlsgd",
        [R_X86_64_TLSLD] = "@tlsld",
        [R_X86_64_DTPOFF32] = "@dtpoff",
        [R_X86_64_TPOFF32] = "@tpoff",
        [R_X86_64_GOTTPOFF] = "@gottpoff",
        [R_X86_64_GOTPC32_TLSDESC] = "@tlsdesc",
        [R_X86_64_GOT64] = "@GOT",
        [R_X86_64_GOTOFF64] = "@GOTOFF",
        [R_X86_64_PLTOFF64] = "@PLTOFF",
    };
    return type < COUNT_OF(suffixes) ? suffixes[type] : NULL;
}

/* The offset of these two is only the distance to the end of the instruction. */
bool cpu_shows_relocation_offset(uint32_t type)
{
    return type != R_X86_64_GOTTPOFF && type != R_X86_64_GOTPC32_TLSDESC;
}
