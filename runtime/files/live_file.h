/* The live profile of format/live.h. Without one, or once it cannot grow, adding to it fails and
 * the caller carries on in memory. Signals must be blocked. */
#ifndef ICC_RUNTIME_LIVE_FILE_H
#define ICC_RUNTIME_LIVE_FILE_H

#include "format/live.h"
#include "runtime/system/kernel.h"

/* Makes a new file, in which `fill` puts all that there is so far. Returns an error number, or 0.
 * Needs the core's lock. */
int start_live_file(void (*fill)(void));

/* NULL if there is no live file. */
IccLiveHeader *live_header(void);

/* Forgets the file. Its records stay mapped if other threads may still write to them. */
void leave_live_file(bool keeps_records);

/* False if someone has truncated or overwritten it, so that touching it would be fatal. */
bool is_live_file_intact(void);

/* Puts zeroed memory in the place of its records, and forgets it. */
void abandon_live_file(void);

/* Returns the record's place in the file, or NULL. `text` follows the fields, and may be NULL. */
void *add_live_record(IccLiveKind kind, const void *fields, size_t size, const char *text);

/* Copies `data` to the area at *page, or to a new one if that is 0. With `maps`, the area then
 * takes the place of `data`, which must be whole pages that no thread is writing to. */
bool write_live_area(uint32_t *page, const void *data, size_t size, bool maps);

/* Puts zeroed memory in the place of such an area, or of any other pages. */
void clear_pages(void *start, size_t size);

#endif
