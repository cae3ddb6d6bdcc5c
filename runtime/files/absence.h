/* Tells an `icc-report run` above this process that it will leave no profile there: see
 * format/live.h. */
#ifndef ICC_RUNTIME_ABSENCE_H
#define ICC_RUNTIME_ABSENCE_H

/* `error` is the one met in making the live file, or 0. */
void announce_absence(int error);

#endif
