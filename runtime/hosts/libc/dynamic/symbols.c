#include "runtime/hosts/libc/dynamic/symbols.h"

enum {
    HIDDEN_VERSION = 0x8000
};

/* The parts of a DT_GNU_HASH table. A chain is indexed by symbol, and ends with an odd word. */
typedef struct {
    uint32_t bucket_count, first_symbol;
    const uint32_t *buckets, *chains;
} HashTable;

uintptr_t dynamic_value(const Elf64_Dyn *entries, int64_t tag)
{
    while (entries->d_tag != DT_NULL && entries->d_tag != tag)
        entries++;
    return entries->d_tag == tag ? entries->d_un.d_val : 0;
}

uintptr_t dynamic_address(const Elf64_Dyn *entries, int64_t tag, uintptr_t base)
{
    /* The loader adds the base to some of them. */
    const uintptr_t value = dynamic_value(entries, tag);
    return value && value < base ? base + value : value;
}

const struct link_map *find_library(const struct r_debug *loader, const char *soname)
{
    for (const struct link_map *at = loader ? loader->r_map : NULL; at; at = at->l_next) {
        const uintptr_t name = at->l_ld ? dynamic_value(at->l_ld, DT_SONAME) : 0;
        const char *strings =
            name ? (const char *)dynamic_address(at->l_ld, DT_STRTAB, at->l_addr) : NULL;
        if (strings && strcmp(strings + name, soname) == 0)
            return at;
    }
    return NULL;
}

bool read_symbol_table(const Elf64_Dyn *entries, uintptr_t base, SymbolTable *table)
{
    *table = (SymbolTable){base,
                           (uintptr_t)entries,
                           (Elf64_Sym *)dynamic_address(entries, DT_SYMTAB, base),
                           (const char *)dynamic_address(entries, DT_STRTAB, base),
                           (const uint16_t *)dynamic_address(entries, DT_VERSYM, base),
                           (const uint32_t *)dynamic_address(entries, DT_GNU_HASH, base)};
    return table->hash != NULL;
}

bool find_libc(const struct r_debug *loader, SymbolTable *libc)
{
    const struct link_map *library = find_library(loader, "libc.so.6");
    if (library)
        return read_symbol_table(library->l_ld, library->l_addr, libc);
    /* musl has many names, but is its own loader. */
    for (library = loader ? loader->r_map : NULL; library; library = library->l_next)
        if (library->l_addr == loader->r_ldbase && library->l_ld &&
            read_symbol_table(library->l_ld, library->l_addr, libc))
            return find_symbol(libc, "_dl_debug_addr") != NULL;
    return false;
}

static HashTable hash_table(const SymbolTable *table)
{
    const uint32_t *words = table->hash, *buckets = words + 4 + 2 * (size_t)words[2];
    return (HashTable){words[0], words[1], buckets, buckets + words[0] - words[1]};
}

const Elf64_Sym *find_symbol(const SymbolTable *table, const char *name)
{
    const HashTable hashes = hash_table(table);
    uint32_t hash = 5381;
    for (const char *c = name; *c; c++)
        hash = hash * 33 + (unsigned char)*c;
    for (uint32_t i = hashes.buckets[hash % hashes.bucket_count]; i && i >= hashes.first_symbol;
         i++) {
        if ((hashes.chains[i] | 1) == (hash | 1) && table->symbols[i].st_shndx != SHN_UNDEF &&
            !(table->versions && table->versions[i] & HIDDEN_VERSION) &&
            strcmp(table->names + table->symbols[i].st_name, name) == 0)
            return &table->symbols[i];
        if (hashes.chains[i] & 1)
            break;
    }
    return NULL;
}

uintptr_t symbol_address(const SymbolTable *table, const char *name)
{
    const Elf64_Sym *symbol = find_symbol(table, name);
    return symbol ? table->base + symbol->st_value : 0;
}

size_t symbol_count(const SymbolTable *table)
{
    const HashTable hashes = hash_table(table);
    uint32_t last = 0;
    for (uint32_t i = 0; i < hashes.bucket_count; i++)
        last = hashes.buckets[i] > last ? hashes.buckets[i] : last;
    while (!(hashes.chains[last] & 1))
        last++;
    return last + 1;
}
