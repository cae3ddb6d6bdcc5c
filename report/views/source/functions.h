/* The default view: one row for each function that ran. */
#ifndef ICC_REPORT_VIEWS_SOURCE_FUNCTIONS_H
#define ICC_REPORT_VIEWS_SOURCE_FUNCTIONS_H

#include "report/output/view.h"

extern const View functions_view;

#endif
