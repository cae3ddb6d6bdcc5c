/* All that page.js draws. docs/report-html.md lists the keys. */
#ifndef ICC_REPORT_VIEWS_HTML_PAGE_DATA_H
#define ICC_REPORT_VIEWS_HTML_PAGE_DATA_H

#include "report/output/view.h"

json_t *page_data(const Model *model, const ViewOptions *options);

#endif
