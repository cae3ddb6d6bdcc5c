/* Adds an instruction that has completed to the counts and the trace. */
#ifndef ICC_STEPPER_COUNT_H
#define ICC_STEPPER_COUNT_H

#include "stepper/module.h"

/* Whether `site` starts a function, but is reached by a jump within it. Either may be null. */
bool loops_to_start(const Site *previous, const Site *site);

/* `previous` is what the thread completed just before, or null. `sp` is from before `site`. */
void count_instruction(Site *site, const Site *previous, pid_t tid, uint64_t sp);

#endif
