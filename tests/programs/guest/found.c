/* Races two threads, which it starts by whatever way its argument names to find pthread_create. */
#include "../runtime/common.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>

typedef int Create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

static void *run(void *unused)
{
    for (int i = 0; i < 100000; i++)
        work(20);
    return unused;
}

static void race(Create *create)
{
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        create(&threads[i], NULL, run, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

static void once(void)
{
    work(20);
}

static void by_name(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    race(pthread_create);
    _exit(0);
}

static void in_libc(void)
{
    race((Create *)dlsym(dlopen("libc.so.6", RTLD_NOW), "pthread_create"));
}

static void by_old_version(void)
{
    race((Create *)dlvsym(RTLD_NEXT, "pthread_create", "GLIBC_2.2.5"));
}

static void in_deep_plugin(void)
{
    race((Create *)dlsym(dlopen("./starter.so", RTLD_LAZY | RTLD_DEEPBIND), "start_thread"));
}

static void in_second_libc(void)
{
    race((Create *)dlsym(dlmopen(LM_ID_NEWLM, "./starter.so", RTLD_NOW), "start_thread"));
}

int main(int argc, char **argv)
{
    static const Case cases[] = {CASE(once),           CASE(by_name),        CASE(in_libc),
                                 CASE(by_old_version), CASE(in_deep_plugin), CASE(in_second_libc)};
    RUN_CASE(cases, argv[argc - 1]);
    return 0;
}
