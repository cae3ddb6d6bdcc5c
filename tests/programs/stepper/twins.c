/* A parent and its child run different plugins at once, and most likely at one address. */
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

static int same(int value)
{
    return value;
}

int main(void)
{
    const pid_t child = fork();
    void *plugin = dlopen(child ? "./parent.so" : "./child.so", RTLD_NOW);
    if (!plugin)
        return 1;
    int (*apply)(int (*)(int), int) = (int (*)(int (*)(int), int))dlsym(plugin, "plugin_apply");
    for (int i = 0; i < (child ? 3000 : 2000); i++)
        apply(same, i);
    dlclose(plugin);
    int status = 0;
    wait(&status);
    return status;
}
