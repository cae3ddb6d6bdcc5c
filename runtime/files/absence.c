#include "runtime/files/absence.h"

#include "format/live.h"
#include "runtime/core/process.h"
#include "runtime/core/settings.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>

static void send_absence(uint64_t mark, int error)
{
    IccAbsence absence = {identity, (uint32_t)process_id(), .error = error};
    KERNEL(readlinkat, AT_FDCWD, "/proc/self/exe", absence.program, sizeof absence.program - 1);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    Output name = OUTPUT_TO(NO_FILE, address.sun_path);
    put_bytes(&name, "\0" ICC_RUN_SOCKET, sizeof ICC_RUN_SOCKET);
    put_number(&name, mark);
    const long socket = KERNEL(socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (socket < 0)
        return;
    KERNEL(sendto, socket, &absence, sizeof absence, MSG_NOSIGNAL, &address,
           offsetof(struct sockaddr_un, sun_path) + name.used);
    KERNEL(close, socket);
}

void announce_absence(int error)
{
    struct rlimit limit = {0};
    KERNEL(prlimit64, 0, RLIMIT_LOCKS, NULL, &limit);
    if (limit.rlim_cur >> 48 != ICC_RUN_MARK_TAG)
        return;
    const bool reports_there = settings.profile && icc_run_mark(settings.profile) == limit.rlim_cur;
    if (!reports_there || error)
        send_absence(limit.rlim_cur, reports_there ? error : 0);
}
