/* The distance to a thread's counters lies in its control block: see ICC_DISTANCE_SLOT. */
#include "format/counting.h"
#include "runtime/system/cpu.h"

static volatile intptr_t *slot(void)
{
    char *block;
    __asm__ volatile("mrs %0, tpidr_el0" : "=r"(block));
    return block ? (intptr_t *)(block + ICC_DISTANCE_SLOT) : 0;
}

/* On a stack that the program gave it, a thread starts with anything in the slot. */
void start_distances(unsigned long hwcap2)
{
    (void)hwcap2;
    set_counter_distance(0);
}

intptr_t counter_distance(void)
{
    return slot() ? *slot() : 0;
}

bool is_usable_distance(intptr_t distance)
{
    (void)distance;
    return true;
}

bool set_counter_distance(intptr_t distance)
{
    if (slot())
        *slot() = distance;
    return counter_distance() == distance;
}
