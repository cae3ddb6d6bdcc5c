#include "runtime/mirror.h"

#include "runtime/children.h"
#include "runtime/doubts.h"
#include "runtime/live.h"
#include "runtime/process.h"
#include "runtime/settings.h"
#include "runtime/shadows.h"
#include "runtime/stops.h"

static uint32_t module_count, thread_count;

static void mirror_module(Module *module)
{
    const Image *image = &module->image;
    IccLiveModule record = {.plans.size = (uint32_t)image->plan_bytes,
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
static void mirror_shadow(const Slot *slot, Shadow *shadow, bool is_loading)
{
    const Module *module = shadow->module;
    const size_t size = module->image.counter_bytes;
    __typeof__(shadow->in_file) *file = &shadow->in_file;
    if (!module->is_in_live_file)
        return;
    if (!file->record) {
        const IccLiveCounters record = {slot->live_number, module->live_number, {0}};
        file->record = add_live_record(ICC_LIVE_COUNTERS, &record, sizeof record, NULL);
    }
    if (!file->record)
        return;
    if (shadow->retired) {
        uint32_t page = file->spare_page;
        if (!write_live_area(&page, shadow->retired, size, false))
            return;
        file->spare_page = file->retired_page;
        set_pages(file->record, 0, file->retired_page = page);
    }
    const uint64_t *counts = is_loading ? shadow->live : live_counts(slot, shadow);
    const bool maps = counts == shadow->live;
    if (counts && write_live_area(&file->live_page, counts, size, maps)) {
        shadow->is_shared = maps;
        set_pages(file->record, file->live_page, file->retired_page);
    }
}

void mirror_loading(Module *module)
{
    if (!live_header())
        return;
    if (!module->is_in_live_file)
        mirror_module(module);
    EACH_SLOT(slot)
        for (Shadow *shadow = slot->shadows; shadow && slot->record; shadow = shadow->next)
            if (shadow->module == module)
                mirror_shadow(slot, shadow, true);
}

void mirror_thread(const Slot *slot)
{
    if (slot->record)
        *slot->record = thread_record(slot, slot->name);
}

void mirror_slot(Slot *slot)
{
    if (slot->record)
        return;
    const IccThreadRecord record = thread_record(slot, slot->name);
    slot->record = add_live_record(ICC_LIVE_THREAD, &record, sizeof record, NULL);
    if (!slot->record)
        return;
    slot->live_number = thread_count++;
    for (Shadow *shadow = slot->shadows; shadow; shadow = shadow->next) {
        memset(&shadow->in_file, 0, sizeof shadow->in_file);
        mirror_shadow(slot, shadow, false);
    }
    mirror_stops(slot);
    mirror_regions(&slot->regions, slot->live_number);
}

void forget_records(Slot *slot)
{
    slot->record = NULL;
    slot->regions.is_in_live_file = false;
}

static void fill_live_file(void)
{
    const Slot *own = slot_in_use();
    module_count = thread_count = 0;
    EACH_MODULE(module)
        mirror_module(module);
    EACH_SLOT(slot) {
        /* Counters cannot be moved from under a running thread. */
        if (slot != own && (slot->is_reserved || has_thread(slot)))
            live_header()->flags |= ICC_LIVE_PARTIAL;
        else if (slot->thread_count)
            mirror_slot(slot);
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
    raise_doubt(DOUBT_DAMAGED_FILE);
    clear_shadows(false);
    EACH_SLOT(slot)
        forget_records(slot);
    abandon_live_file();
}

void check_live_file(void)
{
    if (!is_live_file_intact())
        carry_on_in_memory();
}

void check_live_counters(void)
{
    EACH_SLOT(slot)
        for (const Shadow *shadow = slot->shadows; shadow; shadow = shadow->next) {
            const size_t last = shadow->module->image.counter_bytes / sizeof *shadow->live - 1;
            if (shadow->is_shared && shadow->module->state == MODULE_LOADED &&
                !is_readable(&shadow->live[last]))
                carry_on_in_memory();
        }
}
