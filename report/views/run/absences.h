/* Hears from the processes under `icc-report run` that will leave no profile: see format/live.h. */
#ifndef ICC_REPORT_VIEWS_RUN_ABSENCES_H
#define ICC_REPORT_VIEWS_RUN_ABSENCES_H

#include "support/text.h"

#include <stdint.h>

typedef struct {
    int socket;          /* -1 if this system would not have it */
    uint64_t outer_mark; /* of the run that we are ourselves under, or 0 */
} Absences;

/* Marks this process and all that it starts. `profile` is their ICC_PROFILE. */
Absences absences_listen(const char *profile);

/* Adds an absentee's record for each message that has come. Never waits. */
void absences_receive(const Absences *absences, Buffer *out);

/* Tells an outer run that we have kept the counts of our command from it. */
void absences_tell_outer_run(const Absences *absences, const char *program);

#endif
