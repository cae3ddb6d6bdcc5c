#include "runtime/slots.h"

#include "runtime/call_graph.h"
#include "runtime/count.h"
#include "runtime/doubts.h"
#include "runtime/mirror.h"
#include "runtime/process.h"
#include "runtime/shadows.h"
#include "runtime/signal_stack.h"

#include <errno.h>
#include <sys/prctl.h>

Slot *_Atomic slots;
static Slot first_slot;
static uint64_t threads_seen;

static void occupy(Slot *slot, int tid, ThreadState state)
{
    slot->is_pooled = ++threads_seen > SEPARATE_THREADS;
    slot->is_reserved = false;
    slot->thread_count++;
    slot->tid = tid;
    slot->state = state;
    KERNEL(prctl, PR_GET_NAME, slot->name);
    mirror_thread(slot);
}

void start_slots(void)
{
    if (host.is_single_threaded)
        first_slot.thread_pointer = __builtin_thread_pointer();
    slots = &first_slot;
}

void wake_slots(void)
{
    Slot *own = slot_in_use();
    if (own != &first_slot && !host.is_plain)
        occupy(&first_slot, process_id(), THREAD_RUNNING);
    own->thread_count = 0;
    occupy(own, thread_id(), host.is_plain ? THREAD_UNWATCHED : THREAD_RUNNING);
    provide_signal_stack(own);
}

void reset_slots(void)
{
    const intptr_t distance = counter_distance();
    threads_seen = 0;
    EACH_SLOT(slot) {
        slot->state = THREAD_GONE;
        slot->is_reserved = slot->has_timer = false;
        slot->thread_count = 0;
        slot->stop_count = 0;
        slot->count_of_others = 0;
        forget_records(slot);
        reset_regions(&slot->regions);
        forget_retired_counts(slot);
        slot->is_reading_meters = false;
        slot->calls = slot->distance == distance ? slot->calls : NULL;
        if (slot->calls)
            reset_calls(slot->calls);
        if (slot->distance == distance)
            occupy(slot, process_id(), THREAD_RUNNING);
    }
}

Slot *slot_in_use(void)
{
    const intptr_t distance = counter_distance();
    EACH_SLOT(slot)
        if (slot->distance == distance)
            return slot;
    return NULL;
}

Slot *known_slot(void)
{
    /* A new thread inherits its creator's distance. */
    Slot *slot = slot_in_use();
    const bool is_mine = slot && slot->state != THREAD_GONE && slot->tid == thread_id();
    return is_mine || (slot && is_borrowing_memory()) ? slot : NULL;
}

bool has_thread(Slot *slot)
{
    if (slot->state != THREAD_GONE && KERNEL(tgkill, process_id(), slot->tid, 0) == -ESRCH)
        slot->state = THREAD_GONE;
    return slot->state != THREAD_GONE;
}

static bool is_reusable(Slot *slot)
{
    if (slot->is_incomplete || slot->is_reserved || slot->distance == 0)
        return false;
    return slot->thread_count == 0 ||
           (slot->is_pooled && slot->state != THREAD_RUNNING && !has_thread(slot));
}

static Slot *new_slot(void)
{
    static Slot *spare;
    if (!spare)
        spare = allocate(&lasting, sizeof *spare);
    settle_modules();
    if (!spare || !place_slot(spare))
        return NULL;
    Slot *slot = spare;
    spare = NULL;
    Slot *last = slots;
    while (last->next)
        last = last->next;
    last->next = slot;
    return slot;
}

static Slot *free_slot(void)
{
    Slot *slot = slots;
    while (slot && !is_reusable(slot))
        slot = slot->next;
    slot = slot ? slot : new_slot();
    if (slot)
        mirror_slot(slot);
    return slot;
}

/* Nobody will read these counts, but threads that shared counters would slow each other down. No
 * two live threads have one thread pointer, so the kernel need not be asked which have ended. */
static void enter_sleeping_slot(void)
{
    enum {
        MOST_SLOTS = 1024
    };
    const void *own = __builtin_thread_pointer();
    Slot *slot = slots;
    size_t count = 0;
    for (; slot && (slot->thread_pointer != own || slot->is_incomplete); slot = slot->next)
        count++;
    if (!slot && count < MOST_SLOTS && (slot = new_slot())) {
        slot->thread_pointer = own;
        slot->thread_count = 1;
        idle_meters(slot, NULL);
    }
    set_counter_distance(slot ? slot->distance : 0);
}

static bool is_header_used(void)
{
    EACH_MODULE(module)
        if (module->image.uses_header)
            return true;
    return false;
}

/* The count and the regions of <icc.h> belong to the thread, and not to the slot. */
static void hand_over(Slot *slot, Slot *previous)
{
    abandon_regions(&slot->regions);
    restart_count(slot, previous ? thread_instructions(previous) : 0);
    if (previous)
        move_open_regions(&previous->regions, &slot->regions);
}

/* `previous` is the slot that the thread moves out of, or NULL. */
static Slot *take_slot(Slot *slot, Slot *previous, ThreadState state)
{
    const int tid = thread_id();
    /* Either the kernel has used the number again, or this thread is moving out. */
    EACH_SLOT(other)
        if (other->tid == tid)
            other->state = THREAD_GONE;
    if (!slot || !set_counter_distance(slot->distance)) {
        raise_doubt(DOUBT_SHARED_COUNTERS);
        set_counter_distance(0);
        return NULL;
    }
    if (slot->calls)
        leave_all_frames(slot->calls, running_total(slot, true));
    if (is_header_used())
        hand_over(slot, previous);
    occupy(slot, tid, state);
    provide_signal_stack(slot);
    return slot;
}

Slot *attach_thread(void)
{
    Slot *slot = is_awake() ? known_slot() : NULL;
    if (!slots || (slot && (!slot->is_incomplete || is_borrowing_memory())))
        return slot;
    const SignalSet mask = lock_core();
    if (!is_awake())
        enter_sleeping_slot();
    else if (!(slot = known_slot()) || slot->is_incomplete)
        slot = take_slot(free_slot(), slot, slot ? slot->state : THREAD_UNWATCHED);
    unlock_core(mask);
    return slot;
}

Slot *reserve_slot(void)
{
    if (!is_awake())
        return NULL;
    const SignalSet mask = lock_core();
    Slot *slot = free_slot();
    if (slot)
        slot->is_reserved = true;
    unlock_core(mask);
    return slot;
}

void cancel_reservation(Slot *reserved)
{
    if (reserved)
        reserved->is_reserved = false;
}

void begin_thread(Slot *reserved)
{
    if (!reserved) {
        attach_thread();
        return;
    }
    const SignalSet mask = lock_core();
    reserved->is_reserved = false;
    Slot *own = known_slot(); /* if a signal has come first */
    if (own)
        own->state = THREAD_RUNNING;
    else
        take_slot(reserved->is_incomplete ? free_slot() : reserved, NULL, THREAD_RUNNING);
    unlock_core(mask);
}

static bool may_run_more(Slot *slot)
{
    return slot->is_reserved || slot->state == THREAD_RUNNING ||
           (slot->state == THREAD_UNWATCHED && has_thread(slot));
}

bool end_thread(void)
{
    if (!is_awake())
        return true;
    const SignalSet mask = lock_core();
    Slot *own = is_borrowing_memory() ? NULL : known_slot();
    bool others_go_on = !own || (host.is_plain && !*host.is_single_threaded);
    if (own) {
        KERNEL(prctl, PR_GET_NAME, own->name);
        mirror_thread(own);
        own->state = THREAD_ENDING;
        for (Slot *slot = slots; slot && !others_go_on; slot = slot->next)
            others_go_on = may_run_more(slot);
    }
    unlock_core(mask);
    return others_go_on;
}
