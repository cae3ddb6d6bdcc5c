/* A plain host whose exit handler is older than the counted library that it calls. */
#include <dlfcn.h>
#include <stdlib.h>

static void (*step)(void);

static void step_again(void)
{
    step();
}

int main(void)
{
    atexit(step_again);
    step = (void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "plugin_step");
    step();
    return 0;
}
