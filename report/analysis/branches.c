#include "report/analysis/branches.h"

static const IccBlock *block_of(const Site *site)
{
    const IccBlock *blocks = icc_table(site->unit->code, ICC_BLOCKS);
    return &blocks[site->block];
}

bool starts_its_block(const Site *site)
{
    return site->instruction == block_of(site)->first_instruction;
}

bool ends_its_block(const Site *site)
{
    const IccBlock *block = block_of(site);
    return site->instruction + 1 == block->first_instruction + block->instruction_count;
}

Branch *branches_of(const Unit *unit)
{
    const uint32_t block_count = icc_table_size(unit->code, ICC_BLOCKS);
    Branch *branches = NEW(Branch, block_count);
    for (uint32_t arc = block_count; arc < icc_arc_count(unit->code); arc++) {
        const IccEdge edge = icc_arc(unit->code, arc);
        if (edge.from == ICC_OUTSIDE || edge.from > 2 * block_count)
            continue;
        Branch *branch = &branches[(edge.from - 1) / 2];
        if (edge.kind == ICC_EDGE_JUMP) {
            branch->can_jump = true;
            branch->taken += unit->flows[arc];
        } else if (edge.kind == ICC_EDGE_FALL || edge.kind == ICC_EDGE_LEAVE) {
            branch->can_fall = true;
            branch->not_taken += unit->flows[arc];
        }
    }
    return branches;
}

const Branch *branch_at(const Branch *branches, const Site *site)
{
    const Branch *branch = &branches[site->block];
    return branch->can_jump && branch->can_fall && ends_its_block(site) ? branch : NULL;
}
