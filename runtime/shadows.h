/* A shadow is one slot's copy of one module's counter section. All of a slot's shadows lie at the
 * same distance from their sections, so that one register selects them. Everything here needs the
 * lock. */
#ifndef ICC_RUNTIME_SHADOWS_H
#define ICC_RUNTIME_SHADOWS_H

#include "runtime/slots.h"

struct Shadow {
    Shadow *next;
    const Module *module;
    uint64_t *live;    /* NULL while not mapped */
    uint64_t *retired; /* the sum of earlier loadings, or NULL */
    bool is_shared;    /* `live` is mapped from a live file, perhaps a parent's */
    struct {
        IccLiveCounters *record;
        uint32_t live_page, retired_page, spare_page;
    } in_file;
};

/* What the present or closing loading has counted, or NULL. */
const uint64_t *live_counts(const Slot *slot, const Shadow *shadow);

/* Finds a distance with room for every module. */
bool place_slot(Slot *slot);

/* Returns false if some slot had no room. That slot is then incomplete. */
bool add_shadows(const Module *module);

/* Keeps the counts of each closing module that has been unmapped, gives its addresses back, and
 * moves it on to MODULE_GONE. */
void settle_modules(void);

/* The same for those of which nothing was kept. Only the next loading shows that they are gone. */
void retire_unkept_modules(void);

/* Zeroes the counts that lie in a live file, in memory of their own; or `all` counts. */
void clear_shadows(bool all);
void forget_retired_counts(Slot *slot);

/* Whether the address is in one of the calling thread's counters. Needs no lock. */
bool is_counter_address(uintptr_t address);

/* Stores a slot's counts, over all loadings of the module. Returns whether that changed `counts`.
 */
bool read_counts(const Slot *slot, const Module *module, uint64_t *counts);

#endif
