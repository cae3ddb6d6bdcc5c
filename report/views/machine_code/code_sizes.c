#include "report/views/machine_code/code_sizes.h"

#include "report/base/display.h"
#include "report/base/sort.h"
#include "report/cpu/cpus.h"
#include "report/profile/plans/unpack.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/param.h>
#include <unistd.h>

typedef struct {
    CodeSizes *sizes;
    const char *path;
    Elf *elf;
    const char *member; /* of an archive, or "" */
    const Cpu *cpu;
} Input;

static void add_function(const Input *input, const char *symbol, const char *source, Text code)
{
    CodeSize size = {input->path, format_string("%s", symbol), format_string("%s", source),
                     .bytes = (int64_t)code.length};
    while (code.length) {
        const size_t length = input->cpu->instruction_length(code);
        if (length)
            size.instructions++;
        else
            size.reason = "some of its bytes are not known instructions";
        code = text_skip(code, length ? length : MIN(input->cpu->alignment, code.length));
    }
    VEC_PUSH(*input->sizes, size);
}

static void measure_unit(const Input *input, const IccUnit *unit)
{
    const IccFunction *functions = icc_table(unit, ICC_FUNCTIONS);
    const char *code = icc_table(unit, ICC_CODE);
    for (uint32_t i = 0; i < icc_table_size(unit, ICC_FUNCTIONS); i++) {
        const IccFunction *function = &functions[i];
        add_function(input, icc_string(unit, function->name), icc_string(unit, unit->source),
                     (Text){code + function->code_offset, function->code_size});
        if (function->uncounted && !function->code_size)
            VEC_LAST(*input->sizes).reason =
                "icc-wrap left this file as it was, and did not describe it";
    }
}

static void measure_section(const Input *input, Text section)
{
    /* The copy is aligned, as an archive's member is not. */
    char *copy = text_to_string(section);
    Text rest = {copy, section.length};
    const char *fault = NULL;
    for (const IccPlan *plan; (plan = take_plan(&rest, &fault));) {
        Unpacked unpacked;
        fault = unpack_plan(plan, true, &unpacked);
        if (fault)
            break;
        measure_unit(input, unpacked.unit);
        unpacked_free(&unpacked);
    }
    if (fault)
        fatal("%s: %s", input->path, fault);
    free(copy);
}

static Text contents_of(Elf_Scn *section)
{
    const Elf_Data *data = elf_getdata(section, NULL);
    return data && data->d_buf ? (Text){data->d_buf, data->d_size} : text_of("");
}

/* False if the file has no plans. */
static bool measure_plans(const Input *input)
{
    size_t names;
    if (elf_getshdrstrndx(input->elf, &names))
        fatal("%s: %s", input->path, elf_errmsg(-1));
    bool found = false;
    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(input->elf, at)) && gelf_getshdr(at, &header);) {
        const char *name = elf_strptr(input->elf, names, header.sh_name);
        if (!name || strcmp(name, ICC_PLAN_SECTION) != 0)
            continue;
        found = true;
        measure_section(input, contents_of(at));
    }
    return found;
}

typedef struct {
    const char *name, *source;
    size_t section;
    Text rest; /* of its section, from the symbol on */
    uint64_t size;
    bool is_local;
} CodeSymbol;

typedef VEC(CodeSymbol) CodeSymbols;

static Elf_Scn *section_of_type(Elf *elf, uint32_t type, GElf_Shdr *header)
{
    for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at)) && gelf_getshdr(at, header);)
        if (header->sh_type == type)
            return at;
    return NULL;
}

/* Empty if the symbol is not in code. */
static Text code_from(Elf *elf, size_t section_index, uint64_t address)
{
    Elf_Scn *section = elf_getscn(elf, section_index);
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR))
        return text_of("");
    const Text code = contents_of(section);
    const uint64_t offset = address - header.sh_addr;
    return offset < code.length ? text_skip(code, offset) : text_of("");
}

static CodeSymbols code_symbols(const Input *input)
{
    GElf_Shdr header = {0};
    Elf_Data *large_indexes =
        elf_getdata(section_of_type(input->elf, SHT_SYMTAB_SHNDX, &header), NULL);
    Elf_Data *table = elf_getdata(section_of_type(input->elf, SHT_SYMTAB, &header), NULL);
    CodeSymbols symbols = {0};
    const char *file = input->member;
    GElf_Sym entry;
    Elf32_Word large_index;
    for (int i = 0; gelf_getsymshndx(table, large_indexes, i, &entry, &large_index); i++) {
        const char *name = elf_strptr(input->elf, header.sh_link, entry.st_name);
        const int type = GELF_ST_TYPE(entry.st_info);
        const bool is_local = GELF_ST_BIND(entry.st_info) == STB_LOCAL;
        file = type == STT_FILE && name && !*input->member ? name : file;
        if (!name ||
            !(type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && !is_local)))
            continue;
        const size_t section = entry.st_shndx == SHN_XINDEX     ? large_index
                               : entry.st_shndx < SHN_LORESERVE ? entry.st_shndx
                                                                : SHN_UNDEF;
        const Text rest = code_from(input->elf, section, entry.st_value);
        if (rest.length)
            VEC_PUSH(symbols, (CodeSymbol){name, is_local ? file : input->member, section, rest,
                                           entry.st_size, is_local});
    }
    return symbols;
}

/* Of aliases, the best comes first. */
static int by_address(const void *left, const void *right)
{
    const CodeSymbol *a = left, *b = right;
    int order = compare_numbers((int64_t)a->section, (int64_t)b->section);
    order = order ? order : compare_numbers((int64_t)b->rest.length, (int64_t)a->rest.length);
    order = order ? order : !a->size - !b->size;
    order = order ? order : a->is_local - b->is_local;
    return order ? order : strcmp(a->name, b->name);
}

/* A symbol with no size reaches to the next. One that starts inside another is part of that. */
static void measure_symbols(const Input *input)
{
    const CodeSymbols symbols = code_symbols(input);
    VEC_SORT(symbols, by_address);
    for (uint32_t i = 0, next; i < symbols.count; i = next) {
        const CodeSymbol *symbol = &symbols.at[i];
        size_t reach = symbol->rest.length;
        for (next = i + 1; next < symbols.count && symbols.at[next].section == symbol->section;
             next++) {
            const size_t distance = symbol->rest.length - symbols.at[next].rest.length;
            if (distance && distance >= symbol->size) {
                reach = distance;
                break;
            }
        }
        add_function(
            input, symbol->name, symbol->source,
            (Text){symbol->rest.at, symbol->size && symbol->size < reach ? symbol->size : reach});
    }
    free(symbols.at);
}

static void measure_elf(Input *input)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(input->elf, &header))
        fatal("%s: not a program, library, object or archive", input->path);
    input->cpu = find_cpu(header.e_machine);
    if (!input->cpu)
        fatal("%s: for an unsupported CPU (ELF machine %u)", input->path, header.e_machine);
    if (!measure_plans(input))
        measure_symbols(input);
}

static void measure_archive(const Input *archive, int descriptor)
{
    Input input = *archive;
    for (Elf_Cmd next = ELF_C_READ; (input.elf = elf_begin(descriptor, next, archive->elf));) {
        const Elf_Arhdr *header = elf_getarhdr(input.elf);
        if (header && elf_kind(input.elf) == ELF_K_ELF) {
            input.member = header->ar_name;
            measure_elf(&input);
        }
        next = elf_next(input.elf);
        elf_end(input.elf);
    }
}

void measure_file(CodeSizes *sizes, const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0)
        fatal("%s: %s", path, strerror(errno));
    elf_version(EV_CURRENT);
    Input input = {sizes, path, elf_begin(descriptor, ELF_C_READ, NULL), .member = ""};
    const uint32_t before = sizes->count;
    if (elf_kind(input.elf) == ELF_K_AR)
        measure_archive(&input, descriptor);
    else
        measure_elf(&input);
    elf_end(input.elf);
    close(descriptor);
    if (sizes->count == before)
        fatal("%s: no functions found: it is stripped, holds no code, or is an object of -flto",
              path);
}
