/* A shared library. It joins the process's core, or else loads the one that it carries. */
#include "format/plan.h"
#include "runtime/hosts/libc/dynamic/symbols.h"
#include "runtime/hosts/libc/library/guest.h"
#include "runtime/module/image.h"
#include "runtime/module/note.h"

#include <sys/single_threaded.h>
#include <unistd.h>

/* The library may be linked without libc. */
unsigned long __getauxval(unsigned long type) __attribute__((weak));
#pragma weak _r_debug
#pragma weak __libc_single_threaded
#pragma weak __environ

void __icc_enter(void) __attribute__((visibility("hidden")));

static const Core *_Atomic core;
static Image *image;

static const struct r_debug *find_loader(void)
{
    return &_dl_debug_addr ? _dl_debug_addr : &_r_debug;
}

/* 0 if there is no libc to ask. */
static uintptr_t auxiliary_value(unsigned long type)
{
    SymbolTable musl;
    if (__getauxval)
        return __getauxval(type);
    return find_libc(find_loader(), &musl)
               ? ((__typeof__(__getauxval) *)symbol_address(&musl, "getauxval"))(type)
               : 0;
}

static const Core *core_in_notes(const char *next, const char *end)
{
    while (next + sizeof(Elf64_Nhdr) <= end) {
        const Elf64_Nhdr *note = (const Elf64_Nhdr *)next;
        const char *name = (const char *)(note + 1);
        const char *content = name + ((note->n_namesz + 3) & ~3U);
        if (note->n_type == CORE_NOTE_VERSION && note->n_namesz == sizeof CORE_NOTE_NAME &&
            strcmp(name, CORE_NOTE_NAME) == 0)
            return (const Core *)icc_resolve((const IccRelative *)content);
        next = content + ((note->n_descsz + 3) & ~3U);
    }
    return NULL;
}

static const Core *core_in_segments(uintptr_t base, const Elf64_Phdr *segments, size_t count)
{
    const Core *found = NULL;
    for (const Elf64_Phdr *at = segments; at < segments + count && !found; at++) {
        const char *start = (const char *)(base + at->p_vaddr);
        if (at->p_type == PT_PHDR)
            base = (uintptr_t)segments - at->p_vaddr;
        if (at->p_type == PT_NOTE)
            found = core_in_notes(start, start + at->p_memsz);
    }
    return found;
}

static const Core *core_of_executable(void)
{
    const Elf64_Phdr *segments = (const Elf64_Phdr *)auxiliary_value(AT_PHDR);
    if (!segments)
        return NULL;
    /* A static executable may have no PT_PHDR. Its first segment then starts with its header. */
    const uintptr_t header = (uintptr_t)segments & -(uintptr_t)SMALLEST_PAGE_BYTES;
    return core_in_segments(header - segments->p_vaddr, segments, auxiliary_value(AT_PHNUM));
}

static const Core *core_at(uintptr_t base)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)base;
    return core_in_segments(base, (const Elf64_Phdr *)(base + header->e_phoff), header->e_phnum);
}

/* The guest has hooked _exit, so libc's symbol for that leads into it. */
static const Core *core_of_guest(void)
{
    SymbolTable libc;
    uintptr_t page = find_libc(find_loader(), &libc) ? symbol_address(&libc, "_exit") : 0;
    if (!page || (page >= libc.base && page < libc.code_end))
        return NULL;
    page &= -(uintptr_t)SMALLEST_PAGE_BYTES;
    while (memcmp((const void *)page, ELFMAG, SELFMAG) != 0)
        page -= SMALLEST_PAGE_BYTES;
    return core_at(page);
}

static const char *own_path(void)
{
    const struct r_debug *volatile loader = find_loader();
    for (const struct link_map *at = loader ? loader->r_map : NULL; at; at = at->l_next)
        if (at->l_ld == _DYNAMIC)
            return at->l_name;
    return "(library)";
}

static bool join_core(void)
{
    const Core *found = core_of_executable();
    found = found ? found : core_of_guest();
    const struct link_map *released = found ? NULL : find_library(find_loader(), RELEASED_CORE);
    found = released ? core_at(released->l_addr) : found;
    if (!found)
        return false;
    image = own_image();
    found->add(image, own_path());
    core = found;
    return true;
}

static bool load_core(char *const *environment)
{
    GuestStart *start_guest = load_guest();
    return start_guest && start_guest(find_loader(), environment, &__libc_single_threaded);
}

static void start(int argc, char **argv, char **environment)
{
    static const char failure[] = "icc: a library is not counted: its runtime cannot start here\n";
    (void)argc;
    (void)argv;
    /* musl gives a constructor no arguments. */
    if (core || join_core() ||
        (load_core(&_dl_debug_addr ? __environ : environment) && join_core())) {
        core->enter(image);
        return;
    }
    *own_image()->checks_entries = 0;
    KERNEL(write, STDERR_FILENO, failure, sizeof failure - 1);
}

static void finish(void)
{
    if (core)
        core->close(image);
}

/* The first of the library's constructors, and the last of its destructors. */
__attribute__((used, section(".init_array.00000"))) static void (*const starter)(int, char **,
                                                                                 char **) = start;
__attribute__((used, section(".fini_array.00000"))) static void (*const finisher)(void) = finish;

/* An ifunc resolver runs before start(), perhaps before libc works. At distance 0 it can count in
 * the section itself. Any other distance comes from a core, so libc is ready. */
void module_enter(const uintptr_t *stack)
{
    (void)stack;
    if (core || (counter_distance() != 0 && join_core()))
        core->enter(image);
    else if (DISTANCE_GOES_WITH_THREAD_POINTER)
        set_counter_distance(0); /* it was left over in the thread's stack */
}

bool module_system_call(SystemCall *call)
{
    return core && core->route(call);
}

uint64_t __icc_request(int request, const char *name)
{
    /* The caller may be uncounted code, with no entry check of its own. */
    if (core && *image->checks_entries)
        __icc_enter();
    return core ? core->request(request, name) : 0;
}
