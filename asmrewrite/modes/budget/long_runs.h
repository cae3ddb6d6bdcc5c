/* Finds where a budget must be checked though the running total does not grow there. */
#ifndef ICC_ASMREWRITE_MODES_BUDGET_LONG_RUNS_H
#define ICC_ASMREWRITE_MODES_BUDGET_LONG_RUNS_H

#include "asmrewrite/modes/total/weights.h"

/* By instruction: whether a check comes before it. */
const bool *find_long_runs(const Program *program, const Placement *placement,
                           const Weights *weights);

#endif
