/* Telling bitcode from lld's other inputs. lld takes it with or without -flto. */
#ifndef ICC_WRAPPER_COMPILERS_CLANG_LTO_LTO_INPUTS_H
#define ICC_WRAPPER_COMPILERS_CLANG_LTO_LTO_INPUTS_H

#include "support/command.h"
#include "support/names.h"

typedef struct {
    Command files;           /* bitcode objects, and archives that hold any */
    Names names;             /* as lld prints them: OBJECT or ARCHIVE(MEMBER) */
    Command other_arguments; /* without the bitcode that lld would load unasked */
} Bitcode;

/* Members of archives may be copied to `folder`. */
Bitcode find_bitcode(const Command *linker, const char *folder);

/* An object that asks for the ordinary archive members that the bitcode asked for, even where the
 * optimiser dropped the use: they may have constructors. `log` comes from --why-extract. */
const char *references_of_bitcode(const Bitcode *bitcode, const char *log);

#endif
