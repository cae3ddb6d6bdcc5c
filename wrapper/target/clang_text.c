#include "wrapper/target/clang_text.h"

#include "asmrewrite/text/statements.h"
#include "support/memory.h"
#include "wrapper/base/words.h"
#include "wrapper/target/target.h"

#include <elf.h>

#define INTEL_OUTPUT "-x86-asm-syntax=intel"
#define FIRST_VERSION_WITH_INTEL_FILE_SCOPE 19
#define ONE ".Licc_one"

static Text first_line(Text text)
{
    const char *end = memchr(text.at, '\n', text.length);
    return (Text){text.at, end ? (size_t)(end + 1 - text.at) : text.length};
}

static bool is_remark(Text line, const char *remark)
{
    return text_starts(line, "  ") && contains(line, remark);
}

static bool starts_file_scope_assembly(Text line)
{
    return is_remark(line, " Start of file scope inline");
}

static bool starts_inline_assembly(Text line)
{
    return text_is(line, "\t#APP\n") || text_is(line, "\t//APP\n");
}

static bool ends_inline_assembly(Text line)
{
    return text_is(line, "\t#NO_APP\n") || text_is(line, "\t//NO_APP\n") ||
           is_remark(line, " End of file scope inline");
}

/* Copies the user's own text, through the line that ends it, and returns what follows. clang reads
 * each piece with a parser of its own, so a change of syntax ends with the piece. */
static Text copy_inline_assembly(Buffer *out, Text rest, bool is_intel)
{
    if (is_intel)
        buffer_add_string(out, "\t.intel_syntax noprefix\n");
    for (bool ended = false; rest.length && !ended;) {
        const Text line = first_line(rest);
        rest = text_skip(rest, line.length);
        ended = ends_inline_assembly(line);
        is_intel |= contains(line, ".intel_syntax");
        if (ended && is_intel)
            buffer_add_string(out, "\t.att_syntax\n");
        buffer_add_text(out, line);
    }
    return rest;
}

/* The compiler prints `shll $1` for the long encoding, which the assembler would shorten, and the
 * padding after it would change. It cannot shorten a count that is defined further down. */
static bool copy_long_shift(Buffer *out, Text line)
{
    static const char *const shifts[] = {"\tshl", "\tshr", "\tsar", "\trol", "\tror"};
    const size_t mnemonic = strlen("\tshll");
    if (line.length < mnemonic || !text_starts(text_skip(line, mnemonic), "\t$1, "))
        return false;
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        if (text_starts(line, shifts[i])) {
            buffer_add(out, line.at, mnemonic);
            buffer_add_string(out, "\t$" ONE);
            buffer_add_text(out, text_skip(line, mnemonic + strlen("\t$1")));
            return true;
        }
    }
    return false;
}

/* At -O0, `-5 | x` becomes `orl $4294967291` in the long encoding, which the assembler would
 * shorten too. It cannot if it learns the value late, but then misses the special form for %eax. */
static bool copy_long_immediate(Buffer *out, Text line)
{
    static const struct {
        const char *start;
        unsigned eax_opcode; /* 0 if it has none */
    } operations[] = {{"\taddl\t$", 0x05},
                      {"\torl\t$", 0x0d},
                      {"\tandl\t$", 0x25},
                      {"\txorl\t$", 0x35},
                      {"\timull\t$", 0}};
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (!text_starts(line, operations[i].start))
            continue;
        Text rest = text_skip(line, strlen(operations[i].start));
        long value;
        if (!take_number(&rest, &value) || value < (uint32_t)INT8_MIN)
            return false;
        if (operations[i].eax_opcode && text_starts(rest, ", %eax"))
            buffer_format(out, "\t.byte %u\n\t.long %ld\n", operations[i].eax_opcode, value);
        else
            buffer_format(out, "%s%ld*" ONE "%.*s", operations[i].start, value, TEXT_ARGS(rest));
        return true;
    }
    return false;
}

/* clang 23 prints `{nf} shrb %bl, %al` for a shift by one, and cannot read that back. */
static bool copy_flagless_shift(Buffer *out, Text line)
{
    static const char *const shifts[] = {"shlb\t%", "shrb\t%", "sarb\t%", "rolb\t%", "rorb\t%"};
    for (size_t i = 0; i < COUNT_OF(shifts) && text_starts(line, "\t{nf}"); i++) {
        const char *shift = memmem(line.at, line.length, shifts[i], strlen(shifts[i]));
        if (!shift)
            continue;
        const Text operands = text_skip(line, (size_t)(shift - line.at) + strlen(shifts[i]) - 1);
        if (text_starts(operands, "%cl,") || !contains(operands, ", %"))
            return false;
        buffer_format(out, "%.*s$1, %.*s", (int)(operands.at - line.at), line.at,
                      TEXT_ARGS(operands));
        return true;
    }
    return false;
}

Text faithful_assembly(Text source, bool intel_file_scope)
{
    Buffer out = {0};
    bool needs_one = false;
    for (Text rest = source; rest.length;) {
        const Text line = first_line(rest);
        rest = text_skip(rest, line.length);
        if (copy_long_shift(&out, line) || copy_long_immediate(&out, line)) {
            needs_one = true;
            continue;
        }
        if (copy_flagless_shift(&out, line))
            continue;
        buffer_add_text(&out, line);
        if (starts_inline_assembly(line))
            rest = copy_inline_assembly(&out, rest, false);
        else if (starts_file_scope_assembly(line))
            rest = copy_inline_assembly(&out, rest, intel_file_scope);
    }
    if (needs_one)
        buffer_add_string(&out, "\t.set " ONE ", 1\n");
    return buffer_text(&out);
}

/* libstdc++'s headers hold a .globl at file scope. */
static bool may_emit_bytes(Text line)
{
    while (line.length && strchr(" \t\n", line.at[0]))
        line = text_skip(line, 1);
    return line.length && line.at[0] != '#' && !text_starts(line, "//") &&
           !(text_starts(line, ".globl") && !contains(line, ";"));
}

/* A piece in a function counts even if it looks empty: LLVM reprints .nops as nothing. */
bool has_inline_assembly(Text source)
{
    bool at_file_scope = false;
    for (Text line; source.length; source = text_skip(source, line.length)) {
        line = first_line(source);
        if (starts_inline_assembly(line) || (at_file_scope && may_emit_bytes(line)))
            return true;
        at_file_scope =
            at_file_scope ? !ends_inline_assembly(line) : starts_file_scope_assembly(line);
    }
    return false;
}

void allow_every_instruction(Command *assembler)
{
    for (const char *const *feature = target()->clang_features; *feature; feature++) {
        VEC_PUSH(*assembler, "-target-feature");
        VEC_PUSH(*assembler, *feature);
    }
}

bool has_long_nops(void)
{
    return target()->machine == EM_X86_64;
}

bool may_run_padding(Text source)
{
    if (!has_long_nops())
        return false;
    bool aligned = false;
    for (Text line, rest = source; rest.length; rest = text_skip(rest, line.length)) {
        line = first_line(rest);
        if (aligned && (text_starts(line, ".LBB") || text_starts(line, "# %bb.")))
            return true;
        /* The alignment of a function is followed by its type, and that of data by its size. */
        aligned = text_starts(line, "\t.p2align") ||
                  (aligned && !text_starts(line, "\t.type") && !text_starts(line, "\t.size"));
    }
    return has_inline_assembly(source);
}

/* Intel syntax cannot tell a variable named `si` from the register, so the text is always AT&T.
 * Inline assembly keeps the syntax that -masm gave it. */
Command without_intel_output(const Command *compile)
{
    Command command = {0};
    VEC_PUSH(command, compile->at[0]);
    for (uint32_t i = 1; i < compile->count; i++) {
        if (!strcmp(compile->at[i], INTEL_OUTPUT))
            command.count--; /* its -mllvm */
        else
            VEC_PUSH(command, compile->at[i]);
    }
    return command;
}

bool has_intel_file_scope(const Command *compile, long version)
{
    return has_word(compile, INTEL_OUTPUT) && version >= FIRST_VERSION_WITH_INTEL_FILE_SCOPE;
}

bool has_unprinted_effects(const Command *job)
{
    VEC_EACH(word, *job)
        if (IS_ONE_OF(*word, "-x86-pad-*", "-x86-align-branch*", "-x86-branches-*",
                      "-fms-hotpatch"))
            return true;
    return false;
}
