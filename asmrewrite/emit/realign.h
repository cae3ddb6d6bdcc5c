/* Aligns small loops again, now that counters have moved and lengthened them. Padding is counted
 * from the plain twin, so what is added here changes no count. */
#ifndef ICC_ASMREWRITE_EMIT_REALIGN_H
#define ICC_ASMREWRITE_EMIT_REALIGN_H

#include "asmrewrite/modes/modes.h"

/* Part of instrument(). Does nothing unless `top` is the first block of a small loop. */
void realign_loop(Builder *builder, const Estimate *estimates, const ModeState *modes,
                  const Block *top);

#endif
