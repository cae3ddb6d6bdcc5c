/* dlopen() would need a file, and would call the program's malloc(). And a core that ran inside the
 * library would keep that from ever being unloaded. */
#include "runtime/hosts/libc/dynamic/symbols.h"
#include "runtime/hosts/libc/library/guest.h"
#include "runtime/system/arena.h"

#include <sys/mman.h>

extern const Elf64_Ehdr guest_file __attribute__((visibility("hidden")));

/* Where a process may not make memory executable, it may still map a file so. */
static bool make_executable(char *code, size_t size)
{
    if (KERNEL(mprotect, code, size, PROT_READ | PROT_EXEC) == 0)
        return true;
    const long file = KERNEL(memfd_create, "icc-runtime", MFD_CLOEXEC);
    const bool is_mapped =
        file >= 0 && KERNEL(write, file, code, size) == (long)size &&
        KERNEL(mmap, code, size, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, file, 0) >= 0;
    if (file >= 0)
        KERNEL(close, file);
    return is_mapped;
}

/* All that it has are relative. */
static void relocate(uintptr_t base, const Elf64_Dyn *entries)
{
    const Elf64_Rela *relocations = (const Elf64_Rela *)(base + dynamic_value(entries, DT_RELA));
    for (size_t i = 0; i < dynamic_value(entries, DT_RELACOUNT); i++)
        *(uintptr_t *)(base + relocations[i].r_offset) = base + (uintptr_t)relocations[i].r_addend;
}

GuestStart *load_guest(void)
{
    const char *file = (const char *)&guest_file;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(file + guest_file.e_phoff);
    const Elf64_Phdr *end = segments + guest_file.e_phnum;
    size_t size = 0, code_size = 0;
    for (const Elf64_Phdr *at = segments; at < end; at++) {
        if (at->p_type == PT_LOAD)
            size = at->p_vaddr + at->p_memsz;
        if (at->p_type == PT_LOAD && at->p_flags & PF_X)
            code_size = size;
    }
    char *base = map_pages(size);
    if (!base)
        return NULL;
    /* The segments that are loaded come first. */
    for (const Elf64_Phdr *at = segments; at < end; at++) {
        if (at->p_type == PT_LOAD)
            memcpy(base + at->p_vaddr, file + at->p_offset, at->p_filesz);
        if (at->p_type == PT_DYNAMIC)
            relocate((uintptr_t)base, (const Elf64_Dyn *)(base + at->p_vaddr));
    }
    return make_executable(base, code_size) ? (GuestStart *)((uintptr_t)base + guest_file.e_entry)
                                            : NULL;
}
