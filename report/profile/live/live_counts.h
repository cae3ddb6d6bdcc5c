/* From a live file's counters to the COUNTS records of a profile. */
#ifndef ICC_REPORT_PROFILE_LIVE_LIVE_COUNTS_H
#define ICC_REPORT_PROFILE_LIVE_LIVE_COUNTS_H

#include "report/profile/live/live_reader.h"

typedef struct {
    Live *live;
    bool is_running; /* so counters may change as they are read */
    bool is_whole;   /* so a count below zero is a fault to show, and not one to expect */
    bool has_moved;  /* some counters did not hold still */
    uint64_t total;
} LiveSolver;

/* Adds a record for each unit that the thread ran. False sets the live file's `error`. */
bool add_live_counts(Buffer *out, LiveSolver *solver, const LiveThread *thread);

#endif
