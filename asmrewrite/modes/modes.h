/* All that the passes see of --icc-callgraph and --icc-budget. By default there is no ModeState,
 * and the functions here add nothing: a reader of default counting can pass over every modes_ call.
 */
#ifndef ICC_ASMREWRITE_MODES_MODES_H
#define ICC_ASMREWRITE_MODES_MODES_H

#include "asmrewrite/edit/builder.h"

typedef struct ModeState ModeState;

Room room_for_modes(Modes modes);

/* Null unless the job asks for one of them. */
ModeState *prepare_modes(const Program *program, const RegisterSet *live,
                         const Placement *placement);

/* For instrument(), which calls each with the cursor at the place that it names. */
void modes_at_block_start(ModeState *modes, Builder *builder, RegisterSet live, Range range);
void modes_before_instruction(ModeState *modes, Builder *builder, uint32_t index, Range range);
void modes_after_step(ModeState *modes, Builder *builder);
void modes_after_block(ModeState *modes, Builder *builder);
void modes_before_counter(ModeState *modes, Builder *builder, uint32_t counter);
void modes_after_counter(ModeState *modes, Builder *builder, uint32_t counter, RegisterSet live,
                         Range range);
void modes_at_loop_entry(ModeState *modes, Builder *builder, uint32_t step);
void modes_at_loop_exit(ModeState *modes, Builder *builder, RegisterSet live, Range inside);

/* Once the unit's code is added: makes each range's `pending` all that the total lacks there. */
void modes_complete_ranges(const ModeState *modes, uint32_t unit, UnitRanges *ranges);

/* True, and sets `label`, if the block's branch must not lead to its plain target. */
bool modes_redirect(const ModeState *modes, const Block *block, Label *label);

/* The bytes that are added beside a counter of the block, or of an edge that leaves it. */
uint32_t modes_size_beside(const ModeState *modes, const Block *block, uint32_t counter);

/* For emit_plans(). */
uint32_t modes_plan_flags(const ModeState *modes);
void modes_hide_symbols(const ModeState *modes, Buffer *out);
void modes_complete_induction(const ModeState *modes, uint32_t step, IccInduction *induction);

#endif
