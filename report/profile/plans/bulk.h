/* The compression of ICC_PLAN_BULK. */
#ifndef ICC_REPORT_PROFILE_PLANS_BULK_H
#define ICC_REPORT_PROFILE_PLANS_BULK_H

#include "support/text.h"

enum {
    LARGEST_LZMA_RATIO = 8192 /* more than any stream reaches */
};

/* The caller frees it. */
Buffer pack_bulk(Text bytes);

/* False unless `packed` fills `bytes` exactly. */
bool unpack_bulk(Text packed, void *bytes, size_t size);

#endif
