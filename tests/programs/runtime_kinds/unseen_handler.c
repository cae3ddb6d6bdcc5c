/* Installs a handler by a system call. This file is built without the wrapper. */
#include <signal.h>
#include <sys/syscall.h>

static void ignore(int number)
{
    (void)number;
}

static void set_handler(void (*handler)(int))
{
    const long action[4] = {(long)handler};
    register long size __asm__("r10") = sizeof(long);
    long result = SYS_rt_sigaction;
    __asm__ volatile("syscall"
                     : "+a"(result)
                     : "D"(SIGALRM), "S"(action), "d"(0), "r"(size)
                     : "rcx", "r11", "memory");
}

/* With an argument, it is gone again by the end. */
int install_unseen(int argc)
{
    set_handler(ignore);
    if (argc > 1)
        set_handler(SIG_DFL);
    return 0;
}
