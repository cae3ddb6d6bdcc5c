/* Validates a plan, and gets its unit back. It trusts no byte. */
#ifndef ICC_REPORT_PROFILE_PLANS_UNPACK_H
#define ICC_REPORT_PROFILE_PLANS_UNPACK_H

#include "format/plan.h"
#include "support/text.h"

/* Removes the next plan, of any version, from a section that is aligned to 8. Null at the end, or
 * after setting `fault`. */
const IccPlan *take_plan(Text *rest, const char **fault);

typedef struct {
    const IccPlan *plan;
    IccUnit *unit;  /* the same wherever the counters were placed */
    uint32_t *arcs; /* the unit's number for each of the plan's */
} Unpacked;

/* What is wrong with the plan, or null. After null it is safe to give to format/, though a place
 * may name a node that does not exist. Without `wants_bulk`, that part of the unit is zeros. */
const char *unpack_plan(const IccPlan *plan, bool wants_bulk, Unpacked *unpacked);
void unpacked_free(const Unpacked *unpacked);

#endif
