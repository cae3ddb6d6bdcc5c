/* musl has no handler that runs after the destructors, or that is told the status. But every exit
 * ends in its _Exit(), which never returns, so the start of that code can become a jump. */
#include "runtime/hosts/libc/dynamic/musl_exit.h"

#include "runtime/hosts/libc/dynamic/redirect.h"
#include "runtime/results/report.h"

#include <sys/mman.h>

static _Noreturn void exit_with_report(int status)
{
    report_here(ICC_ENDING_EXIT, status);
    for (;;)
        KERNEL(exit_group, status);
}

bool hook_musl_exit(void)
{
    const struct __attribute__((packed)) {
        uint16_t load; /* movabs $target, %rax */
        uintptr_t target;
        uint16_t jump; /* jmp *%rax */
    } code = {0xb848, (uintptr_t)exit_with_report, 0xe0ff};
    const Elf64_Sym *symbol = find_symbol(&libc, "_Exit");
    if ((int)CPU_MACHINE != EM_X86_64 || !symbol || symbol->st_size < sizeof code)
        return false;
    const uintptr_t start = libc.base + symbol->st_value, page = start & -(uintptr_t)PAGE_BYTES;
    const size_t size = start + sizeof code - page;
    if (KERNEL(mprotect, page, size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    memcpy((void *)start, &code, sizeof code);
    KERNEL(mprotect, page, size, PROT_READ | PROT_EXEC);
    return true;
}
