/* From a plan, its counters and its stops to the flow on every arc of its unit. The runtime and
 * icc-report share this. It trusts the plan, and uses nothing of libc but memset(). */
#ifndef ICC_FORMAT_SOLVE_H
#define ICC_FORMAT_SOLVE_H

#include "format/plan.h"
#include "format/profile.h"

#include <stdbool.h>
#include <stddef.h>

/* What an address of instrumented code stands for: see IccRange. */
typedef struct {
    const IccPlan *plan; /* NULL if the address is in no plan */
    uint32_t node, instruction;
    uint32_t range;
    bool is_original;
} IccPlace;

/* `address` is taken as if the plan were loaded where it now lies. */
IccPlace icc_locate(const IccPlan *plan, uintptr_t address, bool in_executable);

/* How many more times a signal has taken a thread away from a place than brought it there. */
typedef struct {
    IccPlace place;
    int64_t count;
} IccStop;

typedef struct {
    const uint64_t *counters; /* the plan's own */
    const IccStop *stops;     /* of any plan */
    size_t stop_count;
    int64_t most_trips; /* that a loop can have made; a count beyond it comes out negative */
} IccEvidence;

/* The caller provides the arrays: one entry for each arc, node and stop. */
typedef struct {
    int64_t *flows;
    int64_t *surplus; /* flow into each node, less the flow out of it, as far as known */
    IccCorrection *corrections;
    uint32_t correction_count;
} IccSolution;

/* Returns false, and solves nothing, if the thread never ran the unit. */
bool icc_solve(const IccPlan *plan, const IccEvidence *evidence, IccSolution *solution);

/* Blocks lie in the order of their instructions, and functions in that of their blocks. */
uint32_t icc_block_of_instruction(const IccUnit *unit, uint32_t instruction);
uint32_t icc_function_of_block(const IccUnit *unit, uint32_t block);

#endif
