/* The distance to a thread's counters is its %gs base. */
#include "runtime/system/kernel.h"

#include <asm/hwcap2.h>
#include <asm/prctl.h>

/* The instructions are faster than the system call, and only they take a negative base. */
static bool has_base_instructions;

void start_distances(unsigned long hwcap2)
{
    has_base_instructions = hwcap2 & HWCAP2_FSGSBASE;
}

intptr_t counter_distance(void)
{
    intptr_t distance = 0;
    if (has_base_instructions)
        __asm__ volatile("rdgsbase %0" : "=r"(distance));
    else
        KERNEL(arch_prctl, ARCH_GET_GS, &distance);
    return distance;
}

bool is_usable_distance(intptr_t distance)
{
    return has_base_instructions || distance >= 0;
}

bool set_counter_distance(intptr_t distance)
{
    if (!has_base_instructions)
        return KERNEL(arch_prctl, ARCH_SET_GS, distance) == 0;
    __asm__ volatile("wrgsbase %0" : : "r"(distance) : "memory");
    return true;
}
