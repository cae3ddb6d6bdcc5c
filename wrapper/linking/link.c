#include "wrapper/linking/link.h"

#include "asmrewrite/rewrite.h"
#include "support/files.h"
#include "wrapper/assembling/notes.h"
#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"
#include "wrapper/linking/plugin/lto_proxy.h"
#include "wrapper/target/target.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum {
    LINK_UNTOUCHED,
    LINK_DYNAMIC,
    LINK_STATIC,
    LINK_BARE,
    LINK_SHARED,
} LinkKind;

static const struct {
    const char *first_object;
    const char *options; /* a response file */
} runtimes[] = {
    [LINK_DYNAMIC] = {"first-dynamic.o", NULL},
    [LINK_STATIC] = {"first-static.o", "static.args"},
    [LINK_BARE] = {"first-bare.o", NULL},
    [LINK_SHARED] = {"first-shared.o", NULL},
};

static bool names_libc(const char *word)
{
    return IS_ONE_OF(word, "-lc", "--library=c", "-l:libc.*") ||
           IS_ONE_OF(base_name(word), "libc.a", "libc.so", "libc.so.*");
}

static LinkKind kind_of_link(const Command *command)
{
    const Command words = expand_response_files(command);
    bool supported = false, shared = false, has_loader = false, has_libc = false;
    for (uint32_t i = 1; i < words.count; i++) {
        const char *word = words.at[i];
        if (IS_ONE_OF(word, "-r", "-i", "-Ur", "--relocatable"))
            return LINK_UNTOUCHED;
        if (IS_ONE_OF(word, "-o", "-soname", "-h"))
            i++;
        else if (!strcmp(word, "-m") && i + 1 < words.count)
            supported = matches_any(words.at[++i], target()->emulations);
        else if (IS_ONE_OF(word, "-melf*", "-maarch64*"))
            supported = matches_any(word + strlen("-m"), target()->emulations);
        else if (IS_ONE_OF(word, "-shared", "--shared", "-Bshareable"))
            shared = true;
        else if (IS_ONE_OF(word, "-dynamic-linker*", "--dynamic-linker*"))
            has_loader = true;
        else if (!strcmp(word, "--no-dynamic-linker"))
            has_loader = false;
        else if (!strcmp(word, "-l") && i + 1 < words.count)
            has_libc |= !strcmp(words.at[++i], "c");
        else
            has_libc |= names_libc(word);
    }
    if (!supported)
        return LINK_UNTOUCHED;
    if (shared)
        return LINK_SHARED;
    if (!has_libc)
        return LINK_BARE;
    return has_loader ? LINK_DYNAMIC : LINK_STATIC;
}

bool links_library(const Command *command)
{
    return kind_of_link(command) == LINK_SHARED;
}

bool needs_second_link(Command *command)
{
    static const char reason[] = "the linker changed the number of its instructions";
    const LinkKind kind = kind_of_link(command);
    const Command words = expand_response_files(command);
    const char *output = value_of(&words, "-o");
    const char *function =
        kind == LINK_UNTOUCHED
            ? NULL
            : function_changed_by_linker(output ? output : "a.out", kind != LINK_SHARED);
    if (!function)
        return false;
    warnx("warning: %s is not counted exactly: %s", function, reason);
    *command = words_from(command, 0);
    VEC_PUSH(*command, uncounted_note_object(function, reason, false));
    return true;
}

Linker linker_of(const Command *command)
{
    const char *path = resolve_program(command->at[0]), *name = path ? base_name(path) : "";
    if (strstr(name, "mold"))
        return LINKER_MOLD;
    if (strstr(name, "lld"))
        return LINKER_LLD;
    return ends_with(name, "ld.bfd") ? LINKER_BFD : LINKER_OTHER;
}

/* The option by which mold's plugin adds an object behind its code, or null. */
static const char *late_object_option(const Command *command)
{
    const Command words = expand_response_files(command);
    const char *plugin = value_of(&words, "-plugin");
    if (!plugin || linker_of(command) != LINKER_MOLD)
        return NULL;
    if (starts_with(base_name(plugin), "liblto_plugin"))
        return "-pass-through=";
    return strcmp(base_name(plugin), LTO_PROXY) ? NULL : PROXY_OBJECT_OPTION;
}

/* mold puts link-time code after every input. If there is any, the plugin adds the last object
 * behind it; a weak copy serves if there is none. */
static void add_last_object_after_plugin(Command *linker, const char *option, const char *last)
{
    const Scratch weak = scratch_create((Text){0});
    const char *weaken[] = {target_tool("objcopy"), "--weaken", last, weak.path};
    if (run(&COMMAND_OF(weaken), NULL))
        errx(EXIT_FAILURE, "cannot copy %s", last);
    VEC_PUSH(*linker, format_string("%s", weak.path));
    VEC_PUSH(*linker, format_string("-plugin-opt=%s%s", option, last));
}

static bool follows_default_bfd_script(const Command *command)
{
    const Command words = expand_response_files(command);
    VEC_EACH(word, words)
        if (IS_ONE_OF(*word, "-T*", "--script*", "-script*", "-dT*", "--default-script*"))
            return false;
    return linker_of(command) == LINKER_BFD;
}

/* Names a library that is searched again after gcc's link-time code has been made. mold searches
 * them all again, and would take an archive for an object. */
#define PASS_THROUGH "-plugin-opt=-pass-through="

/* The linker then takes a hook just where it would have taken libc's function. */
static Command with_hooks_before_libc(const Command *command)
{
    const Command words = expand_response_files(command);
    Command hooked = {0};
    for (uint32_t i = 0; i < words.count; i++) {
        const bool is_split = !strcmp(words.at[i], "-l") && i + 1 < words.count;
        if (is_split ? !strcmp(words.at[i + 1], "c") : names_libc(words.at[i]))
            VEC_PUSH(hooked, runtime_file("static-hooks.a"));
        if (!strcmp(words.at[i], PASS_THROUGH "-lc") && linker_of(command) != LINKER_MOLD)
            VEC_PUSH(hooked, format_string(PASS_THROUGH "%s", runtime_file("static-hooks.a")));
        VEC_PUSH(hooked, words.at[i]);
    }
    if (!word_starting(command, "@"))
        return hooked;
    /* The words may have come from a response file because they are too many. */
    const Command arguments = words_from(&hooked, 1);
    const Scratch file = scratch_create(text_of(join_words(&arguments)));
    Command brief = {0};
    VEC_PUSH(brief, command->at[0]);
    VEC_PUSH(brief, format_string("@%s", file.path));
    return brief;
}

/* The entry point that the command or its linker script chooses, or null. */
static const char *chosen_entry(const Command *command)
{
    const Command words = expand_response_files(command);
    const char *entry = NULL, *scripted = NULL;
    for (uint32_t i = 1; i < words.count; i++) {
        const char *word = words.at[i], *next = i + 1 < words.count ? words.at[i + 1] : "";
        const char *path = IS_ONE_OF(word, "-T", "--script") ? next
                           : starts_with(word, "--script=")  ? strchr(word, '=') + 1
                           : starts_with(word, "-T")         ? word + strlen("-T")
                                                             : NULL;
        Buffer script = {0};
        char *name;
        if (IS_ONE_OF(word, "-e", "--entry"))
            entry = next;
        else if (starts_with(word, "--entry="))
            entry = strchr(word, '=') + 1;
        else if (starts_with(word, "-e") && !strpbrk(word + 1, "-="))
            entry = word + strlen("-e");
        else if (path && read_file(path, SIZE_MAX, &script) &&
                 (path = strstr(text_to_string(buffer_text(&script)), "ENTRY")) &&
                 sscanf(path, "ENTRY ( %m[^) \t\n]", &name) == 1)
            scripted = name;
    }
    return entry ? entry : scripted;
}

/* Without libc nothing sets the thread pointer, and only _start is sure to have an entry check. */
static void start_through_runtime(Command *linker, const char *entry)
{
    if (!entry || !strcmp(entry, "_start"))
        return;
    VEC_PUSH(*linker, format_string("--defsym=__icc_entry=%s", entry));
    VEC_PUSH(*linker, "--entry=__icc_start");
}

/* The first and last objects bracket the plans and counters of all the inputs between them. */
Command link_with_runtime(const Command *command)
{
    const LinkKind kind = kind_of_link(command);
    if (kind == LINK_UNTOUCHED)
        return *command;

    Command linker = {0};
    VEC_PUSH(linker, command->at[0]);
    VEC_PUSH(linker, runtime_file(runtimes[kind].first_object));
    if (runtimes[kind].options)
        VEC_PUSH(linker, format_string("@%s", runtime_file(runtimes[kind].options)));
    if (follows_default_bfd_script(command))
        VEC_PUSH(linker, format_string("--script=%s", library_file("counters.ld")));
    const Command given = kind == LINK_STATIC ? with_hooks_before_libc(command) : *command;
    const Command arguments = words_from(&given, 1);
    command_append(&linker, &arguments);
    if (kind == LINK_BARE && target()->needs_thread_pointer)
        start_through_runtime(&linker, chosen_entry(command));
    const char *late_option = late_object_option(command);
    if (late_option)
        add_last_object_after_plugin(&linker, late_option, runtime_file("last.o"));
    else
        VEC_PUSH(linker, runtime_file("last.o"));
    return linker;
}
