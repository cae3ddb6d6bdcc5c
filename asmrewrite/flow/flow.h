/* Builds the blocks, the units and their flow graphs. Flow is conserved at every node, because
 * each way in or out that the code does not show, calls included, is an edge to the outside. */
#ifndef ICC_ASMREWRITE_FLOW_FLOW_H
#define ICC_ASMREWRITE_FLOW_FLOW_H

#include "asmrewrite/model/program.h"

/* Needs the functions, and which are uncounted. Fills `blocks`, `predecessors` and `units`, which
 * completes the program. */
void build_flow(Program *program);

#endif
