/* Given CC="icc-wrap gcc", CMake builds assembly files with the first word alone. */
#ifndef ICC_WRAPPER_BUILD_SYSTEMS_CMAKE_H
#define ICC_WRAPPER_BUILD_SYSTEMS_CMAKE_H

#include "support/command.h"

/* If `given` names no compiler and runs in such a build tree, puts the dropped words back. */
Command with_compiler_from_cmake(const Command *given);

#endif
