#include "report/views/run/survivors.h"

#include "support/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUTLIVED "outlived the command, so the sum may lack its work"

typedef struct {
    uint32_t pid, parent;
    bool has_ended;
    char name[16];
} Process;

typedef VEC(Process) Processes;

static bool has_children(void)
{
    siginfo_t child;
    return !waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL);
}

/* The line is "PID (NAME) STATE PARENT ...", and NAME may hold anything. */
static bool parse_stat(const char *line, Process *process)
{
    enum {
        FIELDS_BETWEEN_PARENT_AND_THREADS = 15
    };
    const char *open = strchr(line, '('), *close = strrchr(line, ')');
    if (!open || !close || close < open || strlen(close) < sizeof ") S 1")
        return false;
    char *rest;
    *process = (Process){(uint32_t)strtoul(line, NULL, 10), (uint32_t)strtoul(close + 3, &rest, 10),
                         .has_ended = false};
    snprintf(process->name, sizeof process->name, "%.*s", (int)(close - open - 1), open + 1);
    for (int i = 0; i < FIELDS_BETWEEN_PARENT_AND_THREADS; i++)
        (void)strtoull(rest, &rest, 10);
    /* A process whose first thread has left shows as a zombie while the others run. */
    process->has_ended = close[2] == 'Z' && strtoul(rest, NULL, 10) <= 1;
    return true;
}

static Processes list_processes(void)
{
    Processes all = {0};
    FolderNames names = {0};
    Buffer line = {0};
    list_folder("/proc", &names);
    VEC_EACH(name, names) {
        if (!isdigit((unsigned char)**name))
            continue;
        char *path = format_string("/proc/%s/stat", *name);
        line.length = 0;
        const bool is_read = read_file(path, SIZE_MAX, &line);
        buffer_add(&line, "", 1);
        Process process;
        if (is_read && parse_stat(line.at, &process))
            VEC_PUSH(all, process);
        free(path);
    }
    free(line.at);
    folder_names_free(&names);
    return all;
}

static bool is_among(const Pids *pids, uint32_t pid)
{
    VEC_EACH(other, *pids)
        if (*other == pid)
            return true;
    return false;
}

/* Those that have not ended, but for the strangers and theirs. */
static Processes list_descendants(const Pids *strangers)
{
    const Processes all = list_processes();
    Processes found = {0};
    Pids parents = {0};
    VEC_PUSH(parents, (uint32_t)getpid());
    for (uint32_t next = 0; next < parents.count; next++)
        VEC_EACH(process, all) {
            if (process->parent != parents.at[next] || is_among(strangers, process->pid) ||
                is_among(&parents, process->pid))
                continue;
            VEC_PUSH(parents, process->pid);
            if (!process->has_ended)
                VEC_PUSH(found, *process);
        }
    free(parents.at);
    free(all.at);
    return found;
}

Survivors adopt_orphans(void)
{
    Survivors survivors = {0};
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (!has_children())
        return survivors;
    const Processes earlier = list_descendants(&(Pids){0});
    VEC_EACH(process, earlier)
        VEC_PUSH(survivors.strangers, process->pid);
    free(earlier.at);
    return survivors;
}

void reap_orphans(pid_t command)
{
    for (;;) {
        siginfo_t child = {0};
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) || !child.si_pid ||
            child.si_pid == command || waitpid(child.si_pid, NULL, WNOHANG | __WALL) <= 0)
            return;
    }
}

bool any_survivor(const Survivors *survivors)
{
    reap_orphans(0);
    if (!survivors->strangers.count)
        return has_children();
    const Processes found = list_descendants(&survivors->strangers);
    free(found.at);
    return found.count;
}

/* The kernel's own name for a process is cut to 15 bytes. */
static char *program_of(const Process *process)
{
    char *link = format_string("/proc/%u/exe", process->pid), *path = realpath(link, NULL);
    free(link);
    if (path && text_starts(text_of(basename(path)), process->name))
        return path;
    free(path);
    return format_string("%s", process->name);
}

void name_survivors(const Survivors *survivors, Buffer *out)
{
    const Processes found = list_descendants(&survivors->strangers);
    VEC_EACH(process, found) {
        char *program = program_of(process);
        add_absentee(out, &(Absentee){{.pid = process->pid, .program = program}, OUTLIVED});
        free(program);
    }
    /* /proc may be missing, or that of another namespace. */
    if (!found.count && any_survivor(survivors))
        add_absentee(out, &(Absentee){{.program = ""}, OUTLIVED});
    free(found.at);
}
