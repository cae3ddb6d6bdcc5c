/* Starts the core of a dynamic executable. */
#include "runtime/control/loading.h"
#include "runtime/hosts/glibc/dynamic/dynamic.h"
#include "runtime/hosts/glibc/dynamic/symbols.h"

#include <sys/single_threaded.h>
#include <unistd.h>

static void start(int argc, char **argv, char **environment)
{
    static const char failure[] = "icc: this program is not counted: its C library is not glibc\n";
    (void)argc;
    (void)argv;
    const DynamicHost description = {(const struct r_debug *)dynamic_value(_DYNAMIC, DT_DEBUG),
                                     environment, &__libc_single_threaded, false};
    if (start_dynamic(&description))
        add_executable(own_image());
    else
        KERNEL(write, STDERR_FILENO, failure, sizeof failure - 1);
}

/* Runs before every constructor, those of libraries too. */
__attribute__((used, section(".preinit_array"))) static void (*const starter)(int, char **,
                                                                              char **) = start;
