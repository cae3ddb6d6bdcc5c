/* Tells the user what is left uncounted. */
#ifndef ICC_ASMREWRITE_EMIT_WARNINGS_H
#define ICC_ASMREWRITE_EMIT_WARNINGS_H

#include "asmrewrite/model/program.h"

void warn_uncounted(Buffer *warnings, const char *file, const char *what, const char *reason);

/* One line for each reason. */
void warn_of_uncounted_functions(const Program *program, Buffer *warnings);

#endif
