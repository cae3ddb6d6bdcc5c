/* The running total of --icc-callgraph and --icc-budget. Each module has a meter among its
 * counters, and so one in each slot. A thread's count is the sum of its meters. */
#ifndef ICC_RUNTIME_METER_H
#define ICC_RUNTIME_METER_H

#include "runtime/layout.h"
#include "runtime/shadows.h"

#include <stdatomic.h>

/* So far from zero that no code moves a lane across. */
#define FAR_FROM_ZERO ((int64_t)1 << 58)

struct Meter {
    volatile int64_t lanes[ICC_PARTIAL_SUMS];
    volatile int64_t bias; /* to add to the lanes, which a budget keeps below zero */

    /* At most one of a thread's meters is active. The hooks of the others take the long way. */
    volatile int64_t offset;  /* the thread's count less hook_total(), if active */
    volatile uintptr_t frame; /* the innermost frame's stack pointer, or 0 */
    volatile int64_t jump;    /* see ICC_SYMBOL_JUMP */
    Calls *volatile calls;    /* NULL unless active */
    Slot *slot;               /* NULL until a hook has met the core, and again after fork */
    volatile uint64_t mark;   /* see IccInduction */
};

#define CHECK_LAYOUT(type, field, place) _Static_assert(offsetof(type, field) == (place), #place)
_Static_assert(LANES == ICC_PARTIAL_SUMS && CALL_GRAPH_LANES == ICC_CALL_GRAPH_SUMS &&
                   FAR_BYTES == ICC_FAR_BYTES,
               "layout.h");
CHECK_LAYOUT(Meter, lanes, METER_LANES);
CHECK_LAYOUT(Meter, offset, METER_OFFSET);
CHECK_LAYOUT(Meter, frame, METER_FRAME);
CHECK_LAYOUT(Meter, jump, METER_JUMP);
CHECK_LAYOUT(Meter, calls, METER_CALLS);
CHECK_LAYOUT(Meter, slot, METER_SLOT);
CHECK_LAYOUT(Meter, mark, METER_MARK);
_Static_assert(sizeof(Meter) == METER_BYTES, "METER_BYTES");

/* `counters` is any copy of the module's section. */
INLINE Meter *meter_in(const uint64_t *counters, const Module *module)
{
    return (Meter *)((uintptr_t)counters + (uintptr_t)module->image.meter -
                     (uintptr_t)module->image.counters);
}

/* The module must be loaded. */
INLINE Meter *meter_of(const Slot *slot, const Module *module)
{
    return (Meter *)((uintptr_t)module->image.meter + (uintptr_t)slot->distance);
}

INLINE int64_t sum_lanes(const Meter *meter, size_t count)
{
    int64_t sum = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        sum += meter->lanes[i];
    return sum;
}

INLINE int64_t hook_total(const Meter *meter)
{
    return sum_lanes(meter, ICC_CALL_GRAPH_SUMS);
}

INLINE int64_t read_meter(const Meter *meter)
{
    /* A signal handler may move both. */
    int64_t bias, total;
    do {
        bias = meter->bias;
        total = sum_lanes(meter, ICC_PARTIAL_SUMS);
    } while (bias != meter->bias);
    return total + bias;
}

INLINE void rest_meter(Meter *meter)
{
    meter->calls = NULL;
    meter->frame = 0;
}

/* The calling thread's count, with no lock and no system call. `rests` leaves no meter active.
 * False while a library may be unmapped at any time. */
INLINE bool try_running_total(Slot *slot, bool rests, int64_t *count)
{
    bool is_whole = true;
    *count = 0;
    for (const Shadow *shadow = slot->shadows; shadow && is_whole; shadow = shadow->next) {
        const Module *module = shadow->module;
        if (!module->is_executable && !slot->is_reading_meters)
            slot->is_reading_meters = true;
        const ModuleState state = module->state;
        is_whole = state != MODULE_CLOSING;
        if (state == MODULE_LOADED && shadow->live) {
            *count += read_meter(meter_in(shadow->live, module));
            if (rests)
                rest_meter(meter_in(shadow->live, module));
        }
        if (is_whole && shadow->retired)
            *count += read_meter(meter_in(shadow->retired, module));
    }
    atomic_store_explicit(&slot->is_reading_meters, false, memory_order_release);
    return is_whole;
}

/* The same for any slot, at any time. Needs the lock. */
int64_t running_total(const Slot *slot, bool rests);

/* The same for the counts that capture_slot() has taken. */
int64_t captured_total(void);

/* Keeps a budget's checks from calling a core that is asleep. `module` may be NULL, for all. */
void idle_meters(const Slot *slot, const Module *module);

/* Waits for each thread that may not have seen a library start to close. */
void wait_for_meter_readers(void);

/* What the running total lacks at an address, or has yet to be paid for. */
int64_t lag_at(const Slot *slot, CodeAddress address, const Registers *registers);

/* As IccPending.has_returned. */
bool has_returned_at(CodeAddress address);

/* The mark of the code at an address, which a signal handler's loops would overwrite; or NULL. */
volatile uint64_t *mark_at(const Slot *slot, CodeAddress address);

/* For a thread that resumes at an address: moves a budget's mark back within reach, if a handler
 * has changed the loop's register. */
void correct_mark(const Slot *slot, CodeAddress address, const Registers *registers);

#endif
