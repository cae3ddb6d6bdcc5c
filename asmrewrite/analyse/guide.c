#include "asmrewrite/analyse/guide.h"

#include "report/profile/profile_file.h"
#include "support/files.h"

#include <err.h>
#include <stdlib.h>

typedef struct {
    const Program *program;
    Names functions; /* the program's, by symbol */
    Measured *blocks;
} Reader;

/* The program's first block of the same function, or NO_INDEX. */
static uint32_t counterpart_of(const Reader *reader, const IccUnit *unit, const IccFunction *old)
{
    const Program *program = reader->program;
    const uint32_t index = names_find(&reader->functions, text_of(icc_string(unit, old->name)));
    if (index == NO_INDEX)
        return NO_INDEX;
    const Function *function = &program->functions.at[index];
    const IccBlock *blocks = (const IccBlock *)icc_table(unit, ICC_BLOCKS) + old->first_block;
    if (function->block_end - function->first_block != old->block_count)
        return NO_INDEX;
    for (uint32_t i = 0; i < old->block_count; i++)
        if (length_of(&program->blocks.at[function->first_block + i]) !=
            blocks[i].instruction_count)
            return NO_INDEX;
    return function->first_block;
}

static void add_counts(const Reader *reader, const IccUnit *unit, const ProfileCounts *counts)
{
    const uint32_t block_count = icc_table_size(unit, ICC_BLOCKS);
    const IccFunction *functions = icc_table(unit, ICC_FUNCTIONS);
    Measured **own = NEW(Measured *, block_count);
    for (uint32_t f = 0; f < icc_table_size(unit, ICC_FUNCTIONS); f++) {
        const uint32_t first = counterpart_of(reader, unit, &functions[f]);
        for (uint32_t i = 0; i < functions[f].block_count && first != NO_INDEX; i++)
            own[functions[f].first_block + i] = &reader->blocks[first + i];
    }
    for (const IccFlow *flow = counts->flows; flow < counts->flows + counts->flow_count; flow++) {
        const IccEdge arc = icc_arc(unit, flow->arc);
        const uint32_t block = (arc.from - 1) / 2;
        if (block >= block_count || !own[block] || flow->flow < 0)
            continue;
        if (flow->arc < block_count)
            own[block]->runs += (float)flow->flow;
        else if (arc.kind == ICC_EDGE_JUMP)
            own[block]->jumps += (float)flow->flow;
    }
    free((void *)own);
}

static void read_profile(const Reader *reader, const char *path)
{
    ProfileFile file = {0};
    if (!profile_file_read(&file, path, false))
        errx(EXIT_FAILURE, "cannot use %s as a guide: %s", path, file.profile.error);
    VEC_EACH(counts, file.profile.counts)
        add_counts(reader, file.profile.units.at[counts->unit].code, counts);
    profile_file_free(&file);
}

static void read_profiles(const Reader *reader, const char *path)
{
    FolderNames names = {0};
    if (!list_folder(path, &names))
        read_profile(reader, path);
    VEC_EACH(name, names) {
        char *file = format_string("%s/%s", path, *name);
        if (text_ends(text_of(*name), ICC_PROFILE_SUFFIX))
            read_profile(reader, file);
        free(file);
    }
    folder_names_free(&names);
}

Measured *read_guide(const Program *program)
{
    Reader reader = {program, .blocks = NEW(Measured, program->blocks.count)};
    for (uint32_t i = 0; i < program->functions.count; i++)
        if (program->functions.at[i].first_block < program->functions.at[i].block_end)
            *names_slot(&reader.functions, text_of(program->functions.at[i].name)) = i;
    read_profiles(&reader, program->job->modes.guide);
    VEC_EACH(function, program->functions) {
        bool has_run = false;
        for (uint32_t i = function->first_block; i < function->block_end; i++)
            has_run |= reader.blocks[i].runs > 0;
        for (uint32_t i = function->first_block; i < function->block_end; i++)
            reader.blocks[i].is_known = has_run;
    }
    names_free(&reader.functions);
    return reader.blocks;
}
