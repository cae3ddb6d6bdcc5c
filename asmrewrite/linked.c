/* Holds a linked file's code against what its plans say of it.
 *
 * A linker may rewrite any instruction that has a relocation. Most keep to what the plans expect,
 * but some add nops, or leave a TLS sequence as it is. */
#include "asmrewrite/rewrite.h"
#include "asmrewrite/x86_64/x86_64.h"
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
    const IccInstruction *instructions;
    const IccRelocation *relocation, *relocations_end;
    uint32_t section, next_range;
    uint32_t checked_end; /* an instruction */
    uint32_t instruction; /* the last one that was looked for */
    uint64_t address;     /* of that one */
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

static uint64_t address_of(Walk *walk, uint32_t instruction)
{
    const IccPlan *plan = walk->plan;
    const IccRange *ranges = icc_plan_table(plan, plan->ranges);
    const uint32_t *offsets = icc_plan_table(plan, plan->range_offsets);
    const IccCodeSection *sections = icc_plan_table(plan, plan->sections);
    for (; walk->next_range < plan->ranges.count; walk->next_range++) {
        const uint32_t first = ranges[walk->next_range].instruction & ~ICC_RANGE_ORIGINAL;
        if (!(ranges[walk->next_range].instruction & ICC_RANGE_ORIGINAL))
            continue;
        if (first > instruction)
            break;
        while (walk->next_range - sections[walk->section].first_range >=
               sections[walk->section].range_count)
            walk->section++;
        walk->instruction = first;
        walk->address = icc_resolve(&sections[walk->section].start) -
                        (uintptr_t)walk->linked->plans.at + walk->linked->plans_address +
                        offsets[walk->next_range];
    }
    while (walk->instruction < instruction)
        walk->address += walk->instructions[walk->instruction++].length;
    return walk->address;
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

static const char *changed_in_plan(const Linked *linked, const IccPlan *plan)
{
    const IccUnit *unit = icc_plan_unit(plan);
    const IccRelocation *relocations = icc_table(unit, ICC_RELOCATIONS);
    const IccFunction *functions = icc_table(unit, ICC_FUNCTIONS);
    const IccBlock *blocks = icc_table(unit, ICC_BLOCKS);
    Walk walk = {linked, plan, icc_table(unit, ICC_INSTRUCTIONS), relocations,
                 .relocations_end = relocations + icc_table_size(unit, ICC_RELOCATIONS)};
    for (uint32_t f = 0; f < icc_table_size(unit, ICC_FUNCTIONS); f++)
        for (uint32_t b = 0; b < functions[f].block_count; b++)
            if (!is_block_as_expected(&walk, &blocks[functions[f].first_block + b]))
                return icc_string(unit, functions[f].label);
    return NULL;
}

static const char *changed_in_file(const Linked *linked)
{
    for (Text rest = linked->plans; rest.length >= sizeof(IccPlan);) {
        const IccPlan *plan = (const IccPlan *)rest.at;
        if (!plan->magic) {
            rest = text_skip(rest, sizeof(uint64_t));
            continue;
        }
        if (plan->magic != ICC_PLAN_MAGIC || plan->size < sizeof *plan || plan->size > rest.length)
            return NULL;
        const char *name = plan->version <= ICC_PLAN_VERSION ? changed_in_plan(linked, plan) : NULL;
        if (name)
            return name;
        rest = text_skip(rest, plan->size);
    }
    return NULL;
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
    read_headers(&linked, elf);
    const char *name = changed_in_file(&linked);
    char *copy = name ? format_string("%s", name) : NULL;
    free(linked.segments.at);
    elf_end(elf);
    close(file);
    return copy;
}
