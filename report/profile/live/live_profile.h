/* Turns a live file into a finished profile, so that nothing further on need know of live ones. */
#ifndef ICC_REPORT_PROFILE_LIVE_LIVE_PROFILE_H
#define ICC_REPORT_PROFILE_LIVE_LIVE_PROFILE_H

#include "report/profile/reader.h"

/* As profile_parse(). The profile points into `bytes`, whose contents are replaced. `file` may
 * change meanwhile if its process `is_running`. */
bool profile_from_live(Profile *profile, Buffer *bytes, Text file, bool is_running);

#endif
