#include "runtime/budget.h"

#include "runtime/meter.h"
#include "runtime/process.h"
#include "runtime/report.h"
#include "runtime/settings.h"

enum {
    /* As timeout(1) has them. */
    STATUS_AT_LIMIT = 124,
    STATUS_BAD_LIMIT = 125,
    /* Other threads cannot take a share back, so it is a small part of what is left. */
    SHARES = 16,
    LARGEST_SHARE = 1 << 24,
};

static _Noreturn void end_process(int status)
{
    for (;;)
        KERNEL(exit_group, status);
}

void check_limit_setting(void)
{
    if (!settings.limit_text)
        return;
    if (settings.limit < 0 && is_in_any_plan(ICC_PLAN_BUDGET)) {
        warn("ICC_LIMIT is not a whole number of instructions below 2^63:", settings.limit_text, 0);
        end_process(STATUS_BAD_LIMIT);
    }
    if (!is_in_every_plan(ICC_PLAN_BUDGET))
        warn_once("ICC_LIMIT does not hold for code built without --icc-budget, in", program_name(),
                  0);
}

/* The most that any running total may be off by, either way, while its thread runs. */
static int64_t largest_lag(void)
{
    static const Module *last_seen;
    static int64_t largest;
    for (Module *module = last_seen ? last_seen->next : modules; module; module = module->next) {
        last_seen = module;
        EACH_PLAN(plan, module) {
            const IccPending *lags = icc_plan_table(plan, plan->pending);
            for (uint32_t i = 0; i < plan->pending.count; i++) {
                const int64_t lag = lags[i].instructions;
                largest = lag > largest ? lag : -lag > largest ? -lag : largest;
            }
        }
    }
    return largest + ICC_LARGEST_INSTALMENT;
}

/* With a share of 0, every check calls the hook. */
static void give_share(const Slot *slot, int64_t share)
{
    int64_t lane_count = 0;
    for (const Shadow *shadow = slot->shadows; shadow; shadow = shadow->next)
        lane_count += shadow->live ? ICC_PARTIAL_SUMS : 0;
    const int64_t lane = share >= lane_count && lane_count ? -(share / lane_count) : FAR_FROM_ZERO;
    for (const Shadow *shadow = slot->shadows; shadow; shadow = shadow->next) {
        const uint64_t *live = live_counts(slot, shadow);
        if (!live)
            continue;
        Meter *meter = meter_in(live, shadow->module);
        meter->bias = read_meter(meter) - ICC_PARTIAL_SUMS * lane;
        for (size_t i = 0; i < ICC_PARTIAL_SUMS; i++)
            meter->lanes[i] = lane;
        rest_meter(meter);
    }
}

static bool may_be_running(Slot *slot)
{
    if (slot->state != THREAD_RUNNING && !is_borrowing_memory())
        return has_thread(slot);
    return slot->state != THREAD_GONE;
}

/* Shares end early by the largest lag, so the program stops at the first check that finds the limit
 * reached, however the shares fell. */
bool renew_budget(const Slot *slot)
{
    if (!settings.limit_text) {
        give_share(slot, FAR_FROM_ZERO);
        return true;
    }
    int64_t left = settings.limit < INT64_MAX / 2 ? settings.limit : INT64_MAX / 2;
    EACH_SLOT(other) {
        left -= running_total(other, false);
        if (other != slot && may_be_running(other))
            left += largest_lag();
    }
    const int64_t share = (left - largest_lag()) / SHARES;
    give_share(slot, share < LARGEST_SHARE ? share : LARGEST_SHARE);
    return left > 0;
}

void stop_at_limit(uintptr_t pc)
{
    report((Ending){ICC_ENDING_LIMIT, STATUS_AT_LIMIT, pc, 0});
    end_process(STATUS_AT_LIMIT);
}
