/* Guesses how often each block runs (Wu and Larus, 1994), unless the job's guide knows. A bad guess
 * costs time, never exactness. */
#ifndef ICC_ASMREWRITE_ANALYSE_FREQUENCIES_H
#define ICC_ASMREWRITE_ANALYSE_FREQUENCIES_H

#include "asmrewrite/model/program.h"

typedef struct {
    float frequency;
    float taken_share; /* of its runs, those that do not go straight on */
    uint32_t loop; /* the header of the loop around it, if that has no loop inside; or NO_INDEX */
    float trips;   /* of such a header: its runs for each time that the loop is entered */
} Estimate;

/* By block. Later passes know how hot code is from this alone. */
const Estimate *estimate_frequencies(const Program *program);

#endif
