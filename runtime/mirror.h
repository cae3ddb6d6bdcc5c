/* Keeps the live file in step with modules and slots. Needs the lock. */
#ifndef ICC_RUNTIME_MIRROR_H
#define ICC_RUNTIME_MIRROR_H

#include "runtime/slots.h"

/* Starts a live file with all that has been counted, if a profile is wanted. Returns an error
 * number, or 0. */
int go_live(void);

/* Before any thread runs the module. */
void mirror_loading(Module *module);

/* Before any thread counts in the slot. */
void mirror_slot(Slot *slot);

/* After its thread or its name has changed. */
void mirror_thread(const Slot *slot);

void forget_records(Slot *slot);

/* If the file has been truncated or overwritten, its counts are lost, and counting goes on in
 * memory. The first looks at its records, the second at every counter's page too. */
void check_live_file(void);
void check_live_counters(void);

#endif
