/* Calls of the runtime's hooks, for the call graph and the budget. */
#ifndef ICC_ASMREWRITE_MODES_HOOK_CALLS_H
#define ICC_ASMREWRITE_MODES_HOOK_CALLS_H

#include "asmrewrite/edit/builder.h"
#include "asmrewrite/modes/mode_target.h"

const ModeTarget *mode_target_of(const Target *target);

/* `is_irregular` as in Site, where the code around the cursor does not show it. */
void add_hook(Builder *builder, Hook hook, RegisterSet live, Range range, bool is_irregular);

#endif
