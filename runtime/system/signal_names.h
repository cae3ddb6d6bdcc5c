#ifndef ICC_RUNTIME_SIGNAL_NAMES_H
#define ICC_RUNTIME_SIGNAL_NAMES_H

#include "runtime/system/output.h"

enum {
    LAST_SIGNAL = 64
};

void put_signal_name(Output *out, int number);

/* Takes "USR1", "SIGUSR1" or "10". Returns 0 for anything else. */
int signal_named(const char *name);

/* Whether the signal is the usual sign of a crash. */
bool is_crash_signal(int number);

#endif
