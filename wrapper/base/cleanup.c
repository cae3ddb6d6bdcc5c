/* The clean-up also runs in a signal handler, so it makes system calls and nothing else. */
#include "wrapper/base/cleanup.h"

#include "support/command.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *_Atomic temporary_folder;
static const char *_Atomic unfinished_output;

void remove_temporary_folder(void)
{
    const char *path = temporary_folder;
    if (!path)
        return;
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    alignas(struct dirent64) char entries[4096];
    for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t offset = 0; offset < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + offset);
            unlinkat(folder, entry->d_name, 0);
            offset += entry->d_reclen;
        }
    }
    close(folder);
    rmdir(path);
}

void discard_output(void)
{
    const char *path = unfinished_output;
    struct stat status;
    if (path && !lstat(path, &status) && S_ISREG(status.st_mode)) /* never /dev/null */
        unlink(path);
    unfinished_output = NULL;
}

static void clean_up(void)
{
    discard_output();
    remove_temporary_folder();
}

static void clean_up_and_die(int signal_number)
{
    clean_up();
    raise(signal_number);
}

/* run_command() takes the interrupts that come while a command runs; the handler takes the rest. */
static void arrange_clean_up(void)
{
    static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGABRT};
    static bool arranged;
    if (arranged)
        return;
    arranged = true;
    atexit(clean_up);
    on_interrupt(clean_up);
    const struct sigaction action = {.sa_handler = clean_up_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction old;
        if (!sigaction(fatal_signals[i], NULL, &old) && old.sa_handler != SIG_IGN)
            sigaction(fatal_signals[i], &action, NULL);
    }
}

const char *make_temporary_folder(void)
{
    arrange_clean_up();
    const char *parent = getenv("TMPDIR");
    temporary_folder =
        mkdtemp(format_string("%s/icc-wrap-XXXXXX", parent && *parent ? parent : "/tmp"));
    return temporary_folder;
}

void begin_output(const char *path)
{
    arrange_clean_up();
    unfinished_output = path && strcmp(path, "-") != 0 ? path : NULL;
}

void keep_output(void)
{
    unfinished_output = NULL;
}
