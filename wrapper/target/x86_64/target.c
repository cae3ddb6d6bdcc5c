#include "wrapper/target/target.h"

#include "wrapper/base/words.h"

#include <err.h>

bool is_supported_triple(const char *triple)
{
    return triple && starts_with(triple, "x86_64-") && strstr(triple, "-linux") &&
           !strstr(triple, "x32") && !strstr(triple, "android");
}

void warn_of_target(const char *target)
{
    warnx("warning: building plain for %s: only x86-64 Linux code can be counted", target);
}
