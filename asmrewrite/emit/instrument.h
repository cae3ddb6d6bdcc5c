/* Adds the counters, entry checks and hooks, and says in ranges what each address then stands for.
 */
#ifndef ICC_ASMREWRITE_EMIT_INSTRUMENT_H
#define ICC_ASMREWRITE_EMIT_INSTRUMENT_H

#include "asmrewrite/modes/modes.h"
#include "asmrewrite/place/bases.h"

/* Needs the results of analyse/ and place/. Returns the edits, and changes no text yet. `modes` may
 * be null, and keeps a note of what it has added. */
Edits instrument(const Program *program, const RegisterSet *live, const Estimate *estimates,
                 const Placement *placement, const BlockBase *bases, ModeState *modes);

#endif
