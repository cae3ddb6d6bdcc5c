/* What an x86-64 instruction reads, kills and does to control, from Zydis. */
#include "asmrewrite/x86_64/x86_64.h"

typedef struct {
    ZydisDecodedInstruction head;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;

static bool decode(Text code, Decoded *decoded)
{
    ZydisDecoder decoder;
    ZydisDecoderContext context;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, &context, code.at, code.length,
                                                      &decoded->head)) &&
           /* EVEX with an index above %r15 looks like this, of the Knights Corner coprocessor. */
           decoded->head.encoding != ZYDIS_INSTRUCTION_ENCODING_MVEX &&
           ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&decoder, &context, &decoded->head,
                                                   decoded->operands, decoded->head.operand_count));
}

static RegisterSet bit_of(ZydisRegister name)
{
    if (name < ZYDIS_REGISTER_AL || name > ZYDIS_REGISTER_R15)
        return 0;
    if (name < ZYDIS_REGISTER_RAX)
        name = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return 1U << (name - ZYDIS_REGISTER_RAX);
}

static bool is_register(const ZydisDecodedOperand *operand, ZydisRegister name)
{
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER && operand->reg.value == name;
}

static bool is_direct(const Decoded *decoded)
{
    return decoded->head.raw.imm[0].is_relative;
}

static Control control_of(const Decoded *decoded)
{
    switch (decoded->head.mnemonic) {
    case ZYDIS_MNEMONIC_JMP:
        return is_direct(decoded) ? CONTROL_JUMP : CONTROL_INDIRECT_JUMP;
    case ZYDIS_MNEMONIC_CALL:
        return is_direct(decoded) ? CONTROL_CALL : CONTROL_INDIRECT_CALL;
    case ZYDIS_MNEMONIC_SYSCALL:
        return CONTROL_SYSCALL;
    case ZYDIS_MNEMONIC_INT:
        return decoded->operands[0].imm.value.u == 0x80 ? CONTROL_SYSCALL : CONTROL_NONE;
    case ZYDIS_MNEMONIC_UD0:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT:
        return CONTROL_TRAP;
    default:
        if (decoded->head.meta.category == ZYDIS_CATEGORY_RET)
            return CONTROL_RETURN;
        return is_direct(decoded) ? CONTROL_BRANCH : CONTROL_NONE;
    }
}

/* A count of zero leaves the flags alone, whatever Zydis says. */
static bool may_skip_flags(const Decoded *decoded)
{
    const ZydisDecodedInstruction *head = &decoded->head;
    if (head->meta.category != ZYDIS_CATEGORY_SHIFT && head->meta.category != ZYDIS_CATEGORY_ROTATE)
        return head->attributes & (ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE);
    const ZydisDecodedOperand *count = &decoded->operands[head->operand_count_visible - 1];
    return count->type != ZYDIS_OPERAND_TYPE_IMMEDIATE ||
           !(count->imm.value.u & (head->operand_width == 64 ? 63U : 31U));
}

static void find_flags(const Decoded *decoded, Facts *facts)
{
    const ZydisAccessedFlags *flags = decoded->head.cpu_flags;
    if (!flags)
        return;
    /* Processors keep some "undefined" flags, and hand-written code may know. None reads AF. */
    const uint32_t written =
        flags->modified | flags->set_0 | flags->set_1 | (flags->undefined & ZYDIS_CPUFLAG_AF);
    facts->reads |= flags->tested << FLAG_SHIFT & STATUS_FLAGS;
    if (!may_skip_flags(decoded))
        facts->kills |= written << FLAG_SHIFT & STATUS_FLAGS;
}

/* Only these are trusted to replace their whole destination: `bsf` and others may not. */
static bool replaces_destination(const Decoded *decoded)
{
    const ZydisDecodedOperand *operands = decoded->operands;
    switch (decoded->head.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVZX:
    case ZYDIS_MNEMONIC_MOVSX:
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_LEA:
    case ZYDIS_MNEMONIC_POP:
        return operands[0].size >= 32;
    default:
        return false;
    }
}

static bool clears_destination(const Decoded *decoded)
{
    const ZydisDecodedOperand *operands = decoded->operands;
    return decoded->head.mnemonic == ZYDIS_MNEMONIC_XOR && operands[0].size >= 32 &&
           is_register(&operands[1], operands[0].reg.value);
}

static void find_memory(const Decoded *decoded, const ZydisDecodedOperandMem *memory, Facts *facts)
{
    facts->reads |= bit_of(memory->base) | bit_of(memory->index);
    facts->accesses_memory |= memory->type != ZYDIS_MEMOP_TYPE_AGEN;
    facts->names_memory |= facts->accesses_memory && decoded->head.raw.modrm.mod != 3 &&
                           (decoded->head.attributes & ZYDIS_ATTRIB_HAS_MODRM);
    facts->uses_counter_base |= memory->segment == ZYDIS_REGISTER_GS;
    if (memory->base == ZYDIS_REGISTER_RIP) {
        facts->is_relative = true;
        facts->displacement = (int32_t)decoded->head.raw.disp.value;
    }
}

static void find_registers(const Decoded *decoded, Facts *facts)
{
    const ZydisDecodedOperand *first = decoded->operands;
    if (decoded->head.operand_count_visible && first->type == ZYDIS_OPERAND_TYPE_REGISTER &&
        (first->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
        facts->result = bit_of(first->reg.value);
    if (facts->result && clears_destination(decoded)) {
        facts->kills |= facts->result;
        facts->clears_result = true;
        return;
    }
    const bool replaces = facts->result && replaces_destination(decoded);
    if (replaces)
        facts->kills |= facts->result;
    for (const ZydisDecodedOperand *operand = first + replaces;
         operand < first + decoded->head.operand_count; operand++) {
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
            facts->reads |= bit_of(operand->reg.value);
        else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            find_memory(decoded, &operand->mem, facts);
    }
}

/* Zydis leaves out some implicit operands, of string instructions and system calls for two. */
static RegisterSet unlisted_reads(const Decoded *decoded, Control control)
{
    const ZydisInstructionCategory category = decoded->head.meta.category;
    if (control == CONTROL_SYSCALL || control == CONTROL_TRAP ||
        category == ZYDIS_CATEGORY_INTERRUPT)
        return GENERAL_REGISTERS | STATUS_FLAGS;
    const bool is_listed = decoded->head.operand_count_visible || control != CONTROL_NONE ||
                           category == ZYDIS_CATEGORY_CONVERT;
    return is_listed ? 0 : GENERAL_REGISTERS;
}

static bool sets_up_frame(const Decoded *decoded)
{
    const ZydisDecodedOperand *operands = decoded->operands;
    if (decoded->head.mnemonic == ZYDIS_MNEMONIC_PUSH)
        return is_register(&operands[0], ZYDIS_REGISTER_RBP);
    return decoded->head.mnemonic == ZYDIS_MNEMONIC_MOV &&
           is_register(&operands[0], ZYDIS_REGISTER_RBP) &&
           is_register(&operands[1], ZYDIS_REGISTER_RSP);
}

static void find_writes(const Decoded *decoded, Facts *facts)
{
    /* String instructions step the registers of their memory operands. */
    const bool is_string = decoded->head.meta.category == ZYDIS_CATEGORY_STRINGOP;
    facts->writes =
        is_string ? GENERAL_REGISTERS : unlisted_reads(decoded, facts->control) & GENERAL_REGISTERS;
    for (unsigned i = 0; i < decoded->head.operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            facts->writes |= bit_of(operand->reg.value);
    }
}

static int32_t step_of(const Decoded *decoded, const Facts *facts)
{
    const ZydisDecodedOperand *operands = decoded->operands, *amount = &operands[1];
    if (!facts->result || facts->result == RSP_BIT || operands[0].size != 64)
        return 0;
    const int64_t immediate =
        amount->type == ZYDIS_OPERAND_TYPE_IMMEDIATE ? amount->imm.value.s : 0;
    switch (decoded->head.mnemonic) {
    case ZYDIS_MNEMONIC_INC:
        return 1;
    case ZYDIS_MNEMONIC_DEC:
        return -1;
    case ZYDIS_MNEMONIC_ADD:
        return immediate == INT32_MIN ? 0 : (int32_t)immediate;
    case ZYDIS_MNEMONIC_SUB:
        return immediate == INT32_MIN ? 0 : (int32_t)-immediate;
    default:
        return 0;
    }
}

/* Small numbers decode as additions to memory or to %al. */
static bool is_unusual(const Decoded *decoded, const Facts *facts)
{
    const ZydisDecodedInstruction *head = &decoded->head;
    const bool is_small = head->opcode_map == ZYDIS_OPCODE_MAP_DEFAULT && head->opcode < 0x10 &&
                          !(head->attributes & ZYDIS_ATTRIB_HAS_REX);
    return (is_small && (facts->accesses_memory || head->operand_width == 8)) ||
           (head->attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) ||
           head->meta.category == ZYDIS_CATEGORY_IO ||
           head->meta.category == ZYDIS_CATEGORY_IOSTRINGOP;
}

static bool computes_in_stack_pointer(const Decoded *decoded, const Facts *facts)
{
    const ZydisDecodedOperand *operands = decoded->operands;
    const bool is_operand =
        facts->result == RSP_BIT || (decoded->head.operand_count_visible > 1 &&
                                     operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                                     bit_of(operands[1].reg.value) == RSP_BIT);
    switch (decoded->head.mnemonic) {
    case ZYDIS_MNEMONIC_ADC:
    case ZYDIS_MNEMONIC_SBB:
    case ZYDIS_MNEMONIC_ADCX:
    case ZYDIS_MNEMONIC_ADOX:
    case ZYDIS_MNEMONIC_MULX:
    case ZYDIS_MNEMONIC_IMUL:
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_DEC:
    case ZYDIS_MNEMONIC_ROL:
    case ZYDIS_MNEMONIC_ROR:
        return is_operand;
    default:
        return false;
    }
}

static bool has_operand(const Decoded *decoded, ZydisRegister name)
{
    for (unsigned i = 0; i < decoded->head.operand_count; i++)
        if (is_register(&decoded->operands[i], name))
            return true;
    return false;
}

static bool may_fault(const Decoded *decoded, const Facts *facts)
{
    const ZydisDecodedInstruction *head = &decoded->head;
    return facts->names_memory || head->meta.category == ZYDIS_CATEGORY_STRINGOP ||
           head->meta.category == ZYDIS_CATEGORY_IO ||
           (head->attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) ||
           head->mnemonic == ZYDIS_MNEMONIC_DIV || head->mnemonic == ZYDIS_MNEMONIC_IDIV;
}

bool x86_64_decode(Text code, Facts *facts)
{
    Decoded decoded;
    if (!decode(code, &decoded))
        return x86_64_decode_rex2(code, facts);
    const ZydisDecodedInstruction *head = &decoded.head;
    const ZydisMnemonic mnemonic = head->mnemonic;
    const Control control = control_of(&decoded);
    *facts = (Facts){
        .operation = mnemonic,
        .length = head->length,
        .control = (uint8_t)control,
        .is_relative = is_direct(&decoded),
        .displacement = is_direct(&decoded) ? (int32_t)head->raw.imm[0].value.s : 0,
        .is_short_branch = control == CONTROL_BRANCH && (head->opcode & 0xfc) == 0xe0,
        .is_landing_mark = mnemonic == ZYDIS_MNEMONIC_ENDBR64,
        .is_interrupt = head->meta.category == ZYDIS_CATEGORY_INTERRUPT && control == CONTROL_NONE,
        .is_nop = mnemonic == ZYDIS_MNEMONIC_NOP,
        .is_plain_return = control == CONTROL_RETURN && head->opcode == 0xc3,
        .sets_up_frame = sets_up_frame(&decoded),
        .is_arithmetic =
            mnemonic == ZYDIS_MNEMONIC_LEA ||
            (head->meta.category == ZYDIS_CATEGORY_BINARY && mnemonic != ZYDIS_MNEMONIC_CMP),
        .uses_counter_base = mnemonic == ZYDIS_MNEMONIC_WRGSBASE,
        .has_variant_size = head->address_width == 32,
    };
    if (facts->is_nop || facts->is_landing_mark)
        return true;
    facts->reads = unlisted_reads(&decoded, control);
    find_flags(&decoded, facts);
    find_registers(&decoded, facts);
    find_writes(&decoded, facts);
    facts->step = step_of(&decoded, facts);
    facts->stepped = facts->result;
    facts->may_fault = may_fault(&decoded, facts);
    facts->moves_stack = has_operand(&decoded, ZYDIS_REGISTER_RSP) && (facts->writes & RSP_BIT);
    facts->is_unusual = is_unusual(&decoded, facts);
    facts->computes_in_stack_pointer = computes_in_stack_pointer(&decoded, facts);
    return true;
}

/* How far below the return address %rsp and %rbp point. */
typedef struct {
    int64_t stack, frame;
    bool has_frame;
} Depths;

static const ZydisDecodedOperand *return_address_operand(const Decoded *decoded,
                                                         const Depths *depths)
{
    for (unsigned i = 0; i < decoded->head.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        const ZydisDecodedOperandMem *memory = &operand->mem;
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || memory->type != ZYDIS_MEMOP_TYPE_MEM)
            continue;
        if (memory->base == ZYDIS_REGISTER_RSP
                ? memory->disp.value == depths->stack
                : memory->base == ZYDIS_REGISTER_RBP && depths->has_frame &&
                      memory->disp.value == depths->frame)
            return operand;
    }
    return NULL;
}

/* False once the stack pointer is lost. */
static bool follow_stack(const Decoded *decoded, Depths *depths)
{
    const ZydisMnemonic mnemonic = decoded->head.mnemonic;
    Facts facts = {0};
    find_registers(decoded, &facts);
    depths->stack += mnemonic == ZYDIS_MNEMONIC_PUSH ? 8 : mnemonic == ZYDIS_MNEMONIC_POP ? -8 : 0;
    if (facts.result == RBP_BIT)
        *depths = (Depths){depths->stack, depths->stack, sets_up_frame(decoded)};
    if (facts.result != RSP_BIT)
        return mnemonic != ZYDIS_MNEMONIC_LEAVE;
    const ZydisDecodedOperand *amount = &decoded->operands[1];
    if ((mnemonic != ZYDIS_MNEMONIC_ADD && mnemonic != ZYDIS_MNEMONIC_SUB) ||
        amount->type != ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return false;
    depths->stack += mnemonic == ZYDIS_MNEMONIC_SUB ? amount->imm.value.s : -amount->imm.value.s;
    return true;
}

/* Reads on in a straight line, and past a return or jump if a branch has led beyond it. */
ReturnAddressUse x86_64_return_address_use(Text code)
{
    enum {
        LOOK_AHEAD = 48
    };
    ReturnAddressUse use = RETURN_ADDRESS_IGNORED;
    Depths depths = {0}, at_target = {0};
    size_t target = 0;
    Decoded decoded;
    for (size_t i = 0, at = 0;
         i < LOOK_AHEAD && at < code.length && decode(text_skip(code, at), &decoded); i++) {
        const ZydisDecodedOperand *operand = return_address_operand(&decoded, &depths);
        if (operand && (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) &&
            decoded.head.meta.category == ZYDIS_CATEGORY_BINARY)
            return RETURN_ADDRESS_CHANGED;
        const bool is_known = follow_stack(&decoded, &depths);
        if (operand || depths.stack < 0)
            use = RETURN_ADDRESS_READ;
        at += decoded.head.length;
        const Control control = control_of(&decoded);
        if (control == CONTROL_BRANCH && decoded.head.raw.imm[0].value.s > 0) {
            target = at + (size_t)decoded.head.raw.imm[0].value.s;
            at_target = depths;
        } else if (!is_known || depths.stack < 0 ||
                   (control != CONTROL_NONE && control != CONTROL_BRANCH &&
                    control != CONTROL_SYSCALL)) {
            if (target < at)
                break;
            at = target;
            depths = at_target;
        }
    }
    return use;
}
