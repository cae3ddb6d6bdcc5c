/* Follows .cfi directives, so that added code can be unwound wherever it is put. */
#ifndef ICC_ASMREWRITE_TARGET_FRAME_H
#define ICC_ASMREWRITE_TARGET_FRAME_H

#include "asmrewrite/target/target.h"
#include "support/memory.h"

enum {
    FRAME_REGISTERS = 32,
    NO_FRAME_REGISTER = 0xff
};

typedef struct {
    uint32_t procedure; /* which .cfi_startproc; 0 outside any */
    /* Equal in two frames if they agree in every rule that the fields below cannot hold. */
    uint32_t other_rules;
    int32_t size;
    uint8_t base;                      /* the register that `size` is added to */
    int32_t saved_at[FRAME_REGISTERS]; /* 0 if not saved */
} Frame;

/* Frame 0 is "no unwind information". */
typedef struct {
    VEC(Frame) all;
    VEC(uint32_t) remembered;
    uint32_t current;
} Frames;

void start_frames(Frames *frames);
void follow_frame_directive(Frames *frames, const Target *target, Text name, Text operands);

bool can_change_frame(const Frame *from, const Frame *to);
void emit_frame_change(Buffer *out, const Frame *from, const Frame *to);

#endif
