#include "asmrewrite/target/frame.h"

#include "asmrewrite/text/tokens.h"

void start_frames(Frames *frames)
{
    VEC_PUSH(frames->all, (Frame){.base = NO_FRAME_REGISTER});
}

static bool take_register(Text *operands, const Target *target, uint8_t *number)
{
    Text operand = take_operand(operands);
    long value;
    if (!take_number(&operand, &value))
        value = target->frame_register(operand);
    *number = value >= 0 && value < FRAME_REGISTERS ? (uint8_t)value : NO_FRAME_REGISTER;
    return *number != NO_FRAME_REGISTER;
}

static bool take_offset(Text *operands, int32_t *offset)
{
    long value;
    if (!take_number(operands, &value) || operands->length || value != (int32_t)value)
        return false;
    *offset = (int32_t)value;
    return true;
}

static int32_t wrapping_sum(int32_t a, int32_t b)
{
    return (int32_t)((uint32_t)a + (uint32_t)b);
}

/* False if the directive says something that a Frame cannot hold. */
static bool apply_rule(Frame *frame, const Target *target, Text name, Text operands)
{
    uint8_t number;
    int32_t offset;
    if (is_word(name, "def_cfa_offset"))
        return take_offset(&operands, &frame->size);
    if (is_word(name, "offset"))
        return take_register(&operands, target, &number) &&
               take_offset(&operands, &frame->saved_at[number]);
    if (is_word(name, "def_cfa_register"))
        return take_register(&operands, target, &frame->base);
    if (is_word(name, "def_cfa"))
        return take_register(&operands, target, &frame->base) &&
               take_offset(&operands, &frame->size);
    if (is_word(name, "adjust_cfa_offset") && take_offset(&operands, &offset)) {
        frame->size = wrapping_sum(frame->size, offset);
        return true;
    }
    if (is_word(name, "restore") && take_register(&operands, target, &number)) {
        frame->saved_at[number] = 0;
        return !operands.length;
    }
    long opcode;
    enum {
        DW_CFA_DEF_CFA_EXPRESSION = 0x0f
    };
    if (is_word(name, "escape") && take_number(&operands, &opcode) &&
        opcode == DW_CFA_DEF_CFA_EXPRESSION)
        frame->base = NO_FRAME_REGISTER;
    return is_word(name, "personality") || is_word(name, "lsda");
}

/* `name` is what follows ".cfi_". */
void follow_frame_directive(Frames *frames, const Target *target, Text name, Text operands)
{
    Frame frame = frames->all.at[frames->current];
    if (is_word(name, "startproc")) {
        frame = (Frame){.procedure = frames->all.count,
                        .size = target->initial_frame_size,
                        .base = operands.length ? NO_FRAME_REGISTER : target->stack_register};
        frames->remembered.count = 0;
    } else if (!frame.procedure || is_word(name, "endproc")) {
        frames->current = 0;
        return;
    } else if (is_word(name, "remember_state")) {
        VEC_PUSH(frames->remembered, frames->current);
        return;
    } else if (is_word(name, "restore_state") && frames->remembered.count) {
        frames->current = frames->remembered.at[--frames->remembered.count];
        return;
    } else if (!apply_rule(&frame, target, name, operands)) {
        frame.other_rules = frames->all.count;
    }
    frames->current = frames->all.count;
    VEC_PUSH(frames->all, frame);
}

bool can_change_frame(const Frame *from, const Frame *to)
{
    return from == to ||
           (from->procedure == to->procedure && !from->other_rules && !to->other_rules &&
            from->base != NO_FRAME_REGISTER && to->base != NO_FRAME_REGISTER);
}

void emit_frame_change(Buffer *out, const Frame *from, const Frame *to)
{
    if (from->base != to->base || from->size != to->size)
        buffer_format(out, ".cfi_def_cfa %d, %d\n", to->base, to->size);
    for (int i = 0; i < FRAME_REGISTERS; i++) {
        if (from->saved_at[i] == to->saved_at[i])
            continue;
        if (to->saved_at[i])
            buffer_format(out, ".cfi_offset %d, %d\n", i, to->saved_at[i]);
        else
            buffer_format(out, ".cfi_restore %d\n", i);
    }
}
