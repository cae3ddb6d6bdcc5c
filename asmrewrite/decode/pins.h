/* Keeps true what a program can learn by comparing a label with an address from the machine: a
 * return address, or where a signal found it. Labels at one address stay together anyway, since
 * code is added only before them all or after them all. */
#ifndef ICC_ASMREWRITE_DECODE_PINS_H
#define ICC_ASMREWRITE_DECODE_PINS_H

#include "asmrewrite/model/program.h"

/* Needs find_functions(). Pins an instruction to its label: it sets `glued`, `glued_after` or
 * `keeps_label`, and adds to `facts.reads` whatever a handler may look at. Where `room` or a
 * counter makes that impossible, it leaves the function uncounted.
 */
void pin_addresses(Program *program);

#endif
