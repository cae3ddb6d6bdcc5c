#include "runtime/hosts/libc/dynamic/redirect.h"

#include "runtime/hosts/libc/libc_hooks.h"

#include <sys/mman.h>

enum {
    MOST_HOOKS = 64,
    FILTER_SIZE = 1024,
};

typedef struct {
    uintptr_t from[MOST_HOOKS], to[MOST_HOOKS];
    const char *names[MOST_HOOKS];
    size_t count;
    bool is_late;
    bool may_be_hooked[FILTER_SIZE];
    bool has_failed;

    const struct dl_phdr_info *object; /* in hand */
    /* The pages last written to, and what they are to be afterwards. */
    uintptr_t start, end;
    int protection;
} Work;

SymbolTable libc, libpthread;

uintptr_t address_in_libc(const char *name)
{
    const uintptr_t address = libpthread.base ? symbol_address(&libpthread, name) : 0;
    return address ? address : symbol_address(&libc, name);
}

static size_t filter_index(uintptr_t address)
{
    return address / 16 % FILTER_SIZE;
}

/* The hook for a function of libc, or 0. */
static uintptr_t hook_for(const Work *work, uintptr_t address)
{
    for (size_t i = 0; work->may_be_hooked[filter_index(address)] && i < work->count; i++)
        if (work->from[i] == address)
            return work->to[i];
    return 0;
}

static void close_pages(Work *work)
{
    if (work->end && !(work->protection & PROT_WRITE))
        KERNEL(mprotect, work->start, work->end - work->start, work->protection);
    work->start = work->end = 0;
}

static uintptr_t page_of(uintptr_t address)
{
    return address & -__getauxval(AT_PAGESZ);
}

/* The loader has made the whole pages of PT_GNU_RELRO read-only, in a writable segment. */
static void find_pages(Work *work, uintptr_t place)
{
    for (size_t i = 0; i < work->object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &work->object->dlpi_phdr[i];
        const uintptr_t start = work->object->dlpi_addr + segment->p_vaddr;
        const uintptr_t end = start + segment->p_memsz;
        if (segment->p_type == PT_GNU_RELRO && place >= page_of(start) && place < page_of(end)) {
            work->start = page_of(start);
            work->end = page_of(end);
            work->protection = PROT_READ;
            return;
        }
        if (segment->p_type == PT_LOAD && place >= start && place < end) {
            const bool is_writable = segment->p_flags & PF_W;
            work->start = page_of(is_writable ? place : start);
            work->end = page_of(is_writable ? place : end - 1) + __getauxval(AT_PAGESZ);
            work->protection = PROT_READ | (is_writable ? PROT_WRITE : 0) |
                               (segment->p_flags & PF_X ? PROT_EXEC : 0);
        }
    }
}

static void store(Work *work, void *place, uintptr_t value)
{
    if ((uintptr_t)place - work->start >= work->end - work->start) {
        close_pages(work);
        find_pages(work, (uintptr_t)place);
        if (!(work->protection & PROT_WRITE) &&
            KERNEL(mprotect, work->start, work->end - work->start, work->protection | PROT_WRITE))
            work->end = work->start = 0;
    }
    if (work->end)
        memcpy(place, &value, sizeof value);
    else
        work->has_failed = true;
}

static void redirect_symbols(Work *work, const SymbolTable *table)
{
    Elf64_Sym *const end = table->symbols + symbol_count(table);
    for (Elf64_Sym *symbol = table->symbols; symbol < end; symbol++) {
        const uintptr_t hook = hook_for(work, table->base + symbol->st_value);
        if (hook && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC)
            store(work, &symbol->st_value, hook - table->base);
    }
}

static void redirect_words(Work *work, uintptr_t table, size_t first, size_t bytes)
{
    const Elf64_Rela *relocations = (const Elf64_Rela *)table;
    for (size_t i = first; i < bytes / sizeof *relocations; i++) {
        if (!is_address_relocation(ELF64_R_TYPE(relocations[i].r_info)))
            continue;
        void *place = (void *)(work->object->dlpi_addr + relocations[i].r_offset);
        uintptr_t address;
        __builtin_memcpy(&address, place, sizeof address);
        const uintptr_t hook = hook_for(work, address);
        if (hook)
            store(work, place, hook);
    }
}

static bool stands_before_libc(const Work *work, const Elf64_Dyn *entries)
{
    SymbolTable table;
    bool has_name = false;
    if (read_symbol_table(entries, work->object->dlpi_addr, &table))
        for (size_t i = 0; i < work->count && !has_name; i++)
            has_name = find_symbol(&table, work->names[i]) != NULL;
    return has_name;
}

/* A sanitizer or a preloaded library keeps what dlsym() has told it in a variable. */
static void redirect_variables(Work *work)
{
    enum {
        LARGEST_SEARCH = 64 * 1024 * 1024
    };
    for (size_t i = 0; i < work->object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &work->object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
            continue;
        const uintptr_t start = work->object->dlpi_addr + segment->p_vaddr;
        const uintptr_t end =
            start + (segment->p_memsz < LARGEST_SEARCH ? segment->p_memsz : LARGEST_SEARCH);
        for (uintptr_t *word = (uintptr_t *)((start + 7) & ~(uintptr_t)7);
             (uintptr_t)(word + 1) <= end; word++)
            if (*word && hook_for(work, *word))
                store(work, word, hook_for(work, *word));
    }
}

static int redirect_object(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    Work *work = context;
    const uintptr_t base = object->dlpi_addr;
    work->object = object;
    for (size_t i = 0;
         i < object->dlpi_phnum && base != libc.base && (!base || base != libpthread.base); i++) {
        if (object->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        const Elf64_Dyn *entries = (const Elf64_Dyn *)(base + object->dlpi_phdr[i].p_vaddr);
        redirect_words(work, dynamic_address(entries, DT_RELA, base),
                       dynamic_value(entries, DT_RELACOUNT), dynamic_value(entries, DT_RELASZ));
        redirect_words(work, dynamic_address(entries, DT_JMPREL, base), 0,
                       dynamic_value(entries, DT_PLTRELSZ));
        if (work->is_late && stands_before_libc(work, entries))
            redirect_variables(work);
    }
    close_pages(work);
    return 0;
}

static int redirect_libc(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    Work *work = context;
    const bool is_libpthread = libpthread.base && object->dlpi_addr == libpthread.base;
    if (object->dlpi_addr != libc.base && !is_libpthread)
        return 0;
    work->object = object;
    redirect_symbols(work, is_libpthread ? &libpthread : &libc);
    close_pages(work);
    return 0;
}

static void add_hook(Work *work, const Hook *hook, const SymbolTable *table)
{
    const uintptr_t address = table->base ? symbol_address(table, hook->name) : 0;
    if (!address || work->count == MOST_HOOKS)
        return;
    memcpy(hook->real, &address, sizeof address);
    work->may_be_hooked[filter_index(address)] = true;
    work->names[work->count] = hook->name;
    work->from[work->count] = address;
    work->to[work->count++] = (uintptr_t)hook->hook;
}

bool redirect(const Hook *const *lists, bool is_late)
{
    Work work = {.is_late = is_late};
    for (; *lists; lists++)
        for (const Hook *hook = *lists; hook->name; hook++) {
            add_hook(&work, hook, &libc);
            add_hook(&work, hook, &libpthread);
        }
    /* The table comes first, as another thread may be binding a call from it. */
    LIBC(dl_iterate_phdr)(redirect_libc, &work);
    if (!work.has_failed)
        LIBC(dl_iterate_phdr)(redirect_object, &work);
    return !work.has_failed && work.count < MOST_HOOKS;
}
