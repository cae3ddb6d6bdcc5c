#include "runtime/counting/mirror.h"

#include "runtime/core/process.h"
#include "runtime/core/reasons.h"
#include "runtime/core/settings.h"
#include "runtime/counting/children.h"
#include "runtime/files/live_file.h"
#include "runtime/threads/copies.h"
#include "runtime/threads/stops.h"

static uint32_t module_count, thread_count;

static void mirror_module(Module *module)
{
    const Image *image = &module->image;
    IccLiveModule record = {.plans.size = (uint32_t)image->plan_bytes,
                            .digest = digest_of(module),
                            .counters = image->counters - image->plans,
                            .counter_bytes = (uint32_t)image->counter_bytes,
                            .flags = module->is_executable ? ICC_MODULE_EXECUTABLE : 0};
    module->is_in_live_file =
        image->plan_bytes &&
        write_live_area(&record.plans.page, module->plans, image->plan_bytes, false) &&
        add_live_record(ICC_LIVE_MODULE, &record, sizeof record, module->path);
    if (module->is_in_live_file)
        module->live_number = module_count++;
}

static void set_pages(IccLiveCounters *record, uint32_t present, uint32_t earlier)
{
    typedef volatile uint64_t __attribute__((may_alias)) Both;
    *(Both *)record->pages = (uint64_t)earlier << 32 | present;
}

/* The earlier loadings' sum goes to an area that no record names, so that the file holds each count
 * once at every moment. */
static void mirror_copy(const Thread *thread, CounterCopy *copy, bool is_loading)
{
    const Module *module = copy->module;
    const size_t size = module->image.counter_bytes;
    __typeof__(copy->in_file) *file = &copy->in_file;
    if (!module->is_in_live_file)
        return;
    if (!file->record) {
        const IccLiveCounters record = {thread->live_number, module->live_number, {0}};
        file->record = add_live_record(ICC_LIVE_COUNTERS, &record, sizeof record, NULL);
    }
    if (!file->record)
        return;
    if (copy->retired) {
        uint32_t page = file->spare_page;
        if (!write_live_area(&page, copy->retired, size, false))
            return;
        file->spare_page = file->retired_page;
        set_pages(file->record, 0, file->retired_page = page);
    }
    const uint64_t *counts = is_loading ? copy->live : live_counts(thread, copy);
    const bool maps = counts == copy->live;
    if (counts && write_live_area(&file->live_page, counts, size, maps)) {
        copy->is_shared = maps;
        set_pages(file->record, file->live_page, file->retired_page);
    }
}

void mirror_loading(Module *module)
{
    if (!live_header())
        return;
    if (!module->is_in_live_file)
        mirror_module(module);
    EACH_THREAD(thread)
    for (CounterCopy *copy = thread->copies; copy && thread->record; copy = copy->next)
        if (copy->module == module)
            mirror_copy(thread, copy, true);
}

void update_thread_record(const Thread *thread)
{
    if (thread->record)
        *thread->record = thread_record(thread, thread->name);
}

void mirror_thread(Thread *thread)
{
    if (thread->record)
        return;
    const IccThreadRecord record = thread_record(thread, thread->name);
    thread->record = add_live_record(ICC_LIVE_THREAD, &record, sizeof record, NULL);
    if (!thread->record)
        return;
    thread->live_number = thread_count++;
    for (CounterCopy *copy = thread->copies; copy; copy = copy->next) {
        memset(&copy->in_file, 0, sizeof copy->in_file);
        mirror_copy(thread, copy, false);
    }
    mirror_stops(thread);
    mirror_regions(&thread->regions, thread->live_number);
}

void forget_records(Thread *thread)
{
    thread->record = NULL;
    thread->regions.is_in_live_file = false;
}

static void fill_live_file(void)
{
    const Thread *own = thread_in_use();
    module_count = thread_count = 0;
    EACH_MODULE(module)
        mirror_module(module);
    EACH_THREAD(thread)
    {
        /* Counters cannot be moved from under a running thread. */
        if (thread != own && (thread->is_reserved || is_alive(thread)))
            live_header()->flags |= ICC_LIVE_PARTIAL;
        else if (thread->occupants)
            mirror_thread(thread);
    }
    mirror_children();
}

static void start_file(void *error)
{
    *(int *)error = start_live_file(fill_live_file);
}

int go_live(void)
{
    int error = 0;
    if (settings.profile)
        on_own_stack(start_file, &error);
    return error;
}

static void carry_on_in_memory(void)
{
    mark_inexact(REASON_DAMAGED_FILE);
    clear_copies(false);
    EACH_THREAD(thread)
    forget_records(thread);
    abandon_live_file();
}

void check_live_file(void)
{
    if (!is_live_file_intact())
        carry_on_in_memory();
}

void check_live_counters(void)
{
    EACH_THREAD(thread)
    for (const CounterCopy *copy = thread->copies; copy; copy = copy->next) {
        const size_t last = copy->module->image.counter_bytes / sizeof *copy->live - 1;
        if (copy->is_shared && copy->module->state == MODULE_LOADED &&
            !is_readable(&copy->live[last]))
            carry_on_in_memory();
    }
}
