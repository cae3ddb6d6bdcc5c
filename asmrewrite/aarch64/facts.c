/* What an AArch64 instruction reads, kills and does to control, from the text of libopcodes. That
 * names every general register in use, but for those that unlisted_registers() knows of. */
#include "asmrewrite/aarch64/aarch64.h"
#include "asmrewrite/aarch64/reading.h"
#include "asmrewrite/text/tokens.h"

#include <stdlib.h>

/* Added code may have these on the stack when a signal strikes, so none may count a loop. */
#define BORROWED_FIRST (BIT_OF(14) | BIT_OF(15) | BIT_OF(16) | BIT_OF(17) | BIT_OF(LINK_REGISTER))

/* `names` has a space after each. One that ends in a star is a prefix. */
static bool is_one_of(const Reading *reading, const char *names)
{
    for (const char *end; (end = strchr(names, ' ')); names = end + 1) {
        const size_t length = (size_t)(end - names) - (end[-1] == '*');
        if (!strncmp(reading->mnemonic, names, length) &&
            (end[-1] == '*' || !reading->mnemonic[length]))
            return true;
    }
    return false;
}

static RegisterSet register_named(Text name)
{
    if (text_is(name, "sp") || text_is(name, "wsp"))
        return BIT_OF(STACK_REGISTER);
    if (name.length < 2 || name.length > 3 || (name.at[0] != 'x' && name.at[0] != 'w') ||
        !is_digit(name.at[1]))
        return 0;
    return BIT_OF(strtoul(name.at + 1, NULL, 10) % 32);
}

static RegisterSet registers_in(Text text)
{
    RegisterSet registers = 0;
    while (text.length) {
        if (is_name_character(text.at[0]))
            registers |= register_named(take_name(&text));
        else
            text = text_skip(text, 1);
    }
    return registers;
}

/* An instruction's operands, as in: first, [address], rest */
typedef struct {
    Text first, after_first;
    Text transferred,
        address; /* before and from the bracket of a memory operand, if there is one */
} Operands;

static Operands split_operands(const Reading *reading)
{
    const Text all = text_of(reading->operands);
    Operands operands = {.after_first = all, .transferred = all};
    operands.first = take_operand(&operands.after_first);
    /* A lane's bracket follows its register without a space. */
    const char *bracket = all.at[0] == '[' ? all.at : strstr(all.at, " [");
    if (bracket) {
        operands.transferred.length = (size_t)(bracket - all.at);
        operands.address = trim(text_skip(all, operands.transferred.length));
    }
    return operands;
}

static Control control_of(const Reading *reading)
{
    static const struct {
        const char *names;
        Control control;
    } kinds[] = {
        {"b b.al b.nv bc.al bc.nv ", CONTROL_JUMP},
        {"b.* bc.* cbz cbnz tbz tbnz ", CONTROL_BRANCH},
        {"bl ", CONTROL_CALL},
        {"blr* ", CONTROL_INDIRECT_CALL},
        {"br bra* ", CONTROL_INDIRECT_JUMP},
        {"ret* ", CONTROL_RETURN},
        {"svc ", CONTROL_SYSCALL},
        {"brk udf hlt hvc smc eret* ", CONTROL_TRAP},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (is_one_of(reading, kinds[i].names))
            return kinds[i].control;
    return CONTROL_NONE;
}

/* Those that it may read and write without naming them. */
static RegisterSet unlisted_registers(const Reading *reading, Control control)
{
    if (is_one_of(reading, "paciasp pacibsp paciaz pacibz autiasp autibsp autiaz autibz xpaclri "))
        return BIT_OF(LINK_REGISTER);
    const bool is_listed =
        reading->operands[0]
            ? !is_one_of(reading, "hint ld64b st64b* sys* chkfeat tlbip ")
            : control != CONTROL_NONE ||
                  is_one_of(reading, "yield wfe wfi sev sevl isb clrex csdb sb ssbb pssbb ");
    return is_listed && control != CONTROL_SYSCALL && control != CONTROL_TRAP ? 0 : EVERY_REGISTER;
}

static bool writes_back(Text address)
{
    return address.length &&
           (address.at[address.length - 1] == '!' || memmem(address.at, address.length, "],", 2));
}

/* The amount in `[base, #amount]!` or `[base], #amount`, and in `x, x, #amount`; else 0. */
static int32_t amount_in(Text last_operand)
{
    long amount = 0;
    if (!take_character(&last_operand, '#') || !take_number(&last_operand, &amount))
        return 0;
    return !last_operand.length || text_is(last_operand, "]!") ? (int32_t)amount : 0;
}

static void find_memory(const Reading *reading, const Operands *operands, Facts *facts)
{
    const RegisterSet transferred = registers_in(operands->transferred);
    Text rest = text_skip(operands->address, 1);
    const RegisterSet base = register_named(take_name(&rest));
    facts->accesses_memory = facts->names_memory = true;
    facts->may_fault = base != BIT_OF(STACK_REGISTER);
    facts->reads |= registers_in(operands->address);
    /* Only plain loads are trusted to replace their registers, and plain stores to keep them. */
    if (is_one_of(reading, "ldr* ldur* ldp ldpsw ldnp ldar* ldapr* ")) {
        facts->kills = facts->result = transferred;
    } else {
        facts->reads |= transferred;
    }
    if (!is_one_of(reading, "str* stur* stp stnp stlr* stlur* prfm prfum "))
        facts->writes |= transferred;
    if (operands->address.at == reading->operands) /* as in `cpyp [x0]!, [x1]!, x2!` */
        facts->writes |= facts->reads;
    if (!writes_back(operands->address))
        return;
    facts->writes |= base;
    take_character(&rest, ']');
    if (take_character(&rest, ',') && !(base & (transferred | BIT_OF(STACK_REGISTER))) &&
        is_one_of(reading, "ldr ldrb ldrh ldrs* str strb strh ldp stp ld1 st1 ")) {
        facts->stepped = base & ~BORROWED_FIRST;
        facts->step = amount_in(rest);
    }
}

static void find_registers(const Reading *reading, const Operands *operands, Facts *facts)
{
    const RegisterSet first = register_named(operands->first);
    facts->reads |= registers_in(text_of(reading->operands));
    if (facts->control != CONTROL_NONE || is_one_of(reading, "cmp cmn tst ccmp ccmn "))
        return;
    /* `mrrs` has two destinations. */
    facts->writes |= is_one_of(reading, "mrrs ") ? facts->reads : registers_in(operands->first);
    facts->result = first;
    /* Others, such as `movk` and `bfi`, keep a part of it. */
    if (is_one_of(reading,
                  "mov movz movn mvn adr adrp ldr ldrsw add adds sub subs neg and ands orr "
                  "orn eor bic lsl lsr asr ror mul madd msub smul* umul* smaddl umaddl sdiv "
                  "udiv csel cset* csinc csinv csneg cinc cneg sxt* uxt* ubf* sbf* rev* "
                  "clz rbit fmov fcvtz* umov mrs ")) {
        facts->kills = first;
        facts->reads = registers_in(operands->after_first);
    }
    facts->clears_result = is_one_of(reading, "mov ") && (text_is(operands->after_first, "#0x0") ||
                                                          text_ends(operands->after_first, "zr"));
    Text rest = operands->after_first;
    if (is_one_of(reading, "add adds sub subs ") && operands->first.at[0] == 'x' &&
        text_equal(take_operand(&rest), operands->first)) {
        facts->stepped = first & ~BORROWED_FIRST;
        facts->step = reading->mnemonic[0] == 's' ? -amount_in(rest) : amount_in(rest);
    }
}

/* The encodings that have bits 28 to 26 so are those of branches and system instructions. */
static bool may_branch(uint32_t word)
{
    return (word >> 26 & 7) == 5;
}

/* The encodings of SVE and of SME. */
static bool is_scalable(uint32_t word)
{
    const uint32_t group = word >> 25 & 15;
    return group == 2 || (group == 0 && word >> 31);
}

static bool take_word(Text code, uint32_t *word)
{
    if (code.length >= INSTRUCTION_SIZE)
        memcpy(word, code.at, INSTRUCTION_SIZE);
    return code.length >= INSTRUCTION_SIZE;
}

bool aarch64_decode(Text code, Facts *facts)
{
    uint32_t word;
    Reading reading;
    if (!take_word(code, &word) || !read_instruction(word, &reading))
        return false;
    const Control control = control_of(&reading);
    if (may_branch(word) && reading.has_address && control == CONTROL_NONE)
        return false;
    const Operands operands = split_operands(&reading);
    *facts = (Facts){
        .operation = word,
        .length = INSTRUCTION_SIZE,
        .control = (uint8_t)control,
        .is_relative = reading.has_address,
        .displacement = reading.has_address ? (int32_t)(reading.address - INSTRUCTION_SIZE) : 0,
        .reach_bits = control != CONTROL_BRANCH    ? 0
                      : reading.mnemonic[0] == 't' ? 15
                                                   : 20,
        .is_landing_mark = is_one_of(&reading, "bti paciasp pacibsp "),
        .is_nop = is_one_of(&reading, "nop "),
        .is_plain_return = control == CONTROL_RETURN && !reading.operands[0],
        .is_arithmetic = is_one_of(&reading, "add adds sub subs madd msub smaddl umaddl "),
        .is_unusual = is_one_of(&reading, "udf "),
        .opens_exclusive = is_one_of(&reading, "ldx* ldax* "),
        .closes_exclusive = is_one_of(&reading, "stx* stlx* "),
        .uses_fragile_state = is_scalable(word) || is_one_of(&reading, "smstart smstop "),
        .uses_counter_base = is_one_of(&reading, "msr ") && text_is(operands.first, "tpidr_el0"),
    };
    if (facts->is_nop || is_one_of(&reading, "bti "))
        return true;
    if (operands.address.length)
        find_memory(&reading, &operands, facts);
    else
        find_registers(&reading, &operands, facts);
    const RegisterSet unlisted = unlisted_registers(&reading, control);
    facts->accesses_memory |= reading.has_address && is_one_of(&reading, "ldr* ");
    facts->reads |= unlisted | (facts->is_plain_return ? BIT_OF(LINK_REGISTER) : 0);
    facts->writes |= unlisted;
    if (control == CONTROL_CALL || control == CONTROL_INDIRECT_CALL)
        facts->writes |= BIT_OF(LINK_REGISTER);
    facts->moves_stack = facts->writes & BIT_OF(STACK_REGISTER);
    return true;
}

bool aarch64_assume(Text code, Facts *facts)
{
    uint32_t word;
    if (!take_word(code, &word) || may_branch(word))
        return false;
    *facts = (Facts){.reads = EVERY_REGISTER,
                     .writes = EVERY_REGISTER,
                     .result = EVERY_REGISTER,
                     .operation = word,
                     .length = INSTRUCTION_SIZE,
                     .is_arithmetic = true,
                     .uses_fragile_state = is_scalable(word),
                     .may_fault = true,
                     .moves_stack = true};
    return true;
}

/* Reads on in a straight line. To save the address, in memory or in a register, is no use of it. */
ReturnAddressUse aarch64_return_address_use(Text code)
{
    enum {
        LOOK_AHEAD = 48
    };
    const RegisterSet link = BIT_OF(LINK_REGISTER);
    ReturnAddressUse use = RETURN_ADDRESS_IGNORED;
    Facts facts;
    for (int i = 0; i < LOOK_AHEAD && aarch64_decode(code, &facts); i++) {
        const bool is_address =
            facts.accesses_memory && (facts.operation >> 5 & 31) == LINK_REGISTER;
        if ((is_address || facts.is_arithmetic) && facts.reads & link) {
            if (facts.writes & link)
                return RETURN_ADDRESS_CHANGED;
            use = RETURN_ADDRESS_READ;
        }
        if (facts.kills & link ||
            (facts.control != CONTROL_NONE && facts.control != CONTROL_BRANCH))
            break;
        code = text_skip(code, INSTRUCTION_SIZE);
    }
    return use;
}
