/* Working with ccache, on either side of the wrapper. */
#ifndef ICC_WRAPPER_BUILD_SYSTEMS_CCACHE_H
#define ICC_WRAPPER_BUILD_SYSTEMS_CCACHE_H

#include "wrapper/command_line/options.h"

/* Carries, for ccache to hash, all that shapes an object and that ccache cannot see. */
#define CACHE_KEY_OPTION OPTION_PREFIX "cache-key="

/* Whether `command` is a compile through ccache, by name or by a link named after a compiler. */
bool can_use_ccache(const Command *command);

/* `icc-wrap ccache gcc`: ccache goes first, and calls the wrapper when it has no object. */
_Noreturn void drive_ccache(const Command *command, const Options *options);

/* `ccache icc-wrap gcc`: ccache takes the wrapper for the compiler, and has it preprocess the
 * source to find the object's key. `compiler` is the true compiler's file. */
bool is_asked_by_ccache(const Command *command);
_Noreturn void answer_ccache(const Command *command, const char *compiler, const Options *options);

#endif
