#include "asmrewrite/decode/exclusives.h"

#include <stdlib.h>

/* NO_INDEX for none. Nothing can keep a watch through a call. */
static uint32_t successor(const Program *program, uint32_t index, bool is_taken)
{
    const Instruction *instruction = &program->instructions.at[index];
    if (is_call(instruction) || instruction->facts.closes_exclusive)
        return NO_INDEX;
    const uint32_t next = is_taken             ? instruction->target
                          : instruction->falls ? index + 1
                                               : NO_INDEX;
    return next != NO_INDEX && !program->instructions.at[next].facts.opens_exclusive ? next
                                                                                     : NO_INDEX;
}

void glue_exclusives(Program *program)
{
    Instruction *all = program->instructions.at;
    Indexes watched = {0}, stores = {0};
    for (uint32_t i = 0; i < program->instructions.count; i++)
        if (all[i].facts.opens_exclusive)
            VEC_PUSH(watched, i);
    if (!watched.count)
        return;

    bool *is_watched = NEW(bool, program->instructions.count);
    Links ways = {0};
    for (uint32_t i = 0; i < watched.count; i++) {
        const uint32_t from = watched.at[i];
        if (all[from].facts.closes_exclusive)
            VEC_PUSH(stores, from);
        for (int is_taken = 0; is_taken < 2; is_taken++) {
            const uint32_t to = successor(program, from, is_taken);
            if (to == NO_INDEX)
                continue;
            VEC_PUSH(ways, (Link){from, to});
            if (!is_watched[to])
                VEC_PUSH(watched, to);
            is_watched[to] = true;
        }
    }

    const Neighbours predecessors = predecessors_in(&ways, program->instructions.count);
    while (stores.count) {
        const uint32_t index = stores.at[--stores.count];
        if (all[index].in_exclusive || all[index].facts.opens_exclusive)
            continue;
        all[index].in_exclusive = all[index].glued = true;
        EACH_NEIGHBOUR(from, predecessors, index) {
            all[*from].glued_after |= all[*from].facts.control == CONTROL_NONE;
            VEC_PUSH(stores, *from);
        }
    }
    neighbours_free(&predecessors);
    free(is_watched);
    free(ways.at);
    free(watched.at);
    free(stores.at);
}
