#include "format/locate.h"

/* Returns the range's row, and leaves in `offset` how far into it the address lies. */
static uint32_t find_range(const IccPlan *plan, const IccCodeSection *section, uint32_t *offset)
{
    const IccRangePage *pages = icc_range_pages(plan, section);
    uint32_t low = 0;
    for (uint32_t high = icc_page_count(section->range_count); high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(pages[middle].start <= *offset ? &low : &high) = middle;
    }
    *offset -= pages[low].start;
    IccBytes lengths = icc_range_lengths(plan, &pages[low]);
    uint32_t range = low * ICC_PAGE_ROWS;
    for (; range + 1 < section->range_count; range++) {
        const uint64_t length = icc_take_uleb(&lengths);
        if (*offset < length)
            break;
        *offset -= (uint32_t)length;
    }
    return section->first_range + range;
}

static IccInstruction instruction_in(IccRows *rows, uint32_t index)
{
    const uint32_t *row = icc_row(rows, index);
    return (IccInstruction){(uint8_t)row[ICC_INSTRUCTION_LENGTH],
                            (uint8_t)row[ICC_INSTRUCTION_FLAGS]};
}

/* Moves the place past the instructions that lie in the first `offset` bytes of its range. */
static void pass_instructions(IccPlace *place, uint32_t offset, bool in_executable)
{
    IccRows rows = icc_plan_rows(place->plan, ICC_PLAN_INSTRUCTIONS);
    for (int64_t end = 0; place->instruction < rows.count; place->instruction++) {
        const IccInstruction instruction = instruction_in(&rows, place->instruction);
        const IccInstruction next = instruction_in(&rows, place->instruction + 1);
        end += instruction.length;
        if (offset < end + (in_executable ? icc_shift_in_executable(next) : 0)) {
            place->is_call = instruction.flags & ICC_INSTRUCTION_CALL;
            return;
        }
    }
}

static void find_loop(IccPlace *place, uint32_t loop)
{
    IccRows inductions = icc_plan_rows(place->plan, ICC_PLAN_INDUCTIONS);
    __builtin_memcpy(&place->loop, icc_row(&inductions, loop / 2 - 1), sizeof place->loop);
    place->holds_distance = loop % 2;
}

IccPlace icc_locate(const IccPlan *plan, const IccCodeSection *section, uintptr_t address,
                    bool in_executable)
{
    uint32_t offset = (uint32_t)(address - icc_resolve(&section->start));
    IccRows ranges = icc_plan_rows(plan, ICC_PLAN_RANGES);
    const uint32_t *range = icc_row(&ranges, find_range(plan, section, &offset));
    const uint32_t role = range[ICC_RANGE_ROLE], block = range[ICC_RANGE_BLOCK];
    IccPlace place = {plan, .is_original = role <= ICC_ROLE_ORIGINAL_END,
                      .pending = {(int32_t)range[ICC_RANGE_PENDING],
                                  (uint16_t)range[ICC_RANGE_MORE_IN_EXECUTABLE],
                                  (uint8_t)range[ICC_RANGE_HAS_RETURNED],
                                  (uint8_t)range[ICC_RANGE_OWES_TRIPS]}};
    if (range[ICC_RANGE_LOOP])
        find_loop(&place, range[ICC_RANGE_LOOP]);
    if (role > ICC_ROLE_OUTSIDE)
        place.node = 2 * plan->block_count + role - ICC_ROLE_OUTSIDE;
    if (role >= ICC_ROLE_OUTSIDE)
        return place;

    const bool is_end = role == ICC_ROLE_END || role == ICC_ROLE_ORIGINAL_END;
    const IccSpan span = icc_instructions_of_block(plan, block);
    const uint32_t first = role == ICC_ROLE_END ? span.end - range[ICC_RANGE_DISTANCE]
                                                : span.first + range[ICC_RANGE_DISTANCE];
    place.node = is_end ? ICC_BLOCK_END(block) : ICC_BLOCK_START(block);
    place.instruction = first;
    if (place.is_original)
        pass_instructions(&place, offset, in_executable);
    place.pending.instructions = (int32_t)(range[ICC_RANGE_PENDING] + place.instruction - first);
    return place;
}
