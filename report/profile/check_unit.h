/* Validation of a unit that came from a file. */
#ifndef ICC_REPORT_PROFILE_CHECK_UNIT_H
#define ICC_REPORT_PROFILE_CHECK_UNIT_H

#include "format/unit.h"

#include <stddef.h>

/* What is wrong with the `size` bytes at `unit`, or null. After null, every offset, index and
 * string in the unit can be used with no further check, and each block has one function. */
const char *check_unit(const IccUnit *unit, size_t size);

#endif
