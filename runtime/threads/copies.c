#include "runtime/threads/copies.h"

#include "runtime/core/process.h"
#include "runtime/core/reasons.h"
#include "runtime/files/live_file.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum {
    TRIES_PER_SCALE = 6,
    MEBIBYTE = 1024 * 1024,
    LARGEST_STACK = 1024 * MEBIBYTE,
};

static CounterCopy *find_copy(const Thread *thread, const Module *module)
{
    CounterCopy *copy = thread->copies;
    while (copy && copy->module != module)
        copy = copy->next;
    return copy;
}

static CounterCopy *provide_copy(Thread *thread, Module *module)
{
    CounterCopy *copy = find_copy(thread, module);
    if (!copy && (copy = allocate(&lasting, sizeof *copy))) {
        *copy = (CounterCopy){.next = thread->copies, .module = module};
        thread->copies = copy;
    }
    return copy;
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

static bool map_copy(Thread *thread, Module *module)
{
    CounterCopy *copy = provide_copy(thread, module);
    if (!copy)
        return false;
    const uintptr_t address = (uintptr_t)module->image.counters + (uintptr_t)thread->distance;
    copy->live =
        thread->distance ? map_at(address, module->image.counter_bytes) : (uint64_t *)address;
    return copy->live != NULL;
}

static void unmap_copy(const Thread *thread, CounterCopy *copy)
{
    if (copy->live && thread->distance)
        KERNEL(munmap, copy->live, copy->module->image.counter_bytes);
    copy->live = NULL;
    copy->is_shared = false;
}

static bool try_distance(Thread *thread, intptr_t distance)
{
    thread->distance = distance;
    bool fits = is_usable_distance(distance);
    for (Module *module = modules; module && fits; module = module->next)
        fits = module->state == MODULE_GONE || map_copy(thread, module);
    if (fits)
        return true;
    for (CounterCopy *copy = thread->copies; copy; copy = copy->next)
        unmap_copy(thread, copy);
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
static bool try_direction(Thread *thread, intptr_t sign, uintptr_t limit)
{
    for (int scale = 44; scale >= 20; scale -= 2)
        for (int i = 0; i < TRIES_PER_SCALE; i++) {
            const intptr_t distance = random_distance(scale);
            if ((uintptr_t)distance <= limit && try_distance(thread, sign * distance))
                return true;
        }
    return false;
}

bool place_thread(Thread *thread)
{
    /* Far below suits all but executables at fixed, low addresses. For those, the next best is the
     * gap between the libraries, where the Thread itself lies, and the stack. */
    const bool has_room_below = (uintptr_t)&threads > UINT32_MAX;
    return (has_room_below && try_direction(thread, -1, UINTPTR_MAX)) ||
           try_direction(thread, 1, (stack_floor() - (uintptr_t)thread) / 2) ||
           try_direction(thread, 1, UINTPTR_MAX);
}

bool add_copies(Module *module)
{
    bool in_every_thread = true;
    EACH_THREAD(thread)
    if (!map_copy(thread, module)) {
        thread->is_incomplete = true;
        in_every_thread = false;
    }
    return in_every_thread;
}

/* The first Thread counts in the module's own section, which vanishes with it. */
const uint64_t *live_counts(const Thread *thread, const CounterCopy *copy)
{
    if (copy->live && thread->distance == 0 && !is_mapped(copy->module))
        return copy->module->counts_at_close;
    return copy->live;
}

static void retire_counts(CounterCopy *copy, const uint64_t *counts)
{
    const size_t size = copy->module->image.counter_bytes;
    for (size_t i = 0; i < size / sizeof *counts; i++) {
        if (counts[i] == 0)
            continue;
        if (!copy->retired && !(copy->retired = allocate(&lasting, size))) {
            mark_inexact(REASON_NO_MEMORY);
            return;
        }
        copy->retired[i] += counts[i];
    }
}

static void retire(Module *module)
{
    EACH_THREAD(thread)
    {
        CounterCopy *copy = find_copy(thread, module);
        if (copy && copy->live && module->counts_at_close)
            retire_counts(copy, live_counts(thread, copy));
        if (copy)
            unmap_copy(thread, copy);
    }
    module->state = MODULE_GONE;
    if (module->ran_after_close)
        mark_inexact(REASON_RAN_AFTER_CLOSE);
}

void settle_modules(void)
{
    EACH_MODULE(module)
        if (module->state == MODULE_CLOSING && module->counts_at_close && !is_mapped(module))
            retire(module);
}

void retire_displaced_modules(const Image *image)
{
    EACH_MODULE(module)
        if (module->state == MODULE_CLOSING && !module->counts_at_close &&
            image->counters < module->image.counters + module->image.counter_bytes &&
            module->image.counters < image->counters + image->counter_bytes)
            retire(module);
}

/* A core that is asleep makes no system call for this. */
static void clear_counts(uint64_t *counts, size_t size)
{
    if (is_awake())
        clear_pages(counts, size);
    for (size_t i = 0; i < size / sizeof *counts && !is_awake(); i++)
        if (counts[i])
            counts[i] = 0;
}

void clear_copies(bool all)
{
    EACH_THREAD(thread)
    for (CounterCopy *copy = thread->copies; copy; copy = copy->next) {
        const Module *module = copy->module;
        if (copy->live && (all || copy->is_shared) && (thread->distance || is_mapped(module)))
            clear_counts(copy->live, module->image.counter_bytes);
        if (module->counts_at_close && !thread->distance)
            memset(module->counts_at_close, 0, module->image.counter_bytes);
        copy->is_shared = false;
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

void forget_retired_counts(Thread *thread)
{
    for (CounterCopy *copy = thread->copies; copy; copy = copy->next)
        copy->retired = NULL;
}

bool read_counts(const Thread *thread, const Module *module, uint64_t *counts)
{
    const CounterCopy *copy = find_copy(thread, module);
    const volatile uint64_t *live = copy ? live_counts(thread, copy) : NULL;
    const uint64_t *retired = copy ? copy->retired : NULL;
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
