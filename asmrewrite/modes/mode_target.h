/* What the optional modes ask of a CPU, beyond target/target.h. format/counting.h says what the
 * runtime expects of each sequence. */
#ifndef ICC_ASMREWRITE_MODES_MODE_TARGET_H
#define ICC_ASMREWRITE_MODES_MODE_TARGET_H

#include "asmrewrite/target/target.h"

typedef enum {
    HOOK_ARRIVE,
    HOOK_RETURN,
    HOOK_RESUME,
    HOOK_SPEND,
} Hook;

/* A test is false, and writes nothing, if it cannot be made at the site. */
typedef struct {
    /* Takes effect when the call comes back; 0 if it never does. */
    Effect (*emit_hook)(const Site *site, Hook hook);

    /* The running total: see IccInduction.weight. Both may change the flags. Without them, and
     * emit_mark_test(), a loop adds to the total on each trip. */
    void (*emit_mark)(const Site *site, const IccInduction *induction);
    Effect (*emit_payment)(const Site *site, const IccInduction *induction, const char *sum);

    /* The budget. `sum` is the partial sum that has just grown, or null. */
    uint32_t test_size; /* in bytes, after an increment */
    bool (*emit_spend_test)(const Site *site, const char *sum, Branch branch);
    bool (*emit_mark_test)(const Site *site, const IccInduction *induction, Branch branch);

    /* The call graph. The notes set ICC_SYMBOL_JUMP: to a number, and to where an indirect jump
     * with this text leads. The second is false if it cannot. */
    bool (*emit_resume_test)(const Site *site, Branch branch);
    void (*emit_jump_note)(const Site *site, int32_t note);
    bool (*emit_indirect_jump_note)(const Site *site, Text jump);
} ModeTarget;

extern const ModeTarget x86_64_mode_target, aarch64_mode_target;

#endif
