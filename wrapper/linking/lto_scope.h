/* Link-time code mixes its sources, so a glob cannot take one out. A source that is out of scope
 * leaves a mark in its intermediate code instead, and code that has the mark is built plain. */
#ifndef ICC_WRAPPER_LINKING_LTO_SCOPE_H
#define ICC_WRAPPER_LINKING_LTO_SCOPE_H

#include "wrapper/command_line/arguments.h"
#include "wrapper/command_line/options.h"

/* The compiler's command, which leaves the mark if it has to. */
Command with_exclusion_marked(const Command *command, const Arguments *arguments,
                              const Options *options);

/* Why this assembly of link-time code must stay uncounted, or null. */
const char *exclusion_in(Text assembly);

#endif
