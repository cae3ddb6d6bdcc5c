/* Validation of a plan that came from a live file. */
#ifndef ICC_REPORT_PROFILE_LIVE_CHECK_PLAN_H
#define ICC_REPORT_PROFILE_LIVE_CHECK_PLAN_H

#include "format/plan.h"

#include <stddef.h>

/* What is wrong with the plan that starts the `room` bytes at `plan`, or null. After null, its unit
 * is valid too, and it is safe to give to format/solve.h. Where its counters lie is not checked. */
const char *check_plan(const IccPlan *plan, size_t room);

#endif
