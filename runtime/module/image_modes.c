#include "runtime/module/image_modes.h"

#pragma GCC visibility push(hidden)
extern const char __icc_total[], hooks_start[], hooks_end[], hook_return[];
extern const HookStage hook_stages[];
extern uintptr_t hook_server;
#pragma GCC visibility pop

ImageModes own_image_modes(void)
{
    const HookCode code = {(uintptr_t)hooks_start, (uintptr_t)hooks_end, (uintptr_t)hook_return,
                           hook_stages};
    return (ImageModes){__icc_total, code, &hook_server};
}
