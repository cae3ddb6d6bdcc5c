/* Threads take turns on one stack, and the last one loads the first code that includes <icc.h>.
 * It prints its count, which must not depend on how many threads came before it. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *work(void *plugin_path)
{
    for (volatile int i = 0; i < 1000; i++) {
    }
    if (plugin_path) {
        long (*count)(void) = NULL;
        *(void **)&count = dlsym(dlopen(plugin_path, RTLD_NOW), "count");
        printf("%ld\n", count());
    }
    return NULL;
}

int main(int argc, char **argv)
{
    for (long left = argc == 3 ? strtol(argv[2], NULL, 10) : -1; left >= 0; left--) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, left ? NULL : argv[1]);
        pthread_join(thread, NULL);
    }
}
