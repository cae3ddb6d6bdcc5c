/* Two sets of profiles, with their functions paired by name. Paths and the suffixes that compilers
 * give to copies and parts play no role. */
#ifndef ICC_REPORT_VIEWS_DIFF_COMPARISON_H
#define ICC_REPORT_VIEWS_DIFF_COMPARISON_H

#include "report/base/options.h"
#include "report/model/model.h"

typedef enum {
    BEFORE,
    AFTER,
    SIDE_COUNT
} Side;

typedef struct {
    const char *symbol;
    const char *source; /* a file's name, if that is needed to tell namesakes apart */
    char *title;
    int64_t counts[SIDE_COUNT]; /* of instructions; for an external function, of calls */
    int64_t calls[SIDE_COUNT];  /* of a counted function */
} Pair;

typedef VEC(Pair) Pairs;

typedef struct {
    Model models[SIDE_COUNT];
    Pairs functions, external; /* those that ran on either side, the greatest change first */
    Pairs regions;             /* in the same order; their names belong to the models */
    VEC(char *) strings;
} Comparison;

/* A --function glob needs to match on one side only. */
Comparison compare_profiles(const char *const paths[SIDE_COUNT], const Filters *filters);
void comparison_free(Comparison *comparison);

/* Only a damaged count can wrap around. */
static inline int64_t change_between(int64_t before, int64_t after)
{
    return (int64_t)((uint64_t)after - (uint64_t)before);
}

/* "+1.25%", or "new" or "gone", as a new string. */
char *format_growth(int64_t before, int64_t after);

#endif
