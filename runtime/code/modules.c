#include "runtime/code/modules.h"

#include "runtime/core/process.h"
#include "runtime/core/reasons.h"
#include "runtime/core/settings.h"

Module *_Atomic modules;

static const IccPlan *skip_padding(const char *next, const char *end)
{
    while (next < end && *(const uint64_t *)next == 0)
        next += sizeof(uint64_t);
    return next < end ? (const IccPlan *)next : NULL;
}

const IccPlan *first_plan_of(const Image *image)
{
    return skip_padding(image->plans, image->plans + image->plan_bytes);
}

const IccPlan *next_plan(const Module *module, const IccPlan *previous)
{
    const char *next = previous ? (const char *)previous + previous->size : module->plans;
    const IccPlan *plan = skip_padding(next, module->plans + module->image.plan_bytes);
    if (plan && (plan->magic != ICC_PLAN_MAGIC || plan->version != ICC_PLAN_VERSION)) {
        mark_inexact(REASON_FOREIGN_PLAN);
        return NULL;
    }
    return plan;
}

size_t first_counter(const Module *module, const IccPlan *plan)
{
    const uintptr_t address =
        icc_resolve(&plan->counters) - (uintptr_t)module->plans + (uintptr_t)module->image.plans;
    return (address - (uintptr_t)module->image.counters) / sizeof(uint64_t);
}

uint64_t digest_of(Module *module)
{
    if (!module->digest)
        module->digest = icc_digest(module->plans, module->image.plan_bytes);
    return module->digest;
}

uint32_t most_nodes_in(const Module *module)
{
    uint32_t most = 0;
    EACH_PLAN(plan, module)
        most = plan->node_count > most ? plan->node_count : most;
    return most;
}

bool is_mapped(const Module *module)
{
    if (module->state != MODULE_CLOSING || !module->counts_at_close)
        return module->state == MODULE_LOADED;
    uint64_t stamp = 0;
    peek(&stamp, (uintptr_t)&module->live_image->stamp, sizeof stamp);
    return stamp == module->image.stamp;
}

static bool is_same_library(const Module *module, const Image *image, const char *path)
{
    return module->image.plan_bytes == image->plan_bytes &&
           module->image.counter_bytes == image->counter_bytes && strcmp(module->path, path) == 0 &&
           memcmp(module->plans, image->plans, image->plan_bytes) == 0;
}

static Module *new_module(const Image *image, const char *path, bool is_executable)
{
    Module *module = allocate(&lasting, sizeof *module);
    path = duplicate(&lasting, path, strlen(path) + 1);
    if (!module || !path)
        return NULL;
    module->state = MODULE_GONE;
    module->image = *image;
    module->plans = image->plans;
    module->path = path;
    module->is_executable = is_executable;
    Module *_Atomic *end = &modules;
    while (*end)
        end = &(*end)->next;
    *end = module;
    return module;
}

Module *provide_module(const Image *image, const char *path, bool is_executable)
{
    EACH_MODULE(module) {
        if (module->state != MODULE_GONE)
            continue;
        if (is_same_library(module, image, path))
            return module;
        /* Nothing of it was kept, and nothing will be reported. */
        if (!module->image.plan_bytes && !settings.wants_report) {
            module->plans = image->plans;
            module->code_is_measured = false;
            module->weights = NULL;
            return module;
        }
    }
    return new_module(image, path, is_executable);
}

/* Left until it is needed, as it touches every plan. Threads that race here write the same. */
static void measure_code(Module *module)
{
    uint32_t of_any = 0, of_every = UINT32_MAX;
    intptr_t start = INTPTR_MAX, end = INTPTR_MIN;
    const char *plans = module->plans;
    EACH_PLAN(plan, module) {
        const IccCodeSection *regions = plan->sections;
        for (uint32_t i = 0; i < plan->section_count; i++) {
            of_any |= plan->flags;
            of_every &= plan->flags;
            const intptr_t offset = (intptr_t)(icc_resolve(&regions[i].start) - (uintptr_t)plans);
            start = offset < start ? offset : start;
            end = offset + regions[i].size > end ? offset + regions[i].size : end;
        }
    }
    module->code_start = start;
    module->code_end = end;
    module->flags_of_any_plan = of_any;
    module->flags_of_every_plan = of_every;
    module->code_is_measured = true;
}

static const Module *measured(Module *module)
{
    if (!module->code_is_measured)
        measure_code(module);
    return module;
}

bool is_in_any_plan(uint32_t flag)
{
    EACH_MODULE(module)
        if (measured(module)->flags_of_any_plan & flag)
            return true;
    return false;
}

bool is_in_every_plan(uint32_t flag)
{
    EACH_MODULE(module)
        if (!(measured(module)->flags_of_every_plan & flag))
            return false;
    return true;
}

CodeAddress code_address(uintptr_t address)
{
    EACH_MODULE(module) {
        const intptr_t offset = (intptr_t)(address - (uintptr_t)module->image.plans);
        if (offset >= measured(module)->code_start && offset < module->code_end &&
            is_mapped(module))
            return (CodeAddress){module, offset};
    }
    return (CodeAddress){0};
}

bool is_in_system_call_hook(uintptr_t address)
{
    EACH_MODULE(module)
        if (address >= module->image.hook && address < module->image.hook_end && is_mapped(module))
            return true;
    return false;
}
