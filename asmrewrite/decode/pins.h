/* Keeps true what a program can learn by comparing a label with an address from the machine: a
 * return address, or where a signal found it. Labels at one address stay together anyway, since
 * code is added only before them all or after them all. */
#ifndef ICC_ASMREWRITE_DECODE_PINS_H
#define ICC_ASMREWRITE_DECODE_PINS_H

#include "asmrewrite/model/program.h"

/* Needs find_functions(). Glues instructions to their labels, or leaves their function uncounted.
 */
void pin_addresses(Program *program);

#endif
