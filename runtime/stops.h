/* Where signals have taken a thread away from counted code. Signals must be blocked. */
#ifndef ICC_RUNTIME_STOPS_H
#define ICC_RUNTIME_STOPS_H

#include "runtime/slots.h"

/* Also settles with a loop that a register counts, and keeps the running total true. `slot` may be
 * NULL. */
void add_stop(Slot *slot, CodeAddress address, const Registers *registers, int64_t count);

/* The word that IccInduction.entry names at an address, or NULL. */
volatile uint64_t *loop_entry_at(const Slot *slot, CodeAddress address);

/* Adds the slot's stops to a live file that lacks them. */
void mirror_stops(Slot *slot);

#endif
