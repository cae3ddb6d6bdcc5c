#include "asmrewrite/x86_64/scratch.h"

void describe_stack_growth(const Site *site, int bytes)
{
    if (site->frame_follows_stack)
        buffer_format(site->out, ".cfi_adjust_cfa_offset %d\n", bytes);
}

void grow_stack(const Site *site, int bytes)
{
    buffer_format(site->out, "leaq %d(%%rsp), %%rsp\n", -bytes);
    describe_stack_growth(site, bytes);
}

const char *register_name(uint32_t number)
{
    return ZydisRegisterGetString((ZydisRegister)(ZYDIS_REGISTER_RAX + number));
}

/* A register outside `spared`: a dead one if there is any. */
static const char *scratch_register(const Site *site, RegisterSet spared)
{
    const RegisterSet allowed = SCRATCH_REGISTERS & ~spared, dead = allowed & ~site->live;
    return register_name((uint32_t)__builtin_ctz(dead ? dead : allowed));
}

static bool has_dead_register(const Site *site, RegisterSet spared)
{
    return SCRATCH_REGISTERS & ~spared & ~site->live;
}

const char *borrow_register(const Site *site, RegisterSet spared)
{
    const char *name = scratch_register(site, spared);
    if (!has_dead_register(site, spared)) {
        grow_stack(site, RED_ZONE);
        buffer_format(site->out, "pushq %%%s\n", name);
        describe_stack_growth(site, 8);
    }
    return name;
}

void give_register_back(const Site *site, RegisterSet spared)
{
    if (has_dead_register(site, spared))
        return;
    buffer_format(site->out, "popq %%%s\n", scratch_register(site, spared));
    describe_stack_growth(site, -8);
    grow_stack(site, -RED_ZONE);
}
