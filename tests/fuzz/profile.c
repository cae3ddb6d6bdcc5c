/* A libFuzzer target: whatever the readers accept must be safe to sum and show, and add up. */
#include "report/model/sites.h"
#include "report/profile/live/live_profile.h"
#include "report/profile/live/live_reader.h"
#include "report/views/catalog.h"

#include <assert.h>
#include <locale.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_total(const Model *model, int64_t expected)
{
    const Sites sites = all_sites(model);
    int64_t sum = 0;
    VEC_EACH(site, sites)
        sum += site->hits;
    assert(sum == expected && model->total == expected);
    free(sites.at);
}

/* The others open source files or read the profiles again. */
static bool reads_only_the_model(const View *view)
{
    if (view == find_view("threads") || view == find_view("processes"))
        return false;
    return view == views[0] || view == find_view("callers") || view == find_view("tree") ||
           (view->to_sheet && !view->run && view != find_view("lines"));
}

static void show(const Profile *profile)
{
    Model model = {0};
    model_add(&model, profile);
    const int64_t copies = 1 + model_add(&model, profile);
    model_finish(&model);
    check_total(&model, copies * profile->total);
    for (const View *const *view = views; *view; view++) {
        if (!reads_only_the_model(*view))
            continue;
        show_model(*view, &model, &(ViewOptions){.top = 2});
        show_model(*view, &model, &(ViewOptions){.top = 2, .json = true});
    }
    model_free(&model);
}

static void check_nothing_negative(const Profile *profile)
{
    Model model = {0};
    model_add(&model, profile);
    model_finish(&model);
    VEC_EACH(unit, model.units) {
        for (uint32_t i = 0; i < icc_table_size(unit->code, ICC_INSTRUCTIONS); i++)
            assert(unit->hits[i] >= 0);
        for (uint32_t arc = 0; arc < icc_arc_count(unit->code); arc++)
            assert(unit->flows[arc] >= 0);
    }
    model_free(&model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    const Text file = {(const char *)data, size};
    const bool is_live = starts_as_live(file), is_running = size % 2;
    Profile profile;
    Buffer bytes = {0};
    if (is_live ? profile_from_live(&profile, &bytes, file, is_running)
                : profile_parse(&profile, file)) {
        show(&profile);
        if (is_live && profile.inexact.count)
            check_nothing_negative(&profile);
    } else {
        assert(profile.error[0]);
    }
    profile_free(&profile);
    free(bytes.at);
    return 0;
}
