#include "runtime/hosts/glibc/dynamic/symbols.h"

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

bool find_libc(const struct r_debug *loader, SymbolTable *libc)
{
    for (const struct link_map *at = loader ? loader->r_map : NULL; at; at = at->l_next) {
        const Elf64_Dyn *entries = at->l_ld;
        const uintptr_t name = entries ? dynamic_value(entries, DT_SONAME) : 0, base = at->l_addr;
        const char *names = name ? (const char *)dynamic_address(entries, DT_STRTAB, base) : NULL;
        if (!names || strcmp(names + name, "libc.so.6") != 0)
            continue;
        *libc = (SymbolTable){base,
                              (uintptr_t)entries,
                              (Elf64_Sym *)dynamic_address(entries, DT_SYMTAB, base),
                              names,
                              (const uint16_t *)dynamic_address(entries, DT_VERSYM, base),
                              (const uint32_t *)dynamic_address(entries, DT_GNU_HASH, base)};
        return libc->hash != NULL;
    }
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
    for (uint32_t i = hashes.buckets[hash % hashes.bucket_count]; i >= hashes.first_symbol; i++) {
        if ((hashes.chains[i] | 1) == (hash | 1) &&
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
