/* The functions of an ELF file or archive, measured as they are in the plain build. */
#ifndef ICC_REPORT_VIEWS_MACHINE_CODE_CODE_SIZES_H
#define ICC_REPORT_VIEWS_MACHINE_CODE_CODE_SIZES_H

#include "support/memory.h"

typedef struct {
    const char *module; /* the path that was given */
    char *symbol;
    char *source; /* "" if it is not known */
    int64_t instructions, bytes;
    const char *reason; /* why the figures may be wrong, or null */
} CodeSize;

typedef VEC(CodeSize) CodeSizes;

/* Appends at least one, or ends the program. */
void measure_file(CodeSizes *sizes, const char *path);

#endif
