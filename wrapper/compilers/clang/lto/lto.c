/* A link with bitcode runs three times: for the assembly of its code, for the plain objects that
 * the assembly is held against, and with counted objects in place of the bitcode. */
#include "wrapper/compilers/clang/lto/lto.h"

#include "support/files.h"
#include "wrapper/assembling/notes.h"
#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"
#include "wrapper/compilers/clang/lto/lto_inputs.h"
#include "wrapper/compilers/clang/lto/lto_object.h"
#include "wrapper/linking/link.h"
#include "wrapper/linking/plugin/lto_proxy.h"
#include "wrapper/target/target.h"

#include <err.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Command words; /* with response files expanded */
    const char *folder;
    const char *plugin; /* LLVMgold.so, or null for lld */
    Bitcode bitcode;    /* for lld */
} Link;

/* -### spells out a command line that the driver would have put in a response file. */
static Command within_system_limit(const Command *command)
{
    const Command arguments = words_from(command, 1);
    const char *joined = join_words(&arguments);
    if (strlen(joined) < (size_t)sysconf(_SC_ARG_MAX) / 4)
        return *command;
    Command shorter = {0};
    const Scratch file = scratch_create(text_of(joined));
    VEC_PUSH(shorter, command->at[0]);
    VEC_PUSH(shorter, format_string("@%s", file.path));
    return shorter;
}

static int link_once(const Command *command, Buffer *messages)
{
    const Command whole = link_with_runtime(command), linker = within_system_limit(&whole);
    return run(&linker, messages);
}

/* Only trial links keep their `messages`. */
static int run_linker(const Command *command, Buffer *messages)
{
    Command again = *command;
    const int status = link_once(command, messages);
    return !status && !messages && needs_second_link(&again) ? link_once(&again, NULL) : status;
}

static const char *in_folder(const Link *link, const char *name)
{
    return format_string("%s/%s", link->folder, name);
}

/* Leaves the code in the files `name`, `name`1, `name`2..., which a cache would bypass. */
static Command trial_link(const Link *link, const char *name)
{
    Command trial = {0};
    for (uint32_t i = 0; i < link->words.count; i++) {
        const char *word = link->words.at[i];
        const char *next = i + 1 < link->words.count ? link->words.at[i + 1] : "";
        if (!strcmp(word, "--thinlto-cache-dir") || starts_with(next, "cache-dir="))
            i++;
        else if (!IS_ONE_OF(word, "--thinlto-cache-dir=*", "-plugin-opt=cache-dir=*",
                            "--plugin-opt=cache-dir=*"))
            VEC_PUSH(trial, word);
    }
    VEC_PUSH(trial, format_string("-plugin-opt=obj-path=%s", in_folder(link, name)));
    VEC_PUSH(trial, "-o");
    VEC_PUSH(trial, in_folder(link, base_name(link->folder)));
    return trial;
}

/* Newer versions of lld also leave a copy beside each input, named after the output. */
static void remove_stray_assembly(const Link *link)
{
    VEC_EACH(path, link->bitcode.files) {
        Buffer pattern = {0};
        for (const char *next = *path; next < base_name(*path); next++)
            buffer_format(&pattern, "%s%c", *next == '/' ? "" : "\\", *next);
        buffer_format(&pattern, "%s.lto.*.s", base_name(link->folder));
        glob_t found = {0};
        glob(text_to_string(buffer_text(&pattern)), 0, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++)
            unlink(found.gl_pathv[i]);
        globfree(&found);
    }
}

/* A failure shows later, as assembly that does not match. */
static void make_assembly(const Link *link)
{
    Command trial = trial_link(link, "lto-text");
    VEC_PUSH(trial, "-plugin-opt=emit-asm");
    Buffer messages = {0};
    run_linker(&trial, &messages);
    remove_stray_assembly(link);
}

static int make_plain_objects(const Link *link)
{
    Command trial = trial_link(link, "lto-code");
    if (!link->plugin) {
        VEC_PUSH(trial, format_string("--why-extract=%s", in_folder(link, "lto-members")));
        VEC_PUSH(trial, "--no-demangle");
    }
    Buffer messages = {0};
    const int status = run_linker(&trial, &messages);
    if (status)
        write_all(STDERR_FILENO, buffer_text(&messages));
    return status;
}

static int by_version(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* lld puts link-time code last. A priority above the default keeps that order of constructors. */
static void construct_last(const char *object)
{
    const char *words[] = {target_tool("objcopy"), "--rename-section=.init_array=.init_array.65537",
                           "--rename-section=.fini_array=.fini_array.65537", object};
    if (run(&COMMAND_OF(words), NULL))
        errx(EXIT_FAILURE, "cannot reorder the constructors of link-time code");
}

static Command counted_objects(const Link *link, const char *clang, const Options *options)
{
    const char *prefix = in_folder(link, "lto-code");
    glob_t found = {0};
    Command objects = {0};
    if (glob(format_string("%s*", prefix), 0, NULL, &found))
        return objects;
    qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, by_version);
    const RewriteJob job = {.machine = target()->machine,
                            .assembler = lto_assembler(clang),
                            .assembler_is_llvm = true,
                            .name = "link-time code",
                            .from_compiler = true,
                            .position_independent = links_library(&link->words),
                            .modes = options->modes};
    const char *first_failure = NULL;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *object = found.gl_pathv[i];
        struct stat status;
        if (stat(object, &status) || !status.st_size)
            continue;
        const char *text = format_string("%s/lto-text%s", link->folder, object + strlen(prefix));
        const char *failure = add_counters_to_object(object, text, &job);
        first_failure = first_failure ? first_failure : failure;
        if (!link->plugin)
            construct_last(object);
        VEC_PUSH(objects, object);
    }
    if (first_failure)
        VEC_PUSH(objects, uncounted_note_object(job.name, first_failure, true));
    return objects;
}

static Command through_proxy(const Link *link, const Command *objects)
{
    Command linker = words_from(&link->words, 0);
    VEC_EACH(word, linker)
        if (*word == link->plugin)
            *word = library_file(LTO_PROXY);
    VEC_PUSH(linker, format_string("-plugin-opt=" PROXY_PLUGIN_OPTION "%s", link->plugin));
    VEC_EACH(object, *objects)
        VEC_PUSH(linker, format_string("-plugin-opt=" PROXY_OBJECT_OPTION "%s", *object));
    return linker;
}

/* The objects hold only the definitions that won. Coming first, they win again, and leave no
 * reason to take bitcode from an archive. */
static Command in_place_of_bitcode(const Link *link, const Command *objects)
{
    Command linker = {0};
    VEC_PUSH(linker, link->words.at[0]);
    command_append(&linker, objects);
    VEC_PUSH(linker, references_of_bitcode(&link->bitcode, in_folder(link, "lto-members")));
    command_append(&linker, &link->bitcode.other_arguments);
    VEC_PUSH(linker, "--undefined-version"); /* a script may name what was optimised away */
    return linker;
}

static int link_uncounted(const Link *link, const char *reason)
{
    Command linker = words_from(&link->words, 0);
    VEC_PUSH(linker, uncounted_note_object("link-time code", reason, true));
    return run_linker(&linker, NULL);
}

/* lld may find bitcode where we did not look, as through a linker script. */
static int link_watching_for_bitcode(const Link *link, const Command *command)
{
    Command linker = words_from(command, 0);
    const char *stray = in_folder(link, "lto-stray");
    VEC_PUSH(linker, format_string("--lto-obj-path=%s", stray));
    const int status = run_linker(&linker, NULL);
    glob_t found = {0};
    bool made_code = false;
    glob(format_string("%s*", stray), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        made_code |= has_code(found.gl_pathv[i]);
    globfree(&found);
    return made_code ? link_uncounted(link, "lld found bitcode that its arguments do not name")
                     : status;
}

/* These options ask for something other than a linked file. */
static bool stops_early(const Command *words)
{
    VEC_EACH(word, *words)
        if (ends_with(*word, "emit-llvm") || ends_with(*word, "emit-asm") ||
            strstr(*word, "thinlto-index-only"))
            return true;
    return false;
}

static int link_bitcode(const Link *link, const char *clang, const Options *options)
{
    if (!link->folder)
        return link_uncounted(link, "there is no folder for temporary files");
    make_assembly(link);
    const int status = make_plain_objects(link);
    if (status)
        return status;
    const Command objects = counted_objects(link, clang, options);
    if (!objects.count)
        return run_linker(&link->words, NULL);
    if (link->plugin) {
        const Command linker = through_proxy(link, &objects);
        return run_linker(&linker, NULL);
    }
    const Command linker = in_place_of_bitcode(link, &objects);
    return link_watching_for_bitcode(link, &linker);
}

int link_for_clang(const Command *linker, const char *clang, const char *folder,
                   const Options *options)
{
    Link link = {.words = expand_response_files(linker), .folder = folder};
    if (stops_early(&link.words))
        return run_linker(linker, NULL);
    if (has_word(&link.words, "--fat-lto-objects"))
        return link_uncounted(&link, "lld takes it from objects built with -ffat-lto-objects");
    const char *plugin = value_of(&link.words, "-plugin");
    const bool is_lld = linker_of(linker) == LINKER_LLD;
    if (is_lld)
        link.bitcode = find_bitcode(&link.words, folder);
    else if (plugin && starts_with(base_name(plugin), "LLVMgold"))
        link.plugin = plugin;
    if (link.plugin || link.bitcode.files.count)
        return link_bitcode(&link, clang, options);
    return is_lld && folder ? link_watching_for_bitcode(&link, linker) : run_linker(linker, NULL);
}
