#include "runtime/code/locate.h"

IccPlace locate(CodeAddress address)
{
    if (!address.module)
        return (IccPlace){0};
    const uintptr_t target = (uintptr_t)address.module->plans + (uintptr_t)address.offset;
    EACH_PLAN(plan, address.module)
        for (uint32_t i = 0; i < plan->section_count; i++)
            if (icc_holds(&plan->sections[i], target))
                return icc_locate(plan, &plan->sections[i], target, address.module->is_executable);
    return (IccPlace){0};
}
