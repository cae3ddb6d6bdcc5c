#include "report/views/run/absences.h"

#include "format/live.h"
#include "report/profile/records.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

typedef struct {
    struct sockaddr_un name;
    socklen_t size;
} Address;

static Address address_of(uint64_t mark)
{
    Address address = {.name.sun_family = AF_UNIX};
    const int length = snprintf(address.name.sun_path + 1, sizeof address.name.sun_path - 1,
                                ICC_RUN_SOCKET "%" PRIu64, mark);
    address.size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
    return address;
}

static int open_socket(void)
{
    return socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

Absences absences_listen(const char *profile)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_LOCKS, &limit))
        return (Absences){.socket = -1};
    Absences absences = {open_socket(),
                         limit.rlim_cur >> 48 == ICC_RUN_MARK_TAG ? limit.rlim_cur : 0};
    limit.rlim_cur = icc_run_mark(profile);
    const Address address = address_of(limit.rlim_cur);
    if (absences.socket >= 0 &&
        (bind(absences.socket, (const struct sockaddr *)&address.name, address.size) ||
         setrlimit(RLIMIT_LOCKS, &limit))) {
        close(absences.socket);
        absences.socket = -1;
    }
    return absences;
}

static void note_absence(IccAbsence *absence, Buffer *out)
{
    absence->program[sizeof absence->program - 1] = '\0';
    char *reason = absence->error
                       ? format_string("could not write its profile: %s", strerror(absence->error))
                       : format_string("is not in the sum: its ICC_PROFILE was changed or unset");
    add_absentee(
        out, &(Absentee){{absence->identity, absence->pid, .program = absence->program}, reason});
    free(reason);
}

void absences_receive(const Absences *absences, Buffer *out)
{
    IccAbsence absence;
    for (ssize_t size; absences->socket >= 0 &&
                       (size = recv(absences->socket, &absence, sizeof absence, 0)) >= 0;)
        if (size == sizeof absence)
            note_absence(&absence, out);
}

void absences_tell_outer_run(const Absences *absences, const char *program)
{
    if (!absences->outer_mark || absences->socket < 0)
        return;
    IccAbsence absence = {.pid = (uint32_t)getpid()};
    snprintf(absence.program, sizeof absence.program, "%s", program);
    const Address address = address_of(absences->outer_mark);
    /* If its queue is full, it has heard of others. */
    sendto(absences->socket, &absence, sizeof absence, MSG_NOSIGNAL,
           (const struct sockaddr *)&address.name, address.size);
}
