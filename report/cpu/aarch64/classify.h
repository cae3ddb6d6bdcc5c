/* What an AArch64 instruction does. */
#ifndef ICC_REPORT_CPU_AARCH64_CLASSIFY_H
#define ICC_REPORT_CPU_AARCH64_CLASSIFY_H

#include "report/cpu/facts.h"

Facts aarch64_classify(Text bytes);

#endif
