/* The part of the call graph that the HTML page draws. */
#ifndef ICC_REPORT_VIEWS_HTML_GRAPH_DATA_H
#define ICC_REPORT_VIEWS_HTML_GRAPH_DATA_H

#include "report/model/model.h"

#include <jansson.h>

/* Adds "call_graph" to the page's data, and "inclusive" to each of its "functions". */
void add_graph_data(json_t *data, const Model *model);

#endif
