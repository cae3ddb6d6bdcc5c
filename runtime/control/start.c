#include "runtime/control/start.h"

#include "runtime/core/actions.h"
#include "runtime/core/reasons.h"
#include "runtime/core/settings.h"
#include "runtime/counting/attach.h"
#include "runtime/counting/children.h"
#include "runtime/counting/mirror.h"
#include "runtime/files/live_file.h"
#include "runtime/files/naming.h"
#include "runtime/results/report.h"
#include "runtime/threads/copies.h"
#include "runtime/threads/to_modes.h"

#include <sys/mman.h>

/* A child starts from zero, in counters and a file of its own. */
static void start_afresh(bool was_seen)
{
    IccLiveHeader *parent = is_live_file_intact() ? live_header() : NULL;
    forget_parent_reasons();
    if (parent && !was_seen) {
        parent->flags |= ICC_LIVE_SHARED;
        mark_inexact(REASON_UNSEEN_FORK);
        /* This child may be here to exit, holding module.S's lock in its parent's counters. */
        EACH_MODULE(module)
            if (module->state == MODULE_LOADED)
                *(volatile uint32_t *)module->image.counters = 0;
    }
    /* The kernel has wiped the rest already, and the child may have counted there since. */
    clear_copies(was_seen);
    if (!is_awake()) {
        EACH_THREAD(thread)
        modes_start_thread(thread);
        return;
    }
    leave_live_file(false);
    forget_profile_name();
    last_child = NULL;
    reset_threads();
    reset_report();
    reset_signals();
    if (modules)
        go_live();
}

/* Only anonymous memory can be wiped, and a linker script may leave the counters in the file. */
static void wipe_on_fork(const Image *image)
{
    const size_t size = image->counter_bytes;
    if (KERNEL(madvise, image->counters, size, MADV_WIPEONFORK) == 0)
        return;
    void *copy = map_pages(size);
    if (!copy)
        return;
    memcpy(copy, image->counters, size);
    if (KERNEL(madvise, copy, size, MADV_WIPEONFORK) < 0 ||
        KERNEL(mremap, copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, image->counters) < 0)
        KERNEL(munmap, copy, size);
}

void wake_module(const Module *module)
{
    const Image *image = &module->image;
    wipe_on_fork(image);
    modes_wake_module(module);
    if (first_plan_of(image)->version == ICC_PLAN_VERSION)
        *image->routes_calls = true;
}

void wake_core(void)
{
    if (is_awake())
        return;
    const SignalSet mask = block_signals(), held = lock_core();
    if (wake_process()) {
        read_surroundings();
        wake_threads();
        start_signals();
        EACH_MODULE(module)
            if (module->state == MODULE_LOADED)
                wake_module(module);
    }
    unlock_core(held);
    set_signal_mask(mask);
}

void start_core(const Host *description)
{
    static _Alignas(16) char first_memory[8 * 1024];
    host = *description;
    start_distances(host.hwcap2);
    seed_arena(&lasting, first_memory, sizeof first_memory);
    start_process(start_afresh, check_live_file);
    start_threads();
    if (read_variables())
        wake_core();
}
