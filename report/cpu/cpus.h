/* The CPUs whose profiles and files can be read, on any machine. */
#ifndef ICC_REPORT_CPU_CPUS_H
#define ICC_REPORT_CPU_CPUS_H

#include "report/cpu/cpu.h"

/* By its ELF EM_ number. Null for any other. */
const Cpu *find_cpu(uint32_t machine);

#endif
