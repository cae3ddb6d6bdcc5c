#include "runtime/counting/children.h"

#include "runtime/code/modules.h"
#include "runtime/core/process.h"
#include "runtime/core/reasons.h"
#include "runtime/core/settings.h"
#include "runtime/files/live_file.h"

const Child *last_child;

static void mirror_child(const Child *child)
{
    add_live_record(ICC_LIVE_CHILD, &child->record, sizeof child->record, NULL);
}

static void add_child(uint32_t pid)
{
    const SignalSet mask = lock_core();
    const Child *child = duplicate(&lasting, &(Child){last_child, {.pid = pid}}, sizeof *child);
    if (child)
        mirror_child(last_child = child);
    else
        mark_inexact(REASON_NO_MEMORY);
    unlock_core(mask);
}

long after_fork(long result)
{
    if (result == 0) {
        begin_child();
        return 0;
    }
    end_fork();
    if (result > 0 && settings.profile && modules)
        add_child((uint32_t)result);
    return result;
}

void mirror_children(void)
{
    for (const Child *child = last_child; child; child = child->earlier)
        mirror_child(child);
}
