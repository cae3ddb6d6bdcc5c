#include "stepper/claims.h"

#include "report/analysis/disassembly.h"
#include "report/load/load.h"

#include <stdlib.h>

struct ClaimSource {
    Model model;
    Sites sites; /* one for each claim */
};

Claims claims_load(const char *path, const char *program, const Cpu *cpu)
{
    struct ClaimSource *source = NEW(struct ClaimSource, 1);
    source->model = load_profiles(&(Words){.at = &path, .count = 1}, &(Filters){0});
    require_one_cpu(path, source->model.cpu, program, cpu);
    source->sites = static_sites(&source->model);
    Claims claims = {.is_exact = !source->model.inexact.count, .source = source};
    VEC_EACH(site, source->sites) {
        const char *symbol = icc_string(site->unit->code, site->function->name);
        VEC_PUSH(claims.all, (Claim){site->unit->module->path, symbol, site->offset, site->hits});
    }
    return claims;
}

char *claim_describe(const Claims *claims, const Claim *claim)
{
    const Site *site = &claims->source->sites.at[claim - claims->all.at];
    const Position position = position_of(site);
    char *text = disassemble(site);
    if (!position.file)
        return text;
    char *placed = format_string("%s  (%s:%u)", text, position.file, position.line);
    free(text);
    return placed;
}
