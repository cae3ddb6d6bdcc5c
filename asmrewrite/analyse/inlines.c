#include "asmrewrite/analyse/inlines.h"

#include "support/files.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>

enum {
    MAX_DEPTH = 1000
};

typedef struct {
    const Program *program;
    Inlines *inlines;
    Dwarf_Addr *addresses; /* of each instruction, as libdwfl lays the sections out: ascending */
} Finder;

static uint32_t first_instruction_from(const Finder *finder, Dwarf_Addr address)
{
    uint32_t low = 0, high = finder->program->instructions.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (finder->addresses[middle] < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const char *symbol_of(Dwarf_Die *die)
{
    static const unsigned names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    Dwarf_Attribute attribute;
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !name; i++)
        name = dwarf_formstring(dwarf_attr_integrate(die, names[i], &attribute));
    return name;
}

/* The numbers are those of .file, so a file has the same name here as in the line table. */
static const char *file_of(const Program *program, Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return !dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attribute), &number) &&
                   number < program->source_files.count
               ? program->source_files.at[number]
               : "";
}

static void mark_instructions(const Finder *finder, Dwarf_Die *die)
{
    const Program *program = finder->program;
    const char *symbol = symbol_of(die);
    if (!symbol || !*symbol)
        return;
    VEC_PUSH(finder->inlines->all,
             (Inline){text_to_string(text_of(symbol)), file_of(program, die)});
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
        for (uint32_t i = first_instruction_from(finder, start);
             i < program->instructions.count && finder->addresses[i] < end; i++)
            finder->inlines->of[i] = finder->inlines->all.count - 1;
}

/* Parents come first, so the innermost has the last word. */
static void walk_unit(const Finder *finder, Dwarf_Die *root)
{
    static Dwarf_Die path[MAX_DEPTH];
    for (int depth = dwarf_child(root, &path[0]) ? -1 : 0; depth >= 0;) {
        if (dwarf_tag(&path[depth]) == DW_TAG_inlined_subroutine)
            mark_instructions(finder, &path[depth]);
        if (depth + 1 < MAX_DEPTH && !dwarf_child(&path[depth], &path[depth + 1]))
            depth++;
        else
            while (depth >= 0 && dwarf_siblingof(&path[depth], &path[depth]))
                depth--;
    }
}

static Dwarf_Addr *find_addresses(const Program *program, Elf *elf)
{
    Dwarf_Addr *addresses = NEW(Dwarf_Addr, program->instructions.count);
    VEC_EACH(section, program->sections) {
        GElf_Shdr header = {0};
        gelf_getshdr(elf_getscn(elf, section->elf_index), &header);
        for (uint32_t i = section->first_instruction; i < section->instruction_end; i++)
            addresses[i] = header.sh_addr + program->instructions.at[i].offset;
    }
    return addresses;
}

static void read_units(const Program *program, Inlines *inlines, Dwarf *dwarf)
{
    const Finder finder = {program, inlines, find_addresses(program, dwarf_getelf(dwarf))};
    inlines->of = NEW(uint32_t, program->instructions.count);
    memset(inlines->of, 0xff, program->instructions.count * sizeof *inlines->of);
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL; !dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &root, NULL);)
        walk_unit(&finder, &root);
    free(finder.addresses);
}

/* The library's own search would ask debuginfod servers. */
static int find_no_other_file(Dwfl_Module *module, void **user_data, const char *name,
                              Dwarf_Addr base, const char *file, const char *link, GElf_Word crc,
                              char **found)
{
    (void)module, (void)user_data, (void)name, (void)base;
    (void)file, (void)link, (void)crc, (void)found;
    return -1;
}

Inlines find_inlines(const Program *program)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_other_file,
                                             .section_address = dwfl_offline_section_address};
    Inlines inlines = {0};
    if (!program->may_have_inlines)
        return inlines;
    const Scratch twin = scratch_create(buffer_text(&program->twin));
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = dwfl_report_offline(session, "", twin.path, -1);
    dwfl_report_end(session, NULL, NULL);
    Dwarf_Addr bias;
    Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
    if (dwarf)
        read_units(program, &inlines, dwarf);
    dwfl_end(session);
    scratch_close(&twin);
    return inlines;
}
