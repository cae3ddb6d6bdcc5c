/* Finds the branches that added code pushes out of reach, where the assembler would not lengthen
 * them. */
#ifndef ICC_ASMREWRITE_EMIT_REACH_H
#define ICC_ASMREWRITE_EMIT_REACH_H

#include "asmrewrite/model/program.h"

typedef struct {
    size_t start, end;  /* of what was added to the block, in Edits.text */
    uint32_t stub_home; /* the block that its branch's stub follows; itself if there is none */
    bool is_far;        /* its branch must go round a jump */
} BlockText;

/* True if it has set some `is_far`. That moves code, so it must be asked again. */
bool find_far_branches(const Program *program, Text added, BlockText *blocks);

#endif
