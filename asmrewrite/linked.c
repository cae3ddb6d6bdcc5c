/* Holds a linked file's code against what its plans say of it.
 *
 * A linker may rewrite any instruction that has a relocation. Most keep to what the plans expect,
 * but some add nops, or leave a TLS sequence as it is. */
#include "asmrewrite/rewrite.h"
#include "asmrewrite/x86_64/x86_64.h"
#include "format/locate.h"
#include "report/profile/plans/unpack.h"
#include "support/memory.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const Target *target;
    bool is_executable;
    Text file;
    VEC(GElf_Phdr) segments;
    Text plans;
    uint64_t plans_address;
} Linked;

/* Where the walk through one plan has got to. All of its tables are in address order. */
typedef struct {
    const Linked *linked;
    const IccPlan *plan;
    const IccUnit *unit;
    const IccInstruction *instructions;
    const IccRelocation *relocation, *relocations_end;
    uint32_t checked_end; /* an instruction */
    uint64_t *addresses;  /* of the instructions that start a range; null until one is needed */
} Walk;

static Text code_at(const Linked *linked, uint64_t address, uint32_t size)
{
    VEC_EACH(segment, linked->segments) {
        const uint64_t start = address - segment->p_vaddr;
        if (start < segment->p_filesz && size <= segment->p_filesz - start)
            return (Text){linked->file.at + segment->p_offset + start, size};
    }
    return (Text){0};
}

static void find_addresses(Walk *walk, const IccCodeSection *section)
{
    const IccBlock *blocks = icc_table(walk->unit, ICC_BLOCKS);
    IccRows ranges = icc_plan_rows(walk->plan, ICC_PLAN_RANGES);
    IccBytes lengths = icc_range_lengths(walk->plan, icc_range_pages(walk->plan, section));
    uint64_t address = icc_resolve(&section->start) - (uintptr_t)walk->linked->plans.at +
                       walk->linked->plans_address;
    for (uint32_t i = 0; i < section->range_count; i++, address += icc_take_uleb(&lengths)) {
        const uint32_t *range = icc_row(&ranges, section->first_range + i);
        const uint32_t block = range[ICC_RANGE_BLOCK], distance = range[ICC_RANGE_DISTANCE];
        if (range[ICC_RANGE_ROLE] <= ICC_ROLE_ORIGINAL_END && block < walk->plan->block_count &&
            distance < blocks[block].instruction_count)
            walk->addresses[blocks[block].first_instruction + distance] = address;
    }
}

static uint64_t address_of(Walk *walk, uint32_t instruction)
{
    if (!walk->addresses) {
        walk->addresses = NEW(uint64_t, icc_table_size(walk->unit, ICC_INSTRUCTIONS));
        for (uint32_t i = 0; i < walk->plan->section_count; i++)
            find_addresses(walk, &walk->plan->sections[i]);
    }
    uint64_t distance = 0;
    uint32_t known = instruction;
    while (known && !walk->addresses[known])
        distance += walk->instructions[--known].length;
    return walk->addresses[instruction] = walk->addresses[known] + distance;
}

/* Whether `code` runs as `expected` instructions, as far as the decoder can tell. */
static bool runs_as(const Target *target, Text code, uint32_t expected)
{
    uint32_t count = 0;
    for (Facts facts = {0}; code.length && facts.control != CONTROL_JUMP; count++) {
        if (!target->decode(code, &facts))
            return true;
        code = text_skip(code, facts.length);
    }
    return !count || count == expected;
}

/* A TLS sequence goes on to the call that ends its block. */
static bool is_as_expected(Walk *walk, RelocationKind kind, uint32_t first, uint32_t block_end)
{
    const Linked *linked = walk->linked;
    const bool is_sequence = (kind == RELOCATION_TLS_CALL || kind == RELOCATION_TLS_MODULE) &&
                             block_end - first <= LONGEST_TLS_SEQUENCE;
    walk->checked_end = is_sequence ? block_end : first + 1;
    uint32_t size = 0, expected = 0;
    for (uint32_t i = first; i < walk->checked_end; i++) {
        size += walk->instructions[i].length;
        expected +=
            !linked->is_executable || !(walk->instructions[i].flags & ICC_INSTRUCTION_SHARED_ONLY);
    }
    return runs_as(linked->target, code_at(linked, address_of(walk, first), size), expected);
}

static bool is_block_as_expected(Walk *walk, const IccBlock *block)
{
    const uint32_t end = block->first_instruction + block->instruction_count;
    uint32_t offset = block->code_offset;
    for (uint32_t i = block->first_instruction; i < end; i++) {
        const uint32_t start = offset;
        offset += walk->instructions[i].length;
        for (; walk->relocation < walk->relocations_end && walk->relocation->code_offset < offset;
             walk->relocation++) {
            const RelocationKind kind =
                walk->linked->target->relocation_kind(walk->relocation->type);
            if (walk->relocation->code_offset >= start && i >= walk->checked_end &&
                kind != RELOCATION_RELATIVE && !is_as_expected(walk, kind, i, end))
                return false;
        }
    }
    return true;
}

static bool has_changeable_code(const Linked *linked, const IccPlan *plan)
{
    IccRows rows = icc_plan_rows(plan, ICC_PLAN_RELOCATIONS);
    for (uint32_t i = 0; i < rows.count; i++) {
        IccRelocation relocation;
        memcpy(&relocation, icc_row(&rows, i), sizeof relocation);
        if (linked->target->relocation_kind(relocation.type) != RELOCATION_RELATIVE)
            return true;
    }
    return false;
}

static const char *changed_in_plan(const Linked *linked, const IccPlan *plan)
{
    Unpacked unpacked;
    if (!has_changeable_code(linked, plan) || unpack_plan(plan, false, &unpacked))
        return NULL;
    const IccUnit *unit = unpacked.unit;
    const IccRelocation *relocations = icc_table(unit, ICC_RELOCATIONS);
    const IccBlock *blocks = icc_table(unit, ICC_BLOCKS);
    Walk walk = {
        linked,      plan,
        unit,        icc_table(unit, ICC_INSTRUCTIONS),
        relocations, .relocations_end = relocations + icc_table_size(unit, ICC_RELOCATIONS)};
    uint32_t block = 0;
    while (block < plan->block_count && is_block_as_expected(&walk, &blocks[block]))
        block++;
    free(walk.addresses);
    unpacked_free(&unpacked);
    return block < plan->block_count ? icc_function_of_block(plan, block).label : NULL;
}

static const char *changed_in_file(const Linked *linked)
{
    const char *name = NULL, *fault = NULL;
    Text rest = linked->plans;
    for (const IccPlan *plan; !name && (plan = take_plan(&rest, &fault));)
        name = plan->version == ICC_PLAN_VERSION ? changed_in_plan(linked, plan) : NULL;
    return name;
}

static bool is_in_file(const Linked *linked, uint64_t offset, uint64_t size)
{
    return offset <= linked->file.length && size <= linked->file.length - offset;
}

static void read_headers(Linked *linked, Elf *elf)
{
    size_t names;
    linked->file.at = elf_rawfile(elf, &linked->file.length);
    if (!linked->file.at || elf_getshdrstrndx(elf, &names))
        return;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && is_in_file(linked, segment.p_offset, segment.p_filesz))
            VEC_PUSH(linked->segments, segment);
    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at)) && gelf_getshdr(at, &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name);
        if (name && !strcmp(name, ICC_PLAN_SECTION) &&
            is_in_file(linked, header.sh_offset, header.sh_size)) {
            linked->plans = (Text){linked->file.at + header.sh_offset, header.sh_size};
            linked->plans_address = header.sh_addr;
        }
    }
}

char *function_changed_by_linker(const char *path, bool is_executable)
{
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    Linked linked = {&x86_64_target, .is_executable = is_executable};
    /* Other CPUs' linkers put one instruction in the place of one. */
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header) && header.e_machine == linked.target->machine)
        read_headers(&linked, elf);
    const char *name = changed_in_file(&linked);
    char *copy = name ? format_string("%s", name) : NULL;
    free(linked.segments.at);
    elf_end(elf);
    close(file);
    return copy;
}
