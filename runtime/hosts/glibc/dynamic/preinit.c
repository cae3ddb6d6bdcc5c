/* Starts the core of a dynamic executable. */
#include "runtime/control/loading.h"
#include "runtime/files/absence.h"
#include "runtime/hosts/glibc/dynamic/dynamic.h"
#include "runtime/hosts/glibc/dynamic/symbols.h"

#include <sys/single_threaded.h>
#include <unistd.h>

/* Weak, so that the program needs no library that its plain build does not. */
#pragma weak _r_debug

static void start(int argc, char **argv, char **environment)
{
    static const char failure[] = "icc: this program is not counted: glibc was not found in it\n";
    (void)argc;
    (void)argv;
    /* A read-only dynamic section has no DT_DEBUG. */
    const uintptr_t loader = dynamic_value(_DYNAMIC, DT_DEBUG);
    const DynamicHost description = {loader ? (const struct r_debug *)loader : &_r_debug,
                                     environment, &__libc_single_threaded, false};
    if (start_dynamic(&description)) {
        add_executable(own_image());
    } else {
        KERNEL(write, STDERR_FILENO, failure, sizeof failure - 1);
        announce_absence(0);
    }
}

/* Runs before every constructor, those of libraries too. */
__attribute__((used, section(".preinit_array"))) static void (*const starter)(int, char **,
                                                                              char **) = start;
