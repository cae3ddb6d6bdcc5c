/* The dynamic sections of loaded objects, read without the loader's help. */
#ifndef ICC_RUNTIME_SYMBOLS_H
#define ICC_RUNTIME_SYMBOLS_H

#include "runtime/system/kernel.h"

#include <link.h>

/* Both give 0 if there is no such entry. `base` is where the object is loaded. */
uintptr_t dynamic_value(const Elf64_Dyn *entries, int64_t tag);
uintptr_t dynamic_address(const Elf64_Dyn *entries, int64_t tag, uintptr_t base);

typedef struct {
    uintptr_t base, code_end;
    Elf64_Sym *symbols;
    const char *names;
    const uint16_t *versions;
    const uint32_t *hash;
} SymbolTable;

/* `loader` may be NULL. */
bool find_libc(const struct r_debug *loader, SymbolTable *libc);

/* Its default version, or NULL. */
const Elf64_Sym *find_symbol(const SymbolTable *table, const char *name);
uintptr_t symbol_address(const SymbolTable *table, const char *name);
size_t symbol_count(const SymbolTable *table);

#endif
