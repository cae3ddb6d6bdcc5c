#include "wrapper/compilers/clang/jobs.h"

#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* From this version on, messages start with the name that the driver was called by. */
#define FIRST_VERSION_WITH_CALLED_NAME 17

/* Reads ` "word" "word"...` up to the end of the job. A word may hold a newline. */
static const char *read_job(const char *next, Command *command)
{
    do {
        Buffer word = {0};
        for (next += 2; *next && *next != '"'; next++) {
            next += *next == '\\' && next[1];
            buffer_add(&word, next, 1);
        }
        next += *next == '"';
        VEC_PUSH(*command, text_to_string(buffer_text(&word)));
        free(word.at);
    } while (starts_with(next, " \""));
    return next + (*next == '\n');
}

static JobKind kind_of_job(const Command *command)
{
    const char *tool = base_name(command->at[0]), *mode = command->count > 1 ? command->at[1] : "";
    if (!strcmp(mode, "-cc1"))
        return has_word(command, "-emit-obj") ? JOB_COMPILE : JOB_OTHER;
    if (!strcmp(mode, "-cc1as") || !strcmp(tool, "as") || ends_with(tool, "-as"))
        return JOB_ASSEMBLE;
    return value_of(command, "-m") ? JOB_LINK : JOB_OTHER;
}

static bool is_banner(const char *line)
{
    return strstr(line, "clang version ") ||
           IS_ONE_OF(line, "Target: *", "Thread model: *", "InstalledDir: *", "Build config: *",
                     "Configuration file: *", "System configuration file directory: *",
                     "User configuration file directory: *");
}

static void read_message(const char *line, JobList *list)
{
    const char *version = strstr(line, "clang version ");
    if (version &&
        strtol(version + strlen("clang version "), NULL, 10) < FIRST_VERSION_WITH_CALLED_NAME)
        list->driver_name = NULL;
    if (starts_with(line, "Target: "))
        list->triple = line + strlen("Target: ");
    if (list->verbose || !is_banner(line))
        buffer_format(&list->messages, "%s\n", line);
}

static bool read_listing(const char *next, JobList *list)
{
    bool in_process = false;
    while (*next) {
        if (starts_with(next, " \"")) {
            Job job = {.in_process = in_process};
            next = read_job(next, &job.command);
            job.kind = kind_of_job(&job.command);
            VEC_PUSH(list->jobs, job);
            continue;
        }
        const char *line = text_to_string((Text){next, strcspn(next, "\n")});
        next += strlen(line);
        next += *next == '\n';
        /* Before clang 17, -### succeeds after an error. */
        if (strstr(line, " error: ") || strstr(line, "merror: "))
            return false;
        in_process = !strcmp(line, " (in-process)");
        if (!in_process)
            read_message(line, list);
    }
    return true;
}

static int ask_driver(const Command *command, const char *folder, Buffer *listing)
{
    Command question = {0};
    const Command arguments = words_from(command, 1);
    VEC_PUSH(question, command->at[0]);
    VEC_PUSH(question, "-###");
    command_append(&question, &arguments);

    const char *users_folder = getenv("TMPDIR");
    set_variable("TMPDIR", folder ? folder : users_folder);
    const int status = run(&question, listing);
    set_variable("TMPDIR", users_folder);
    return status;
}

bool list_jobs(const Command *command, const char *folder, JobList *list)
{
    const Command words = expand_response_files(command);
    *list = (JobList){.driver_name = base_name(command->at[0]),
                      .verbose = has_word(&words, "-v") || has_word(&words, "--verbose")};
    Buffer listing = {0};
    if (ask_driver(command, folder, &listing) ||
        !read_listing(text_to_string(buffer_text(&listing)), list))
        return false;
    if (!list->driver_name) {
        const char *resolved = resolve_program(command->at[0]);
        list->driver_name = base_name(resolved ? resolved : command->at[0]);
    }
    return true;
}

void print_job(const Job *job)
{
    Buffer line = {0};
    buffer_add_string(&line, job->in_process ? " (in-process)\n" : "");
    VEC_EACH(word, job->command) {
        const char *quote = word == job->command.at || strpbrk(*word, " \"\\$") ? "\"" : "";
        buffer_format(&line, " %s", quote);
        for (const char *next = *word; *next; next++)
            buffer_format(&line, "%s%c", strchr("\"\\$", *next) ? "\\" : "", *next);
        buffer_add_string(&line, quote);
    }
    fprintf(stderr, "%.*s\n", TEXT_ARGS(buffer_text(&line)));
}
