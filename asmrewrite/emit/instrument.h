/* Adds the counters, entry checks and hooks, and says in ranges what each address then stands for.
 */
#ifndef ICC_ASMREWRITE_EMIT_INSTRUMENT_H
#define ICC_ASMREWRITE_EMIT_INSTRUMENT_H

#include "asmrewrite/modes/modes.h"

Edits instrument(const Program *program, const RegisterSet *live, const Estimate *estimates,
                 const Placement *placement, ModeState *modes);

#endif
