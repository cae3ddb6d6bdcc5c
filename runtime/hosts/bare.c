/* An executable without libc, or whose libc is counted code. The core starts at the first entry
 * check or routed system call. */
#pragma GCC visibility push(hidden) /* so that it can start before the GOT is filled */
#include "runtime/control/loading.h"
#include "runtime/control/requests.h"
#include "runtime/control/routes.h"
#include "runtime/control/start.h"
#include "runtime/core/settings.h"
#include "runtime/counting/attach.h"
#include "runtime/threads/thread.h"

#pragma GCC visibility pop

#include <linux/sched.h>

enum {
    HALT_SIGNAL = 33
};

extern const char _start[] __attribute__((weak));

extern const char own_data_end[] __attribute__((visibility("hidden")));

static uintptr_t auxiliary_value(const Elf64_auxv_t *entries, uint64_t type, uintptr_t otherwise)
{
    while (entries->a_type != AT_NULL && entries->a_type != type)
        entries++;
    return entries->a_type == type ? entries->a_un.a_val : otherwise;
}

/* In a static PIE nothing has applied the relocations yet, and perhaps nothing will. The runtime's
 * are in the GOT and in its data, which follow the dynamic section. */
static void relocate_runtime(const Elf64_auxv_t *entries)
{
    const Elf64_Phdr *segments = (const Elf64_Phdr *)auxiliary_value(entries, AT_PHDR, 0);
    const uintptr_t base = (uintptr_t)segments & -(uintptr_t)SMALLEST_PAGE_BYTES;
    static const volatile void *volatile itself = &itself;
    if (itself == &itself || !segments)
        return;
    const Elf64_Dyn *dynamic = NULL;
    for (size_t i = 0; i < auxiliary_value(entries, AT_PHNUM, 0); i++)
        if (segments[i].p_type == PT_DYNAMIC)
            dynamic = (const Elf64_Dyn *)(base + segments[i].p_vaddr);
    uintptr_t table = 0, count = 0;
    for (const Elf64_Dyn *at = dynamic; at && at->d_tag != DT_NULL; at++) {
        table = at->d_tag == DT_RELA ? at->d_un.d_ptr : table;
        count = at->d_tag == DT_RELACOUNT ? at->d_un.d_val : count;
    }
    const Elf64_Rela *relocations = (const Elf64_Rela *)(base + table);
    for (size_t i = 0; table && i < count; i++) {
        uintptr_t *place = (uintptr_t *)(base + relocations[i].r_offset);
        if ((uintptr_t)place > (uintptr_t)dynamic && (uintptr_t)place < (uintptr_t)own_data_end)
            *place = base + (uintptr_t)relocations[i].r_addend;
    }
}

static void start(char *const *environment, const Elf64_auxv_t *entries)
{
    const Host description = {.environment = environment,
                              .is_privileged = auxiliary_value(entries, AT_SECURE, true) != 0,
                              .hwcap2 = auxiliary_value(entries, AT_HWCAP2, 0),
                              .reserved_signals = signal_bit(HALT_SIGNAL),
                              .halt_signal = HALT_SIGNAL,
                              .main_stack = (uintptr_t)__builtin_frame_address(0)};
    start_core(&description);
    *own_image()->routes_calls = false;
    add_executable(own_image());
}

static void start_from_proc(void)
{
    Arena scratch = {0};
    static Elf64_auxv_t entries[64];
    read_file("/proc/self/auxv", (char *)entries, sizeof entries - sizeof *entries);
    relocate_runtime(entries);
    start(read_environment(&scratch, process_id()), entries);
    release(&scratch);
}

/* At the entry check of _start, the kernel's stack is untouched: the arguments, the environment and
 * the auxiliary vector, each ended by a zero. */
static bool start_from_stack(const uintptr_t *stack)
{
    enum {
        LONGEST_CHECK = 48,
        MOST_ARGUMENTS = 1 << 20
    };
    const uintptr_t *first = stack + 1 + ENTRY_CHECK_STACK_BYTES / sizeof *stack;
    if (stack[0] - (uintptr_t)_start > LONGEST_CHECK || *first > MOST_ARGUMENTS ||
        first[1 + *first])
        return false;
    char *const *environment = (char *const *)first + 2 + *first, *const *end = environment;
    while (*end)
        end++;
    relocate_runtime((const Elf64_auxv_t *)(end + 1));
    start(environment, (const Elf64_auxv_t *)(end + 1));
    return true;
}

void module_enter(const uintptr_t *stack)
{
    if (!threads && !(stack && start_from_stack(stack)))
        start_from_proc();
}

bool module_system_call(SystemCall *call)
{
    module_enter(NULL);
    return route_system_call(call);
}

/* For module.S. The first is NULL unless the call starts a thread that the core is to meet. */
Thread *before_clone(unsigned long flags, uintptr_t stack);
void after_clone(long result, Thread *reserved);

Thread *before_clone(unsigned long flags, uintptr_t stack)
{
    module_enter(NULL);
    return flags & CLONE_THREAD && stack ? reserve_thread() : NULL;
}

void after_clone(long result, Thread *reserved)
{
    if (result == 0)
        begin_thread(reserved);
    else if (result < 0)
        cancel_reservation(reserved);
}

uint64_t __icc_request(int request, const char *name)
{
    module_enter(NULL);
    return serve_request(request, name);
}
