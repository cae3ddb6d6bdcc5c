/* What an instruction does, from its bytes. */
#ifndef ICC_REPORT_CPU_FACTS_H
#define ICC_REPORT_CPU_FACTS_H

#include "support/text.h"

#include <stdint.h>

/* The mnemonic, extension and class of bytes that the decoder does not know. */
#define UNDECODED "(undecoded)"

/* How far the bytes and FLOPs of one execution can be known from the code alone. */
typedef enum {
    AMOUNT_EXACT,
    AMOUNT_MASKED,   /* from none up to the figure given */
    AMOUNT_OPEN,     /* any number of the bytes given, or none: `rep`, or a saved state */
    AMOUNT_SCALABLE, /* as masked, and the figure is that of the longest vector that a CPU may have
                      */
    AMOUNT_UNKNOWN,  /* undecoded: the figures are 0 */
} Certainty;

/* The strings are static. */
typedef struct {
    const char *mnemonic;
    const char *extension;  /* of the instruction set */
    const char *class_name; /* in plain words: "integer add", "load" */
    Certainty certainty;
    uint32_t bytes_read, bytes_written;
    uint32_t flops;
    uint32_t lanes;        /* 1 if scalar; 0 without FLOPs */
    const char *precision; /* "half", "single", "double" or "extended"; null without FLOPs */
} Facts;

#define UNDECODED_FACTS ((Facts){UNDECODED, UNDECODED, UNDECODED, .certainty = AMOUNT_UNKNOWN})

#endif
