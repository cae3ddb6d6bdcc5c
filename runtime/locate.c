#include "runtime/locate.h"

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

const IccStride *stride_at(IccPlace place)
{
    if (!place.plan)
        return NULL;
    const IccStride *strides = icc_plan_table(place.plan, place.plan->strides);
    for (uint32_t i = 0; i < place.plan->strides.count; i++)
        if (place.span - strides[i].first_span < strides[i].span_count)
            return &strides[i];
    return NULL;
}
