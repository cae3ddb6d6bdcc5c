#include "report/base/options.h"

#include <string.h>

const char *option_value(const ViewOptions *options, const char *name)
{
    for (uint32_t i = options->own.count; i-- > 0;)
        if (!strcmp(options->own.at[i].name, name))
            return options->own.at[i].value;
    return NULL;
}
