#include "wrapper/base/programs.h"

#include "asmrewrite/rewrite.h"
#include "support/files.h"
#include "wrapper/base/words.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool tracing;
static bool rewinding_standard_input;

char *own_path(void)
{
    char *path = realpath("/proc/self/exe", NULL);
    if (!path)
        err(EXIT_FAILURE, "cannot find its own files: /proc/self/exe");
    return path;
}

const char *library_file(const char *name)
{
    char *prefix = own_path();
    for (int level = 0; level < 2 && *prefix; level++)
        *strrchr(prefix, '/') = '\0';
    const char *path = format_string("%s/lib/icc-wrap/%s", prefix, name);
    free(prefix);
    if (access(path, R_OK))
        err(EXIT_FAILURE, "the installation is incomplete: %s", path);
    return path;
}

static bool can_run(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

const char *find_program(const char *name)
{
    if (strchr(name, '/'))
        return can_run(name) ? name : NULL;
    const char *search = getenv("PATH");
    char *folders = format_string("%s", search ? search : "/bin:/usr/bin");
    for (const char *folder; (folder = strsep(&folders, ":"));) {
        const char *path = format_string("%s/%s", *folder ? folder : ".", name);
        if (can_run(path))
            return path;
    }
    return NULL;
}

const char *resolve_program(const char *name)
{
    const char *path = find_program(name);
    return path ? realpath(path, NULL) : NULL;
}

bool is_this_program(const char *resolved)
{
    return resolved && !strcmp(resolved, own_path());
}

void trace_commands(void)
{
    tracing = true;
}

void trace_text(Text text)
{
    if (tracing)
        write_all(STDERR_FILENO, text);
}

static void prepare(const Command *command)
{
    if (tracing)
        warnx("%s", join_words(command));
    if (rewinding_standard_input)
        lseek(STDIN_FILENO, 0, SEEK_SET);
}

int run(const Command *command, Buffer *messages)
{
    prepare(command);
    return run_command(command, messages);
}

void become(const Command *command)
{
    prepare(command);
    Command words = words_from(command, 0);
    VEC_PUSH(words, NULL);
    execvp(command->at[0], (char **)words.at);
    err(errno == ENOENT ? 127 : 126, "cannot run %s", command->at[0]);
}

void make_rereadable(const char *input)
{
    int descriptor = STDIN_FILENO;
    if (IS_ONE_OF(input, "/dev/fd/*", "/proc/self/fd/*"))
        descriptor = (int)strtol(base_name(input), NULL, 10);
    else if (!IS_ONE_OF(input, "-", "/dev/stdin"))
        return;
    Buffer contents = {0};
    if (!read_file(input, MAX_ASSEMBLY_SIZE, &contents))
        err(EXIT_FAILURE, "cannot read %s", input);
    const Scratch copy = scratch_create(buffer_text(&contents));
    dup2(copy.descriptor, descriptor);
    lseek(descriptor, 0, SEEK_SET);
    scratch_close(&copy);
    free(contents.at);
    rewinding_standard_input |= descriptor == STDIN_FILENO;
}
