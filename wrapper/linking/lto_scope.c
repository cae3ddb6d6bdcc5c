#include "wrapper/linking/lto_scope.h"

#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"

#define MARK "\"icc-wrap: out of scope\"" /* from excluded.h */

/* Other inputs may be headers to precompile, which would pass the mark on. */
static bool is_c_or_cxx(const char *source)
{
    const char *suffix = strrchr(base_name(source), '.');
    return suffix && IS_ONE_OF(suffix, ".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP");
}

Command with_exclusion_marked(const Command *command, const Arguments *arguments,
                              const Options *options)
{
    bool excludes = false;
    VEC_EACH(source, arguments->compiled)
        excludes |= is_c_or_cxx(*source) && !in_scope(options, *source);
    if (!excludes || !arguments->optimises_at_link || arguments->precompiles)
        return *command;
    Command marking = words_from(command, 0);
    VEC_PUSH(marking, "-include");
    VEC_PUSH(marking, library_file("excluded.h"));
    return marking;
}

const char *exclusion_in(Text assembly)
{
    return contains(assembly, MARK)
               ? "it holds a source that the globs leave out; build that one with -fno-lto"
               : NULL;
}
