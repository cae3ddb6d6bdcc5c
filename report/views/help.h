#ifndef ICC_REPORT_VIEWS_HELP_H
#define ICC_REPORT_VIEWS_HELP_H

#include "report/output/view.h"

/* For one view, or for all if it is null. */
void print_help(const View *view);

#endif
