/* Adding counters to an object that LLVM made inside the linker. */
#ifndef ICC_WRAPPER_COMPILERS_CLANG_LTO_LTO_OBJECT_H
#define ICC_WRAPPER_COMPILERS_CLANG_LTO_LTO_OBJECT_H

#include "asmrewrite/rewrite.h"

Command lto_assembler(const char *clang);

bool has_code(const char *object);

/* Replaces `object` by a counted one, made from the assembly in the file `text` as `model` says.
 * Returns null, or why it is left as it is. */
const char *add_counters_to_object(const char *object, const char *text, const RewriteJob *model);

#endif
