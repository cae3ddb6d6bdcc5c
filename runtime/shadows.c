#include "runtime/shadows.h"

#include "runtime/doubts.h"
#include "runtime/live.h"
#include "runtime/process.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum {
    TRIES_PER_SCALE = 6,
    MEBIBYTE = 1024 * 1024,
    LARGEST_STACK = 1024 * MEBIBYTE,
};

static Shadow *find_shadow(const Slot *slot, const Module *module)
{
    Shadow *shadow = slot->shadows;
    while (shadow && shadow->module != module)
        shadow = shadow->next;
    return shadow;
}

static Shadow *provide_shadow(Slot *slot, const Module *module)
{
    Shadow *shadow = find_shadow(slot, module);
    if (!shadow && (shadow = allocate(&lasting, sizeof *shadow))) {
        *shadow = (Shadow){.next = slot->shadows, .module = module};
        slot->shadows = shadow;
    }
    return shadow;
}

/* How far down the main stack may grow. A mapping above that would cut it short. */
static uintptr_t stack_floor(void)
{
    static uintptr_t floor;
    if (!floor) {
        struct rlimit limit = {0};
        KERNEL(prlimit64, 0, RLIMIT_STACK, NULL, &limit);
        floor = host.main_stack - 2 * (uintptr_t)MEBIBYTE -
                (limit.rlim_cur < LARGEST_STACK ? limit.rlim_cur : LARGEST_STACK);
    }
    return floor;
}

static uint64_t *map_at(uintptr_t address, size_t size)
{
    /* Low addresses must keep faulting, for null pointers. */
    if ((intptr_t)address < MEBIBYTE ||
        (address + size > stack_floor() && address < host.main_stack))
        return NULL;
    const long mapped = KERNEL(mmap, address, size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (mapped == (long)address) {
        if (is_awake())
            KERNEL(madvise, address, size, MADV_WIPEONFORK);
        return (uint64_t *)address;
    }
    if (mapped >= 0) /* an emulator took the address for a hint */
        KERNEL(munmap, mapped, size);
    return NULL;
}

static bool map_shadow(Slot *slot, const Module *module)
{
    Shadow *shadow = provide_shadow(slot, module);
    if (!shadow)
        return false;
    const uintptr_t address = (uintptr_t)module->image.counters + (uintptr_t)slot->distance;
    shadow->live =
        slot->distance ? map_at(address, module->image.counter_bytes) : (uint64_t *)address;
    return shadow->live != NULL;
}

static void unmap_shadow(const Slot *slot, Shadow *shadow)
{
    if (shadow->live && slot->distance)
        KERNEL(munmap, shadow->live, shadow->module->image.counter_bytes);
    shadow->live = NULL;
    shadow->is_shared = false;
}

static bool try_distance(Slot *slot, intptr_t distance)
{
    slot->distance = distance;
    bool fits = is_usable_distance(distance);
    for (const Module *module = modules; module && fits; module = module->next)
        fits = module->state == MODULE_GONE || map_shadow(slot, module);
    if (fits)
        return true;
    for (Shadow *shadow = slot->shadows; shadow; shadow = shadow->next)
        unmap_shadow(slot, shadow);
    return false;
}

/* A whole number of pages, between a quarter of 2 ** scale and all of it. */
static intptr_t random_distance(int scale)
{
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    const uint64_t quarter = (uint64_t)1 << (scale - 2);
    return (intptr_t)(quarter + (state >> 16) % (3 * quarter)) & -(intptr_t)PAGE_BYTES;
}

/* Tries distances of one sign and no more than `limit`, the large ones first: they lead into empty
 * address space, where libraries that are loaded later find room too. */
static bool try_direction(Slot *slot, intptr_t sign, uintptr_t limit)
{
    for (int scale = 44; scale >= 20; scale -= 2)
        for (int i = 0; i < TRIES_PER_SCALE; i++) {
            const intptr_t distance = random_distance(scale);
            if ((uintptr_t)distance <= limit && try_distance(slot, sign * distance))
                return true;
        }
    return false;
}

bool place_slot(Slot *slot)
{
    /* Far below suits all but executables at fixed, low addresses. For those, the next best is the
     * gap between the libraries, where the slot itself lies, and the stack. */
    const bool has_room_below = (uintptr_t)&slots > UINT32_MAX;
    return (has_room_below && try_direction(slot, -1, UINTPTR_MAX)) ||
           try_direction(slot, 1, (stack_floor() - (uintptr_t)slot) / 2) ||
           try_direction(slot, 1, UINTPTR_MAX);
}

bool add_shadows(const Module *module)
{
    bool in_every_slot = true;
    EACH_SLOT(slot)
        if (!map_shadow(slot, module)) {
            slot->is_incomplete = true;
            in_every_slot = false;
        }
    return in_every_slot;
}

/* The first slot counts in the module's own section, which vanishes with it. */
const uint64_t *live_counts(const Slot *slot, const Shadow *shadow)
{
    if (shadow->live && slot->distance == 0 && !is_mapped(shadow->module))
        return shadow->module->counts_at_close;
    return shadow->live;
}

static void retire_counts(Shadow *shadow, const uint64_t *counts)
{
    const size_t size = shadow->module->image.counter_bytes;
    for (size_t i = 0; i < size / sizeof *counts; i++) {
        if (counts[i] == 0)
            continue;
        if (!shadow->retired && !(shadow->retired = allocate(&lasting, size))) {
            raise_doubt(DOUBT_NO_MEMORY);
            return;
        }
        shadow->retired[i] += counts[i];
    }
}

static void retire(Module *module)
{
    EACH_SLOT(slot) {
        Shadow *shadow = find_shadow(slot, module);
        if (shadow && shadow->live && module->counts_at_close)
            retire_counts(shadow, live_counts(slot, shadow));
        if (shadow)
            unmap_shadow(slot, shadow);
    }
    module->state = MODULE_GONE;
    if (module->ran_after_close)
        raise_doubt(DOUBT_RAN_AFTER_CLOSE);
}

void settle_modules(void)
{
    EACH_MODULE(module)
        if (module->state == MODULE_CLOSING && module->counts_at_close && !is_mapped(module))
            retire(module);
}

void retire_unkept_modules(void)
{
    EACH_MODULE(module)
        if (module->state == MODULE_CLOSING && !module->counts_at_close)
            retire(module);
}

void clear_shadows(bool all)
{
    EACH_SLOT(slot)
        for (Shadow *shadow = slot->shadows; shadow; shadow = shadow->next) {
            const Module *module = shadow->module;
            if (shadow->live && (all || shadow->is_shared) && (slot->distance || is_mapped(module)))
                clear_pages(shadow->live, module->image.counter_bytes);
            if (module->counts_at_close && !slot->distance)
                memset(module->counts_at_close, 0, module->image.counter_bytes);
            shadow->is_shared = false;
        }
}

bool is_counter_address(uintptr_t address)
{
    address -= (uintptr_t)counter_distance();
    EACH_MODULE(module)
        if (address - (uintptr_t)module->image.counters < module->image.counter_bytes &&
            is_mapped(module))
            return true;
    return false;
}

void forget_retired_counts(Slot *slot)
{
    for (Shadow *shadow = slot->shadows; shadow; shadow = shadow->next)
        shadow->retired = NULL;
}

bool read_counts(const Slot *slot, const Module *module, uint64_t *counts)
{
    const Shadow *shadow = find_shadow(slot, module);
    const volatile uint64_t *live = shadow ? live_counts(slot, shadow) : NULL;
    const uint64_t *retired = shadow ? shadow->retired : NULL;
    bool changed = false;
    for (size_t i = 0; i < module->image.counter_bytes / sizeof *counts; i++) {
        const uint64_t count = (live ? live[i] : 0) + (retired ? retired[i] : 0);
        if (counts[i] != count) {
            counts[i] = count;
            changed = true;
        }
    }
    return changed;
}
