/* Sorts instructions into plain-language classes. */
#ifndef ICC_REPORT_CPU_X86_64_CLASSES_H
#define ICC_REPORT_CPU_X86_64_CLASSES_H

#include <Zydis/Zydis.h>
#include <stdint.h>

typedef struct {
    const char *name; /* null for a move, whose class depends on its operands */
    uint32_t flops_per_lane;
} Class;

Class class_of(const ZydisDecodedInstruction *instruction);

#endif
