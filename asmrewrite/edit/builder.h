/* What the parts of instrument() share. */
#ifndef ICC_ASMREWRITE_BUILDER_H
#define ICC_ASMREWRITE_BUILDER_H

#include "asmrewrite/edit/editor.h"

typedef struct {
    Hook hook;
    RegisterSet live;
    Span span;
    const char *lane; /* as in Site */
    bool is_irregular;
} HookCall;

/* Rarely run code, put after the next jump or return so that the common path stays straight. */
typedef struct {
    Label label, destination;
    uint32_t frame;
    IccPending lag;
    const Block *branch; /* whose taken edge it counts; if null, it calls a hook */
    HookCall call;
} Stub;

typedef VEC(Stub) Stubs;

typedef struct {
    Editor editor;
    const Program *program;
    const Target *target;
    uint32_t unit;
    Label counters;     /* the unit's, and a plus sign */
    const Block *block; /* in hand */
    const Block *home; /* the block that `stubs` will follow; the function's end if there is none */
    const Block *last_home; /* the same for `late_stubs`, which hardly ever run; or null */
    const Block *function_end;
    const Label *onward; /* where the code being added ends in a jump to; or null */
    bool writes_stubs;   /* which can have none of their own */
    uint32_t total_bumps;
    Stubs stubs, late_stubs;
} Builder;

/* builder.c */

Site site_at_cursor(Builder *builder, RegisterSet live);

/* `after` and `lag` hold from the moment that the word changes. */
void add_bump(Builder *builder, const char *word, int32_t amount, RegisterSet live, Span after,
              IccPending lag);
void add_hook(Builder *builder, HookCall call);
void add_tested_hook(Builder *builder, HookCall call);

bool has_home_for_stub(Builder *builder);
void find_last_home(Builder *builder);
/* Those that follow the block in hand. */
void add_stubs(Builder *builder);

/* instrument.c: the code of a taken branch, and a jump. */
void add_taken_code(Builder *builder, const Block *block, const Label *destination);

/* total.c */

void add_to_total(Builder *builder, int32_t weight, RegisterSet live, Span span);
void keep_total_before(Builder *builder, uint32_t instruction, Span span);

/* On the way into a loop with a step, on the way out, and when it has reached its mark. */
void mark_trips(Builder *builder, uint32_t step);
void pay_for_trips(Builder *builder, RegisterSet live, Span span);
void pay_instalment(Builder *builder, RegisterSet live, Span span);

/* call_graph.c: what is added at a block's start, before its last instruction, and after that. */
void follow_calls_at_start(Builder *builder, RegisterSet live, Span span);
void follow_calls_at_end(Builder *builder, Span span);
void follow_calls_after_end(Builder *builder);

/* Whether the block's branch must lead to BODY_LABEL. */
bool loops_to_function_start(const Program *program, const Block *block);

#endif
