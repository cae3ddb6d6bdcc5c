/* Sorts instructions into plain-language classes, by the way that mnemonics are spelt. */
#ifndef ICC_REPORT_CPU_AARCH64_CLASSES_H
#define ICC_REPORT_CPU_AARCH64_CLASSES_H

#include <stdint.h>

typedef enum {
    TRAIT_READS = 1,
    TRAIT_WRITES = 2,
    TRAIT_PAIR = 4,       /* moves two registers */
    TRAIT_OPEN = 8,       /* the code does not say how many bytes */
    TRAIT_REDUCES = 0x10, /* combines the lanes of its last register */
} Trait;

typedef struct {
    const char *name;
    uint8_t flops_per_lane;
    uint8_t traits;
    uint8_t size;          /* of its access in bytes, if not that of its registers */
    const char *extension; /* null if its registers tell */
} Class;

/* Both last as long as the program. */
typedef struct {
    const char *name;
    const Class *class;
} Mnemonic;

Mnemonic aarch64_look_up(const char *spelling);

#endif
