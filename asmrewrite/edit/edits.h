/* What instrument() makes: changes to the text, and what each address then stands for. */
#ifndef ICC_ASMREWRITE_EDIT_EDITS_H
#define ICC_ASMREWRITE_EDIT_EDITS_H

#include "asmrewrite/graph/graph.h"
#include "format/plan.h"
#include "support/text.h"

/* Added labels: .Licc, a letter for the kind, and a number. */
#define RANGE_LABEL ".Licc.s"
#define TARGET_LABEL ".Licc.i" /* by instruction */
#define STUB_LABEL ".Licc.t"
#define SECTION_LABEL ".Licc.r"     /* by section */
#define SECTION_END_LABEL ".Licc.e" /* by section */
#define COUNTERS_LABEL ".Licc.c"    /* by unit */
#define PLAN_LABEL ".Licc.p"        /* by unit */
#define PLAN_END_LABEL ".Licc.q"    /* by unit */
#define PAGES_LABEL ".Licc.g"       /* by section */
#define LENGTHS_LABEL ".Licc.l"     /* as the first range of its page */

#define AFTER_STATEMENT UINT32_MAX

/* Replaces `removed` bytes of code at `offset`, in or at an end of a statement, with text. */
typedef struct {
    uint32_t statement, piece, offset, removed;
    uint32_t text_start; /* in Edits.text; the text ends where the next edit's starts */
} Edit;

/* Addresses that stand for one IccPlace, or for a run of original instructions. */
typedef struct {
    uint32_t node, instruction;
    uint32_t step; /* of the loop whose trips have yet to reach its counter, or NO_INDEX */
    bool is_original, holds_distance;
    bool has_paid; /* the optional modes have had those trips already */
} Range;

typedef struct {
    Range range;
    IccPending pending; /* as in Editor */
    uint32_t label;
} RangeStart;

typedef struct {
    VEC(RangeStart) starts;
    Indexes section_ends; /* for each of the unit's sections, the end of its `starts` */
} UnitRanges;

typedef struct {
    VEC(Edit) all;
    Buffer text;
    UnitRanges *units;
    bool calls_runtime; /* for an entry check or a system call */
} Edits;

#endif
