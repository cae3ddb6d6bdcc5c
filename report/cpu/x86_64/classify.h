/* What an x86-64 instruction does. */
#ifndef ICC_REPORT_CPU_X86_64_CLASSIFY_H
#define ICC_REPORT_CPU_X86_64_CLASSIFY_H

#include "report/cpu/facts.h"

Facts x86_64_classify(Text bytes);

#endif
