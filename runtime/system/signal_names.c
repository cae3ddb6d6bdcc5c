#include "runtime/system/signal_names.h"

#include <signal.h>

#define NAME(name) [SIG##name] = #name

static const char names[][8] = {
    NAME(HUP),  NAME(INT),    NAME(QUIT), NAME(ILL),  NAME(TRAP),   NAME(ABRT), NAME(BUS),
    NAME(FPE),  NAME(KILL),   NAME(USR1), NAME(SEGV), NAME(USR2),   NAME(PIPE), NAME(ALRM),
    NAME(TERM), NAME(STKFLT), NAME(CHLD), NAME(CONT), NAME(STOP),   NAME(TSTP), NAME(TTIN),
    NAME(TTOU), NAME(URG),    NAME(XCPU), NAME(XFSZ), NAME(VTALRM), NAME(PROF), NAME(WINCH),
    NAME(IO),   NAME(PWR),    NAME(SYS),
};

void put_signal_name(Output *out, int number)
{
    if ((size_t)number < COUNT_OF(names)) {
        put(out, "SIG");
        put(out, names[number]);
    } else {
        put(out, "signal ");
        put_number(out, (uint64_t)number);
    }
}

bool is_crash_signal(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
           number == SIGABRT || number == SIGTRAP || number == SIGSYS;
}

int signal_named(const char *name)
{
    const char *short_name = after_prefix(name, "SIG");
    for (int number = 1; number < (int)COUNT_OF(names); number++)
        if (strcmp(short_name ? short_name : name, names[number]) == 0)
            return number;
    const uint64_t number = strlen(name) <= 2 ? take_number(&name, 10) : 0;
    return *name || number > LAST_SIGNAL ? 0 : (int)number;
}
