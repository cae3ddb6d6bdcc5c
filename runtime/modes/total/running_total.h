/* The running total of --icc-callgraph and --icc-budget. Each module has one among its counters,
 * and so one in each per-thread copy. A thread's count is the sum of its running totals. */
#ifndef ICC_RUNTIME_RUNNING_TOTAL_H
#define ICC_RUNTIME_RUNNING_TOTAL_H

#include "runtime/modes/total/layout.h"
#include "runtime/threads/copies.h"

#include <stdatomic.h>

typedef struct RunningTotal RunningTotal;
typedef struct Calls Calls;

/* For what hooks/server.c uses, which must leave no call behind. */
#define INLINE static inline __attribute__((always_inline))

/* So far from zero that no code moves a partial sum across. */
#define FAR_FROM_ZERO ((int64_t)1 << 58)

struct RunningTotal {
    volatile int64_t partial_sums[ICC_PARTIAL_SUMS];
    volatile int64_t bias; /* to add to the partial sums, which a budget keeps below zero */

    /* At most one of a thread's running totals is active. The hooks of the others call the server.
     */
    volatile int64_t offset;  /* the thread's count less hook_total(), if active */
    volatile uintptr_t frame; /* the innermost frame's stack pointer, or 0 */
    volatile int64_t jump;    /* see ICC_SYMBOL_JUMP */
    Calls *volatile calls;    /* NULL unless active */
    Thread *thread;           /* NULL until a hook has met the core, and again after fork */
    volatile uint64_t mark;   /* see IccInduction */
};

#define CHECK_LAYOUT(type, field, place) _Static_assert(offsetof(type, field) == (place), #place)
_Static_assert(PARTIAL_SUMS == ICC_PARTIAL_SUMS && CALL_GRAPH_SUMS == ICC_CALL_GRAPH_SUMS &&
                   FAR_BYTES == ICC_FAR_BYTES,
               "layout.h");
CHECK_LAYOUT(RunningTotal, partial_sums, TOTAL_PARTIAL_SUMS);
CHECK_LAYOUT(RunningTotal, offset, TOTAL_OFFSET);
CHECK_LAYOUT(RunningTotal, frame, TOTAL_FRAME);
CHECK_LAYOUT(RunningTotal, jump, TOTAL_JUMP);
CHECK_LAYOUT(RunningTotal, calls, TOTAL_CALLS);
CHECK_LAYOUT(RunningTotal, thread, TOTAL_THREAD);
CHECK_LAYOUT(RunningTotal, mark, TOTAL_MARK);
_Static_assert(sizeof(RunningTotal) == TOTAL_BYTES, "TOTAL_BYTES");

/* `counters` is any copy of the module's section. */
INLINE RunningTotal *total_in(const uint64_t *counters, const Module *module)
{
    return (RunningTotal *)((uintptr_t)counters + (uintptr_t)module->image.modes.total -
                            (uintptr_t)module->image.counters);
}

/* The module must be loaded. */
INLINE RunningTotal *total_of(const Thread *thread, const Module *module)
{
    return (RunningTotal *)((uintptr_t)module->image.modes.total + (uintptr_t)thread->distance);
}

INLINE int64_t add_partial_sums(const RunningTotal *total, size_t count)
{
    int64_t sum = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        sum += total->partial_sums[i];
    return sum;
}

INLINE int64_t hook_total(const RunningTotal *total)
{
    return add_partial_sums(total, ICC_CALL_GRAPH_SUMS);
}

INLINE int64_t read_total(const RunningTotal *total)
{
    /* A signal handler may move both. */
    int64_t bias, sum;
    do {
        bias = total->bias;
        sum = add_partial_sums(total, ICC_PARTIAL_SUMS);
    } while (bias != total->bias);
    return sum + bias;
}

INLINE void rest_total(RunningTotal *total)
{
    total->calls = NULL;
    total->frame = 0;
}

/* The calling thread's count, with no lock and no system call. `rests` leaves no running total
 * active. False while a library may be unmapped at any time. */
INLINE bool try_sum_of_totals(Thread *thread, bool rests, int64_t *count)
{
    bool is_whole = true;
    *count = 0;
    for (const CounterCopy *copy = thread->copies; copy && is_whole; copy = copy->next) {
        const Module *module = copy->module;
        if (!module->is_executable && !thread->modes.is_reading_totals)
            thread->modes.is_reading_totals = true;
        const ModuleState state = module->state;
        is_whole = state != MODULE_CLOSING;
        if (state == MODULE_LOADED && copy->live) {
            *count += read_total(total_in(copy->live, module));
            if (rests)
                rest_total(total_in(copy->live, module));
        }
        if (is_whole && copy->retired)
            *count += read_total(total_in(copy->retired, module));
    }
    atomic_store_explicit(&thread->modes.is_reading_totals, false, memory_order_release);
    return is_whole;
}

/* The same for any Thread, at any time. Needs the lock. */
int64_t sum_of_totals(const Thread *thread, bool rests);

/* The same for the counts that capture_thread() has taken. */
int64_t captured_total(void);

/* Keeps a budget's checks from calling a core that is asleep. `module` may be NULL, for all. */
void idle_totals(const Thread *thread, const Module *module);

/* Waits for each thread that may not have seen a library start to close. */
void wait_for_total_readers(void);

/* What the running total lacks at an address, or has yet to be paid for. */
int64_t pending_at(const Thread *thread, CodeAddress address, const Registers *registers);

/* As IccPending.has_returned. */
bool has_returned_at(CodeAddress address);

/* The mark of the code at an address, which a signal handler's loops would overwrite; or NULL. */
volatile uint64_t *mark_at(const Thread *thread, CodeAddress address);

/* For a thread that resumes at an address: moves a budget's mark back within reach, if a handler
 * has changed the loop's register. */
void correct_mark(const Thread *thread, CodeAddress address, const Registers *registers);

#endif
