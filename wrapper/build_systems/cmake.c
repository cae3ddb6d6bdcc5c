#include "wrapper/build_systems/cmake.h"

#include "support/files.h"
#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"
#include "wrapper/command_line/options.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_SETTINGS_SIZE ((size_t)1 << 20)

/* From a line `set(NAME "VALUE")`. Empty if there is none. */
static const char *setting(const char *settings, const char *name)
{
    const char *start = format_string("set(%s \"", name), *line = strstr(settings, start);
    const char *value = line ? line + strlen(start) : NULL;
    const char *end = value ? strstr(value, "\")\n") : NULL;
    return end ? text_to_string((Text){value, (size_t)(end - value)}) : "";
}

/* The words after icc-wrap in the compiler that the build tree at `folder` has for `language`. */
static Command recorded_words(const char *folder, const char *language)
{
    glob_t found;
    Buffer contents = {0};
    const char *pattern = format_string("%s/CMakeFiles/*/CMake%sCompiler.cmake", folder, language);
    if (!glob(pattern, 0, NULL, &found))
        read_file(found.gl_pathv[found.gl_pathc - 1], MAX_SETTINGS_SIZE, &contents);
    globfree(&found);
    const char *settings = text_to_string(buffer_text(&contents));
    const char *compiler = setting(settings, format_string("CMAKE_%s_COMPILER", language));
    if (!is_this_program(resolve_program(compiler)))
        return (Command){0};
    return split_words(setting(settings, format_string("CMAKE_%s_COMPILER_ARG1", language)));
}

/* The folders are spelt ./../.., so that no name in them is taken for a pattern. */
static Command dropped_words(const char *working_folder)
{
    const char *folder = ".";
    for (const char *slash = working_folder; slash; slash = strchr(slash + 1, '/')) {
        Command words = recorded_words(folder, "C");
        if (!words.count)
            words = recorded_words(folder, "CXX");
        if (words.count)
            return words;
        folder = format_string("%s/..", folder);
    }
    return (Command){0};
}

Command with_compiler_from_cmake(const Command *given)
{
    if (given->count < 2 || !starts_with(base_name(given->at[0]), "icc-wrap") ||
        given->at[1][0] != '-' || starts_with(given->at[1], OPTION_PREFIX))
        return *given;
    /* A lone --version is for the compiler only where CMake identifies the assembler. */
    const char *folder = getcwd(NULL, 0);
    if (!folder || (given->count == 2 && !ends_with(folder, "/CompilerIdASM")))
        return *given;
    const Command dropped = dropped_words(folder), arguments = words_from(given, 1);
    Command whole = {0};
    VEC_PUSH(whole, given->at[0]);
    command_append(&whole, &dropped);
    command_append(&whole, &arguments);
    return whole;
}
