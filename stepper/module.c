#include "stepper/module.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const char *name;
    GElf_Sym entry;
} Symbol;

typedef VEC(Symbol) Symbols;

static bool is_typed(const GElf_Sym *entry)
{
    return GELF_ST_TYPE(entry->st_info) == STT_FUNC ||
           GELF_ST_TYPE(entry->st_info) == STT_GNU_IFUNC;
}

/* Hand-written code often gives a function nothing but `.globl`. */
static bool starts_function(const GElf_Sym *entry)
{
    return is_typed(entry) || (GELF_ST_TYPE(entry->st_info) == STT_NOTYPE &&
                               GELF_ST_BIND(entry->st_info) != STB_LOCAL);
}

/* By address; of aliases, the one that says most comes first. */
static int compare_symbols(const void *left, const void *right)
{
    const Symbol *a = left, *b = right;
    if (a->entry.st_value != b->entry.st_value)
        return a->entry.st_value < b->entry.st_value ? -1 : 1;
    if (a->entry.st_size != b->entry.st_size)
        return a->entry.st_size > b->entry.st_size ? -1 : 1;
    if (GELF_ST_TYPE(a->entry.st_info) != GELF_ST_TYPE(b->entry.st_info))
        return GELF_ST_TYPE(a->entry.st_info) == STT_FUNC ? -1 : 1;
    const size_t a_prefix = strspn(a->name, "_"), b_prefix = strspn(b->name, "_");
    if (a_prefix != b_prefix)
        return a_prefix < b_prefix ? -1 : 1;
    return strcmp(a->name, b->name);
}

static Elf_Scn *find_section(Elf *elf, GElf_Word type)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == type)
            return section;
    return NULL;
}

static Symbols read_symbols(Elf *elf)
{
    Symbols symbols = {0};
    Elf_Scn *table = find_section(elf, SHT_SYMTAB);
    if (!table)
        table = find_section(elf, SHT_DYNSYM);
    GElf_Shdr header;
    if (!gelf_getshdr(table, &header))
        return symbols;
    Elf_Data *data = elf_getdata(table, NULL);
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(elf, header.sh_link, entry.st_name);
        if (name && *name && entry.st_shndx != SHN_UNDEF)
            VEC_PUSH(symbols, (Symbol){name, entry});
    }
    if (symbols.count)
        qsort(symbols.at, symbols.count, sizeof *symbols.at, compare_symbols);
    return symbols;
}

static const CodeSection *section_at(const Module *module, uint64_t address)
{
    VEC_EACH(section, module->sections)
        if (address - section->rest.address < section->size)
            return section;
    return NULL;
}

static void add_label(Module *module, const Symbol *symbol)
{
    const uint32_t known = names_find(&module->label_index, text_of(symbol->name));
    if (known != NO_INDEX) {
        Label *label = &module->labels.at[known];
        label->has_namesake |= label->address != symbol->entry.st_value;
        return;
    }
    const Label label = {format_string("%s", symbol->name), symbol->entry.st_value, false};
    *names_slot(&module->label_index, text_of(label.name)) = module->labels.count;
    VEC_PUSH(module->labels, label);
}

const Label *module_find_label(const Module *module, const char *name)
{
    const uint32_t index = names_find(&module->label_index, text_of(name));
    return index == NO_INDEX ? NULL : &module->labels.at[index];
}

static void read_functions(Module *module, Elf *elf)
{
    const Symbols symbols = read_symbols(elf);
    uint64_t sized_end = 0;
    VEC_EACH(symbol, symbols) {
        const uint64_t address = symbol->entry.st_value, size = symbol->entry.st_size;
        const CodeSection *section = section_at(module, address);
        if (section && GELF_ST_TYPE(symbol->entry.st_info) != STT_TLS)
            add_label(module, symbol);
        const bool is_alias =
            module->functions.count && VEC_LAST(module->functions).address == address;
        const bool is_inner_label = address < sized_end && !is_typed(&symbol->entry);
        if (!section || !starts_function(&symbol->entry) || is_alias || is_inner_label)
            continue;
        sized_end = address + size;
        VEC_PUSH(module->functions, (Function){.symbol = format_string("%s", symbol->name),
                                               .address = address,
                                               .end = size ? sized_end : section->rest.end,
                                               .is_named = true});
    }
    free(symbols.at);
}

static void read_sections(Module *module, Elf *elf)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names))
        return;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR))
            continue;
        const char *name = elf_strptr(elf, names, header.sh_name);
        const Function rest = {.symbol = format_string("(%s)", name ? name : "unknown"),
                               .address = header.sh_addr,
                               .end = header.sh_addr + header.sh_size};
        VEC_PUSH(module->sections, (CodeSection){header.sh_offset, header.sh_size, rest});
    }
}

/* A module that cannot be read is still counted, with no names. */
static void read_module(Module *module)
{
    const int file = module->path[0] == '/' ? open(module->path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    read_sections(module, elf);
    read_functions(module, elf);
    elf_end(elf);
    close(file);
}

static bool is_within(const char *path, const char *root)
{
    const size_t length = strlen(root);
    return !strncmp(path, root, length) &&
           (!path[length] || path[length] == '/' || root[length - 1] == '/');
}

bool modules_choose(const Modules *modules, const char *path)
{
    VEC_EACH(root, modules->only)
        if (is_within(path, *root))
            return true;
    return !modules->only.count;
}

Module *modules_get(Modules *modules, const char *path)
{
    VEC_EACH(known, modules->modules)
        if (!strcmp((*known)->path, path))
            return *known;
    Module *module = NEW(Module, 1);
    module->path = format_string("%s", path);
    module->rest.symbol = "(unknown)";
    module->is_chosen = modules_choose(modules, path);
    if (module->is_chosen)
        read_module(module);
    VEC_PUSH(modules->modules, module);
    return module;
}

Function *module_function_at(const Module *module, uint64_t address)
{
    uint32_t low = 0, high = module->functions.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (module->functions.at[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low && address < module->functions.at[low - 1].end)
        return &module->functions.at[low - 1];
    return NULL;
}

static Text key_of(const uint64_t *file_offset)
{
    return (Text){(const char *)file_offset, sizeof *file_offset};
}

Site *module_find_site(const Module *module, uint64_t file_offset)
{
    const uint32_t index = names_find(&module->site_index, key_of(&file_offset));
    return index == NO_INDEX ? NULL : module->sites.at[index];
}

Site *module_add_site(Module *module, uint64_t file_offset)
{
    Site *site = NEW(Site, 1);
    *site = (Site){.module = module,
                   .file_offset = file_offset,
                   .address = file_offset,
                   .function = &module->rest};
    VEC_EACH(section, module->sections) {
        if (file_offset - section->file_offset < section->size) {
            site->address = section->rest.address + (file_offset - section->file_offset);
            Function *function = module_function_at(module, site->address);
            site->function = function ? function : &section->rest;
        }
    }
    *names_slot(&module->site_index, key_of(&site->file_offset)) = module->sites.count;
    VEC_PUSH(module->sites, site);
    return site;
}
