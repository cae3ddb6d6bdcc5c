/* Where the hooks in assembly find the fields of running_total.h and frames.h, which check these.
 */
#ifndef ICC_RUNTIME_LAYOUT_H
#define ICC_RUNTIME_LAYOUT_H

#include "format/hook_kinds.h"

#define TOTAL_PARTIAL_SUMS 0
#define TOTAL_OFFSET 72
#define TOTAL_FRAME 80
#define TOTAL_JUMP 88
#define TOTAL_CALLS 96
#define TOTAL_THREAD 104
#define TOTAL_MARK 112
#define TOTAL_BYTES 120
#define PARTIAL_SUMS 8
#define CALL_GRAPH_SUMS 3
#define FAR_BYTES 136

#define FRAME_SP 0
#define FRAME_SITE 8
#define FRAME_BASE 16
#define FRAME_EXCESS 24
#define FRAME_BYTES 32

#define SITE_NEXT_OWN 0
#define SITE_PC 8
#define SITE_RETURN_ADDRESS 16
#define SITE_PAIR 24
#define SITE_CALLEE 32
#define SITE_CALLER 40
#define SITE_NEXT 48
#define SITE_SP_BITS 56

#define SUMS_INSTRUCTIONS 0
#define SUMS_CALLS 8

#define SITE_LISTS 8192
#define CALLS_TOP 0
#define CALLS_END 8
#define CALLS_TOP_BEFORE_RETURN 16
#define CALLS_FRAME_MASK 24
#define CALLS_SITES 32
#define CALLS_OWN_SITES (CALLS_SITES + 8 * SITE_LISTS)

/* The flags of a HookStage. */
#define STAGE_COUNTED 1 /* %rcx points to a pair that has one call too many */
#define STAGE_DONE 2
#define STAGE_JUMPED 4 /* the hook was reached by a jump, and stands for a return */

#endif
