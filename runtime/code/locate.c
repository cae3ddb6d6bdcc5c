#include "runtime/code/locate.h"

IccPlace locate(CodeAddress address)
{
    if (!address.module)
        return (IccPlace){0};
    const uintptr_t target = (uintptr_t)address.module->plans + (uintptr_t)address.offset;
    EACH_PLAN(plan, address.module) {
        const IccPlace place = icc_locate(plan, target, address.module->is_executable);
        if (place.plan)
            return place;
    }
    return (IccPlace){0};
}

const IccInduction *induction_at(IccPlace place)
{
    if (!place.plan)
        return NULL;
    const IccInduction *inductions = icc_plan_table(place.plan, place.plan->inductions);
    for (uint32_t i = 0; i < place.plan->inductions.count; i++)
        if (place.range - inductions[i].first_range < inductions[i].range_count)
            return &inductions[i];
    return NULL;
}
