/* The plans of whole modules. Many profiles name the same ones, so each is unpacked once, and kept.
 */
#ifndef ICC_REPORT_PROFILE_PLANS_MODULES_H
#define ICC_REPORT_PROFILE_PLANS_MODULES_H

#include "format/solve.h"
#include "report/profile/plans/unpack.h"
#include "support/memory.h"

typedef struct {
    uint64_t digest;
    Text section;
    VEC(Unpacked) plans;
} ModulePlans;

/* Copies what it keeps of `section`. Null sets `fault`. */
const ModulePlans *provide_plans(uint64_t digest, Text section, const char **fault);

/* Null unless they have been provided. */
const ModulePlans *known_plans(uint64_t digest);

/* Frees them all. */
void forget_plans(void);

/* What one thread ran, by the unit's arcs. The caller frees both. */
typedef struct {
    VEC(IccFlow) flows;
    VEC(IccCorrection) corrections;
} Solved;

Solved solve_plan(const Unpacked *plan, const IccEvidence *evidence);

#endif
