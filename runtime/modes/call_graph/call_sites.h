/* The functions, pairs and sites that a thread's frames refer to. */
#ifndef ICC_RUNTIME_CALL_SITES_H
#define ICC_RUNTIME_CALL_SITES_H

#include "runtime/modes/call_graph/frames.h"

/* How many times a library has been closed. */
extern uint64_t closing_count;

/* These three need the lock. */

/* A way from the innermost function to the one whose hook returns to `pc`, or NULL. */
Site *add_site(Calls *calls, uintptr_t pc, uintptr_t return_address);

/* Sites are known by address, so they do not outlast a library. */
void drop_stale_sites(Calls *calls);

/* Whether icc_jump_to() gives `note` for a name of the callee's unit. */
bool is_named_by(const Callee *callee, int64_t note);

#endif
