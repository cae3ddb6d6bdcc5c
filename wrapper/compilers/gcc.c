#include "wrapper/compilers/gcc.h"

#include "support/files.h"
#include "wrapper/assembling/as_command.h"
#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"
#include "wrapper/command_line/cache_key.h"
#include "wrapper/linking/link.h"
#include "wrapper/linking/lto_scope.h"
#include "wrapper/target/target.h"

#include <err.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAND_INS "stand-ins/"
#define LINK_TIME_SOURCE "<artificial>"

/* What the driver tells its stand-ins, besides the options. */
#define LOOKUP_VARIABLE "ICC_WRAP_LOOKUP"   /* a gcc command that knows where the real tools are */
#define SOURCES_VARIABLE "ICC_WRAP_SOURCES" /* the user's command, cut down to its sources */
#define TALLY_VARIABLE \
    "ICC_WRAP_TALLY" /* a descriptor with a byte for each source, set when seen */

static bool is_stand_in_folder(const char *folder)
{
    return strstr(folder, "/icc-wrap/" STAND_INS);
}

void hide_stand_ins(void)
{
    const char *path = getenv("COMPILER_PATH");
    if (!path || !is_stand_in_folder(path))
        return;
    char *folders = format_string("%s", path);
    Buffer kept = {0};
    for (const char *folder; (folder = strsep(&folders, ":"));)
        if (!is_stand_in_folder(folder))
            buffer_format(&kept, "%s%s", kept.length ? ":" : "", folder);
    set_variable("COMPILER_PATH", kept.length ? text_to_string(buffer_text(&kept)) : NULL);
}

/* The system's own gcc takes its tools from PATH, which saves asking it. */
static bool takes_tools_from_path(const Command *command, const Arguments *arguments)
{
    const char *compiler = resolve_program(command->at[0]);
    return !arguments->tool_folders.count && !getenv("COMPILER_PATH") &&
           !getenv("GCC_EXEC_PREFIX") && compiler && starts_with(compiler, "/usr/bin/") &&
           starts_with(base_name(compiler), OWN_CPU "-linux-gnu-");
}

static void export_lookup(const Command *command, const Arguments *arguments)
{
    Command lookup = {0};
    VEC_PUSH(lookup, command->at[0]);
    VEC_EACH(folder, arguments->tool_folders)
        if (!is_stand_in_folder(*folder))
            VEC_PUSH(lookup, format_string("-B%s", *folder));
    setenv(LOOKUP_VARIABLE, join_words(&lookup), true);
}

static void export_sources(const Arguments *arguments, const Options *options)
{
    Command sources = {0};
    VEC_PUSH(sources, "gcc");
    if (arguments->without_line_markers)
        VEC_PUSH(sources, "-P");
    VEC_PUSH(sources, "-xassembler");
    command_append(&sources, &arguments->hand_written);
    VEC_PUSH(sources, "-xc");
    unsetenv(TALLY_VARIABLE);
    if (has_globs(options)) {
        command_append(&sources, &arguments->compiled);
        setenv(TALLY_VARIABLE, format_string("%d", scratch_create((Text){0}).descriptor), true);
    }
    setenv(SOURCES_VARIABLE, join_words(&sources), true);
}

/* gcc's cache of link-time objects knows nothing of counters, so ours go in a folder of their own
 * inside it. The last such option wins. */
static void use_own_lto_cache(Command *gcc, const char *cache, const Options *options)
{
    if (access(cache, F_OK))
        return; /* gcc has its own words for that */
    const char *folder = format_string("%s/icc-wrap-%08x", cache, cache_digest(options));
    mkdir(folder, 0777);
    VEC_PUSH(*gcc, format_string("-flto-incremental=%s", folder));
}

void drive_gcc(const Command *command, const Arguments *arguments, const Options *options)
{
    const char *stand_ins = library_file(STAND_INS), *users_path = getenv("COMPILER_PATH");
    Command gcc = {0};
    VEC_PUSH(gcc, command->at[0]);
    unsetenv(LOOKUP_VARIABLE);
    if (!takes_tools_from_path(command, arguments)) {
        export_lookup(command, arguments);
        /* Only -B comes before another -B, or before the folders of a relocated gcc. */
        VEC_PUSH(gcc, format_string("-B%s", stand_ins));
    }
    const Command rest = words_from(command, 1);
    command_append(&gcc, &rest);
    if (arguments->lto_cache)
        use_own_lto_cache(&gcc, arguments->lto_cache, options);

    export_sources(arguments, options);
    set_variable("COMPILER_PATH",
                 users_path ? format_string("%s:%s", stand_ins, users_path) : stand_ins);
    become(&gcc);
}

bool is_stand_in(const char *program_name)
{
    return IS_ONE_OF(program_name, "as", "ld", "ld.*");
}

/* The tool that gcc would have run without us. */
static const char *real_tool(const char *name)
{
    Command lookup = words_in_variable(LOOKUP_VARIABLE);
    if (lookup.count) {
        const char *path = getenv("COMPILER_PATH"); /* link-time compiles need it back */
        Buffer answer = {0};
        VEC_PUSH(lookup, format_string("-print-prog-name=%s", name));
        hide_stand_ins();
        if (run(&lookup, &answer) || !answer.length)
            errx(EXIT_FAILURE, "%s does not say where its %s is", lookup.at[0], name);
        set_variable("COMPILER_PATH", path);
        name = last_line(buffer_text(&answer));
    }
    if (is_this_program(resolve_program(name)))
        errx(EXIT_FAILURE, "%s is icc-wrap itself: take its folder off PATH", name);
    return name;
}

/* False if an earlier assembler of this command has claimed that source. */
static bool claim_source(uint32_t index)
{
    const char *tally = getenv(TALLY_VARIABLE);
    const int file = tally ? (int)strtol(tally, NULL, 10) : -1;
    char claimed = 0;
    return pread(file, &claimed, 1, index) >= 0 && !claimed && pwrite(file, "x", 1, index) == 1;
}

/* A .file directive gives no folder, so it is looked up among the sources. gcc takes those in
 * order, which tells two of one name apart. */
static bool compiled_in_scope(const Options *options, const Command *sources, const char *file)
{
    if (sources->count == 1)
        return in_scope(options, sources->at[0]);
    for (uint32_t i = 0; i < sources->count; i++)
        if (!strcmp(base_name(sources->at[i]), base_name(file)) && claim_source(i))
            return in_scope(options, sources->at[i]);
    return true;
}

/* Works out where the text came from. False if that is out of scope. */
static bool trace_origin(const Options *options, const char *input, RewriteJob *job)
{
    const Command exported = words_in_variable(SOURCES_VARIABLE);
    const Arguments user = read_arguments(&exported);
    if (input && has_word(&user.hand_written, input))
        return in_scope(options, input);

    const char *marked = line_marker_name(job->source), *file = file_directive_name(job->source);
    if (marked) {
        job->name = marked;
        return in_scope(options, marked);
    }
    /* After -P, a .S file that starts with .file looks like a compiler's output. */
    if (!file || (user.without_line_markers && user.hand_written.count)) {
        job->name = user.hand_written.count == 1 ? user.hand_written.at[0] : job->name;
        return user.hand_written.count != 1 || in_scope(options, job->name);
    }
    job->name = file;
    job->from_compiler = true;
    return !strcmp(file, LINK_TIME_SOURCE) || compiled_in_scope(options, &user.compiled, file);
}

static bool compiled_position_independent(void)
{
    Command gcc = {0};
    const Command given = words_in_variable("COLLECT_GCC_OPTIONS");
    VEC_PUSH(gcc, "gcc");
    command_append(&gcc, &given);
    return read_arguments(&gcc).position_independent;
}

static _Noreturn void stand_in_for_as(const Command *command, const Options *options)
{
    if (!assembles_for_target(command)) {
        warn_of_target("this target");
        become(command);
    }
    Assembly assembly;
    const char *input;
    if (!read_as_command(command, &assembly, &input) ||
        !trace_origin(options, input, &assembly.job))
        become(command);
    assembly.job.modes = options->modes;
    assembly.job.position_independent = compiled_position_independent();
    if (!strcmp(assembly.job.name, LINK_TIME_SOURCE))
        assembly.refusal = exclusion_in(assembly.job.source);
    if (options->check)
        make_plain_object(&assembly);
    exit_like(assemble(&assembly));
}

void stand_in(const Command *command)
{
    const Options options = inherited_options();
    const char *name = base_name(command->at[0]);
    Command real = words_from(command, 0);
    real.at[0] = real_tool(name);
    if (!strcmp(name, "as"))
        stand_in_for_as(&real, &options);
    /* A linker starts its messages with the name it was given, and gcc gives it the full path. */
    const char *path = find_program(real.at[0]);
    real.at[0] = path ? path : real.at[0];
    Command linker = link_with_runtime(&real);
    int status = run(&linker, NULL);
    if (!status && needs_second_link(&real)) {
        linker = link_with_runtime(&real);
        status = run(&linker, NULL);
    }
    exit_like(status);
}
