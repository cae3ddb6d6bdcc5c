/* Each Thread has a copy of each module's counter section. All of its copies lie at the same
 * distance from their sections, so that one register selects them. Everything here needs the lock.
 */
#ifndef ICC_RUNTIME_COPIES_H
#define ICC_RUNTIME_COPIES_H

#include "runtime/threads/thread.h"

struct CounterCopy {
    CounterCopy *next;
    Module *module;
    uint64_t *live;    /* NULL while not mapped */
    uint64_t *retired; /* the sum of earlier loadings, or NULL */
    bool is_shared;    /* `live` is mapped from a live file, perhaps a parent's */
    struct {
        IccLiveCounters *record;
        uint32_t live_page, retired_page, spare_page;
    } in_file;
};

/* What the present or closing loading has counted, or NULL. */
const uint64_t *live_counts(const Thread *thread, const CounterCopy *copy);

/* Finds a distance with room for every module. */
bool place_thread(Thread *thread);

/* Returns false if some Thread had no room. That Thread is then incomplete. */
bool add_copies(Module *module);

/* Keeps the counts of each closing module that has been unmapped, gives its addresses back, and
 * moves it on to MODULE_GONE. */
void settle_modules(void);

/* The same for those of which nothing was kept. Only a loading in their place shows that they are
 * gone. */
void retire_displaced_modules(const Image *image);

/* Zeroes the counts that lie in a live file, in memory of their own; or `all` counts. */
void clear_copies(bool all);
void forget_retired_counts(Thread *thread);

/* Whether the address is in one of the calling thread's counters. Needs no lock. */
bool is_counter_address(uintptr_t address);

/* Stores a Thread's counts, over all loadings of the module. Returns whether that changed `counts`.
 */
bool read_counts(const Thread *thread, const Module *module, uint64_t *counts);

#endif
