/* Makes the tables of a plan (format/plan.h). */
#ifndef ICC_ASMREWRITE_EMIT_PACK_H
#define ICC_ASMREWRITE_EMIT_PACK_H

#include "asmrewrite/edit/edits.h"
#include "asmrewrite/place/placement.h"

/* How a unit is counted. All zeros counts nothing. */
typedef struct {
    UnitCounters counters;
    UnitRanges ranges; /* with all that is pending in each */
    VEC(IccInduction) inductions;
    Indexes steps; /* of those, ascending */
} Counting;

/* The caller frees them. */
Buffer pack_tables(const IccUnit *unit, const Counting *counting);

#endif
