#include "report/profile/live/check_plan.h"

#include "report/profile/check_unit.h"

#include <stdbool.h>

static bool table_fits(const IccPlan *plan, IccTable table, size_t item_size)
{
    return table.offset % 4 == 0 && table.offset + table.count * item_size <= plan->size;
}

static bool tables_fit(const IccPlan *plan)
{
    return table_fits(plan, plan->counted, sizeof(uint32_t)) &&
           table_fits(plan, plan->derived, sizeof(uint32_t)) &&
           table_fits(plan, plan->ranges, sizeof(IccRange)) &&
           table_fits(plan, plan->range_offsets, sizeof(uint32_t)) &&
           table_fits(plan, plan->sections, sizeof(IccCodeSection)) &&
           table_fits(plan, plan->inductions, sizeof(IccInduction));
}

static bool unit_fits(const IccPlan *plan)
{
    return plan->unit % 8 == 0 && plan->unit + sizeof(IccUnit) <= plan->size &&
           icc_plan_unit(plan)->size <= plan->size - plan->unit &&
           icc_plan_unit(plan)->size % 8 == 0;
}

static bool arcs_exist(const IccPlan *plan, IccTable table, unsigned flag_bits)
{
    const uint32_t *arcs = icc_plan_table(plan, table);
    for (uint32_t i = 0; i < table.count; i++)
        if (arcs[i] >> flag_bits >= icc_arc_count(icc_plan_unit(plan)))
            return false;
    return true;
}

static bool ranges_valid(const IccPlan *plan)
{
    const IccRange *ranges = icc_plan_table(plan, plan->ranges);
    for (uint32_t i = 0; i < plan->ranges.count; i++)
        if (ranges[i].node >= icc_plan_unit(plan)->node_count)
            return false;
    const IccCodeSection *sections = icc_plan_table(plan, plan->sections);
    for (uint32_t i = 0; i < plan->sections.count; i++)
        if ((uint64_t)sections[i].first_range + sections[i].range_count > plan->ranges.count)
            return false;
    return plan->range_offsets.count == plan->ranges.count;
}

static bool inductions_valid(const IccPlan *plan)
{
    const IccInduction *inductions = icc_plan_table(plan, plan->inductions);
    for (uint32_t i = 0; i < plan->inductions.count; i++)
        if (!inductions[i].step || inductions[i].counter >= plan->counted.count)
            return false;
    return true;
}

const char *check_plan(const IccPlan *plan, size_t room)
{
    if (room < sizeof *plan || plan->magic != ICC_PLAN_MAGIC)
        return "a module holds something that is no plan";
    if (plan->version != ICC_PLAN_VERSION)
        return "a plan has an unknown version";
    if (plan->size < sizeof *plan || plan->size > room || plan->size % 8)
        return "a plan has the wrong size";
    if (!tables_fit(plan) || !unit_fits(plan))
        return "a table lies outside its plan";
    const IccUnit *unit = icc_plan_unit(plan);
    const char *fault = check_unit(unit, unit->size);
    if (fault)
        return fault;
    /* Solving takes memory for each node. */
    if (!unit->node_count || unit->node_count > unit->size)
        return "a unit has a bad flow graph";
    if (!arcs_exist(plan, plan->counted, 0) || !arcs_exist(plan, plan->derived, 1))
        return "a plan names an arc that does not exist";
    if (!ranges_valid(plan))
        return "a plan has a bad range";
    if (!inductions_valid(plan))
        return "a plan has a bad loop";
    return NULL;
}
