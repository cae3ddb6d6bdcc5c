/* AT&T text, with symbols in the fields that the linker fills in. */
#ifndef ICC_REPORT_CPU_X86_64_DISASSEMBLE_H
#define ICC_REPORT_CPU_X86_64_DISASSEMBLE_H

#include "report/cpu/cpu.h"

extern const Architecture x86_64_architecture;

char *x86_64_disassemble(const ObjectInstruction *instruction);

#endif
