/* Every view, in the order of the help. */
#ifndef ICC_REPORT_VIEWS_CATALOG_H
#define ICC_REPORT_VIEWS_CATALOG_H

#include "report/output/view.h"

/* Ends with a null. The first is the default. */
extern const View *const views[];

const View *find_view(const char *name);

#endif
