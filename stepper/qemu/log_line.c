#include "stepper/qemu/log_line.h"

#include "support/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool starts(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

/* 0 if `key` is null, or is not there. */
static uint64_t number_after(const char *text, const char *key, int base)
{
    const char *at = key ? strstr(text, key) : NULL;
    return at ? strtoull(at + strlen(key), NULL, base) : 0;
}

/* Trace THREAD: HOST-ADDRESS [BASE/ADDRESS/FLAGS/COMPILE-FLAGS] SYMBOL */
static LogLine parse_block(const char *text)
{
    const char *address = strchr(text, '/');
    const char *flags = address ? strchr(address + 1, '/') : NULL;
    if (!flags)
        return (LogLine){.kind = LINE_OTHER};
    return (LogLine){LINE_BLOCK, number_after(text, " ", 10), number_after(address, "/", 16),
                     (uint32_t)number_after(flags + 1, "/", 16)};
}

LogLine parse_log_line(const char *text)
{
    /* How each starts, and what comes before each of its fields. */
    static const struct {
        const char *start;
        LineKind kind;
        const char *thread, *address, *number;
    } forms[] = {
        {"Stopped execution of TB chain before ", LINE_STOPPED, .address = "["},
        {"guest_base ", LINE_BASE, .address = "0x"},
        {"IN:", .kind = LINE_TRANSLATING},
        {"0x", LINE_LISTED, .address = "0x"},
        {" PC=", LINE_PC, .address = "PC="},
        {"X29=", LINE_SP, .address = "SP="},
        {"CPU Reset ", LINE_NEW_THREAD, .thread = "(CPU "},
        {"guest_cpu_reset ", LINE_RECORD, .thread = "cpu="},
        {"guest_cpu_exit ", LINE_THREAD_END, .thread = "cpu="},
        {"user_queue_signal ", LINE_FAULT, "env=", .number = " signal "},
        {"user_setup_", LINE_HANDLER, "env=", .address = "frame_addr="},
        {"user_do_rt_sigreturn ", LINE_SIGRETURN, "env=", .address = "frame_addr="},
    };
    if (starts(text, "Trace "))
        return parse_block(text);
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (starts(text, forms[i].start))
            return (LogLine){forms[i].kind, number_after(text, forms[i].thread, 0),
                             number_after(text, forms[i].address, 16),
                             (uint32_t)number_after(text, forms[i].number, 10)};
    return (LogLine){.kind = LINE_OTHER};
}
