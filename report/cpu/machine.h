/* The CPUs whose profiles can be read, by their ELF EM_ numbers. */
#ifndef ICC_REPORT_CPU_MACHINE_H
#define ICC_REPORT_CPU_MACHINE_H

#include <stdint.h>

/* Null for any other. */
const char *machine_name(uint32_t machine);

#endif
