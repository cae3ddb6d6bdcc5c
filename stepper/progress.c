#include "stepper/progress.h"

#include "report/base/display.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In instructions: about a second of stepping, and a few updates in each. */
enum {
    FIRST_SHOWN = 30000,
    INTERVAL = 5000,
};

/* The text goes after the cursor, which stays put: a line that the program has begun is kept. */
#define ERASE "\033[K"
#define SAVE_CURSOR "\0337\033[?7l"
#define RESTORE_CURSOR "\033[?7h\0338"

static struct {
    bool is_enabled, is_shown;
    int64_t count;
} progress;

void progress_enable(void)
{
    const char *terminal = getenv("TERM");
    progress.is_enabled = isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0;
}

void progress_count(void)
{
    if (!progress.is_enabled || ++progress.count < FIRST_SHOWN || progress.count % INTERVAL)
        return;
    if (tcgetpgrp(STDERR_FILENO) != getpgrp())
        return; /* a job in the background */
    char *count = format_count(progress.count);
    fprintf(stderr, SAVE_CURSOR "icc-step: %s instructions so far" ERASE RESTORE_CURSOR, count);
    free(count);
    progress.is_shown = true;
}

void progress_hide(void)
{
    if (progress.is_shown)
        fputs(ERASE, stderr);
    progress.is_shown = false;
}
