#include "report/views/call_graph/inclusive_column.h"

#include "report/base/display.h"
#include "report/views/call_graph/call_rows.h"

/* A column that covered only some profiles would make all the others inexact. */
bool shows_inclusive(const Model *model)
{
    return has_call_graph(model) && !model->call_records.processes_without;
}

int64_t *inclusive_counts(const Model *model, const ViewOptions *options)
{
    if (options->sort && !strcmp(options->sort, "inclusive") && !shows_inclusive(model))
        fatal("cannot sort by 'inclusive': build every program with --icc-callgraph");
    int64_t *counts = NEW(int64_t, model->routines.count);
    const CallGraph graph = call_graph_of(model);
    for (uint32_t i = 0; i < graph.nodes.count; i++)
        counts[i] = graph.nodes.at[i].inclusive;
    call_graph_free(&graph);
    return counts;
}

void print_inclusive_notes(const Model *model, const ViewOptions *options)
{
    if (shows_inclusive(model)) {
        const CallGraph graph = call_graph_of(model);
        print_unrecorded(&graph, options);
        call_graph_free(&graph);
    } else if (has_call_graph(model)) {
        puts("\nThere are no inclusive counts: only some of the profiles hold a call graph.");
    } else if (why_no_call_graph(model)) {
        printf("\nThere are no inclusive counts: %s.\n", why_no_call_graph(model));
    }
}
