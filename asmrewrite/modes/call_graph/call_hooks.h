/* Tells the runtime where functions are entered and left. Each hook stands next to an edge to the
 * outside, where the running total is exact. */
#ifndef ICC_ASMREWRITE_MODES_CALL_GRAPH_CALL_HOOKS_H
#define ICC_ASMREWRITE_MODES_CALL_GRAPH_CALL_HOOKS_H

#include "asmrewrite/edit/builder.h"

/* What is added at the start of the block in hand, before its last instruction, and after that. */
void follow_calls_at_start(Builder *builder, RegisterSet live, Range range);
void follow_calls_at_end(Builder *builder, Range range);
void follow_calls_after_end(Builder *builder);

/* Whether the block's branch must lead to its target's body_label(), since it is no call. */
bool loops_to_function_start(const Program *program, const Block *block);
Label body_label(uint32_t block);

#endif
