/* A slot is one set of counters, and the thread that counts in it. */
#ifndef ICC_RUNTIME_SLOTS_H
#define ICC_RUNTIME_SLOTS_H

#include "format/live.h"
#include "runtime/modules.h"
#include "runtime/regions.h"

#include <signal.h>

enum {
    /* Later threads take turns in their slots, and so are reported together. */
    SEPARATE_THREADS = 128,
    THREAD_NAME_BYTES = 16,
};

/* How many more times a signal has taken the thread away from an address than brought it there. */
typedef struct {
    CodeAddress address;
    int64_t count;
    volatile IccLiveStop *record; /* or NULL */
} Stop;

typedef enum {
    THREAD_GONE,
    THREAD_RUNNING,
    THREAD_UNWATCHED, /* running, and nothing will tell of its end */
    THREAD_ENDING,    /* only destructors are left to run */
} ThreadState;

typedef struct Shadow Shadow;
typedef struct Meter Meter;
typedef struct Calls Calls;

/* Never freed or unmapped, so the list can be walked without the lock. */
typedef struct Slot {
    struct Slot *_Atomic next;
    intptr_t distance; /* from each counter section to this slot's copy of it */
    Shadow *_Atomic shadows;
    _Atomic bool is_incomplete; /* a library came whose copy had no room */
    void *signal_stack;

    _Atomic ThreadState state;
    _Atomic int tid;
    uint32_t thread_count; /* that have counted here */
    bool is_pooled;
    _Atomic bool is_reserved;   /* for a thread that is being started */
    const void *thread_pointer; /* of its threads, while the core is asleep */
    char name[THREAD_NAME_BYTES];
    _Atomic uint32_t halted_for; /* see capture.c */
    bool has_timer;
    int timer;

    IccThreadRecord *record; /* NULL unless it is in the live file */
    uint32_t live_number;

    int64_t count_of_others; /* the part of its count that its present thread did not run */
    Regions regions;
    Calls *calls;                   /* NULL until it runs code with a call graph */
    _Atomic bool is_reading_meters; /* of libraries, without the lock */

    /* Only the thread changes these, with signals blocked. An outgrown table stays readable. */
    Stop *_Atomic stops;
    _Atomic size_t stop_count;
    size_t stop_capacity;
    _Atomic uint64_t stop_changes;
} Slot;

extern Slot *_Atomic slots;

#define EACH_SLOT(slot) for (Slot * (slot) = slots; (slot); (slot) = (slot)->next)

void start_slots(void);
void wake_slots(void);
void reset_slots(void);

/* The calling thread's slot, or NULL if it has none of its own. */
Slot *known_slot(void);

/* The slot that the calling thread counts in, perhaps another thread's. Makes no system call. */
Slot *slot_in_use(void);

/* The same as known_slot(), but a new thread is given a slot, and one whose slot is incomplete is
 * moved. */
Slot *attach_thread(void);

/* The same for a thread that is seen to start and will be seen to end. Its creator reserves the
 * slot, so that the live file is not opened while the program may be counting on a descriptor.
 * The slot may be NULL. */
Slot *reserve_slot(void);
void cancel_reservation(Slot *reserved);
void begin_thread(Slot *reserved);

/* Returns whether any other thread may still run counted code. */
bool end_thread(void);

/* Needs the lock. */
bool has_thread(Slot *slot);

static inline IccThreadRecord thread_record(const Slot *slot, const char name[THREAD_NAME_BYTES])
{
    IccThreadRecord record = {.tid = slot->thread_count == 1 ? (uint32_t)slot->tid : 0,
                              .thread_count = slot->thread_count};
    if (slot->thread_count == 1)
        memcpy(record.name, name, sizeof record.name);
    return record;
}

#endif
