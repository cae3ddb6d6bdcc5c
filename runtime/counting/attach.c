#include "runtime/counting/attach.h"

#include "runtime/core/process.h"
#include "runtime/core/reasons.h"
#include "runtime/counting/count.h"
#include "runtime/counting/mirror.h"
#include "runtime/threads/copies.h"
#include "runtime/threads/signal_stack.h"
#include "runtime/threads/to_modes.h"

#include <sys/prctl.h>

enum {
    /* Later threads take turns in their Threads, and so are reported together. */
    SEPARATE_THREADS = 128,
};

static Thread first_thread;
static uint64_t threads_seen;

static void occupy(Thread *thread, int tid, ThreadState state)
{
    thread->is_pooled = ++threads_seen > SEPARATE_THREADS;
    thread->is_reserved = false;
    thread->occupants++;
    thread->tid = tid;
    thread->state = state;
    KERNEL(prctl, PR_GET_NAME, thread->name);
    update_thread_record(thread);
}

void start_threads(void)
{
    if (host.has_had_threads)
        first_thread.thread_pointer = __builtin_thread_pointer();
    threads = &first_thread;
}

void wake_threads(void)
{
    Thread *own = thread_in_use();
    first_thread.occupants = 1;
    own->occupants = 0;
    occupy(own, thread_id(), host.is_plain ? THREAD_UNWATCHED : THREAD_RUNNING);
    provide_signal_stack(own);
}

void reset_threads(void)
{
    const intptr_t distance = counter_distance();
    threads_seen = 0;
    EACH_THREAD(thread)
    {
        thread->state = THREAD_GONE;
        thread->is_reserved = thread->has_timer = false;
        thread->occupants = 0;
        thread->stop_count = 0;
        thread->count_of_others = 0;
        forget_records(thread);
        reset_regions(&thread->regions);
        forget_retired_counts(thread);
        modes_after_fork(thread, thread->distance == distance);
        if (thread->distance == distance)
            occupy(thread, process_id(), THREAD_RUNNING);
    }
}

static bool is_reusable(Thread *thread)
{
    if (thread->is_incomplete || thread->is_reserved || thread->distance == 0)
        return false;
    return thread->occupants == 0 ||
           (thread->is_pooled && thread->state != THREAD_RUNNING && !is_alive(thread));
}

static Thread *new_thread(void)
{
    static Thread *spare;
    if (!spare)
        spare = allocate(&lasting, sizeof *spare);
    settle_modules();
    if (!spare || !place_thread(spare))
        return NULL;
    Thread *thread = spare;
    spare = NULL;
    Thread *last = threads;
    while (last->next)
        last = last->next;
    last->next = thread;
    return thread;
}

static Thread *free_thread(void)
{
    Thread *thread = threads;
    while (thread && !is_reusable(thread))
        thread = thread->next;
    thread = thread ? thread : new_thread();
    if (thread)
        mirror_thread(thread);
    return thread;
}

/* Nobody has asked for counts, but threads that shared counters would slow each other down. No
 * two live threads have one thread pointer, so the kernel need not be asked which have ended. */
static void attach_while_asleep(void)
{
    enum {
        MOST_RECORDS = 1024
    };
    const void *own = __builtin_thread_pointer();
    Thread *thread = threads;
    size_t count = 0;
    for (; thread && (thread->thread_pointer != own || thread->is_incomplete);
         thread = thread->next)
        count++;
    if (!thread && count < MOST_RECORDS && (thread = new_thread())) {
        thread->thread_pointer = own;
        thread->occupants = 1;
        modes_start_thread(thread);
    } else if (thread && thread != thread_in_use()) {
        restart_count(thread, 0); /* for a library with <icc.h>, which may yet wake the core */
    }
    set_counter_distance(thread ? thread->distance : 0);
}

static bool is_header_used(void)
{
    EACH_MODULE(module)
        if (module->image.uses_header)
            return true;
    return false;
}

/* The count and the regions of <icc.h> belong to the thread, and not to the Thread. */
static void hand_over(Thread *thread, Thread *previous)
{
    abandon_regions(&thread->regions);
    restart_count(thread, previous ? thread_instructions(previous) : 0);
    if (previous)
        move_open_regions(&previous->regions, &thread->regions);
}

/* `previous` is the Thread that the thread moves out of, or NULL. */
static Thread *take_thread(Thread *thread, Thread *previous, ThreadState state)
{
    const int tid = thread_id();
    /* Either the kernel has used the number again, or this thread is moving out. */
    EACH_THREAD(other)
    if (other->tid == tid)
        other->state = THREAD_GONE;
    if (!thread || !set_counter_distance(thread->distance)) {
        mark_inexact(REASON_SHARED_COUNTERS);
        set_counter_distance(0);
        return NULL;
    }
    modes_start_thread(thread);
    if (is_header_used())
        hand_over(thread, previous);
    occupy(thread, tid, state);
    provide_signal_stack(thread);
    return thread;
}

/* True if the thread has had these counters to itself since before the core woke. */
static bool claim(Thread *thread)
{
    if (thread->tid || thread->is_incomplete || !thread->thread_pointer ||
        thread->thread_pointer != __builtin_thread_pointer())
        return false;
    thread->occupants = 0;
    occupy(thread, thread_id(), THREAD_UNWATCHED);
    return true;
}

Thread *attach_thread(void)
{
    Thread *thread = is_awake() ? known_thread() : NULL;
    if (!threads || (thread && (!thread->is_incomplete || is_borrowing_memory())))
        return thread;
    const SignalSet mask = lock_core();
    if (!is_awake())
        attach_while_asleep();
    else if (thread_in_use() && claim(thread_in_use()))
        thread = thread_in_use();
    else if (!(thread = known_thread()) || thread->is_incomplete)
        thread = take_thread(free_thread(), thread, thread ? thread->state : THREAD_UNWATCHED);
    unlock_core(mask);
    return thread;
}

Thread *reserve_thread(void)
{
    if (!is_awake())
        return NULL;
    const SignalSet mask = lock_core();
    Thread *thread = free_thread();
    if (thread)
        thread->is_reserved = true;
    unlock_core(mask);
    return thread;
}

void cancel_reservation(Thread *reserved)
{
    if (reserved)
        reserved->is_reserved = false;
}

void begin_thread(Thread *reserved)
{
    /* It holds what the stack's last thread left there. */
    if (DISTANCE_GOES_WITH_THREAD_POINTER && !(is_awake() && known_thread()))
        set_counter_distance(0);
    if (!reserved) {
        attach_thread();
        return;
    }
    const SignalSet mask = lock_core();
    reserved->is_reserved = false;
    Thread *own = known_thread(); /* if a signal has come first */
    if (own)
        own->state = THREAD_RUNNING;
    else
        take_thread(reserved->is_incomplete ? free_thread() : reserved, NULL, THREAD_RUNNING);
    unlock_core(mask);
}

static bool may_run_more(Thread *thread)
{
    return thread->is_reserved || thread->state == THREAD_RUNNING ||
           (thread->state == THREAD_UNWATCHED && is_alive(thread));
}

bool end_thread(void)
{
    if (!is_awake())
        return true;
    const SignalSet mask = lock_core();
    Thread *own = is_borrowing_memory() ? NULL : known_thread();
    bool others_go_on = !own || (host.is_plain && host.has_had_threads());
    if (own) {
        KERNEL(prctl, PR_GET_NAME, own->name);
        update_thread_record(own);
        own->state = THREAD_ENDING;
        for (Thread *thread = threads; thread && !others_go_on; thread = thread->next)
            others_go_on = may_run_more(thread);
    }
    unlock_core(mask);
    return others_go_on;
}
