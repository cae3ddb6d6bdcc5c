/* x86-64, decoded by Zydis. */
#ifndef ICC_REPORT_CPU_X86_64_CPU_H
#define ICC_REPORT_CPU_X86_64_CPU_H

#include "report/cpu/cpu.h"

extern const Cpu x86_64_cpu;

#endif
