#include "stepper/verify.h"

#include "report/base/display.h"
#include "report/base/sort.h"

#include <inttypes.h>

/* In an executable, a TLS sequence of 8 and 8 bytes becomes one of 9 and 7. Older profiles do not
 * say so, and mold leaves some as they are. */
enum {
    TLS_FIRST_LENGTH = 8
};

/* One instruction of the plain build, as both sides saw it. */
typedef struct {
    const Module *module;
    /* Static functions that share a name are summed: `group` is then the address of the first, and
     * `position` an offset. For other code they are 0 and the address. */
    uint64_t group, position;
    const Claim *claim; /* either may be null */
    const Site *site;
    int64_t counted, stepped;
} Place;

typedef struct {
    VEC(Place) places;
    int64_t nameless; /* in the profile, but with no symbol to find it by */
    int64_t outside;  /* stepped, in code that the profile does not describe */
} Comparison;

static bool is_nameless(const Claim *claim)
{
    return claim->symbol[0] == '(';
}

/* How many of the instructions of the profile's module `path` have their symbol in `module`. */
static uint64_t likeness(const Claims *claims, const char *path, const Module *module)
{
    uint64_t found = 0;
    VEC_EACH(claim, claims->all)
        found += claim->module == path && module_find_label(module, claim->symbol);
    return found;
}

/* The two builds may have different file names, so a name only settles a tie. */
static const Module *find_partner(const Claims *claims, const char *path, const Modules *modules)
{
    const Module *best = NULL;
    uint64_t best_score = 1;
    VEC_EACH(module, modules->modules) {
        const uint64_t score = 2 * likeness(claims, path, *module) +
                               !strcmp(basename(path), basename((*module)->path));
        if (score > best_score) {
            best = *module;
            best_score = score;
        }
    }
    return best;
}

static Place place_of(const Module *module, const Label *label, uint64_t offset)
{
    return label->has_namesake ? (Place){module, label->address, .position = offset}
                               : (Place){module, .position = label->address + offset};
}

static void add_claim(Comparison *comparison, const Claim *claim, const Module *module)
{
    const Label *label = module ? module_find_label(module, claim->symbol) : NULL;
    if (label) {
        Place place = place_of(module, label, claim->offset);
        place.claim = claim;
        place.counted = claim->count;
        VEC_PUSH(comparison->places, place);
    } else if (is_nameless(claim)) {
        comparison->nameless += claim->count;
    } else if (claim->count) {
        fatal("cannot verify: the profile has %s of %s, but no stepped file does; "
              "is this the plain build of the same program, with its symbols?",
              claim->symbol, claim->module);
    }
}

static void add_claims(Comparison *comparison, const Claims *claims, const Modules *modules)
{
    const char *path = NULL;
    const Module *partner = NULL;
    VEC_EACH(claim, claims->all) {
        if (claim->module != path) {
            path = claim->module;
            partner = find_partner(claims, path, modules);
        }
        add_claim(comparison, claim, partner);
    }
}

static int by_place(const void *left, const void *right)
{
    const Place *a = left, *b = right;
    int order = strcmp(a->module->path, b->module->path);
    order = order ? order : compare_numbers((int64_t)a->group, (int64_t)b->group);
    return order ? order : compare_numbers((int64_t)a->position, (int64_t)b->position);
}

/* Only the first `claimed` places are searched, and they must be sorted. */
static bool is_claimed(const Comparison *comparison, uint32_t claimed, Place place)
{
    return claimed && bsearch(&place, comparison->places.at, claimed, sizeof place, by_place);
}

static void add_site(Comparison *comparison, uint32_t claimed, const Site *site)
{
    const Function *function = site->function;
    const Label *named = module_find_label(site->module, function->symbol);
    const Label label = named ? *named : (Label){.address = function->address};
    /* The profile may know one of several namesakes by an alias. */
    const Place by_address = {site->module, .position = site->address};
    Place place = is_claimed(comparison, claimed, by_address)
                      ? by_address
                      : place_of(site->module, &label, site->address - function->address);
    if (is_claimed(comparison, claimed, place) ||
        (named && is_claimed(comparison, claimed, place_of(site->module, &label, 0)))) {
        place.site = site;
        place.stepped = (int64_t)site->count;
        VEC_PUSH(comparison->places, place);
    } else {
        comparison->outside += (int64_t)site->count;
    }
}

static void add_sites(Comparison *comparison, const Modules *modules)
{
    VEC_SORT(comparison->places, by_place);
    const uint32_t claimed = comparison->places.count;
    VEC_EACH(module, modules->modules)
        VEC_EACH(site, (*module)->sites)
            if ((*module)->is_chosen && (*site)->count)
                add_site(comparison, claimed, *site);
}

static void absorb(Place *place, const Place *other)
{
    if (other->claim && (!place->claim || other->counted > place->counted))
        place->claim = other->claim;
    if (other->site && (!place->site || other->site->order < place->site->order))
        place->site = other->site;
    place->counted += other->counted;
    place->stepped += other->stepped;
}

/* Whether `last`, which follows `before`, and `next` are one instruction, moved and unmoved. */
static bool is_relaxed(const Place *before, const Place *last, const Place *next)
{
    return before->module == next->module && before->group == next->group &&
           last->position == before->position + TLS_FIRST_LENGTH &&
           next->position == last->position + 1 &&
           ((last->counted && !last->site && !next->claim) ||
            (next->counted && !next->site && !last->claim));
}

static void join_places(Comparison *comparison)
{
    VEC_SORT(comparison->places, by_place);
    Place *const joined = comparison->places.at;
    uint32_t count = 0;
    VEC_EACH(place, comparison->places) {
        if ((count && !by_place(&joined[count - 1], place)) ||
            (count > 1 && is_relaxed(&joined[count - 2], &joined[count - 1], place)))
            absorb(&joined[count - 1], place);
        else
            joined[count++] = *place;
    }
    comparison->places.count = count;
}

/* When the stepped run first came to it. */
static uint64_t order_of(const Place *place)
{
    return place->site ? place->site->order : UINT64_MAX;
}

/* Frees `text`. */
static void write_line(FILE *out, const char *lead, char *text)
{
    char *escaped = escape_unprintable(text);
    fprintf(out, "%s%s\n", lead, escaped);
    free(escaped);
    free(text);
}

static void write_count(FILE *out, const char *lead, int64_t count)
{
    write_line(out, lead, format_count(count));
}

static void write_difference(FILE *out, const Claims *claims, const Place *place)
{
    const Claim *claim = place->claim;
    const Site *site = place->site;
    char *name = demangle(claim ? claim->symbol : site->function->symbol);
    const uint64_t offset = claim ? claim->offset : site->address - site->function->address;
    write_line(out, "  first:    ",
               format_string("%s+0x%" PRIx64 " in %s", name, offset, place->module->path));
    write_line(out, "            ",
               claim ? claim_describe(claims, claim)
                     : format_string("the profile has no instruction here"));
    write_count(out, "  profile:  ", place->counted);
    write_count(out, "  stepped:  ", place->stepped);
    free(name);
}

static bool write_verdict(FILE *out, const Claims *claims, const Comparison *comparison)
{
    const Place *first = NULL;
    uint32_t differing = 0;
    int64_t total = 0;
    VEC_EACH(place, comparison->places) {
        total += place->stepped;
        if (place->counted == place->stepped)
            continue;
        differing++;
        if (!first || order_of(place) < order_of(first))
            first = place;
    }
    if (first) {
        fprintf(out, "icc-step: the profile differs from stepping at %u instruction%s\n", differing,
                differing == 1 ? "" : "s");
        write_difference(out, claims, first);
    } else if (total) {
        fputs("icc-step: the profile agrees with stepping\n", out);
        write_count(out, "  instructions checked: ", total);
    } else {
        fatal("cannot verify: no named code of the profile ran");
    }
    return !first;
}

bool verify(FILE *out, const Claims *claims, const Modules *modules)
{
    static Comparison comparison;
    add_claims(&comparison, claims, modules);
    add_sites(&comparison, modules);
    join_places(&comparison);
    const bool agrees = write_verdict(out, claims, &comparison);
    if (comparison.outside)
        write_count(out, "  stepped in code that the profile does not cover: ", comparison.outside);
    if (comparison.nameless)
        write_count(out, "  not checked, for want of a symbol: ", comparison.nameless);
    if (!claims->is_exact)
        fputs("  the profile says that it is not exact; icc-report shows why\n", out);
    return agrees;
}
