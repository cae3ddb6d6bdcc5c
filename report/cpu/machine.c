#include "report/cpu/machine.h"

#include <elf.h>
#include <stddef.h>

const char *machine_name(uint32_t machine)
{
    return machine == EM_X86_64 ? "x86-64" : machine == EM_AARCH64 ? "AArch64" : NULL;
}
