/* The named regions of <icc.h>, summed over threads and processes. */
#ifndef ICC_REPORT_MODEL_REGION_SUMS_H
#define ICC_REPORT_MODEL_REGION_SUMS_H

#include "report/profile/reader.h"
#include "support/names.h"

typedef struct {
    char *name;
    IccRegionRecord figures;
} Region;

/* All zeros is empty. */
typedef struct {
    VEC(Region) list;
    Names by_name;
} Regions;

void regions_add(Regions *regions, const ProfileRegion *added);

/* All zeros if there is no such region. */
IccRegionRecord region_figures(const Regions *regions, const char *name);

void regions_free(Regions *regions);

#endif
