/* Writes the records of format/profile.h. */
#ifndef ICC_RUNTIME_PROFILE_H
#define ICC_RUNTIME_PROFILE_H

#include "runtime/output.h"
#include "runtime/report.h"
#include "runtime/slots.h"
#include "runtime/tally.h"

/* The header, the process, and every module with its units. */
void write_profile_start(Output *out, const Ending *ending);
void write_thread(Output *out, const Slot *slot, const char name[THREAD_NAME_BYTES]);
void write_counts(Output *out, uint32_t unit_number, const IccUnit *unit,
                  const IccSolution *solution);
void write_regions(Output *out, const Regions *regions);
void write_calls(Output *out, const Calls *calls);
void write_profile_end(Output *out, const Tally *tally);

#endif
