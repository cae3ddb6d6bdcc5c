/* AArch64 assembly, with symbols in the operands that the linker fills in. */
#ifndef ICC_REPORT_CPU_AARCH64_DISASSEMBLE_H
#define ICC_REPORT_CPU_AARCH64_DISASSEMBLE_H

#include "report/cpu/cpu.h"

char *aarch64_disassemble(const ObjectInstruction *instruction);

#endif
