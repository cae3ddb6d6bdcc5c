#include "runtime/hosts/libc/dynamic/dynamic.h"

#include "runtime/control/start.h"
#include "runtime/core/reasons.h"
#include "runtime/core/settings.h"
#include "runtime/hosts/libc/dynamic/musl_exit.h"
#include "runtime/hosts/libc/dynamic/redirect.h"
#include "runtime/hosts/libc/libc_hooks.h"
#include "runtime/results/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

/* pthread_atfork() and at_quick_exit() would tie the handlers to a module's destructors. */
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void), void *dso);
int __cxa_at_quick_exit(void (*handler)(void *, int), void *dso);

static const struct r_debug *loader;
static bool awaits_destructors, misses_late_threads;

/* What libc_hooks.c needs of libc. A static program links the real ones. */

int *__errno_location(void)
{
    return LIBC(__errno_location)();
}

unsigned long __getauxval(unsigned long type)
{
    return LIBC(getauxval)(type);
}

void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*function)(void *),
                           void *argument)
{
    LIBC(_pthread_cleanup_push)(buffer, function, argument);
}

void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int executes)
{
    LIBC(_pthread_cleanup_pop)(buffer, executes);
}

/* An executable registers this before libc registers the loader's destructors, so that it runs
 * after them. A plugin comes too late for that, and registers it again from its own destructor. */
static void finish(int status, void *unused)
{
    (void)unused;
    bool is_loaded = false, is_mapped_still = false;
    EACH_MODULE(module) {
        is_loaded |= module->state == MODULE_LOADED;
        is_mapped_still |= has_report_to_make() && is_mapped(module);
    }
    awaits_destructors = host.is_plain && is_loaded;
    if (awaits_destructors)
        return;
    /* This is exit()'s own next step: it closes nothing, and waits for no stream's lock. Doing it
     * now counts the program's stream callbacks, and puts the summary after its output. */
    if (is_mapped_still || (!host.is_plain && has_report_to_make()))
        LIBC(fcloseall)();
    report_here(ICC_ENDING_EXIT, status);
}

static void note_library_end(void)
{
    if (awaits_destructors)
        LIBC(on_exit)(finish, NULL);
    awaits_destructors = false;
}

static void finish_quickly(void *unused, int status)
{
    (void)unused;
    report_here(ICC_ENDING_EXIT, status);
}

static void check_host(void)
{
    enum {
        WITH_NAMESPACES = 2
    };
    check_threads();
    if (find_library(loader, RELEASED_CORE))
        mark_inexact(REASON_FOREIGN_PLAN);
    if (misses_late_threads && find_library(loader, "libpthread.so.0"))
        mark_inexact(REASON_UNHOOKED_LIBC);
    if (loader->r_version >= WITH_NAMESPACES)
        mark_inexact(REASON_SECOND_LIBC);
}

/* libc tells debuggers where it keeps a thread's id: its bits, their number, and their place. */
static intptr_t thread_id_place(void)
{
    enum {
        PLACE_IN_MUSL = 48 /* which tells nobody */
    };
    if (is_musl())
        return *(const int *)((const char *)__builtin_thread_pointer() + PLACE_IN_MUSL) ==
                       thread_id()
                   ? PLACE_IN_MUSL
                   : 0;
    const uint32_t *field = (const uint32_t *)symbol_address(&libc, "_thread_db_pthread_tid");
    const uint32_t *size = (const uint32_t *)symbol_address(&libc, "_thread_db_sizeof_pthread");
    return place_in_thread_record(field ? field[2] : 0, size ? *size : 0);
}

bool start_dynamic(const DynamicHost *description)
{
    loader = description->loader;
    if (!find_libc(loader, &libc))
        return false;
    const struct link_map *threads_library = find_library(loader, "libpthread.so.0");
    if (threads_library && !find_symbol(&libc, "pthread_create"))
        read_symbol_table(threads_library->l_ld, threads_library->l_addr, &libpthread);
    const bool has_musl = find_symbol(&libc, "_dl_debug_addr") != NULL;
    misses_late_threads =
        !description->is_single_threaded && !threads_library && THREADS_FLAG_PLACE == 0;
    Host own = describe_host(
        description->environment,
        (LibcTraits){description->is_single_threaded, symbol_address(&libc, "abort"),
                     has_musl ? (SetAction *)symbol_address(&libc, "sigaction") : NULL});
    own.is_plain = description->is_plain;
    own.libc_start = libc.base;
    own.libc_end = libc.code_end;
    own.thread_id_place = own.is_plain ? thread_id_place() : 0;
    own.check = check_host;
    own.after_library = note_library_end;

    /* A plain host has threads already, so all of its threads are met at the libraries' entry
     * checks. */
    const Hook *const lists[] = {ending_hooks, process_hooks, signal_hooks,
                                 own.is_plain ? NULL : thread_hooks, NULL};
    if (!redirect(lists, own.is_plain))
        mark_inexact(REASON_UNHOOKED_LIBC);
    /* The next library finds a plain host's core by its hook for _exit. */
    if (own.is_plain && symbol_address(&libc, "_exit") - libc.base < libc.code_end - libc.base)
        return false;
    start_core(&own);
    if (has_musl)
        return !settings.wants_report || hook_musl_exit();
    /* The program's own handlers for a child may be counted code, and must not come first. */
    LIBC(__register_atfork)(NULL, NULL, begin_child, NULL);
    if (settings.wants_report) {
        LIBC(on_exit)(finish, NULL);
        LIBC(__cxa_at_quick_exit)(finish_quickly, NULL);
    }
    return true;
}
