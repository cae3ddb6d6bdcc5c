#include "report/base/globs.h"

#include <fnmatch.h>
#include <string.h>

bool matches(const char *glob, const char *text)
{
    return !strcmp(glob, text) || !fnmatch(glob, text, 0);
}

bool matches_path(const char *glob, const char *path)
{
    while (!strncmp(glob, "./", 2))
        glob += 2;
    for (const char *tail = path; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL)
        if (matches(glob, tail))
            return true;
    return false;
}
