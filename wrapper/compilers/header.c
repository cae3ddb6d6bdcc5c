#include "wrapper/compilers/header.h"

#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"

#include <stdlib.h>

static bool compiles_cmake_probe(const Command *command)
{
    VEC_EACH(word, *command)
        if (ends_with(*word, "/CMakeCCompilerABI.c") ||
            ends_with(*word, "/CMakeCXXCompilerABI.cpp"))
            return true;
    return false;
}

/* Build systems ask for the compiler's own search path in these ways. */
static bool asks_for_search_path(const Command *command)
{
    return (has_word(command, "-v") || has_word(command, "-Wp,-v")) &&
           (has_word(command, "/dev/null") || compiles_cmake_probe(command) ||
            (has_word(command, "-E") && has_word(command, "-")));
}

/* Unlike an option, these draw no warning from a command that preprocesses nothing. */
void offer_header(const Command *command)
{
    static const char *const variables[] = {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    if (asks_for_search_path(command))
        return;
    const char *folder = library_file("include");
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *path = getenv(variables[i]);
        if (!path || !*path)
            set_variable(variables[i], folder);
        else if (!ends_with(path, folder))
            set_variable(variables[i], format_string("%s:%s", path, folder));
    }
}
