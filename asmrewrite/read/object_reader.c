#include "asmrewrite/read/object_reader.h"

#include "asmrewrite/read/parse.h"

#include <gelf.h>
#include <stdlib.h>

typedef struct {
    Program *program;
    Elf *elf;
    size_t count;         /* of ELF sections */
    uint32_t *section_of; /* by ELF index */
    Indexes symbol_of;    /* likewise */
    Elf_Data *symbols, *large_indexes;
    size_t symbol_names;
} Reader;

static uint32_t code_section(const Reader *reader, size_t elf_index)
{
    return elf_index < reader->count ? reader->section_of[elf_index] : NO_INDEX;
}

static uint32_t symbol_at(const Reader *reader, size_t elf_index)
{
    return elf_index < reader->symbol_of.count ? reader->symbol_of.at[elf_index] : 0;
}

static void read_section(Reader *reader, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf_Data *data = elf_getdata(section, NULL);
    size_t names;
    if (header->sh_type == SHT_SYMTAB) {
        reader->symbols = data;
        reader->symbol_names = header->sh_link;
    } else if (header->sh_type == SHT_SYMTAB_SHNDX) {
        reader->large_indexes = data;
    } else if (header->sh_type == SHT_PROGBITS && (header->sh_flags & SHF_EXECINSTR) && data &&
               data->d_size && !elf_getshdrstrndx(reader->elf, &names)) {
        reader->section_of[elf_ndxscn(section)] = reader->program->sections.count;
        VEC_PUSH(reader->program->sections,
                 (Section){.name = elf_strptr(reader->elf, names, header->sh_name),
                           .elf_index = (uint32_t)elf_ndxscn(section),
                           .code = {data->d_buf, data->d_size}});
    }
}

static const char *section_name(const Reader *reader, size_t elf_index)
{
    size_t names;
    GElf_Shdr header;
    return !elf_getshdrstrndx(reader->elf, &names) &&
                   gelf_getshdr(elf_getscn(reader->elf, elf_index), &header)
               ? elf_strptr(reader->elf, names, header.sh_name)
               : NULL;
}

static int by_place(const void *left, const void *right, void *symbols)
{
    const Symbol *a = (const Symbol *)symbols + *(const uint32_t *)left;
    const Symbol *b = (const Symbol *)symbols + *(const uint32_t *)right;
    if (a->elf_section != b->elf_section)
        return a->elf_section < b->elf_section ? -1 : 1;
    return a->offset != b->offset ? (a->offset < b->offset ? -1 : 1) : (a > b) - (a < b);
}

static void sort_local_symbols(Program *program)
{
    Indexes *locals = &program->local_symbols;
    VEC_EACH(symbol, program->symbols)
        if (!symbol->is_global && symbol->elf_section && *symbol->name)
            VEC_PUSH(*locals, (uint32_t)(symbol - program->symbols.at));
    if (locals->count)
        qsort_r(locals->at, locals->count, sizeof *locals->at, by_place, program->symbols.at);
}

/* These say where code and data start, for disassemblers. */
static bool is_mapping_symbol(const Program *program, const Symbol *symbol)
{
    const char *name = symbol->name;
    return program->target->machine == EM_AARCH64 && !symbol->is_global && name[0] == '$' &&
           (name[1] == 'x' || name[1] == 'd') && (!name[2] || name[2] == '.');
}

static void read_symbols(Reader *reader)
{
    Program *program = reader->program;
    VEC_RESERVE(reader->symbol_of, program->pieces.count * 3 / 2);
    GElf_Sym entry;
    Elf32_Word large_index;
    for (int i = 0;
         gelf_getsymshndx(reader->symbols, reader->large_indexes, i, &entry, &large_index); i++) {
        const size_t index = entry.st_shndx == SHN_XINDEX     ? large_index
                             : entry.st_shndx < SHN_LORESERVE ? entry.st_shndx
                                                              : SHN_UNDEF;
        Symbol symbol = {
            .name = elf_strptr(reader->elf, reader->symbol_names, entry.st_name),
            .section = code_section(reader, index),
            .offset = (uint32_t)entry.st_value,
            .size = (uint32_t)entry.st_size,
            .elf_section = (uint32_t)index,
            .section_name =
                GELF_ST_TYPE(entry.st_info) == STT_SECTION ? section_name(reader, index) : NULL,
            .type = GELF_ST_TYPE(entry.st_info),
            .is_global = GELF_ST_BIND(entry.st_info) != STB_LOCAL,
            .is_defined = entry.st_shndx != SHN_UNDEF,
        };
        if (!strncmp(symbol.name, MARKER, strlen(MARKER))) {
            uint32_t piece = 0;
            for (const char *digit = symbol.name + strlen(MARKER); is_digit(*digit); digit++)
                piece = piece * 10 + (uint32_t)(*digit - '0');
            if (piece < program->pieces.count) {
                program->pieces.at[piece].section = symbol.section;
                program->pieces.at[piece].offset = symbol.offset;
            }
            VEC_PUSH(reader->symbol_of, 0); /* nothing refers to a marker */
            continue;
        }
        const bool is_kept = !is_mapping_symbol(program, &symbol);
        VEC_PUSH(reader->symbol_of, is_kept ? program->symbols.count : 0);
        if (is_kept)
            VEC_PUSH(program->symbols, symbol);
    }
}

static int by_offset(const void *left, const void *right)
{
    const Relocation *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static Relocation relocation_of(const Reader *reader, const GElf_Rela *entry)
{
    const uint32_t type = (uint32_t)GELF_R_TYPE(entry->r_info);
    return (Relocation){(uint32_t)entry->r_offset, symbol_at(reader, GELF_R_SYM(entry->r_info)),
                        entry->r_addend, reader->program->target->relocation_kind(type), type};
}

static void read_data_relocations(const Reader *reader, Elf_Data *data, size_t elf_index)
{
    Program *program = reader->program;
    const char *name = section_name(reader, elf_index);
    GElf_Shdr header;
    if (!name || !gelf_getshdr(elf_getscn(reader->elf, elf_index), &header) ||
        !(header.sh_flags & SHF_ALLOC) || is_table_for_tools(text_of(name)))
        return;
    GElf_Rela entry;
    for (int i = 0; gelf_getrela(data, i, &entry); i++) {
        const Relocation relocation = relocation_of(reader, &entry);
        if (relocation.type && program->symbols.at[relocation.symbol].section != NO_INDEX)
            VEC_PUSH(program->data_relocations, relocation);
    }
}

static void read_relocations(const Reader *reader, Elf_Data *data, Section *section)
{
    GElf_Rela entry;
    for (int i = 0; gelf_getrela(data, i, &entry); i++)
        if (GELF_R_TYPE(entry.r_info))
            VEC_PUSH(section->relocations, relocation_of(reader, &entry));
    if (!section->relocations.count)
        return;
    qsort(section->relocations.at, section->relocations.count, sizeof(Relocation), by_offset);
    section->relocation_index = NEW(uint32_t, section->code.length / STRETCH + 1);
    for (uint32_t stretch = 0, next = 0; stretch <= section->code.length / STRETCH; stretch++) {
        while (next < section->relocations.count &&
               section->relocations.at[next].offset < stretch * STRETCH)
            next++;
        section->relocation_index[stretch] = next;
    }
}

static void read_group(const Reader *reader, const Elf_Data *data, const GElf_Shdr *header)
{
    const Elf32_Word *words = data->d_buf;
    for (size_t i = 1; i < data->d_size / sizeof *words; i++) {
        if (code_section(reader, words[i]) == NO_INDEX)
            continue;
        Section *section = &reader->program->sections.at[code_section(reader, words[i])];
        const char *signature =
            reader->program->symbols.at[symbol_at(reader, header->sh_info)].name;
        section->group = *signature ? signature : section->name;
        section->is_comdat = words[0] & GRP_COMDAT;
    }
}

bool read_object(Program *program)
{
    elf_version(EV_CURRENT);
    Reader reader = {program, .elf = elf_memory(program->twin.at, program->twin.length)};
    GElf_Ehdr file;
    if (!gelf_getehdr(reader.elf, &file) || file.e_machine != program->target->machine ||
        gelf_getclass(reader.elf) != ELFCLASS64 || elf_getshdrnum(reader.elf, &reader.count))
        return fail(program, "it is not for a supported target");
    reader.section_of = NEW(uint32_t, reader.count);
    memset(reader.section_of, 0xff, reader.count * sizeof *reader.section_of);

    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(reader.elf, at)) && gelf_getshdr(at, &header);)
        read_section(&reader, at, &header);
    read_symbols(&reader);
    sort_local_symbols(program);
    for (Elf_Scn *at = NULL; (at = elf_nextscn(reader.elf, at)) && gelf_getshdr(at, &header);) {
        if (header.sh_type == SHT_GROUP)
            read_group(&reader, elf_getdata(at, NULL), &header);
        else if (header.sh_type == SHT_RELA && code_section(&reader, header.sh_info) != NO_INDEX)
            read_relocations(&reader, elf_getdata(at, NULL),
                             &program->sections.at[code_section(&reader, header.sh_info)]);
        else if (header.sh_type == SHT_RELA)
            read_data_relocations(&reader, elf_getdata(at, NULL), header.sh_info);
    }
    free(reader.section_of);
    free(reader.symbol_of.at);
    return true;
}
