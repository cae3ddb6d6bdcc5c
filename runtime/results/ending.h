/* How and where a process ended, or was read. */
#ifndef ICC_RUNTIME_ENDING_H
#define ICC_RUNTIME_ENDING_H

#include "format/profile.h"

typedef struct {
    IccEnding kind;
    int code;
    uintptr_t pc, sp; /* to find the function; either may be 0 */
} Ending;

#endif
