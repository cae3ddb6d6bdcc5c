#include "asmrewrite/aarch64/scratch.h"

#include <stdlib.h>

/* x0 to x17: no convention lets an exception's landing pad rely on them. */
#define SCRATCH_REGISTERS (BIT_OF(SPARE_REGISTER + 1) - 1)

enum {
    PAGE = 4096,
    LOAD_REACH = 8 * PAGE,
    SLOT = 16, /* the stack pointer stays a multiple of this */
};

unsigned dead_register_count(RegisterSet live)
{
    return (unsigned)__builtin_popcount(SCRATCH_REGISTERS & ~live);
}

void note_stack_growth(const Site *site, int bytes)
{
    if (site->frame_follows_stack)
        buffer_format(site->out, ".cfi_adjust_cfa_offset %d\n", bytes);
}

static unsigned take_highest(RegisterSet *registers)
{
    const unsigned number = 31 - (unsigned)__builtin_clz(*registers);
    *registers &= ~BIT_OF(number);
    return number;
}

Borrowed borrow_registers(const Site *site, unsigned count, RegisterSet spared)
{
    spared |= site->base.counters ? BIT_OF(BASE_REGISTER) : 0;
    RegisterSet dead = SCRATCH_REGISTERS & ~spared & ~site->live;
    RegisterSet live = SCRATCH_REGISTERS & ~spared & site->live;
    Borrowed scratch = {.count = count};
    for (unsigned i = 0; i < count; i++) {
        scratch.dead_count += dead != 0;
        scratch.at[i] = take_highest(dead ? &dead : &live);
    }
    for (unsigned i = scratch.dead_count; i < count; i += 2) {
        if (i + 1 < count)
            buffer_format(site->out, "stp x%u, x%u, [sp, #-16]!\n", scratch.at[i],
                          scratch.at[i + 1]);
        else
            buffer_format(site->out, "str x%u, [sp, #-16]!\n", scratch.at[i]);
        note_stack_growth(site, SLOT);
    }
    return scratch;
}

void give_registers_back(const Site *site, const Borrowed *scratch)
{
    for (unsigned slots = (scratch->count - scratch->dead_count + 1) / 2; slots-- > 0;) {
        const unsigned i = scratch->dead_count + 2 * slots;
        if (i + 1 < scratch->count)
            buffer_format(site->out, "ldp x%u, x%u, [sp], #16\n", scratch->at[i],
                          scratch->at[i + 1]);
        else
            buffer_format(site->out, "ldr x%u, [sp], #16\n", scratch->at[i]);
        note_stack_growth(site, -SLOT);
    }
}

/* An `adrp` with no load just after it stays clear of the Cortex-A53's erratum 843419. */
void emit_page_of(const Site *site, const char *word, unsigned address, unsigned helper)
{
    buffer_format(site->out, "mrs x%u, tpidr_el0\nldr x%u, [x%u, #%d]\n", address, address, address,
                  ICC_DISTANCE_SLOT);
    buffer_format(site->out, "adrp x%u, %s\nadd x%u, x%u, x%u\n", helper, word, address, address,
                  helper);
}

/* Negative if the site has no base in the word's unit, or the word lies before it. */
static long distance_from_base(const Site *site, const char *word)
{
    const Base base = site->base;
    if (!base.counters || !text_starts(text_of(word), base.counters))
        return -1;
    return strtol(word + strlen(base.counters), NULL, 10) - base.offset;
}

bool is_near_base(const Site *site, const char *word)
{
    return distance_from_base(site, word) >= 0 && distance_from_base(site, word) < LOAD_REACH;
}

Operand emit_operand(const Site *site, const char *word, unsigned address, unsigned helper)
{
    enum {
        ADD_REACH = PAGE * PAGE
    };
    const long distance = distance_from_base(site, word);
    Operand operand;
    if (is_near_base(site, word)) {
        address = BASE_REGISTER;
    } else if (distance >= 0 && distance < ADD_REACH) {
        buffer_format(site->out, "add x%u, x%u, #%ld, lsl #12\n", address, BASE_REGISTER,
                      distance / PAGE);
    } else {
        emit_page_of(site, word, address, helper);
    }
    if (is_near_base(site, word) && distance >= PAGE)
        snprintf(operand.text, sizeof operand.text, "[x%u, #%ld]", address, distance);
    else
        snprintf(operand.text, sizeof operand.text, "[x%u, #:lo12:%s]", address, word);
    return operand;
}

Effect emit_saving_call(const Site *site, const char *before, const char *name)
{
    const bool is_described = site->frame_follows_stack && site->link_is_unsaved;
    buffer_add_string(site->out, "stp x16, x17, [sp, #-32]!\n");
    note_stack_growth(site, 2 * SLOT);
    buffer_add_string(site->out, "str x30, [sp, #16]\n");
    buffer_add_string(site->out, is_described ? ".cfi_rel_offset 30, 16\n" : "");
    buffer_format(site->out, "%sbl %s\n", before, name);
    const Effect called = site->out->length;
    buffer_add_string(site->out, "ldr x30, [sp, #16]\n");
    buffer_add_string(site->out, is_described ? ".cfi_restore 30\n" : "");
    buffer_add_string(site->out, "ldp x16, x17, [sp], #32\n");
    note_stack_growth(site, -2 * SLOT);
    return called;
}
