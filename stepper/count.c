#include "stepper/count.h"

#include "stepper/progress.h"
#include "stepper/trace_listing.h"

static bool is_function_start(const Site *site)
{
    return site->function->is_named && site->address == site->function->address;
}

bool loops_to_start(const Site *previous, const Site *site)
{
    return site && is_function_start(site) && previous && previous->function == site->function &&
           previous->kind != KIND_CALL;
}

void count_instruction(Site *site, const Site *previous, pid_t tid, uint64_t sp)
{
    site->count++;
    site->function->instructions++;
    if (is_function_start(site) && !loops_to_start(previous, site))
        site->function->calls++;
    if (site->module->is_chosen) {
        trace_listing_add(tid, sp, site);
        progress_count();
    }
}
