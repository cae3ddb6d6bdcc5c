/* Loads ./plugin.so, in which each load, step and unload makes one call of the same length. */
#include "common.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>

static void *library;
static void (*step)(void);
static pthread_barrier_t loaded;

static void *load(void *unused)
{
    library = dlopen("./plugin.so", RTLD_NOW);
    if (!library)
        abort();
    step = (void (*)(void))dlsym(library, "plugin_step");
    return unused;
}

static void once(void)
{
    load(NULL);
    step();
}

static void *reload(void *unused)
{
    for (int i = 0; i < 3; i++) {
        once();
        dlclose(library);
    }
    return unused;
}

static void reloading(void)
{
    pthread_t thread;
    reload(NULL);
    pthread_create(&thread, NULL, reload, NULL);
    pthread_join(thread, NULL);
}

static void *race(void *unused)
{
    pthread_barrier_wait(&loaded);
    for (int i = 0; i < 200000; i++)
        step();
    return unused;
}

/* Two threads are older than the plugin, and one is younger. */
static void racing(void)
{
    pthread_t threads[3];
    pthread_barrier_init(&loaded, NULL, 3);
    for (int i = 0; i < 3; i++) {
        if (i == 2)
            load(NULL);
        pthread_create(&threads[i], NULL, race, NULL);
    }
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

/* Takes the addresses where this thread's counters for the plugin would go. */
static void *reload_in_crowd(void *unused)
{
    enum {
        PAGE = 4096,
        REACH = 4096 * PAGE
    };
    long distance = 0;
    COUNTER_DISTANCE(distance);
    char *next_mapping = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(next_mapping, PAGE);
    for (long offset = -REACH; distance && offset < REACH; offset += PAGE)
        (void)mmap(next_mapping + distance + offset, PAGE, PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    reload(NULL);
    long moved_to = 0;
    COUNTER_DISTANCE(moved_to);
    puts(moved_to == distance ? "stayed" : "moved");
    return unused;
}

static void crowded(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, reload_in_crowd, NULL);
    pthread_join(thread, NULL);
}

static void aborting(void)
{
    once();
    abort();
}

int main(int argc, char **argv)
{
    static const Case cases[] = {CASE(once), CASE(reloading), CASE(racing), CASE(crowded),
                                 CASE(aborting)};
    RUN_CASE(cases, argv[argc - 1]);
    return 0;
}
