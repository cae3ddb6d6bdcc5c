/* A library with an ifunc, whose resolver runs before any constructor. */
#include "common.h"

typedef void Step(void);

static void step(void)
{
    work(20);
}

#ifdef WITHOUT_IFUNC
#define chosen_step step

__attribute__((constructor)) static void load(void)
{
    work(20);
}
#else
static Step *choose_step(void)
{
    work(20);
    return step;
}

static void chosen_step(void) __attribute__((ifunc("choose_step")));
#endif

void plugin_step(void);

void plugin_step(void)
{
    chosen_step();
}

__attribute__((destructor)) static void unload(void)
{
    work(20);
}
