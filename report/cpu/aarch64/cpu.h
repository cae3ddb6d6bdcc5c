/* AArch64, decoded by libopcodes. */
#ifndef ICC_REPORT_CPU_AARCH64_CPU_H
#define ICC_REPORT_CPU_AARCH64_CPU_H

#include "report/cpu/cpu.h"

extern const Cpu aarch64_cpu;

#endif
