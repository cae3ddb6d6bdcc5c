#include "asmrewrite/modes/hook_calls.h"

const ModeTarget *mode_target_of(const Target *target)
{
    return target->machine == EM_AARCH64 ? &aarch64_mode_target : &x86_64_mode_target;
}

void add_hook(Builder *builder, Hook hook, RegisterSet live, Range range, bool is_irregular)
{
    start_range(&builder->editor, range);
    Site site = open_site(builder, live);
    site.is_irregular |= is_irregular;
    const Effect called = mode_target_of(builder->target)->emit_hook(&site, hook);
    if (called && hook == HOOK_RETURN) {
        builder->editor.pending.has_returned = true;
        take_effect(builder, called, range);
    }
    close_site(builder);
}
