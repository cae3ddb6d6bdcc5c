/* A plain host with an exit handler that is older than the loader's, and so runs after it. */
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif
#include <dlfcn.h>
#include <stdlib.h>

static void (*step)(void);

static void step_again(int status, void *unused)
{
    (void)status, (void)unused;
    step();
}

static void add_handler(void)
{
    on_exit(step_again, NULL);
}

__attribute__((section(".preinit_array"), used)) static void (*const early)(void) = add_handler;

int main(void)
{
    step = (void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "plugin_step");
    step();
    return 0;
}
