#include "wrapper/ccache.h"

#include "wrapper/cache_key.h"
#include "wrapper/programs.h"
#include "wrapper/words.h"

#include <stdlib.h>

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
