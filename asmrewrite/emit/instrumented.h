/* What the passes leave for the output. */
#ifndef ICC_ASMREWRITE_EMIT_INSTRUMENTED_H
#define ICC_ASMREWRITE_EMIT_INSTRUMENTED_H

#include "asmrewrite/analyse/inlines.h"
#include "asmrewrite/modes/modes.h"

typedef struct Instrumented {
    Program program;
    Inlines inlines;
    Placement placement;
    const ModeState *modes;
    Edits edits;
} Instrumented;

#endif
