/* The few lines that a person reads when the program ends. */
#ifndef ICC_RUNTIME_SUMMARY_H
#define ICC_RUNTIME_SUMMARY_H

#include "runtime/code/tally.h"
#include "runtime/results/ending.h"

/* Uses up the tally. `last_function` may be NULL. */
void write_summary(Tally *tally, const Ending *ending, const char *last_function);

#endif
