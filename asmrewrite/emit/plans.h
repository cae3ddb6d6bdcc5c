/* Writes the plans of format/plan.h, and makes room for the counters. */
#ifndef ICC_ASMREWRITE_EMIT_PLANS_H
#define ICC_ASMREWRITE_EMIT_PLANS_H

#include "asmrewrite/analyse/inlines.h"
#include "asmrewrite/modes/modes.h"

/* What the passes leave for the output. */
typedef struct Instrumented {
    Program program;
    Inlines inlines;
    Placement placement;
    const ModeState *modes;
    Edits edits;
} Instrumented;

void emit_plans(const Instrumented *file, Buffer *out);

/* A plan that holds nothing but the news that the whole file is left uncounted. */
void emit_uncounted_plan(const Program *program, const char *reason, Buffer *out);

#endif
