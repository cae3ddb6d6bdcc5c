#include "report/views/html/graph_data.h"

#include "report/base/sort.h"
#include "report/call_graph/graph.h"
#include "report/output/sheet.h"

/* More would be a tangle. */
enum {
    HEAVIEST_BOXES = 30,
    MOST_BOXES = 40,
    FURTHER_ARROWS = 15,
};

static int heaviest_first(const void *left, const void *right)
{
    const CallNode *a = *(const CallNode *const *)left, *b = *(const CallNode *const *)right;
    return a->inclusive != b->inclusive ? compare_numbers(b->inclusive, a->inclusive)
                                        : (a > b) - (a < b);
}

/* The heaviest caller of a function that would otherwise look like a root, or NO_INDEX. */
static uint32_t missing_caller(const CallGraph *graph, const CallNode *node, const bool *is_drawn)
{
    uint32_t missing = NO_INDEX;
    VEC_EACH(pair, node->callers) {
        const uint32_t caller = (*pair)->caller;
        if (caller == (*pair)->callee)
            continue;
        if (caller == NO_INDEX || is_drawn[caller])
            return NO_INDEX;
        if (missing == NO_INDEX && graph->nodes.at[caller].is_shown)
            missing = caller;
    }
    return missing;
}

static void choose_boxes(const CallGraph *graph, const CallNode *const *by_weight, uint32_t count,
                         bool *is_drawn)
{
    const uint32_t heaviest = count < HEAVIEST_BOXES ? count : HEAVIEST_BOXES;
    for (uint32_t i = 0; i < heaviest; i++)
        is_drawn[by_weight[i] - graph->nodes.at] = true;
    for (uint32_t i = 0, drawn = heaviest; i < heaviest; i++)
        for (uint32_t caller = missing_caller(graph, by_weight[i], is_drawn);
             caller != NO_INDEX && drawn < MOST_BOXES; drawn++) {
            is_drawn[caller] = true;
            caller = missing_caller(graph, &graph->nodes.at[caller], is_drawn);
        }
}

static void add_boxes(json_t *picture, const CallGraph *graph, bool *is_drawn)
{
    VEC(const CallNode *) shown = {0};
    VEC_EACH(node, graph->nodes)
        if (node->is_shown)
            VEC_PUSH(shown, node);
    VEC_SORT(shown, heaviest_first); /* NOLINT(bugprone-sizeof-expression): items are pointers */
    choose_boxes(graph, shown.at, shown.count, is_drawn);
    json_t *boxes = json_array();
    for (uint32_t i = 0; i < shown.count; i++) {
        const CallNode *node = shown.at[i];
        const json_int_t id = node - graph->nodes.at;
        if (!is_drawn[id])
            continue;
        char *title = routine_title(node->routine);
        json_array_append_new(
            boxes, json_pack("{sI so so sI sI}", "id", id, "name", json_text(title), "label",
                             json_text(node->routine->label), "inclusive",
                             (json_int_t)node->inclusive, "instructions", (json_int_t)node->own));
        free(title);
    }
    json_object_set_new(picture, "functions", boxes);
    json_object_set_new(picture, "function_count", json_integer(shown.count));
    free((void *)shown.at);
}

/* Every box keeps its heaviest way in, so that none floats for lack of room. */
static void add_arrows(json_t *picture, const CallGraph *graph, const bool *is_drawn)
{
    bool *is_reached = NEW(bool, graph->nodes.count);
    json_t *arrows = json_array();
    uint32_t count = 0, further = 0;
    VEC_EACH(pair, graph->pairs) {
        if (pair->caller == NO_INDEX || !is_drawn[pair->caller] || !is_drawn[pair->callee])
            continue;
        count++;
        const bool is_loop = pair->caller == pair->callee;
        if (!is_loop && is_reached[pair->callee] && further++ >= FURTHER_ARROWS)
            continue;
        is_reached[pair->callee] |= !is_loop;
        json_array_append_new(arrows, json_pack("{sI sI sI sI}", "caller", (json_int_t)pair->caller,
                                                "callee", (json_int_t)pair->callee, "calls",
                                                (json_int_t)pair->calls, "inclusive",
                                                (json_int_t)pair->inclusive));
    }
    json_object_set_new(picture, "pairs", arrows);
    json_object_set_new(picture, "pair_count", json_integer(count));
    free(is_reached);
}

void add_graph_data(json_t *data, const Model *model)
{
    const CallGraph graph = call_graph_of(model);
    const json_t *rows = json_object_get(data, "functions");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        const CallNode *node = &graph.nodes.at[json_integer_value(json_object_get(row, "id"))];
        json_object_set_new(row, "inclusive", json_integer(node->inclusive));
    }
    bool *is_drawn = NEW(bool, graph.nodes.count);
    json_t *picture = json_pack("{sI}", "whole", (json_int_t)model->whole);
    add_boxes(picture, &graph, is_drawn);
    add_arrows(picture, &graph, is_drawn);
    json_object_set_new(data, "call_graph", picture);
    free(is_drawn);
    call_graph_free(&graph);
}
