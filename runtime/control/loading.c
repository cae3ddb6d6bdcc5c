#include "runtime/control/loading.h"

#include "runtime/control/start.h"
#include "runtime/core/reasons.h"
#include "runtime/core/settings.h"
#include "runtime/counting/mirror.h"
#include "runtime/files/absence.h"
#include "runtime/threads/copies.h"
#include "runtime/threads/to_modes.h"

static void load(Module *module, Image *image)
{
    static uint64_t loadings;
    image->module = module;
    image->stamp = ++loadings * 0x9e3779b97f4a7c15U;
    module->image = *image;
    module->live_image = image;
    module->ran_after_close = false;
    if (is_awake())
        wake_module(module);
    const bool in_every_thread = add_copies(module);
    mirror_loading(module);
    module->state = MODULE_LOADED;
    modes_load_module(module);
    /* Otherwise the entry check stops every call, to move the threads whose Threads had no room. */
    if (in_every_thread) {
        *image->thread_id_place = host.thread_id_place;
        *image->checks_entries = host.is_plain;
    }
}

static void add_module(Image *image, const char *path)
{
    if (image->uses_header)
        wake_core();
    if (!first_plan_of(image))
        return;
    const SignalSet mask = lock_core();
    if (!image->module) {
        const bool is_first = !modules;
        settle_modules();
        retire_displaced_modules(image);
        Module *module = provide_module(image, path ? path : settings.program, !path);
        if (module)
            load(module, image);
        else
            mark_inexact(REASON_NO_MEMORY);
        /* A sleeping core may ask for a limit only because libc has done so too. */
        if (is_first && (is_awake() || host.has_had_threads))
            announce_absence(go_live());
    }
    unlock_core(mask);
}

void add_executable(Image *image)
{
    add_module(image, NULL);
}

void add_library(Image *image, const char *path)
{
    add_module(image, path);
}

static bool keep_counts(Module *module, const Image *image)
{
    if (!module->counts_at_close) {
        const char *plans = duplicate(&lasting, module->plans, image->plan_bytes);
        module->counts_at_close = plans ? allocate(&lasting, image->counter_bytes) : NULL;
        if (!module->counts_at_close)
            return false;
        module->plans = plans;
    }
    memcpy(module->counts_at_close, image->counters, image->counter_bytes);
    return true;
}

void close_library(Image *image)
{
    Module *module = image->module;
    if (!module)
        return;
    const SignalSet mask = lock_core();
    if (!is_awake() || !keep_counts(module, image)) {
        module->image.plan_bytes = 0;
        if (is_awake())
            mark_inexact(REASON_NO_MEMORY);
    }
    module->state = MODULE_CLOSING;
    modes_close_module();
    /* The core must hear if the library runs again. */
    if (is_awake()) {
        *image->thread_id_place = 0;
        *image->checks_entries = 1;
    }
    unlock_core(mask);
}
