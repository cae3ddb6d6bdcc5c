#include "stepper/qemu/filter.h"

#include "stepper/host.h"
#include "stepper/qemu/log_file.h"

#include <err.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define SKIP_UNLESS(value, count) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (value), 0, (count))
#define ANSWER(action) BPF_STMT(BPF_RET | BPF_K, (action))
#define STOP(call) (SECCOMP_RET_TRACE | (call))

#define ON_CALL(number, action) LOAD(nr), SKIP_UNLESS(number, 1), ANSWER(action)
#define ON_ARGUMENT(number, index, value, action) \
    LOAD(nr), SKIP_UNLESS(number, 3), LOAD(args[index]), SKIP_UNLESS(value, 1), ANSWER(action)

void install_filter(void)
{
    const uint32_t log = (uint32_t)log_descriptor();
    struct sock_filter steps[] = {
        LOAD(arch),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, host_audit_arch, 1, 0),
        ANSWER(SECCOMP_RET_ALLOW),
        ON_ARGUMENT(SYS_write, 0, log, SECCOMP_RET_ALLOW), /* by far the most frequent */
        ON_CALL(SYS_mmap, STOP(CALL_MAPS)),
        ON_CALL(SYS_munmap, STOP(CALL_MAPS)),
        ON_CALL(SYS_mremap, STOP(CALL_MAPS)),
        ON_CALL(SYS_shmat, STOP(CALL_MAPS)),
        ON_CALL(SYS_shmdt, STOP(CALL_MAPS)),
        ON_CALL(SYS_execve, STOP(CALL_EXECS)),
        ON_CALL(SYS_execveat, STOP(CALL_EXECS)),
        ON_ARGUMENT(SYS_write, 0, STDOUT_FILENO, STOP(CALL_PRINTS)),
        ON_ARGUMENT(SYS_write, 0, STDERR_FILENO, STOP(CALL_PRINTS)),
        ON_ARGUMENT(SYS_writev, 0, STDOUT_FILENO, STOP(CALL_PRINTS)),
        ON_ARGUMENT(SYS_writev, 0, STDERR_FILENO, STOP(CALL_PRINTS)),
        ON_CALL(SYS_close_range, STOP(CALL_CLOSES)),
        ON_ARGUMENT(SYS_close, 0, log, SECCOMP_RET_ERRNO | EBADF),
        ON_ARGUMENT(SYS_dup3, 1, log, STOP(CALL_REPLACES)),
        ANSWER(SECCOMP_RET_ALLOW),
    };
    if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) ||
        prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER,
              &(struct sock_fprog){COUNT_OF(steps), steps})) {
        warn("cannot filter QEMU's system calls");
        _exit(EXIT_FAILURE);
    }
}
