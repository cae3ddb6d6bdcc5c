#include "report/cpu/cpus.h"

#include "report/cpu/aarch64/cpu.h"
#include "report/cpu/x86_64/cpu.h"

const Cpu *find_cpu(uint32_t machine)
{
    static const Cpu *const cpus[] = {&x86_64_cpu, &aarch64_cpu};
    for (size_t i = 0; i < COUNT_OF(cpus); i++)
        if (cpus[i]->machine == machine)
            return cpus[i];
    return NULL;
}
