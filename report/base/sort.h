/* Sorting the rows of a report. */
#ifndef ICC_REPORT_BASE_SORT_H
#define ICC_REPORT_BASE_SORT_H

#include <stdint.h>
#include <stdlib.h>

/* qsort() may not be given the null pointer of an empty VEC. */
#define VEC_SORT(vec, compare) \
    ((vec).count ? qsort((vec).at, (vec).count, sizeof *(vec).at, (compare)) : (void)0)

static inline int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

#endif
