#include "runtime/slots.h"

#include "runtime/call_graph.h"
#include "runtime/count.h"
#include "runtime/locate.h"
#include "runtime/process.h"
#include "runtime/shadows.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum {
    /* Also runs the handlers of a program that asks for SA_ONSTACK and provides no stack. */
    SIGNAL_STACK_BYTES = 256 * 1024
};

Slot *_Atomic slots;
static Slot first_slot;
static uint64_t threads_seen;

static long use_own_signal_stack(const Slot *slot)
{
    const stack_t own = {.ss_sp = slot->signal_stack, .ss_size = SIGNAL_STACK_BYTES};
    return KERNEL(sigaltstack, &own, NULL);
}

/* Lets a stack overflow be reported. In a plain host, nothing could hide it. */
static void provide_signal_stack(Slot *slot)
{
    if (host.is_plain)
        return;
    if (!slot->signal_stack) {
        char *guard = map_pages(PAGE_BYTES + SIGNAL_STACK_BYTES);
        if (!guard)
            return;
        KERNEL(mprotect, guard, PAGE_BYTES, PROT_NONE);
        slot->signal_stack = guard + PAGE_BYTES;
    }
    stack_t current = {0};
    KERNEL(sigaltstack, NULL, &current);
    if (current.ss_flags & SS_DISABLE)
        use_own_signal_stack(slot);
}

static bool is_own_signal_stack(const void *stack)
{
    EACH_SLOT(slot)
        if (stack && slot->signal_stack == stack)
            return true;
    return false;
}

long change_signal_stack(const stack_t *wanted, stack_t *old)
{
    const bool disables = wanted && wanted->ss_flags & SS_DISABLE;
    const long result = KERNEL(sigaltstack, wanted, old);
    if (result != 0 || !core_is_started())
        return result;
    if (old && is_own_signal_stack(old->ss_sp))
        *old = (stack_t){.ss_flags = SS_DISABLE};
    const Slot *slot = disables ? known_slot() : NULL;
    if (slot && slot->signal_stack)
        use_own_signal_stack(slot);
    return 0;
}

static void occupy(Slot *slot, int tid)
{
    slot->is_pooled = ++threads_seen > SEPARATE_THREADS;
    slot->thread_count++;
    slot->tid = tid;
    slot->state = THREAD_RUNNING;
}

void start_slots(void)
{
    occupy(&first_slot, process_id());
    provide_signal_stack(&first_slot);
    slots = &first_slot;
}

void reset_slots(void)
{
    const intptr_t distance = counter_distance();
    threads_seen = 0;
    EACH_SLOT(slot) {
        slot->state = THREAD_GONE;
        slot->thread_count = 0;
        slot->stop_count = 0;
        slot->count_of_others = 0;
        reset_regions(&slot->regions);
        forget_retired_counts(slot);
        slot->is_reading_meters = false;
        slot->calls = slot->distance == distance ? slot->calls : NULL;
        if (slot->calls)
            reset_calls(slot->calls);
        if (slot->distance == distance)
            occupy(slot, process_id());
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
    if (slot->is_incomplete || slot->distance == 0)
        return false;
    return slot->thread_count == 0 ||
           (slot->is_pooled && slot->state != THREAD_RUNNING && !has_thread(slot));
}

static Slot *enter_new_slot(void)
{
    static Slot *spare;
    if (!spare)
        spare = allocate(&lasting, sizeof *spare);
    settle_modules();
    if (!spare || !place_and_enter(spare))
        return NULL;
    Slot *slot = spare;
    spare = NULL;
    Slot *last = slots;
    while (last->next)
        last = last->next;
    last->next = slot;
    return slot;
}

static Slot *enter_free_slot(void)
{
    EACH_SLOT(slot)
        if (is_reusable(slot) && set_counter_distance(slot->distance))
            return slot;
    return enter_new_slot();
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
static Slot *take_slot(Slot *previous)
{
    const int tid = thread_id();
    /* Either the kernel has used the number again, or this thread is moving out. */
    EACH_SLOT(slot)
        if (slot->tid == tid)
            slot->state = THREAD_GONE;
    Slot *slot = enter_free_slot();
    if (!slot) {
        raise_doubt(DOUBT_SHARED_COUNTERS);
        set_counter_distance(0);
        return NULL;
    }
    if (slot->calls)
        leave_all_frames(slot->calls, running_total(slot, true));
    if (is_header_used())
        hand_over(slot, previous);
    occupy(slot, tid);
    provide_signal_stack(slot);
    return slot;
}

Slot *attach_thread(void)
{
    Slot *slot = known_slot();
    if (!core_is_started() || (slot && (!slot->is_incomplete || is_borrowing_memory())))
        return slot;
    const SignalSet mask = lock_core();
    slot = known_slot();
    if (!slot || slot->is_incomplete)
        slot = take_slot(slot);
    unlock_core(mask);
    return slot;
}

bool end_thread(void)
{
    const SignalSet mask = lock_core();
    Slot *own = is_borrowing_memory() ? NULL : known_slot();
    bool others_go_on = !own;
    if (own) {
        KERNEL(prctl, PR_GET_NAME, own->name);
        own->state = THREAD_ENDING;
        for (const Slot *slot = slots; slot && !others_go_on; slot = slot->next)
            others_go_on = slot->state == THREAD_RUNNING;
    }
    unlock_core(mask);
    return others_go_on;
}

static bool grow_stops(Slot *slot)
{
    const size_t capacity = 2 * slot->stop_capacity + PAGE_BYTES / sizeof(Stop);
    Stop *stops = map_pages(capacity * sizeof *stops);
    if (!stops)
        return false;
    for (size_t i = 0; i < slot->stop_count; i++)
        stops[i] = slot->stops[i];
    slot->stops = stops;
    slot->stop_capacity = capacity;
    return true;
}

static Stop *find_stop(Slot *slot, CodeAddress address)
{
    /* A handler that returns cancels its own entry, so the table is short and the newest match. */
    for (size_t i = slot->stop_count; i-- > 0;)
        if (slot->stops[i].address.module == address.module &&
            slot->stops[i].address.offset == address.offset)
            return &slot->stops[i];
    if (slot->stop_count == slot->stop_capacity && !grow_stops(slot))
        return NULL;
    slot->stops[slot->stop_count] = (Stop){.address = address};
    return &slot->stops[slot->stop_count++];
}

static volatile uint64_t *words_of(const Slot *slot, const Module *module, const IccPlan *plan)
{
    return (uint64_t *)(module->image.counters + slot->distance) + first_counter(module, plan);
}

volatile uint64_t *loop_entry_at(const Slot *slot, CodeAddress address)
{
    const IccPlace place = slot ? locate(address) : (IccPlace){0};
    const IccStride *stride = stride_at(place);
    return stride ? words_of(slot, address.module, place.plan) + stride->entry : NULL;
}

static void settle_loop(const Slot *slot, CodeAddress address, const Registers *registers,
                        int64_t count)
{
    const IccPlace place = locate(address);
    const IccStride *stride = stride_at(place);
    if (!stride)
        return;
    volatile uint64_t *words = words_of(slot, address.module, place.plan);
    const uint64_t start = stride->holds_distance ? 0 : words[stride->entry];
    words[stride->counter] += (uint64_t)count * (registers->at[stride->general_register] - start);
}

void add_stop(Slot *slot, CodeAddress address, const Registers *registers, int64_t count)
{
    if (!slot || !address.module)
        return;
    slot->stop_changes++;
    const int64_t lag = lag_at(slot, address, registers);
    if (lag)
        meter_of(slot, address.module)->lanes[0] += count * lag;
    settle_loop(slot, address, registers, count);
    Stop *stop = find_stop(slot, address);
    if (!stop) {
        raise_doubt(DOUBT_NO_MEMORY);
        return;
    }
    stop->count += count;
    if (stop->count == 0)
        *stop = slot->stops[--slot->stop_count];
}
