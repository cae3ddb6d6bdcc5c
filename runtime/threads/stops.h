/* Where signals have taken a thread away from counted code. Signals must be blocked. */
#ifndef ICC_RUNTIME_STOPS_H
#define ICC_RUNTIME_STOPS_H

#include "runtime/code/locate.h"
#include "runtime/threads/thread.h"

/* Also settles with a loop that an induction variable counts. `thread` may be NULL. */
void add_stop(Thread *thread, const Position *position, int64_t count);

/* The word that IccInduction.entry names at an address, or NULL. */
volatile uint64_t *loop_entry_at(const Thread *thread, CodeAddress address);

/* A word that interrupted code relies on, and that a handler's code may overwrite. */
typedef struct {
    const volatile uint64_t *place; /* or NULL */
    uint64_t value;
} SavedWord;

static inline SavedWord save_word(const volatile uint64_t *place)
{
    return (SavedWord){place, place ? *place : 0};
}

/* Does nothing if the thread resumes where another word holds. */
static inline void restore_word(volatile uint64_t *place, SavedWord saved)
{
    if (place && place == saved.place)
        *place = saved.value;
}

/* Adds the Thread's stops to a live file that lacks them. */
void mirror_stops(Thread *thread);

#endif
