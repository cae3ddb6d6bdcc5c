/* Finds how far an interrupted hook had come. */
#ifndef ICC_RUNTIME_STAGES_H
#define ICC_RUNTIME_STAGES_H

#include "runtime/modes/hooks/server.h"

static inline bool is_in_server(uintptr_t pc)
{
    return pc >= (uintptr_t)hook_server_start && pc < (uintptr_t)hook_server_end;
}

static inline const Module *owner_of_hook(uintptr_t pc)
{
    EACH_MODULE(module)
        if (pc >= module->image.modes.hook_code.start && pc < module->image.modes.hook_code.end &&
            is_mapped(module))
            return module;
    return NULL;
}

static inline HookStage stage_at(const Module *module, uintptr_t pc)
{
    const HookCode *code = &module->image.modes.hook_code;
    const HookStage *stage = code->stages;
    while (stage[1].offset <= pc - code->start)
        stage++;
    return *stage;
}

#endif
