/* Makes a running total of the counters (Ball, 1994). Arcs of the spanning tree add nothing, so at
 * each node a fixed number of instructions is pending: run, but not yet in the total. Outside it is
 * 0. A counted arc adds its own instructions, and the difference between its ends. */
#ifndef ICC_ASMREWRITE_MODES_TOTAL_WEIGHTS_H
#define ICC_ASMREWRITE_MODES_TOTAL_WEIGHTS_H

#include "asmrewrite/edit/edits.h"
#include "asmrewrite/place/placement.h"

typedef struct {
    const int32_t *of_counter; /* what each adds to the total */
    const int32_t *pending;    /* by node */
} UnitWeights;

typedef struct {
    const UnitWeights *units;
    const bool *pays_late; /* by block: it holds a step whose trips reach the total in bulk */
} Weights;

/* `is_tested` if a loop that pays late must also have room for a test. */
Weights weigh_counters(const Program *program, const RegisterSet *live, const Placement *placement,
                       bool is_tested);

/* With a weight if its loop pays late. */
IccInduction weighed_induction(const Program *program, const Placement *placement,
                               const Weights *weights, uint32_t step);

/* All that the total lacks at the start of a range. */
IccPending pending_at(const Program *program, const Weights *weights, uint32_t unit,
                      const RangeStart *start);

#endif
