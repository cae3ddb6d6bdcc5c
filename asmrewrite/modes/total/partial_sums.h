/* Keeps the running total, in partial sums that additions take in turn. */
#ifndef ICC_ASMREWRITE_MODES_TOTAL_PARTIAL_SUMS_H
#define ICC_ASMREWRITE_MODES_TOTAL_PARTIAL_SUMS_H

#include "asmrewrite/edit/builder.h"
#include "asmrewrite/modes/total/weights.h"

typedef struct {
    Weights weights;
    uint32_t sum_count, additions;
} Total;

/* Each returns the partial sum that it has changed. */
Label add_to_total(Builder *builder, Total *total, int32_t weight, RegisterSet live, Range range);
Label pay_for_trips(Builder *builder, Total *total, const IccInduction *induction, RegisterSet live,
                    Range paid);

/* On the way into a loop that pays late. */
void mark_trips(Builder *builder, const IccInduction *induction);

/* Takes off what the linker removes from an executable, if a TLS sequence starts at `instruction`.
 */
void allow_for_linker(Builder *builder, uint32_t instruction, Range range);

#endif
