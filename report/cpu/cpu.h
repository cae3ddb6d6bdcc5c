/* What icc-report knows of the CPU, besides classify.h. A folder named after it implements this. */
#ifndef ICC_REPORT_CPU_CPU_H
#define ICC_REPORT_CPU_CPU_H

#include "support/text.h"

#include <stdint.h>

struct disassemble_info;

extern const uint32_t cpu_machine; /* its ELF EM_ number */
extern const char cpu_name[];

/* Of the instruction that starts `code`, or 0 if the decoder does not know it. */
size_t cpu_instruction_length(Text code);

/* Tells libopcodes which CPU it is. */
void cpu_set_architecture(struct disassemble_info *info);

/* In disassembled text, puts `name` in place of the number in a PC-relative operand. */
void cpu_name_displacement(Buffer *text, const char *name);

/* What follows the symbol in assembly, or null unless the linker fills in 32 bits or more. */
const char *cpu_relocation_suffix(uint32_t type);

/* Whether assembly shows an offset from the symbol. */
bool cpu_shows_relocation_offset(uint32_t type);

#endif
