/* The pieces that added code is made of: the target's sequences, and detours for what seldom runs.
 */
#ifndef ICC_ASMREWRITE_EDIT_BUILDER_H
#define ICC_ASMREWRITE_EDIT_BUILDER_H

#include "asmrewrite/edit/editor.h"
#include "asmrewrite/place/placement.h"

typedef struct Builder Builder;

/* Code that only some runs pass through: that of a taken branch, or what a test guards. */
typedef struct Detour {
    void (*add)(Builder *builder, const struct Detour *detour); /* writes it at the cursor */
    RegisterSet live;
    Range range;
    const Block *branch; /* whose taken edge it is on, or null */
    void *context;       /* for `add` */
} Detour;

/* A detour that is put after a later jump or return, so that the common path stays straight. */
typedef struct {
    Label label, destination;
    uint32_t frame;
    IccPending pending;
    Detour detour;
    Base base;
} Stub;

typedef VEC(Stub) Stubs;

struct Builder {
    Editor editor;
    const Program *program;
    const Target *target;
    const RegisterSet *live; /* by instruction */
    const Placement *placement;
    uint32_t unit;      /* in hand */
    const Block *block; /* in hand */
    Base base;          /* that the target's register holds at the cursor */

    Buffer sequence;       /* what the target has written at the open site */
    size_t sequence_added; /* how much of it has reached the editor */

    Stubs stubs, late_stubs;
    const Block *home; /* the block that `stubs` will follow; the function's end if there is none */
    const Block *last_home; /* the same for `late_stubs`, which hardly ever run; or null */
    const Block *function_end;
    const Label *onward; /* where the code being added ends in a jump to; or null */
    bool writes_stubs;   /* which can have none of their own */
};

/* To add a sequence at the cursor: open a site, have the target write to it, say what holds from
 * each of its effects on, and close the site. */
Site open_site(Builder *builder, RegisterSet live);
void take_effect(Builder *builder, Effect effect, Range after);
void close_site(Builder *builder);

/* `after` holds from the moment that the word changes. */
void add_increment(Builder *builder, const char *word, int32_t amount, RegisterSet live,
                   Range after);

typedef struct {
    Site site;
    Label label;  /* that the test branches to */
    Stubs *stubs; /* that the detour joins; null if it stays in line */
    Stub stub;
} Test;

/* To guard a detour: open a test, have the target write it with branch_of(), and close it. If the
 * target wrote none, the detour always runs. */
Test open_test(Builder *builder, Detour detour);
void close_test(Builder *builder, const Test *test, bool is_written);

static inline Branch branch_of(const Test *test)
{
    return (Branch){test->label.name, test->stubs != NULL};
}

/* The detour's code at the cursor, and a jump. */
void add_detour(Builder *builder, const Detour *detour, const Label *destination);

/* Stubs stay in their function. */
void start_function(Builder *builder, const Function *function);
bool has_home_for_stub(Builder *builder);
/* Those that follow the block in hand. */
void add_stubs(Builder *builder);

#endif
