/* Guesses how often each block runs for one call of its function (Wu and Larus, 1994). A bad
 * guess costs time, never exactness. */
#include "asmrewrite/graph/loops.h"
#include "asmrewrite/model/program.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 8
};

static const float RARELY = 1.0F / 1024, LOOP_EXIT = 0.1F, FORWARD_TAKEN = 0.4F, MAX_REPEAT = 0.97F;

/* The nodes are the blocks, then a junction for each function's indirect jumps, then a root. */
typedef struct {
    Program *program;
    uint32_t root;
    Neighbours successors;
    Loops loops;
    float *flow, *repeat; /* by node; `repeat` is the share of a header's flow that comes back */
    bool *is_cold;
} Estimate;

static bool never_returns(const Program *program, const Instruction *call)
{
    static const char *const names[] = {
        "abort",   "exit",        "_exit",         "__assert_fail", "__stack_chk_fail",
        "longjmp", "_longjmp",    "siglongjmp",    "__longjmp_chk", "_Unwind_Resume",
        "errx",    "__cxa_throw", "__cxa_rethrow", "err",           "_ZSt9terminatev",
    };
    if (!call->falls)
        return true;
    if (call->callee == NO_INDEX)
        return false;
    const char *name = program->symbols.at[call->callee].name;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (name[0] == names[i][0] && !strcmp(name, names[i]))
            return true;
    return text_starts(text_of(name), "_ZSt") && strstr(name, "__throw_");
}

static bool is_dead_end(const Program *program, const Block *block)
{
    const Instruction *last = last_of(program, block);
    return last->facts.control == CONTROL_TRAP || (is_call(last) && never_returns(program, last));
}

static bool starts_hot_function(const Program *program, uint32_t block)
{
    const Function *function = &program->functions.at[program->blocks.at[block].function];
    return function->first_block == block && !function->is_cold_part;
}

static Links find_links(const Program *program, uint32_t root)
{
    Links links = {0};
    VEC_RESERVE(links, 2 * program->blocks.count);
    for (uint32_t i = 0; i < program->blocks.count; i++)
        if (starts_hot_function(program, i))
            VEC_PUSH(links, (Link){root, i});
    for (uint32_t i = 0; i < program->blocks.count; i++) {
        const Block *block = &program->blocks.at[i];
        const uint32_t junction = program->blocks.count + block->function;
        if (block->next != NO_INDEX && !is_dead_end(program, block))
            VEC_PUSH(links, (Link){i, block->next});
        if (block->taken != NO_INDEX &&
            (!starts_hot_function(program, block->taken) ||
             program->blocks.at[block->taken].function == block->function))
            VEC_PUSH(links, (Link){i, block->taken});
        const Instruction *last = last_of(program, block);
        if (last->facts.control == CONTROL_INDIRECT_JUMP && last->callee == NO_INDEX)
            VEC_PUSH(links, (Link){i, junction});
        if (first_of(program, block)->address_taken && !starts_hot_function(program, i))
            VEC_PUSH(links, (Link){junction, i});
    }
    return links;
}

static void find_cold_blocks(const Estimate *estimate)
{
    const Program *program = estimate->program;
    VEC_EACH(node, estimate->loops.postorder) {
        if (*node >= program->blocks.count)
            continue;
        const Block *block = &program->blocks.at[*node];
        bool leads_to_cold =
            estimate->successors.first[*node] < estimate->successors.first[*node + 1];
        EACH_NEIGHBOUR(successor, estimate->successors, *node)
            leads_to_cold &= estimate->is_cold[*successor];
        estimate->is_cold[*node] = leads_to_cold || is_dead_end(program, block) ||
                                   program->functions.at[block->function].is_cold_part;
    }
}

static bool leaves_loop(const Estimate *estimate, uint32_t from, uint32_t to)
{
    const LoopNode *nodes = estimate->loops.nodes;
    if (to == NO_INDEX)
        return nodes[from].depth;
    const bool enters_loop = nodes[to].is_header && !is_back_edge(&estimate->loops, from, to);
    return nodes[to].depth - enters_loop < nodes[from].depth;
}

static float taken_share(const Estimate *estimate, uint32_t index)
{
    const Block *block = &estimate->program->blocks.at[index];
    const Control control = last_of(estimate->program, block)->facts.control;
    if (control != CONTROL_BRANCH)
        return control == CONTROL_JUMP || control == CONTROL_INDIRECT_JUMP ? 1 : 0;
    const bool taken_is_cold = block->taken != NO_INDEX && estimate->is_cold[block->taken];
    const bool next_is_cold = block->next == NO_INDEX || estimate->is_cold[block->next];
    if (taken_is_cold != next_is_cold)
        return taken_is_cold ? RARELY : 1 - RARELY;
    const bool taken_leaves = leaves_loop(estimate, index, block->taken);
    if (taken_leaves != leaves_loop(estimate, index, block->next))
        return taken_leaves ? LOOP_EXIT : 1 - LOOP_EXIT;
    return FORWARD_TAKEN;
}

static float share_of(const Estimate *estimate, uint32_t from, uint32_t to)
{
    const Program *program = estimate->program;
    const uint32_t ways = estimate->successors.first[from + 1] - estimate->successors.first[from];
    if (from >= program->blocks.count)
        return from == estimate->root ? 1 : 1 / (float)ways;
    const Block *block = &program->blocks.at[from];
    if (block->next == block->taken)
        return 1 / (float)ways;
    return to == block->next ? 1 - block->taken_share : block->taken_share;
}

/* Sends one unit of flow round each loop at `depth`; at depth 0, into each function. */
static void spread_flow(const Estimate *estimate, uint32_t depth)
{
    const Loops *loops = &estimate->loops;
    memset(estimate->flow, 0, (estimate->root + 1) * sizeof *estimate->flow);
    for (uint32_t i = loops->postorder.count; i-- > 0;) {
        const uint32_t index = loops->postorder.at[i];
        const LoopNode *node = &loops->nodes[index];
        float *flow = &estimate->flow[index];
        if (node->depth < depth)
            continue;
        if (index == estimate->root || (node->is_header && node->depth == depth))
            *flow = 1;
        else
            *flow /=
                1 - (estimate->repeat[index] < MAX_REPEAT ? estimate->repeat[index] : MAX_REPEAT);
        EACH_NEIGHBOUR(to, estimate->successors, index) {
            const float passed = *flow * share_of(estimate, index, *to);
            if (!is_back_edge(loops, index, *to))
                estimate->flow[*to] += passed;
            else if (loops->nodes[*to].depth == depth)
                estimate->repeat[*to] += passed;
        }
    }
}

static void note_innermost_loops(const Estimate *estimate)
{
    const Program *program = estimate->program;
    const LoopNode *nodes = estimate->loops.nodes;
    bool *is_outer = NEW(bool, estimate->root + 1);
    for (uint32_t i = 0; i < estimate->root; i++)
        if (nodes[i].header != NO_INDEX && (nodes[i].is_header || i >= program->blocks.count))
            is_outer[nodes[i].header] = true;
    for (uint32_t i = 0; i < program->blocks.count; i++) {
        const uint32_t header = nodes[i].is_header ? i : nodes[i].header;
        if (header < program->blocks.count && !is_outer[header] && !estimate->is_cold[header])
            program->blocks.at[i].loop = header;
    }
    free(is_outer);
}

/* A function that shares a graph with its callers runs as often as they call it. A few rounds
 * carry that down a few levels, and keep recursion finite. */
static void scale_by_calls(Program *program)
{
    enum {
        ROUNDS = 3
    };
    const uint32_t count = program->functions.count;
    float *calls = NULL;
    for (int round = 0; round < ROUNDS; round++) {
        float *next = NEW(float, count);
        VEC_EACH(block, program->blocks) {
            const Function *callee = direct_callee(program, last_of(program, block));
            const float scale = calls && calls[block->function] > 0 ? calls[block->function] : 1;
            if (callee)
                next[callee - program->functions.at] += block->frequency * scale;
        }
        free(calls);
        calls = next;
    }
    VEC_EACH(block, program->blocks)
        if (calls[block->function] > 0)
            block->frequency *= calls[block->function];
    free(calls);
}

void estimate_frequencies(Program *program)
{
    const uint32_t root = program->blocks.count + program->functions.count;
    const Links links = find_links(program, root);
    Estimate estimate = {program,
                         root,
                         successors_in(&links, root + 1),
                         .flow = NEW(float, root + 1),
                         .repeat = NEW(float, root + 1),
                         .is_cold = NEW(bool, root + 1)};
    estimate.loops = find_loops(&links, &estimate.successors, root + 1, root);
    find_cold_blocks(&estimate);
    for (uint32_t i = 0; i < program->blocks.count; i++)
        program->blocks.at[i].taken_share = taken_share(&estimate, i);
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < root; i++)
        deepest = estimate.loops.nodes[i].depth > deepest ? estimate.loops.nodes[i].depth : deepest;
    for (uint32_t depth = (deepest < MAX_DEPTH ? deepest : MAX_DEPTH) + 1; depth-- > 0;)
        spread_flow(&estimate, depth);
    for (uint32_t i = 0; i < program->blocks.count; i++) {
        Block *block = &program->blocks.at[i];
        block->frequency = estimate.flow[i] + RARELY * RARELY;
        if (is_dead_end(program, block))
            block->taken_share = 1;
    }

    note_innermost_loops(&estimate);
    scale_by_calls(program);

    free(links.at);
    free(estimate.flow);
    free(estimate.repeat);
    free(estimate.is_cold);
    loops_free(&estimate.loops);
    neighbours_free(&estimate.successors);
}
