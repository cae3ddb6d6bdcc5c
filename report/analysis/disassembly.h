/* Instructions as objdump writes them. */
#ifndef ICC_REPORT_ANALYSIS_DISASSEMBLY_H
#define ICC_REPORT_ANALYSIS_DISASSEMBLY_H

#include "report/model/sites.h"

/* As a new string that is not escaped. Addresses are shown by name: `call puts`,
 * `jne main+0x1c`. */
char *disassemble(const Site *site);

/* Its function and offset, as a branch to it would name it, in a new string. */
char *address_of(const Site *site);

#endif
