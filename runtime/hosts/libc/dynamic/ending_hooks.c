/* The ways to end a process image that run no exit handler. */
#include "runtime/control/routes.h"
#include "runtime/core/process.h"
#include "runtime/hosts/libc/dynamic/redirect.h"
#include "runtime/hosts/libc/libc_hooks.h"
#include "runtime/results/report.h"
#include "runtime/system/output.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

HOOK(void, _exit, (int status))
{
    report_here(ICC_ENDING_EXIT, status);
    real__exit(status);
}

HOOK(void, abort, (void))
{
    stop_ignoring_abort();
    real_abort();
}

HOOK(void, __assert_fail,
     (const char *claim, const char *file, unsigned line, const char *function))
{
    stop_ignoring_abort();
    real___assert_fail(claim, file, line, function);
}

static const char *search_path(void)
{
    const char *path = LIBC(getenv)("PATH");
    return path ? path : "/bin:/usr/bin";
}

static size_t length_before(const char *text, char end)
{
    size_t length = 0;
    while (text[length] && text[length] != end)
        length++;
    return length;
}

static bool may_execute_from_path(const char *name)
{
    if (name[length_before(name, '/')])
        return may_execute(AT_FDCWD, name);
    for (const char *folder = search_path();; folder++) {
        const size_t length = length_before(folder, ':');
        char buffer[PATH_MAX];
        Output path = OUTPUT_TO(NO_FILE, buffer);
        put_bytes(&path, folder, length);
        put(&path, length ? "/" : "");
        put(&path, name);
        if (may_execute(AT_FDCWD, as_string(&path)))
            return true;
        folder += length;
        if (!*folder)
            return false;
    }
}

static void before_searching_exec(const char *name)
{
    if (has_report_to_make() && may_execute_from_path(name))
        report_here(ICC_ENDING_EXEC, 0);
}

HOOK(int, execve, (const char *path, char *const *arguments, char *const *environment))
{
    before_exec(AT_FDCWD, path);
    return after_exec(real_execve(path, arguments, environment));
}

HOOK(int, execv, (const char *path, char *const *arguments))
{
    before_exec(AT_FDCWD, path);
    return after_exec(real_execv(path, arguments));
}

HOOK(int, execvpe, (const char *name, char *const *arguments, char *const *environment))
{
    before_searching_exec(name);
    return after_exec(real_execvpe(name, arguments, environment));
}

HOOK(int, execvp, (const char *name, char *const *arguments))
{
    before_searching_exec(name);
    return after_exec(real_execvp(name, arguments));
}

HOOK(int, fexecve, (int file, char *const *arguments, char *const *environment))
{
    before_exec(file, "");
    return after_exec(real_fexecve(file, arguments, environment));
}

HOOK(int, execveat,
     (int folder, const char *path, char *const *arguments, char *const *environment, int flags))
{
    before_exec(folder, path);
    return after_exec(real_execveat(folder, path, arguments, environment, flags));
}

typedef enum {
    LIST_PLAIN,
    LIST_SEARCHING,
    LIST_WITH_ENVIRONMENT
} ListForm;

static int execute_list(ListForm form, const char *path, char *first, va_list rest)
{
    size_t count = 1;
    va_list counting;
    va_copy(counting, rest);
    while (first && va_arg(counting, char *))
        count++;
    va_end(counting);

    char **arguments = __builtin_alloca((count + 1) * sizeof *arguments);
    arguments[0] = first;
    for (size_t i = 1; i <= count; i++)
        arguments[i] = first ? va_arg(rest, char *) : NULL;
    if (form == LIST_SEARCHING)
        return hook_execvp(path, arguments);
    return form == LIST_PLAIN ? hook_execv(path, arguments)
                              : hook_execve(path, arguments, va_arg(rest, char **));
}

#define LIST_HOOK(name, form)                                     \
    HOOK(int, name, (const char *path, char *first, ...))         \
    {                                                             \
        va_list rest;                                             \
        va_start(rest, first);                                    \
        const int result = execute_list(form, path, first, rest); \
        va_end(rest);                                             \
        return result;                                            \
    }

LIST_HOOK(execl, LIST_PLAIN)
LIST_HOOK(execlp, LIST_SEARCHING)
LIST_HOOK(execle, LIST_WITH_ENVIRONMENT)

const Hook ending_hooks[] = {
    HOOK_OF(_exit),
    HOOK_OF(abort),
    HOOK_OF(__assert_fail),
    HOOK_OF(execve),
    HOOK_OF(execv),
    HOOK_OF(execvpe),
    HOOK_OF(execvp),
    HOOK_OF(fexecve),
    HOOK_OF(execveat),
    HOOK_OF(execl),
    HOOK_OF(execlp),
    HOOK_OF(execle),
    {0},
};
