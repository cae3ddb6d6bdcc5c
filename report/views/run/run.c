/* Runs a command, and shows the sum of all the profiles that its processes leave. */
#include "report/base/display.h"
#include "report/load/load.h"
#include "report/load/profile_writer.h"
#include "report/output/view.h"
#include "report/views/run/absences.h"
#include "report/views/run/survivors.h"
#include "report/views/source/functions.h"
#include "support/command.h"

#include <err.h>
#include <errno.h>
#include <ftw.h>
#include <libiberty/libiberty.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

enum {
    GRACE_MILLISECONDS = 250, /* for the processes that are ending as the command does */
    GLANCE_MILLISECONDS = 2,
};

/* Shared with the functions that run during the wait, at exit and after an interrupt. */
static struct {
    const ViewOptions *options;
    char *folder;
    Absences absences;
    Survivors survivors;
    Buffer absentees; /* records of both */
} session;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path) && errno != ENOENT ? -1 : 0;
}

static void remove_folder(void)
{
    /* A process that outlives the command may add a file meanwhile. */
    while (session.folder && nftw(session.folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS) &&
           errno == ENOTEMPTY)
        continue;
    free(session.folder);
    session.folder = NULL;
}

static void create_folder(void)
{
    const char *chosen = getenv("TMPDIR");
    chosen = chosen && *chosen ? chosen : P_tmpdir;
    char *parent = realpath(chosen, NULL); /* the command may change its directory */
    char *folder = parent ? format_string("%s/icc-report-XXXXXX", parent) : NULL;
    if (!folder || !mkdtemp(folder))
        fatal("cannot make a folder in %s: %s", chosen, strerror(errno));
    free(parent);
    session.folder = folder;
    atexit(remove_folder);
}

static void send_profiles_to_folder(void)
{
    Buffer pattern = {0};
    for (const char *c = session.folder; *c; c++)
        buffer_format(&pattern, *c == '%' ? "%%%c" : "%c", *c);
    buffer_add(&pattern, "/", sizeof "/");
    if (setenv("ICC_PROFILE", pattern.at, true) || setenv("ICC_SUMMARY", "none", true))
        fatal("cannot set the environment: %s", strerror(errno));
    session.absences = absences_listen(pattern.at);
    free(pattern.at);
}

static void attend(pid_t command)
{
    absences_receive(&session.absences, &session.absentees);
    reap_orphans(command);
}

static int64_t milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Comes before the folder is read: then each process has either ended or been named. */
static void wait_for_survivors(void)
{
    const int64_t deadline = milliseconds() + GRACE_MILLISECONDS;
    while (any_survivor(&session.survivors)) {
        if (milliseconds() >= deadline) {
            name_survivors(&session.survivors, &session.absentees);
            break;
        }
        poll(&(struct pollfd){session.absences.socket, POLLIN, 0}, 1, GLANCE_MILLISECONDS);
        absences_receive(&session.absences, &session.absentees);
    }
    absences_receive(&session.absences, &session.absentees);
}

/* A running process would give other counts if it were read twice, so the report is of the file. */
static Model load_folder(bool has_profiles)
{
    const char *folder = session.folder, *output = option_value(session.options, "output");
    const Inputs inputs = {{&folder, 1, 1}, true, buffer_text(&session.absentees)};
    /* With nothing to select from, a filter's complaint would hide the reasons. */
    const Filters *filters = has_profiles ? &session.options->filters : &(Filters){0};
    if (!output)
        return load_inputs(&inputs, filters);
    merge_profiles(&inputs, output);
    return load_profiles(&(Words){&output, 1, 1}, filters);
}

/* Removes the folder, before any signal or closed pipe can end us. False if nothing is known. */
static bool take_profiles(Model *model)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    wait_for_survivors();
    const bool has_profiles = holds_profiles(session.folder);
    const bool found = has_profiles || session.absentees.length;
    if (found) {
        absences_tell_outer_run(&session.absences, "the command of an inner icc-report run");
        *model = load_folder(has_profiles);
    }
    remove_folder();
    sigprocmask(SIG_SETMASK, &before, NULL);
    return found;
}

/* False if there were no counts to report. */
static bool report(void)
{
    Model model;
    if (!take_profiles(&model)) {
        warnx("no counted program ran: build with icc-wrap, as in make CC='icc-wrap gcc'");
        return false;
    }
    const bool has_counts = model.profile_count;
    if (!has_counts)
        warnx("no process left a profile: the report names those that are missing");
    show_model(&functions_view, &model, session.options);
    model_free(&model);
    if (fflush(stdout))
        fatal("cannot write the output: %s", strerror(errno));
    return has_counts;
}

static void report_after_interrupt(void)
{
    report();
}

/* Finds what it can of a bad command line before a long run, and not after it. */
static void check_options(const ViewOptions *options)
{
    if (!options->operands.count)
        fatal("run needs a command: icc-report run [-o FILE] -- COMMAND...");
    const char *output = option_value(options, "output");
    if (output)
        check_profile_path(output);
    const Model with_all_columns = {.call_records.processes_with = 1};
    const Sheet empty = functions_view.to_sheet(&with_all_columns, options);
    sheet_check_order(&empty, options);
}

static int run(const ViewOptions *options)
{
    check_options(options);
    session.options = options;
    create_folder();
    send_profiles_to_folder();
    session.survivors = adopt_orphans();
    while_waiting(session.absences.socket, attend);
    on_interrupt(report_after_interrupt);
    const Command command = {options->operands.at, options->operands.count,
                             options->operands.capacity};
    const int status = run_command(&command, NULL);
    if (WIFSIGNALED(status) && strsigno(WTERMSIG(status)))
        warnx("the command was killed by %s", strsigno(WTERMSIG(status)));
    if (!report() && !status)
        return EXIT_TROUBLE;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* our core must not replace the command's */
    exit_like(status);
}

const View run_view = {
    .name = "run",
    .description = "the functions of a command that it runs, summed over all its processes",
    .operands = "-- COMMAND...",
    .own_options = (const OwnOption[]){{"output", "FILE", "(or -o) also keep the profile"}, {0}},
    .examples = "  icc-report run -- ./a.out input.txt\n"
                "  icc-report run -o check.iccprof --top 20 -- make check\n",
    .run = run,
};
