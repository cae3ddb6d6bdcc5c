/* How often each block ran in an earlier profile. A function is known by its symbol and the lengths
 * of its blocks, so one that has changed since is not found. */
#ifndef ICC_ASMREWRITE_ANALYSE_GUIDE_H
#define ICC_ASMREWRITE_ANALYSE_GUIDE_H

#include "asmrewrite/model/program.h"

typedef struct {
    float runs, jumps;
    bool is_known; /* its function ran */
} Measured;

/* By block; the caller frees it. Ends the program, with the cause, if the job's guide cannot be
 * read. */
Measured *read_guide(const Program *program);

#endif
