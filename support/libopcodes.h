/* libopcodes' header. As binutils ships it, it refuses a program that has no config.h. */
#ifndef ICC_SUPPORT_LIBOPCODES_H
#define ICC_SUPPORT_LIBOPCODES_H

#define PACKAGE "icc-wrap"
#include <dis-asm.h>
#undef PACKAGE

#endif
