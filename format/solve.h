/* From one thread's counters of a plan to the flow on each arc. The work grows with the code that
 * ran: of the rest, only the counters are read. The runtime and icc-report share this. It trusts
 * the plan, and uses nothing of libc but memset(). */
#ifndef ICC_FORMAT_SOLVE_H
#define ICC_FORMAT_SOLVE_H

#include "format/plan.h"
#include "format/profile.h"

typedef struct {
    const IccPlan *plan; /* NULL if the address was in none */
    IccStopRecord at;
} IccStop;

typedef struct {
    const uint64_t *counters; /* the plan's own; NULL stands for zeros */
    const IccStop *stops;     /* of any plan */
    size_t stop_count;
    int64_t most_trips; /* that a loop can have made; a count beyond it comes out negative */
} IccEvidence;

bool icc_has_run(const IccPlan *plan, const IccEvidence *evidence);

typedef struct {
    /* For each arc that has a flow, by number. */
    void (*add_flow)(void *context, const IccArc *arc, int64_t flow);
    /* The arc is the part of a block that the correction is for. */
    void (*correct)(void *context, const IccArc *arc, IccCorrection correction);
    void *context;
} IccVisitor;

/* A workspace may hold anything at first, and serves any plan with no more nodes. */
size_t icc_workspace_size(uint32_t node_count);

void icc_solve(const IccPlan *plan, const IccEvidence *evidence, void *workspace,
               const IccVisitor *visitor);

/* The trips in the counter of an induction variable, or -1 if it is spoilt. */
int64_t icc_trips_in(uint64_t counter, int32_t step, int64_t most_trips);

/* Stores how many instructions each counted flow stands for, its share of the derived ones
 * included. Stops apart, the unit's total is the sum of flows times weights. */
void icc_weigh(const IccPlan *plan, bool in_executable, void *workspace, int32_t *weights);

static inline int64_t icc_instructions_on(const IccArc *arc, bool in_executable)
{
    return arc->instructions - (in_executable ? arc->shared_only : 0);
}

#endif
