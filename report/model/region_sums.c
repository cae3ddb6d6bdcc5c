#include "report/model/region_sums.h"

#include <stdlib.h>

void regions_add(Regions *regions, const ProfileRegion *added)
{
    uint32_t index = names_find(&regions->by_name, text_of(added->name));
    if (index == NO_INDEX) {
        index = regions->list.count;
        VEC_PUSH(regions->list, (Region){.name = format_string("%s", added->name)});
        *names_slot(&regions->by_name, text_of(VEC_LAST(regions->list).name)) = index;
    }
    IccRegionRecord *sum = &regions->list.at[index].figures;
    const IccRegionRecord *part = added->figures;
    if (part->entries && (!sum->entries || part->minimum < sum->minimum))
        sum->minimum = part->minimum;
    if (part->maximum > sum->maximum)
        sum->maximum = part->maximum;
    sum->entries += part->entries;
    sum->total += part->total;
    sum->unbalanced += part->unbalanced;
}

IccRegionRecord region_figures(const Regions *regions, const char *name)
{
    const uint32_t index = names_find(&regions->by_name, text_of(name));
    return index == NO_INDEX ? (IccRegionRecord){0} : regions->list.at[index].figures;
}

void regions_free(Regions *regions)
{
    VEC_EACH(region, regions->list)
        free(region->name);
    free(regions->list.at);
    names_free(&regions->by_name);
}
