/* Reads every thread, solves the counts, and writes the summary and the profile. */
#ifndef ICC_RUNTIME_REPORT_H
#define ICC_RUNTIME_REPORT_H

#include "runtime/results/ending.h"

#include <stdbool.h>

/* Safe anywhere, and on a nearly full stack. After an exit, further reports do nothing. After a
 * fatal signal or the limit, the caller must end the process: other threads stay halted. */
void report(Ending ending);
bool has_report_to_make(void);

/* A report from the caller's own place. */
void report_here(IccEnding kind, int code);

/* For an exec that was reported, and has failed. */
void resume_after_exec(void);

void reset_report(void);

#endif
