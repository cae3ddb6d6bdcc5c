/* Finds the processes that outlive the command of `icc-report run`. */
#ifndef ICC_REPORT_VIEWS_RUN_SURVIVORS_H
#define ICC_REPORT_VIEWS_RUN_SURVIVORS_H

#include "report/profile/records.h"

#include <sys/types.h>

typedef struct {
    /* Children that are not the command's: a shell makes the `tee` of `> >(tee log)` ours. */
    Pids strangers;
} Survivors;

/* From now on, a descendant that loses its parent becomes our child. */
Survivors adopt_orphans(void);

/* Reaps the children that have ended, but leaves `command` for its own wait. */
void reap_orphans(pid_t command);

/* Call once the command is reaped. */
bool any_survivor(const Survivors *survivors);

/* Adds an absentee's record for each. */
void name_survivors(const Survivors *survivors, Buffer *out);

#endif
