#include "wrapper/command_line/cache_key.h"

#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"

#include <err.h>
#include <libiberty/libiberty.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *program_stamp(const char *path)
{
    struct stat program;
    if (stat(path, &program))
        err(EXIT_FAILURE, "%s", path);
    return format_string("%jd,%jd", (intmax_t)program.st_size, (intmax_t)program.st_mtime);
}

const char *cache_key(const Options *options)
{
    /* Globs see absolute paths, which depend on the working folder. */
    const char *folder = has_globs(options) ? getcwd(NULL, 0) : NULL;
    const char *guide = options->modes.guide;
    return format_string("%s,%s,%s,%s", program_stamp(own_path()), join_words(&options->words),
                         folder ? folder : "", guide ? program_stamp(guide) : "");
}

uint32_t cache_digest(const Options *options)
{
    const char *key = cache_key(options);
    return xcrc32((const unsigned char *)key, (int)strlen(key), UINT32_MAX);
}
