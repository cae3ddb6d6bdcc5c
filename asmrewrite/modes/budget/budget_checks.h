/* Calls the runtime when the running total has used up its share of the budget. */
#ifndef ICC_ASMREWRITE_MODES_BUDGET_BUDGET_CHECKS_H
#define ICC_ASMREWRITE_MODES_BUDGET_BUDGET_CHECKS_H

#include "asmrewrite/modes/total/partial_sums.h"

/* `sum` is the partial sum that has just grown, or null. */
void check_budget(Builder *builder, const char *sum, RegisterSet live, Range range);

/* In a loop that pays late: pays an instalment if the loop has passed its mark. */
void check_mark(Builder *builder, Total *total, RegisterSet live, Range range);

/* The same, with the lead that the instalments of its loop need. */
IccInduction with_lead(IccInduction induction);

#endif
