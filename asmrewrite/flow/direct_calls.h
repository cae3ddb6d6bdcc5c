/* Finds the functions whose calls and returns the graph can show. Where only direct calls from
 * its own unit enter a function, they lead straight to it, and its entry needs no counter. If it
 * also leaves only by returning, its returns meet in a junction that leads back to those calls. */
#ifndef ICC_ASMREWRITE_FLOW_DIRECT_CALLS_H
#define ICC_ASMREWRITE_FLOW_DIRECT_CALLS_H

#include "asmrewrite/model/program.h"

/* Parts of build_flow(). The first sets Block.entered_from_outside where a call cannot be an edge.
 * The second fills Function.returns_to. */
void find_indirect_entries(Program *program);
void add_return_junctions(Program *program);

/* The function that a call's edge leads straight to, or null. */
const Function *direct_callee(const Program *program, const Instruction *call);

#endif
