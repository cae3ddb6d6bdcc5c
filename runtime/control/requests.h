/* Answers the calls of <icc.h>. */
#ifndef ICC_RUNTIME_REQUESTS_H
#define ICC_RUNTIME_REQUESTS_H

#include <stdint.h>

uint64_t serve_request(int request, const char *name);

#endif
