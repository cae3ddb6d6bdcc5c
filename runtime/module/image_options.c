#include "runtime/module/image_options.h"

#pragma GCC visibility push(hidden)
extern const char __icc_total[], hooks_start[], hooks_end[], hook_return[];
extern const HookStage hook_stages[];
extern uintptr_t hook_server;
#pragma GCC visibility pop

ImageOptions own_image_options(void)
{
    const HookCode code = {(uintptr_t)hooks_start, (uintptr_t)hooks_end, (uintptr_t)hook_return,
                           hook_stages};
    return (ImageOptions){__icc_total, code, &hook_server};
}
