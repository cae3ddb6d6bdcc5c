/* musl runs no .preinit_array. The linker's --wrap leads here instead, before any constructor. */
#include "runtime/hosts/libc/dynamic/preinit.h"

typedef int StartMain(void *main, int argc, char **argv, void *init, void *fini, void *finish);
StartMain __real___libc_start_main, __wrap___libc_start_main;

int __wrap___libc_start_main(void *main, int argc, char **argv, void *init, void *fini,
                             void *finish)
{
    __icc_start_executable(argc, argv, argv + argc + 1);
    return __real___libc_start_main(main, argc, argv, init, fini, finish);
}
