/* An executable without libc, or whose libc is counted code. The core starts at the first entry
 * check or routed system call. */
#include "runtime/control/loading.h"
#include "runtime/control/requests.h"
#include "runtime/control/routes.h"
#include "runtime/control/start.h"
#include "runtime/core/settings.h"
#include "runtime/counting/attach.h"
#include "runtime/threads/thread.h"

#include <linux/sched.h>

enum {
    HALT_SIGNAL = 33
};

extern const char _start[] __attribute__((weak));

#pragma GCC visibility push(hidden)
extern const Elf64_Dyn _DYNAMIC[] __attribute__((weak));
extern const char __ehdr_start[] __attribute__((weak)), own_data_end[];
#pragma GCC visibility pop

/* In a static PIE nothing has applied the relocations yet, and perhaps nothing will. The runtime's
 * are in the GOT and in its data, which lie between these two symbols. */
static void relocate_runtime(void)
{
    const uintptr_t base = (uintptr_t)__ehdr_start;
    uintptr_t table = 0, count = 0;
    for (const Elf64_Dyn *at = _DYNAMIC; at && at->d_tag != DT_NULL; at++) {
        table = at->d_tag == DT_RELA ? at->d_un.d_ptr : table;
        count = at->d_tag == DT_RELACOUNT ? at->d_un.d_val : count;
    }
    const Elf64_Rela *relocations = (const Elf64_Rela *)(table < base ? base + table : table);
    for (size_t i = 0; i < count; i++) {
        uintptr_t *place = (uintptr_t *)(base + relocations[i].r_offset);
        if ((uintptr_t)place > (uintptr_t)_DYNAMIC && (uintptr_t)place < (uintptr_t)own_data_end &&
            *place < base)
            *place = base + (uintptr_t)relocations[i].r_addend;
    }
}

static void start(char *const *environment, const Elf64_auxv_t *entries)
{
    Host description = {.environment = environment,
                        .is_privileged = true,
                        .reserved_signals = signal_bit(HALT_SIGNAL),
                        .halt_signal = HALT_SIGNAL,
                        .main_stack = (uintptr_t)__builtin_frame_address(0)};
    for (; entries->a_type != AT_NULL; entries++) {
        if (entries->a_type == AT_SECURE)
            description.is_privileged = entries->a_un.a_val != 0;
        if (entries->a_type == AT_HWCAP2)
            description.hwcap2 = entries->a_un.a_val;
    }
    start_core(&description);
    *own_image()->routes_calls = false;
    add_executable(own_image());
}

static void start_from_proc(void)
{
    Arena scratch = {0};
    Elf64_auxv_t entries[64] = {0};
    read_file("/proc/self/auxv", (char *)entries, sizeof entries - sizeof *entries);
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
    start(environment, (const Elf64_auxv_t *)(end + 1));
    return true;
}

void module_enter(const uintptr_t *stack)
{
    static bool has_started;
    if (has_started)
        return;
    has_started = true;
    relocate_runtime();
    if (!stack || !start_from_stack(stack))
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
