#include "report/call_graph/call_tree.h"

#include <stdlib.h>

typedef struct {
    const CallGraph *graph;
    CallTree rows;
    VEC(TreeRow) waiting; /* a heap, with the heaviest first */
    bool *is_placed;      /* for each routine: the row that expands it is chosen */
} Grower;

static bool goes_before(const TreeRow *a, const TreeRow *b)
{
    return a->inclusive != b->inclusive ? a->inclusive > b->inclusive
           : a->routine != b->routine   ? a->routine < b->routine
                                        : a->parent < b->parent;
}

static void offer(Grower *grower, TreeRow row)
{
    VEC_PUSH(grower->waiting, row);
    TreeRow *heap = grower->waiting.at;
    uint32_t at = grower->waiting.count - 1;
    for (; at && goes_before(&row, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = row;
}

static TreeRow take_heaviest(Grower *grower)
{
    TreeRow *heap = grower->waiting.at;
    const uint32_t count = --grower->waiting.count;
    const TreeRow heaviest = heap[0], last = heap[count];
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && goes_before(&heap[child + 1], &heap[child]);
        if (!goes_before(&heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return heaviest;
}

static void grow(Grower *grower)
{
    const CallNode *nodes = grower->graph->nodes.at;
    while (grower->waiting.count) {
        TreeRow row = take_heaviest(grower);
        row.is_expanded |= !grower->is_placed[row.routine];
        grower->is_placed[row.routine] = true;
        VEC_PUSH(grower->rows, row);
        if (!row.is_expanded)
            continue;
        VEC_EACH(each, nodes[row.routine].callees) {
            const CallPair *pair = *each;
            if (nodes[pair->callee].is_shown)
                offer(grower, (TreeRow){grower->rows.count - 1, pair->callee, pair->inclusive,
                                        pair->calls, false});
        }
    }
}

/* With the figures of all its calls. */
static void offer_whole(Grower *grower, uint32_t routine)
{
    const CallNode *node = &grower->graph->nodes.at[routine];
    grower->is_placed[routine] = true;
    offer(grower, (TreeRow){NO_INDEX, routine, node->inclusive, node->calls, true});
}

/* Calls from several hidden functions may lie inside each other, and so cannot be added up. */
static void offer_if_root(Grower *grower, uint32_t routine)
{
    const CallNode *nodes = grower->graph->nodes.at;
    const CallPair *from_nowhere = NULL;
    bool is_cut_off = !nodes[routine].callers.count;
    VEC_EACH(pair, nodes[routine].callers) {
        if ((*pair)->caller == NO_INDEX)
            from_nowhere = *pair;
        else
            is_cut_off |= !nodes[(*pair)->caller].is_shown;
    }
    if (is_cut_off)
        offer_whole(grower, routine);
    else if (from_nowhere)
        offer(grower,
              (TreeRow){NO_INDEX, routine, from_nowhere->inclusive, from_nowhere->calls, false});
}

CallTree call_tree_of(const CallGraph *graph, const bool *roots)
{
    Grower grower = {graph, .is_placed = NEW(bool, graph->nodes.count)};
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        if (roots && roots[i])
            offer_whole(&grower, i);
        else if (!roots && graph->nodes.at[i].is_shown)
            offer_if_root(&grower, i);
    }
    grow(&grower);
    /* An inexact profile may hold a cycle that nothing leads to. */
    for (uint32_t i = 0; i < graph->nodes.count && !roots; i++)
        if (graph->nodes.at[i].is_shown && !grower.is_placed[i]) {
            offer_whole(&grower, i);
            grow(&grower);
        }
    free(grower.waiting.at);
    free(grower.is_placed);
    return grower.rows;
}
