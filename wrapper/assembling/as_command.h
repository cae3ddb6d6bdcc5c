/* Reading the command line of GNU as or of clang -cc1as. */
#ifndef ICC_WRAPPER_ASSEMBLING_AS_COMMAND_H
#define ICC_WRAPPER_ASSEMBLING_AS_COMMAND_H

#include "wrapper/assembling/assemble.h"

/* Fills in all that the command tells, and reads the source. `input` is the file as the command
 * names it, or null if it names none. False if the command should run as it is. */
bool read_as_command(const Command *command, Assembly *assembly, const char **input);

/* The file in the line marker that starts preprocessed text, or null. */
const char *line_marker_name(Text source);

/* The file in the .file directive that starts a compiler's output, or null. */
const char *file_directive_name(Text source);

#endif
