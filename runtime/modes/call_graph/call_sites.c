#include "runtime/modes/call_graph/call_sites.h"

#include "runtime/code/locate.h"
#include "runtime/core/process.h"
#include "runtime/core/reasons.h"

uint64_t closing_count;

static const IccPlan *plan_of(const Callee *callee)
{
    return (const IccPlan *)(callee->module->plans + callee->plan);
}

static Callee *provide_callee(Calls *calls, CodeAddress address)
{
    const IccPlace place = locate(address);
    if (!place.plan || place.node == ICC_OUTSIDE)
        return NULL;
    const IccOwner owner = icc_function_of_block(place.plan, (place.node - 1) / 2);
    Callee wanted = {
        .module = address.module,
        .plan = (size_t)((const char *)place.plan - address.module->plans),
        .function = owner.number,
        .is_program_start = strcmp(owner.label, "_start") == 0,
    };
    Callee **link = &calls->callees[(wanted.plan / 8 + wanted.function) % CALLEE_LISTS];
    for (; *link; link = &(*link)->next)
        if ((*link)->module == wanted.module && (*link)->plan == wanted.plan &&
            (*link)->function == wanted.function)
            return *link;
    EACH_PLAN(plan, address.module)
        wanted.unit += plan < place.plan;
    return *link = duplicate(&lasting, &wanted, sizeof wanted);
}

static Pair *provide_pair(Calls *calls, const Callee *caller, const Callee *callee)
{
    Pair **link = &calls->pairs[((uintptr_t)caller * 31 + (uintptr_t)callee) / 16 % PAIR_LISTS];
    for (; *link; link = &(*link)->next)
        if ((*link)->caller == caller && (*link)->callee == callee)
            return *link;
    return *link = duplicate(&lasting, &(Pair){.caller = caller, .callee = callee}, sizeof(Pair));
}

static bool is_same_function(IccPlace place, const Callee *callee)
{
    return callee && place.plan == plan_of(callee) &&
           icc_function_of_block(place.plan, (place.node - 1) / 2).number == callee->function;
}

Site *add_site(Calls *calls, uintptr_t pc, uintptr_t return_address)
{
    /* Followed code drops the frames that have ended, as soon as control comes back to it. */
    const IccPlace call = locate(code_address(return_address - 1));
    const bool is_followed = call.is_original && call.plan->flags & ICC_PLAN_CALL_GRAPH;
    Site **list = site_list(calls, pc, return_address);
    Site site = {.pc = is_followed ? pc : -pc,
                 .return_address = return_address,
                 .callee = provide_callee(calls, code_address(pc - 1)),
                 .caller = calls->top->site->callee,
                 .next = *list};
    site.pair = site.callee ? provide_pair(calls, site.caller, site.callee) : NULL;
    site.sp_bits = site.pair && site.callee->is_program_start ? OUTERMOST_SP : 0;
    Site *added = site.pair ? duplicate(&calls->site_memory, &site, sizeof site) : NULL;
    if (!added) {
        mark_inexact(REASON_NO_MEMORY);
        return NULL;
    }
    *list = added;
    /* Hand-written functions may jump into each other's middle. */
    if (is_followed && is_same_function(call, site.caller) &&
        !icc_plan_rows(call.plan, ICC_PLAN_ASM_LINES).count) {
        list = &calls->own_sites[(pc + return_address) % SITE_LISTS];
        added->next_own = *list;
        *list = added;
    }
    return added;
}

void drop_stale_sites(Calls *calls)
{
    const bool is_stale = calls->closing_count != closing_count && calls->site_memory.chunks;
    calls->closing_count = closing_count;
    if (!is_stale)
        return;
    for (size_t i = 0; i < SITE_LISTS; i++)
        calls->sites[i] = calls->own_sites[i] = NULL;
    Arena fresh = {0};
    Site *kept = allocate(&fresh, (size_t)(calls->top - calls->bottom) * sizeof *kept);
    if (!kept)
        return;
    for (Frame *frame = calls->top; frame > calls->bottom; frame--) {
        *kept = *frame->site;
        frame->site = kept++;
    }
    release(&calls->site_memory);
    calls->site_memory = fresh;
}

bool is_named_by(const Callee *callee, int64_t note)
{
    const char *strings = icc_plan_string(plan_of(callee), 0);
    IccRows exports = icc_plan_rows(plan_of(callee), ICC_PLAN_EXPORTS);
    for (uint32_t i = 0; i < exports.count; i++)
        if (icc_jump_to(strings + *icc_row(&exports, i)) == note)
            return true;
    return false;
}
