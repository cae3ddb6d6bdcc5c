#include "asmrewrite/emit/warnings.h"

#include "asmrewrite/emit/describe.h"

#define LIBBSD_OPENBSD_VIS
#include <bsd/vis.h>
#include <stdlib.h>

void warn_uncounted(Buffer *warnings, const char *file, const char *what, const char *reason)
{
    char *line = format_string("icc-wrap: warning: %s: %s is not counted: %s", file, what, reason);
    char *visible = NEW(char, 4 * strlen(line) + 1);
    strvis(visible, line, VIS_NL | VIS_TAB | VIS_CSTYLE | VIS_OCTAL);
    buffer_format(warnings, "%s\n", visible);
    free(visible);
    free(line);
}

void warn_of_uncounted_functions(const Program *program, Buffer *warnings)
{
    Names others = {0}; /* how many more functions share a reason */
    VEC(const Function *) firsts = {0};
    VEC_EACH(function, program->functions)
        if (function->uncounted && ++*names_slot(&others, text_of(function->uncounted)) == 0)
            VEC_PUSH(firsts, function);
    VEC_EACH(first, firsts) {
        const uint32_t more = names_find(&others, text_of((*first)->uncounted));
        char *label = label_of((*first)->name);
        char *what =
            more ? format_string("%s, like %u more,", label, more) : format_string("%s", label);
        warn_uncounted(warnings, program->source_name, what, (*first)->uncounted);
        free(what);
        free(label);
    }
    free(firsts.at);
    names_free(&others);
}
