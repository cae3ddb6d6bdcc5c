#include "report/cpu/cpus.h"

#include "report/cpu/aarch64/cpu.h"
#include "report/cpu/x86_64/cpu.h"

const Cpu *find_cpu(uint32_t machine)
{
    static const Cpu *const cpus[] = {&x86_64_cpu, &aarch64_cpu, NULL};
    const Cpu *const *cpu = cpus;
    while (*cpu && (*cpu)->machine != machine)
        cpu++;
    return *cpu;
}
