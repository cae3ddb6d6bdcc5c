#include "wrapper/compilers/clang/clang.h"

#include "support/files.h"
#include "wrapper/assembling/as_command.h"
#include "wrapper/base/cleanup.h"
#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"
#include "wrapper/compilers/clang/compile.h"
#include "wrapper/compilers/clang/jobs.h"
#include "wrapper/compilers/clang/lto/lto.h"
#include "wrapper/target/clang_text.h"
#include "wrapper/target/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *clang;
    const char *folder; /* for temporary files; may be null */
    const Options *options;
} Driver;

/* The job before `user` that makes `file`, or null. */
static const Job *maker_of(const JobList *list, const Job *user, const char *file)
{
    for (const Job *job = user; job-- > list->jobs.at;) {
        const char *output = value_of(&job->command, "-o");
        if (output && !strcmp(output, file))
            return job;
    }
    return NULL;
}

/* The user's file behind `file`, which may be an intermediate one. */
static const char *source_of(const JobList *list, const Job *job, const char *file)
{
    const Job *maker = maker_of(list, job, file);
    return maker ? source_of(list, maker, VEC_LAST(maker->command)) : file;
}

static int run_assembler(const JobList *list, const Job *job, const Options *options)
{
    Assembly assembly;
    const char *input;
    if (!read_as_command(&job->command, &assembly, &input) || !input ||
        !in_scope(options, source_of(list, job, input)))
        return run(&job->command, NULL);
    const Job *maker = maker_of(list, job, input);
    if (maker) {
        assembly.job.name = source_of(list, job, input);
        assembly.job.from_compiler = has_word(&maker->command, "-S");
        assembly.job.position_independent = compiles_position_independent(&maker->command);
    }
    assembly.job.modes = options->modes;
    if (options->check || has_unprinted_effects(&job->command))
        make_plain_object(&assembly);
    return assemble(&assembly);
}

static int run_job(const JobList *list, const Job *job, const Driver *driver)
{
    const Command *command = &job->command;
    const Options *options = driver->options;
    if (job->kind == JOB_COMPILE && in_scope(options, source_of(list, job, VEC_LAST(*command))))
        return compile_with_counters(command, options);
    if (job->kind == JOB_ASSEMBLE)
        return run_assembler(list, job, options);
    if (job->kind == JOB_LINK)
        return link_for_clang(command, driver->clang, driver->folder, options);
    return run(command, NULL);
}

/* In the driver's words. Its own compiler and assembler have said enough when they exit with 1. */
static int report_failure(const JobList *list, const Job *job, int status)
{
    const bool built_in = job->command.count > 1 && starts_with(job->command.at[1], "-cc1");
    const char *tool = job->kind == JOB_LINK       ? "linker"
                       : job->kind == JOB_ASSEMBLE ? "assembler"
                       : built_in                  ? "clang frontend"
                                                   : base_name(job->command.at[0]);
    if (WIFSIGNALED(status)) {
        fprintf(stderr, "%s: error: unable to execute command: %s\n", list->driver_name,
                strsignal(WTERMSIG(status)));
        fprintf(stderr, "%s: error: %s command failed due to signal (use -v to see invocation)\n",
                list->driver_name, tool);
        return EXIT_FAILURE;
    }
    if (!built_in || WEXITSTATUS(status) != 1)
        fprintf(stderr,
                "%s: error: %s command failed with exit code %d (use -v to see invocation)\n",
                list->driver_name, tool, WEXITSTATUS(status));
    return WEXITSTATUS(status);
}

static bool uses_any(const Job *job, const Command *files)
{
    VEC_EACH(file, *files)
        if (has_word(&job->command, *file))
            return true;
    return false;
}

/* As in the driver, a failure stops only the jobs that need its output. */
static int run_jobs(const JobList *list, const Driver *driver)
{
    Command missing = {0};
    int exit_code = 0;
    VEC_EACH(job, list->jobs) {
        const char *output = value_of(&job->command, "-o");
        if (!uses_any(job, &missing)) {
            if (list->verbose)
                print_job(job);
            begin_output(output);
            const int status = run_job(list, job, driver);
            if (!status) {
                keep_output();
                continue;
            }
            discard_output();
            const int code = report_failure(list, job, status);
            exit_code = exit_code ? exit_code : code;
        }
        if (output)
            VEC_PUSH(missing, output);
    }
    return exit_code;
}

static bool makes_code(const JobList *list)
{
    VEC_EACH(job, list->jobs)
        if (job->kind != JOB_OTHER)
            return true;
    return false;
}

static _Noreturn void leave_to_driver(const Command *command)
{
    remove_temporary_folder();
    become(command);
}

/* Only the driver writes the entry of -MJ, and not under -###. */
static void write_database_entry(const Command *command)
{
    const Command words = expand_response_files(command);
    VEC_EACH(word, words) {
        if (!starts_with(*word, "-MJ"))
            continue;
        if (has_word(&words, "-"))
            make_rereadable("-");
        Buffer repeated_later = {0};
        run(command, &repeated_later);
        return;
    }
}

void drive_clang(const Command *command, const Options *options)
{
    const Driver driver = {command->at[0], make_temporary_folder(), options};
    JobList list;
    if (!list_jobs(command, driver.folder, &list) || !makes_code(&list))
        leave_to_driver(command);
    if (!choose_target(list.triple))
        leave_to_driver(command);
    write_database_entry(command);
    write_all(STDERR_FILENO, buffer_text(&list.messages));
    exit(run_jobs(&list, &driver));
}
