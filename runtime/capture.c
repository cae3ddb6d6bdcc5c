#include "runtime/capture.h"

#include "runtime/call_graph.h"
#include "runtime/doubts.h"
#include "runtime/process.h"
#include "runtime/signal_names.h"
#include "runtime/signals.h"

#include <limits.h>
#include <sys/prctl.h>
#include <time.h>

enum {
    PATIENCE = 2 * SECOND, /* for all threads together */
    ASK_AGAIN = 5 * MILLISECOND,
    HALT_REQUEST = 0x1cc4a17,
};

/* Odd while threads are to stay halted. A halted thread copies it to its slot. */
static _Atomic uint32_t halt_number;
static int64_t patience_left;
static bool is_gentle;

bool is_halt_request(const siginfo_t *info)
{
    return (info->si_code == SI_QUEUE || info->si_code == SI_TIMER) &&
           info->si_value.sival_int == HALT_REQUEST;
}

void halt_until_released(Slot *slot)
{
    const uint32_t number = halt_number;
    if (slot && number % 2) {
        slot->halted_for = number;
        wait_while_equal(&halt_number, number);
    }
}

/* A signal that is sent may catch the thread as it falls asleep, and make that call fail. A timer
 * on the thread's own CPU time sends its signal only as the thread returns to its own code. */
static bool set_halting_timer(Slot *slot)
{
    enum {
        THREAD_CPU_CLOCK = 6 /* the kernel's CPUCLOCK_SCHED and CPUCLOCK_PERTHREAD_MASK */
    };
    const struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                                   .sigev_signo = HALT_SIGNAL,
                                   .sigev_value.sival_int = HALT_REQUEST,
                                   ._sigev_un._tid = slot->tid};
    const int clock = (int)(~(unsigned)slot->tid << 3 | THREAD_CPU_CLOCK);
    if (!slot->has_timer)
        slot->has_timer = KERNEL(timer_create, clock, &event, &slot->timer) == 0;
    const struct itimerspec soon = {.it_value.tv_nsec = 1};
    return slot->has_timer && KERNEL(timer_settime, slot->timer, 0, &soon, NULL) == 0;
}

static void ask_to_halt(Slot *slot)
{
    siginfo_t info = {.si_signo = HALT_SIGNAL, .si_code = SI_QUEUE};
    info.si_value.sival_int = HALT_REQUEST;
    intercept_signal(HALT_SIGNAL);
    /* Some emulators have no such timers, or ones that never fire. */
    if (!is_gentle || patience_left < PATIENCE / 2 || !set_halting_timer(slot))
        KERNEL(rt_tgsigqueueinfo, process_id(), slot->tid, HALT_SIGNAL, &info);
}

static size_t read_thread_file(const Slot *slot, const char *name, char *text, size_t capacity)
{
    return read_numbered_file("/proc/self/task/", slot->tid, name, text, capacity);
}

/* A thread that waits for a page in counted code, or perhaps in a hook, must be halted there. */
static bool is_blocked(const Slot *slot)
{
    char text[256];
    size_t last_word = read_thread_file(slot, "/syscall", text, sizeof text);
    if (last_word == 0 || after_prefix(text, "running"))
        return false;
    while (last_word > 0 && text[last_word - 1] != 'x')
        last_word--;
    const char *digits = text + last_word;
    return !after_prefix(text, "-1 ") ||
           (!code_address(take_number(&digits, 16)).module && !is_in_any_plan(ICC_PLAN_TOTAL));
}

static bool is_still(Slot *slot)
{
    return slot->halted_for == halt_number || slot->tid == thread_id() || !has_thread(slot);
}

void halt_threads(bool gently)
{
    is_gentle = gently;
    halt_number += 1 + halt_number % 2; /* it is odd already in a child forked during a report */
    patience_left = PATIENCE;
    EACH_SLOT(slot)
        if (!is_still(slot) && !is_blocked(slot))
            ask_to_halt(slot);
}

void release_threads(void)
{
    EACH_SLOT(slot) {
        if (slot->has_timer)
            KERNEL(timer_delete, slot->timer);
        slot->has_timer = false;
    }
    halt_number++;
    wake(&halt_number, INT_MAX);
}

static bool copy_counts(const Slot *slot)
{
    bool changed = false;
    EACH_MODULE(module)
        changed |= read_counts(slot, module, module->captured);
    return changed;
}

static void copy_counts_and_calls(const Slot *slot)
{
    copy_counts(slot);
    if (slot->calls)
        capture_calls(slot->calls, captured_total());
}

static void copy_stops(const Slot *slot, Capture *capture, Arena *scratch)
{
    const size_t count = slot->stop_count;
    capture->stops = allocate(scratch, (count + 1) * sizeof(Stop));
    capture->stop_count = capture->stops ? count : 0;
    if (!capture->stops)
        raise_doubt(DOUBT_NO_MEMORY);
    for (size_t i = 0; i < capture->stop_count; i++)
        capture->stops[i] = slot->stops[i];
}

/* A blocked thread may wake at any time. But counters do not come back to a value, so if they are
 * the same before and after we see it blocked, they are those of that moment. */
static bool capture_blocked(const Slot *slot, Capture *capture, Arena *scratch)
{
    const uint64_t stop_changes = slot->stop_changes;
    copy_counts_and_calls(slot);
    if (!is_blocked(slot) || copy_counts(slot))
        return false;
    copy_stops(slot, capture, scratch);
    return slot->stop_changes == stop_changes;
}

/* Returns true if it has made the capture itself. */
static bool wait_for_thread(Slot *slot, Capture *capture, Arena *scratch)
{
    int64_t waited = 0, next_request = ASK_AGAIN;
    while (!is_still(slot)) {
        const int64_t start = nanoseconds(CLOCK_MONOTONIC);
        if (capture_blocked(slot, capture, scratch))
            return true;
        if (patience_left <= 0) {
            raise_doubt(DOUBT_SILENT_THREAD);
            break;
        }
        if (waited >= next_request) { /* it may have woken since halt_threads() */
            ask_to_halt(slot);
            next_request *= 2;
        }
        pause_briefly();
        const int64_t spent = nanoseconds(CLOCK_MONOTONIC) - start;
        waited += spent;
        patience_left -= spent;
    }
    return false;
}

static void read_name(const Slot *slot, char name[THREAD_NAME_BYTES])
{
    char line[THREAD_NAME_BYTES + 1];
    size_t length = 0;
    memcpy(name, slot->name, THREAD_NAME_BYTES);
    if (slot->state == THREAD_GONE)
        return;
    if (slot->tid == thread_id())
        KERNEL(prctl, PR_GET_NAME, name);
    else
        length = read_thread_file(slot, "/comm", line, sizeof line);
    if (length > 0) {
        memset(name, 0, THREAD_NAME_BYTES);
        memcpy(name, line, length - 1);
    }
}

Capture capture_slot(Slot *slot, Arena *scratch)
{
    Capture capture = {0};
    if (!wait_for_thread(slot, &capture, scratch)) {
        copy_counts_and_calls(slot);
        copy_stops(slot, &capture, scratch);
    }
    if (slot->thread_count == 1)
        read_name(slot, capture.name);
    return capture;
}
