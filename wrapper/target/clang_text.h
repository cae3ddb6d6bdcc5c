/* Where clang's assembly would not assemble to the object that clang makes directly. */
#ifndef ICC_WRAPPER_TARGET_CLANG_TEXT_H
#define ICC_WRAPPER_TARGET_CLANG_TEXT_H

#include "support/text.h"

/* `source` is in AT&T syntax, but for its file-scope assembly if `intel_file_scope`. */
Text faithful_assembly(Text source, bool intel_file_scope);

/* Whether any inline assembly in it may emit bytes. */
bool has_inline_assembly(Text source);

/* Whether there may be padding inside a function. */
bool may_run_padding(Text source);

#endif
