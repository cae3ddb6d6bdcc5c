/* Compilers fit a jump table's entries to the plain code, in one byte or two. This gives them four,
 * and changes the instructions that read them to match:
 *
 *     gcc     ldrb w1, [table, index]    adr x0, base    add x1, x0, w1, sxtb #2
 *     clang   adr x0, base    ldrb w1, [table, index]    add x0, x0, x1, lsl #2
 */
#include "asmrewrite/aarch64/aarch64.h"
#include "asmrewrite/model/program.h"

#include <stdlib.h>

#define LOAD_SIZE 0xc0000000U
#define LOAD_OF_WORD 0x80000000U
#define LOAD_SCALES_INDEX 0x1000U
#define ADD_EXTENSION 0xe000U
#define ADD_SIGNED_WORD 0xc000U

/* What is known of a label. */
enum {
    IS_NARROW_BASE = 1,
    HAS_KNOWN_USE = 2,
    HAS_OTHER_USE = 4,
};

static bool is_narrow_load(uint32_t word)
{
    return (word & 0xbfe00c00) == 0x38600800; /* ldrb or ldrh, with a register for its index */
}

static bool is_narrow_add(uint32_t word)
{
    return (word & 0xffe0dc00) == 0x8b208800; /* add, with sxtb #2 or sxth #2 */
}

static bool is_shifting_add(uint32_t word)
{
    return (word & 0xffe0fc00) == 0x8b000800; /* add, with lsl #2 */
}

static bool is_adr(uint32_t word)
{
    return (word & 0x9f000000) == 0x10000000;
}

static bool is_narrow_entry(Text statement)
{
    const Text directive = take_name(&statement);
    return text_is(directive, ".byte") || text_is(directive, ".2byte") ||
           text_is(directive, ".hword");
}

static bool has_compilers_name(const Program *program, uint32_t label)
{
    const Text name = program->statements.at[program->pieces.at[label].statement].text;
    return text_starts(name, ".Lrtx") || text_starts(name, ".LBB");
}

/* The load of the sequence that `adr` is in, or null. */
static const Instruction *load_beside(const Program *program, const Instruction *adr)
{
    if (adr == program->instructions.at || !adr->falls || !adr[1].falls)
        return NULL;
    if (is_narrow_load(adr[-1].facts.operation) && is_narrow_add(adr[1].facts.operation))
        return adr - 1;
    return is_narrow_load(adr[1].facts.operation) && is_shifting_add(adr[2].facts.operation)
               ? adr + 1
               : NULL;
}

static void replace(Program *program, const Instruction *instruction, uint32_t word)
{
    program->statements.at[program->pieces.at[instruction->piece].statement].text =
        text_of(format_string(".inst %#x", word));
}

/* The label that an `adr` names, or NO_INDEX. */
static uint32_t label_of_adr(const Program *program, const Instruction *instruction)
{
    const Piece *label =
        is_adr(instruction->facts.operation) ? label_named_by(program, instruction) : NULL;
    return label ? (uint32_t)(label - program->pieces.at) : NO_INDEX;
}

void aarch64_widen_tables(Program *program)
{
    uint8_t *labels = NEW(uint8_t, program->pieces.count);
    VEC_EACH(reference, program->references)
        if (reference->is_subtracted && has_compilers_name(program, reference->label) &&
            is_narrow_entry(program->statements.at[reference->statement].text))
            labels[reference->label] = IS_NARROW_BASE;
    VEC_EACH(instruction, program->instructions) {
        const uint32_t label = label_of_adr(program, instruction);
        if (label != NO_INDEX)
            labels[label] |= load_beside(program, instruction) ? HAS_KNOWN_USE : HAS_OTHER_USE;
    }

    VEC_EACH(instruction, program->instructions) {
        const uint32_t label = label_of_adr(program, instruction);
        if (label == NO_INDEX || labels[label] != (IS_NARROW_BASE | HAS_KNOWN_USE))
            continue;
        const Instruction *load = load_beside(program, instruction), *add = instruction + 1;
        replace(program, load,
                (load->facts.operation & ~LOAD_SIZE) | LOAD_OF_WORD | LOAD_SCALES_INDEX);
        if (load < instruction)
            replace(program, add, (add->facts.operation & ~ADD_EXTENSION) | ADD_SIGNED_WORD);
    }
    VEC_EACH(reference, program->references) {
        Text *entry = &program->statements.at[reference->statement].text, value = *entry;
        if (!reference->is_subtracted || !is_narrow_entry(*entry) ||
            labels[reference->label] != (IS_NARROW_BASE | HAS_KNOWN_USE))
            continue;
        take_name(&value);
        *entry = text_of(format_string(".4byte %.*s", TEXT_ARGS(value)));
    }
    free(labels);
}
