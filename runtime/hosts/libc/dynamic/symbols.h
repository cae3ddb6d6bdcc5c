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

/* The core that a library of version 0.1.0 loads. */
#define RELEASED_CORE "libicc-runtime.so"

/* False if it has no DT_GNU_HASH. */
bool read_symbol_table(const Elf64_Dyn *entries, uintptr_t base, SymbolTable *table);

/* `loader` may be NULL. */
const struct link_map *find_library(const struct r_debug *loader, const char *soname);
/* glibc or musl. */
bool find_libc(const struct r_debug *loader, SymbolTable *libc);

/* musl has this pointer in place of _r_debug. */
extern struct r_debug *_dl_debug_addr __attribute__((weak));

/* Its default version, or NULL. */
const Elf64_Sym *find_symbol(const SymbolTable *table, const char *name);
uintptr_t symbol_address(const SymbolTable *table, const char *name);
size_t symbol_count(const SymbolTable *table);

#endif
