/* A program without libc. */
#include "../cpu.h"
#include "part.h"

#include <sys/syscall.h>

#ifdef __x86_64__
__attribute__((force_align_arg_pointer))
#endif
void _start(void) /* NOLINT: the linker's name */
{
    raw_call(SYS_exit, part(20), 0, 0, 0);
}
