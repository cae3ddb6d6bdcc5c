#include "report/profile/plans/modules.h"

#include <stdlib.h>

static VEC(ModulePlans *) known;

const ModulePlans *known_plans(uint64_t digest)
{
    VEC_EACH(module, known)
        if ((*module)->digest == digest)
            return *module;
    return NULL;
}

static void free_plans(ModulePlans *module)
{
    VEC_EACH(plan, module->plans)
        unpacked_free(plan);
    free(module->plans.at);
    free((void *)module->section.at);
    free(module);
}

const ModulePlans *provide_plans(uint64_t digest, Text section, const char **fault)
{
    ModulePlans *module = NEW(ModulePlans, 1);
    *module = (ModulePlans){digest, .section = {text_to_string(section), section.length}};
    *fault = icc_digest(module->section.at, section.length) == digest
                 ? NULL
                 : "the description of its code fails its checksum";
    if (*fault || known_plans(digest)) {
        free_plans(module);
        return *fault ? NULL : known_plans(digest);
    }
    Text rest = module->section;
    /* The runtime too stops at a plan of another version, and says so. */
    for (const IccPlan *plan;
         !*fault && (plan = take_plan(&rest, fault)) && plan->version == ICC_PLAN_VERSION;) {
        Unpacked unpacked;
        *fault = unpack_plan(plan, true, &unpacked);
        if (!*fault)
            VEC_PUSH(module->plans, unpacked);
    }
    if (*fault) {
        free_plans(module);
        return NULL;
    }
    VEC_PUSH(known, module);
    return module;
}

void forget_plans(void)
{
    while (known.count)
        free_plans(known.at[--known.count]);
}

typedef struct {
    const Unpacked *plan;
    Solved solved;
} Collector;

static void add_flow(void *context, const IccArc *arc, int64_t flow)
{
    Collector *collector = context;
    VEC_PUSH(collector->solved.flows,
             (IccFlow){.arc = collector->plan->arcs[arc->number], .flow = flow});
}

static void add_correction(void *context, const IccArc *arc, IccCorrection correction)
{
    (void)arc;
    VEC_PUSH(((Collector *)context)->solved.corrections, correction);
}

Solved solve_plan(const Unpacked *plan, const IccEvidence *evidence)
{
    Collector collector = {.plan = plan};
    void *workspace = resize(NULL, icc_workspace_size(plan->plan->node_count));
    icc_solve(plan->plan, evidence, workspace, &(IccVisitor){add_flow, add_correction, &collector});
    free(workspace);
    return collector.solved;
}
