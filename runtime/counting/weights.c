#include "runtime/counting/weights.h"

#include "runtime/core/process.h"
#include "runtime/core/reasons.h"

/* The counter of an induction variable, which holds a multiple of its flow. */
typedef struct {
    uint32_t word;
    int32_t step, weight;
} Loop;

typedef struct Weights {
    int32_t *of_word; /* 0 for loops, and for words that are not counters */
    Loop *loops;
    size_t loop_count;
    void *workspace;
} Weights;

static void weigh_plan(const Module *module, const IccPlan *plan, Weights *weights)
{
    const size_t first = first_counter(module, plan);
    icc_weigh(plan, module->is_executable, weights->workspace, weights->of_word + first);
    IccRows rows = icc_plan_rows(plan, ICC_PLAN_INDUCTIONS);
    for (uint32_t i = 0; i < rows.count; i++) {
        IccInduction induction;
        memcpy(&induction, icc_row(&rows, i), sizeof induction);
        const uint32_t word = (uint32_t)first + induction.counter;
        weights->loops[weights->loop_count++] =
            (Loop){word, induction.step, weights->of_word[word]};
        weights->of_word[word] = 0;
    }
}

static const Weights *weights_of(Module *module)
{
    if (module->weights)
        return module->weights;
    size_t loop_count = 0;
    EACH_PLAN(plan, module)
        loop_count += icc_plan_rows(plan, ICC_PLAN_INDUCTIONS).count;
    const size_t word_count = module->image.counter_bytes / sizeof(uint64_t);
    Weights weights = {allocate(&lasting, word_count * sizeof(int32_t)),
                       allocate(&lasting, loop_count * sizeof(Loop)), 0,
                       allocate(&lasting, icc_workspace_size(most_nodes_in(module)))};
    if (weights.of_word && weights.loops && weights.workspace) {
        EACH_PLAN(plan, module)
            weigh_plan(module, plan, &weights);
        module->weights = duplicate(&lasting, &weights, sizeof weights);
    }
    if (!module->weights)
        mark_inexact(REASON_NO_MEMORY);
    return module->weights;
}

int64_t weigh_counts(Module *module, const uint64_t *counts)
{
    const Weights *weights = counts ? weights_of(module) : NULL;
    if (!weights)
        return 0;
    const size_t word_count = module->image.counter_bytes / sizeof *counts;
    uint64_t total = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < word_count; i++)
        total += counts[i] * (uint64_t)(int64_t)weights->of_word[i];
    for (const Loop *loop = weights->loops; loop < weights->loops + weights->loop_count; loop++)
        if (counts[loop->word])
            total += (uint64_t)icc_trips_in(counts[loop->word], loop->step, INT64_MAX) *
                     (uint64_t)(int64_t)loop->weight;
    return (int64_t)total;
}

typedef struct {
    bool in_executable;
    int64_t total;
} Sum;

static void add_flow(void *context, const IccArc *arc, int64_t flow)
{
    Sum *sum = context;
    sum->total += flow * icc_instructions_on(arc, sum->in_executable);
}

static void add_correction(void *context, const IccArc *arc, IccCorrection correction)
{
    add_flow(context, arc, correction.change);
}

int64_t weigh_stop(CodeAddress address, int64_t count)
{
    const IccStop stop = stop_at(address, count);
    const Weights *weights = stop.plan ? weights_of(address.module) : NULL;
    if (!weights)
        return 0;
    Sum sum = {address.module->is_executable, 0};
    icc_solve(stop.plan, &(IccEvidence){NULL, &stop, 1, INT64_MAX}, weights->workspace,
              &(IccVisitor){add_flow, add_correction, &sum});
    return sum.total;
}
