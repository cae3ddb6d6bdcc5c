#include "asmrewrite/emit/reach.h"

#include <stdlib.h>

/* Added labels and directives start with a dot. */
static uint64_t instructions_in(Text text)
{
    uint64_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += (i == 0 || text.at[i - 1] == '\n') && text.at[i] != '.';
    return count;
}

/* No less than the block grows by. A gap may grow to the alignment that it ends at. */
static uint64_t growth_of(const Program *program, const Block *block, Text added)
{
    uint64_t growth = instructions_in(added) * program->target->instruction_size;
    for (const Instruction *at = first_of(program, block); at <= last_of(program, block); at++)
        growth += at->follows_gap ? at->offset & -at->offset : 0;
    return growth;
}

/* From the start of the earlier block to the end of the later. */
static uint64_t span_of(const Program *program, const uint64_t *grown, uint32_t a, uint32_t b)
{
    const uint32_t first = a < b ? a : b, last = a < b ? b : a;
    return last_of(program, &program->blocks.at[last])->offset + program->target->instruction_size -
           first_of(program, &program->blocks.at[first])->offset + grown[last + 1] - grown[first];
}

bool find_far_branches(const Program *program, Text added, BlockText *blocks)
{
    if (!program->target->instruction_size)
        return false;
    const uint32_t count = program->blocks.count;
    uint64_t *grown = NEW(uint64_t, count + 1);
    for (uint32_t i = 0; i < count; i++)
        grown[i + 1] = grown[i] + growth_of(program, &program->blocks.at[i],
                                            (Text){added.at + blocks[i].start,
                                                   blocks[i].end - blocks[i].start});
    bool has_found = false;
    for (uint32_t i = 0; i < count; i++) {
        const Block *block = &program->blocks.at[i];
        const Instruction *branch = last_of(program, block);
        if (!branch->facts.reach_bits || block->taken == NO_INDEX || blocks[i].is_far ||
            !branch->open_before || !branch->open_after)
            continue;
        const Instruction *target = &program->instructions.at[branch->target];
        const uint32_t first_stop = blocks[i].stub_home != i ? blocks[i].stub_home : block->taken;
        blocks[i].is_far = place_of(program, target).section != place_of(program, branch).section ||
                           span_of(program, grown, i, first_stop) >> branch->facts.reach_bits;
        has_found |= blocks[i].is_far;
    }
    free(grown);
    return has_found;
}
