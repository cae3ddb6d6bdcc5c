/* Where clang's assembly would not assemble to the object that clang makes directly. */
#ifndef ICC_WRAPPER_TARGET_CLANG_TEXT_H
#define ICC_WRAPPER_TARGET_CLANG_TEXT_H

#include "support/command.h"

/* `source` is in AT&T syntax, but for its file-scope assembly if `intel_file_scope`. */
Text faithful_assembly(Text source, bool intel_file_scope);

/* Lets a -cc1as command take every instruction that a function's attributes may have allowed. */
void allow_every_instruction(Command *assembler);

/* Whether any inline assembly in it may emit bytes. */
bool has_inline_assembly(Text source);

/* Whether the target fills padding by the CPU that code is tuned for. */
bool has_long_nops(void);

/* Whether there may be such padding inside a function. */
bool may_run_padding(Text source);

/* Whether a -cc1 or -cc1as command pads or widens instructions in ways that no text shows. */
bool has_unprinted_effects(const Command *job);

/* The -cc1 command, made to print the syntax that faithful_assembly() takes. */
Command without_intel_output(const Command *compile);

/* Whether that command, of this major version of clang, reads file-scope assembly as Intel's. */
bool has_intel_file_scope(const Command *compile, long version);

#endif
