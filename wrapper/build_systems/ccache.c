#include "wrapper/build_systems/ccache.h"

#include "support/files.h"
#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"
#include "wrapper/command_line/cache_key.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Set once ccache has been started, so that the call back does not start it again. */
#define STARTED_VARIABLE "ICC_WRAP_IN_CCACHE"

bool can_use_ccache(const Command *command)
{
    if (getenv(STARTED_VARIABLE) || getenv("CCACHE_DISABLE"))
        return false;
    const char *resolved = resolve_program(command->at[0]);
    /* ccache splits its prefix command at blanks. */
    if (!resolved || strcmp(base_name(resolved), "ccache") != 0 || strpbrk(own_path(), " \t"))
        return false;
    const Command words = expand_response_files(command);
    return has_word(&words, "-c");
}

void drive_ccache(const Command *command, const Options *options)
{
    Command ccache = words_from(command, 0);
    VEC_PUSH(ccache, format_string(CACHE_KEY_OPTION "%s", cache_key(options)));
    export_options(options);
    setenv(STARTED_VARIABLE, "1", true);
    setenv("CCACHE_PREFIX", own_path(), true);
    setenv("CCACHE_PREFIX_CPP", own_path(), true);
    /* The compile must name the source itself, not a preprocessed copy. */
    unsetenv("CCACHE_NOCPP2");
    setenv("CCACHE_CPP2", "1", true);
    become(&ccache);
}

/* ccache disables itself for what it runs. */
bool is_asked_by_ccache(const Command *command)
{
    if (getenv(STARTED_VARIABLE) || !getenv("CCACHE_DISABLE") || !has_word(command, "-E"))
        return false;
    const char *parent = realpath(format_string("/proc/%d/exe", getppid()), NULL);
    return parent && !strcmp(base_name(parent), "ccache");
}

/* The answer ends in a line marker that holds what ccache cannot see. As that names no file,
 * ccache cannot tell from the files alone that the object is still good, and asks each time. */
void answer_ccache(const Command *command, const char *compiler, const Options *options)
{
    const int status = run(command, NULL);
    if (status)
        exit_like(status);
    const char *path = value_of(command, "-o");
    const int output = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : STDOUT_FILENO;
    const char *marker = format_string("# 1 \"/dev/null/icc-wrap-%08x,%s\"\n",
                                       cache_digest(options), program_stamp(compiler));
    if (output < 0 || !write_all(output, text_of(marker)))
        err(EXIT_FAILURE, "cannot write the preprocessed source");
    exit(EXIT_SUCCESS);
}
