#include "stepper/qemu/command.h"

#include "support/command.h"

#include <fcntl.h>
#include <gelf.h>
#include <paths.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_LIBRARY_ROOT "/usr/aarch64-linux-gnu"

/* Without nochain, a block that another jumps to is not logged. See log_line.h for the others. */
#define LOG_ITEMS                                                             \
    "exec,nochain,page,cpu_reset,trace:guest_cpu_reset,trace:guest_cpu_exit," \
    "trace:user_queue_signal,trace:user_setup_*frame,trace:user_do_rt_sigreturn"

static bool is_executable(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

static char *find_program(const char *name)
{
    if (strchr(name, '/'))
        return is_executable(name) ? format_string("%s", name) : NULL;
    const char *path = getenv("PATH");
    for (const char *folder = path ? path : _PATH_DEFPATH;; folder++) {
        const int length = (int)strcspn(folder, ":");
        char *file =
            length ? format_string("%.*s/%s", length, folder, name) : format_string("./%s", name);
        if (is_executable(file))
            return file;
        free(file);
        folder += length;
        if (!*folder)
            return NULL;
    }
}

static bool is_for_aarch64(const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    GElf_Ehdr header;
    const bool is_match = gelf_getehdr(elf, &header) && header.e_machine == EM_AARCH64;
    elf_end(elf);
    close(file);
    return is_match;
}

char *find_aarch64_program(const char *name)
{
    char *path = find_program(name);
    if (path && is_for_aarch64(path))
        return path;
    free(path);
    return NULL;
}

static void add_option(Command *command, const char *name, const char *value)
{
    VEC_PUSH(*command, name);
    VEC_PUSH(*command, value);
}

char **qemu_command(const Emulation *emulation)
{
    /* These would filter the log, or break into its lines. */
    unsetenv("QEMU_DFILTER");
    unsetenv("QEMU_STRACE");

    Command command = {0};
    VEC_PUSH(command, "qemu-aarch64");
    if (!emulation->by_blocks)
        VEC_PUSH(command, "-singlestep");
    add_option(&command, "-d",
               emulation->by_blocks     ? LOG_ITEMS ",in_asm"
               : emulation->reads_stack ? LOG_ITEMS ",cpu"
                                        : LOG_ITEMS);
    add_option(&command, "-D", QEMU_LOG_NAME);
    if (!getenv("QEMU_LD_PREFIX") && !access(DEFAULT_LIBRARY_ROOT, F_OK))
        add_option(&command, "-L", DEFAULT_LIBRARY_ROOT);
    add_option(&command, "-0", emulation->command[0]);
    add_option(&command, "--", emulation->path);
    for (char *const *argument = emulation->command + 1; *argument; argument++)
        VEC_PUSH(command, *argument);
    VEC_PUSH(command, NULL);
    return (char **)command.at; /* exec changes none of them */
}
