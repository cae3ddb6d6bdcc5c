#include "asmrewrite/analyse/frequencies.h"

#include "asmrewrite/analyse/guide.h"
#include "asmrewrite/flow/direct_calls.h"
#include "asmrewrite/graph/loops.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_DEPTH = 8
};

static const float RARELY = 1.0F / 1024, LOOP_EXIT = 0.1F, FORWARD_TAKEN = 0.4F, MAX_REPEAT = 0.97F;

/* The nodes are the blocks, then a junction for each function's indirect jumps, then a root. */
typedef struct {
    const Program *program;
    Estimate *estimates;
    uint32_t root;
    Neighbours successors;
    Loops loops;
    float *flow, *repeat; /* by node; `repeat` is the share of a header's flow that comes back */
    bool *is_cold;
} Estimator;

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

static void find_cold_blocks(const Estimator *estimator)
{
    const Program *program = estimator->program;
    VEC_EACH(node, estimator->loops.postorder) {
        if (*node >= program->blocks.count)
            continue;
        const Block *block = &program->blocks.at[*node];
        bool leads_to_cold =
            estimator->successors.first[*node] < estimator->successors.first[*node + 1];
        EACH_NEIGHBOUR(successor, estimator->successors, *node)
            leads_to_cold &= estimator->is_cold[*successor];
        estimator->is_cold[*node] = leads_to_cold || is_dead_end(program, block) ||
                                    program->functions.at[block->function].is_cold_part;
    }
}

static bool leaves_loop(const Estimator *estimator, uint32_t from, uint32_t to)
{
    const LoopNode *nodes = estimator->loops.nodes;
    if (to == NO_INDEX)
        return nodes[from].depth;
    const bool enters_loop = nodes[to].is_header && !is_back_edge(&estimator->loops, from, to);
    return nodes[to].depth - enters_loop < nodes[from].depth;
}

static float taken_share(const Estimator *estimator, uint32_t index)
{
    const Block *block = &estimator->program->blocks.at[index];
    const Control control = last_of(estimator->program, block)->facts.control;
    if (control != CONTROL_BRANCH)
        return control == CONTROL_JUMP || control == CONTROL_INDIRECT_JUMP ? 1 : 0;
    const bool taken_is_cold = block->taken != NO_INDEX && estimator->is_cold[block->taken];
    const bool next_is_cold = block->next == NO_INDEX || estimator->is_cold[block->next];
    if (taken_is_cold != next_is_cold)
        return taken_is_cold ? RARELY : 1 - RARELY;
    const bool taken_leaves = leaves_loop(estimator, index, block->taken);
    if (taken_leaves != leaves_loop(estimator, index, block->next))
        return taken_leaves ? LOOP_EXIT : 1 - LOOP_EXIT;
    return FORWARD_TAKEN;
}

static float share_of(const Estimator *estimator, uint32_t from, uint32_t to)
{
    const Program *program = estimator->program;
    const uint32_t ways = estimator->successors.first[from + 1] - estimator->successors.first[from];
    if (from >= program->blocks.count)
        return from == estimator->root ? 1 : 1 / (float)ways;
    const Block *block = &program->blocks.at[from];
    if (block->next == block->taken)
        return 1 / (float)ways;
    const float taken = estimator->estimates[from].taken_share;
    return to == block->next ? 1 - taken : taken;
}

/* Sends one unit of flow round each loop at `depth`; at depth 0, into each function. */
static void spread_flow(const Estimator *estimator, uint32_t depth)
{
    const Loops *loops = &estimator->loops;
    memset(estimator->flow, 0, (estimator->root + 1) * sizeof *estimator->flow);
    for (uint32_t i = loops->postorder.count; i-- > 0;) {
        const uint32_t index = loops->postorder.at[i];
        const LoopNode *node = &loops->nodes[index];
        float *flow = &estimator->flow[index];
        if (node->depth < depth)
            continue;
        if (index == estimator->root || (node->is_header && node->depth == depth))
            *flow = 1;
        else
            *flow /=
                1 - (estimator->repeat[index] < MAX_REPEAT ? estimator->repeat[index] : MAX_REPEAT);
        EACH_NEIGHBOUR(to, estimator->successors, index) {
            const float passed = *flow * share_of(estimator, index, *to);
            if (!is_back_edge(loops, index, *to))
                estimator->flow[*to] += passed;
            else if (loops->nodes[*to].depth == depth)
                estimator->repeat[*to] += passed;
        }
    }
}

static void note_innermost_loops(const Estimator *estimator)
{
    const Program *program = estimator->program;
    const LoopNode *nodes = estimator->loops.nodes;
    bool *is_outer = NEW(bool, estimator->root + 1);
    for (uint32_t i = 0; i < estimator->root; i++)
        if (nodes[i].header != NO_INDEX && (nodes[i].is_header || i >= program->blocks.count))
            is_outer[nodes[i].header] = true;
    for (uint32_t i = 0; i < program->blocks.count; i++) {
        const uint32_t header = nodes[i].is_header ? i : nodes[i].header;
        const bool is_innermost =
            header < program->blocks.count && !is_outer[header] && !estimator->is_cold[header];
        estimator->estimates[i].loop = is_innermost ? header : NO_INDEX;
    }
    free(is_outer);
}

/* A function that shares a graph with its callers runs as often as they call it. A few rounds
 * carry that down a few levels, and keep recursion finite. */
static void scale_by_calls(const Program *program, Estimate *estimates)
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
                next[callee - program->functions.at] +=
                    estimates[index_of_block(program, block)].frequency * scale;
        }
        free(calls);
        calls = next;
    }
    VEC_EACH(block, program->blocks)
        if (calls[block->function] > 0)
            estimates[index_of_block(program, block)].frequency *= calls[block->function];
    free(calls);
}

/* The guess still ranks the code that never ran. */
static void follow_guide(const Program *program, Estimate *estimates)
{
    Measured *measured = read_guide(program);
    for (uint32_t i = 0; i < program->blocks.count; i++) {
        if (!measured[i].is_known)
            continue;
        const float guess = estimates[i].frequency / (1 + estimates[i].frequency);
        estimates[i].frequency = measured[i].runs + guess;
        if (last_of(program, &program->blocks.at[i])->facts.control == CONTROL_BRANCH)
            estimates[i].taken_share =
                (measured[i].jumps + guess * estimates[i].taken_share) / estimates[i].frequency;
    }
    free(measured);
}

static void count_trips(const Program *program, Estimate *estimates, uint32_t header)
{
    float entries = estimates[header].frequency;
    EACH_NEIGHBOUR(from, program->predecessors, header) {
        const Estimate *source = &estimates[*from];
        const bool is_taken = program->blocks.at[*from].taken == header;
        if (source->loop == header)
            entries -=
                source->frequency * (is_taken ? source->taken_share : 1 - source->taken_share);
    }
    estimates[header].trips = entries > 0 ? estimates[header].frequency / entries : INFINITY;
}

const Estimate *estimate_frequencies(const Program *program)
{
    Estimate *estimates = NEW(Estimate, program->blocks.count);
    const uint32_t root = program->blocks.count + program->functions.count;
    const Links links = find_links(program, root);
    Estimator estimator = {program,
                           estimates,
                           root,
                           successors_in(&links, root + 1),
                           .flow = NEW(float, root + 1),
                           .repeat = NEW(float, root + 1),
                           .is_cold = NEW(bool, root + 1)};
    estimator.loops = find_loops(&links, &estimator.successors, root + 1, root);
    find_cold_blocks(&estimator);
    for (uint32_t i = 0; i < program->blocks.count; i++)
        estimates[i].taken_share = taken_share(&estimator, i);
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < root; i++)
        deepest =
            estimator.loops.nodes[i].depth > deepest ? estimator.loops.nodes[i].depth : deepest;
    for (uint32_t depth = (deepest < MAX_DEPTH ? deepest : MAX_DEPTH) + 1; depth-- > 0;)
        spread_flow(&estimator, depth);
    for (uint32_t i = 0; i < program->blocks.count; i++) {
        estimates[i].frequency = estimator.flow[i] + RARELY * RARELY;
        if (is_dead_end(program, &program->blocks.at[i]))
            estimates[i].taken_share = 1;
    }

    note_innermost_loops(&estimator);
    scale_by_calls(program, estimates);
    if (program->job->modes.guide)
        follow_guide(program, estimates);
    for (uint32_t i = 0; i < program->blocks.count; i++)
        if (estimates[i].loop == i)
            count_trips(program, estimates, i);

    free(links.at);
    free(estimator.flow);
    free(estimator.repeat);
    free(estimator.is_cold);
    loops_free(&estimator.loops);
    neighbours_free(&estimator.successors);
    return estimates;
}
