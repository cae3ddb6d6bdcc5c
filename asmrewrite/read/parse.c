#include "asmrewrite/read/parse.h"

#include "asmrewrite/read/references.h"

#include <ctype.h>
#include <dwarf.h>
#include <stdlib.h>

typedef enum {
    ZONE_CODE,
    ZONE_DATA,
    ZONE_EXCEPTION_TABLE,
    ZONE_TOOLS,
    ZONE_SITES, /* a tool's list of instructions to patch or probe */
    ZONE_DEBUG, /* what find_inlines() reads */
    ZONE_OTHER_DEBUG
} Zone;

typedef struct {
    Text name;
    int32_t subsection;
    Zone zone;
} Stream;

typedef struct {
    Stream current, previous;
} Streams;

typedef struct {
    Program *program;
    uint32_t statement;
    Streams streams;
    VEC(Streams) pushed;
    Names zones, sizes;
    Stream framed; /* where the open .cfi_startproc is */
    uint32_t syntax, source_file, source_line;
    bool follows_function, in_switch_table;
    bool in_template; /* of a nested function's trampoline, which gcc copies and never runs */
    Mentions mentions;
    Indexes debug_statements; /* the twin needs them only if something is inlined */
    long last_abbreviation_value;
} Parser;

static Statement *current(const Parser *parser)
{
    return &parser->program->statements.at[parser->statement];
}

static void mention(Parser *parser, uint32_t piece, Text from, bool defines)
{
    const Zone zone = parser->streams.current.zone;
    VEC_PUSH(parser->mentions,
             (Mention){parser->statement, piece, (uint32_t)(from.at - current(parser)->text.at),
                       .defines = defines, .in_exception_table = zone == ZONE_EXCEPTION_TABLE,
                       .in_switch_table = parser->in_switch_table,
                       .is_for_tools = zone == ZONE_SITES});
}

static uint32_t current_frame(const Parser *parser)
{
    const Stream *stream = &parser->streams.current;
    return text_equal(stream->name, parser->framed.name) &&
                   stream->subsection == parser->framed.subsection
               ? parser->program->frames.current
               : 0;
}

static uint32_t add_piece(Parser *parser, PieceKind kind)
{
    if (parser->streams.current.zone != ZONE_CODE)
        return NO_INDEX;
    Program *program = parser->program;
    const uint32_t frame = current_frame(parser);
    const Statement *statement = current(parser);
    VEC_PUSH(program->pieces, (Piece){
                                  .statement = parser->statement,
                                  .last_statement = parser->statement,
                                  .frame = frame,
                                  .frame_after = frame,
                                  .syntax = parser->syntax,
                                  .subsection = parser->streams.current.subsection,
                                  .source_file = parser->source_file,
                                  .source_line = parser->source_line,
                                  .section = NO_INDEX,
                                  .kind = (uint8_t)kind,
                                  .handwritten = statement->origin.handwritten,
                                  .is_directive = statement->text.at[0] == '.',
                                  .follows_function = parser->follows_function,
                                  .is_needed = kind != PIECE_LABEL,
                              });
    parser->follows_function &= kind == PIECE_LABEL || kind == PIECE_ALIGNMENT;
    return program->pieces.count - 1;
}

/* Sections */

static bool in_family(Text name, const char *family)
{
    return text_starts(name, family) &&
           (name.length == strlen(family) || name.at[strlen(family)] == '.');
}

static bool has_flag(Text flags, char flag)
{
    return flags.length && memchr(flags.at, flag, flags.length);
}

static Zone zone_of(Text name, Text flags)
{
    static const struct {
        const char *prefix;
        Zone zone;
    } unloaded[] = {
        {".debug_loc", ZONE_OTHER_DEBUG},
        {".debug_mac", ZONE_OTHER_DEBUG},
        {".debug_", ZONE_DEBUG},
        {".note.stapsdt", ZONE_SITES},
        {".note", ZONE_TOOLS},
        {".stab", ZONE_TOOLS},
        {".stack_sizes", ZONE_TOOLS},
    };
    if (in_family(name, ".text") || text_is(name, ".init") || text_is(name, ".fini") ||
        has_flag(flags, 'x'))
        return ZONE_CODE;
    if (in_family(name, ".gcc_except_table"))
        return ZONE_EXCEPTION_TABLE;
    if (text_is(name, ".eh_frame") || text_is(name, ".sframe"))
        return ZONE_TOOLS;
    if (text_is(name, "__mcount_loc") || text_is(name, "__patchable_function_entries"))
        return ZONE_SITES;
    /* Whatever else is loaded is the program's, however it is named. */
    for (size_t i = 0; i < COUNT_OF(unloaded) && !has_flag(flags, 'a'); i++)
        if (text_starts(name, unloaded[i].prefix))
            return unloaded[i].zone;
    return ZONE_DATA;
}

bool is_table_for_tools(Text section)
{
    const Zone zone = zone_of(section, text_of("a"));
    return zone != ZONE_DATA && zone != ZONE_CODE;
}

static int32_t subsection_in(Text operand)
{
    long number = 0;
    take_number(&operand, &number);
    return (int32_t)number;
}

static void switch_to(Parser *parser, Text name, int32_t subsection, Text flags)
{
    uint32_t *zone = names_slot(&parser->zones, name);
    if (*zone == NO_INDEX)
        *zone = zone_of(name, flags);
    parser->streams = (Streams){{name, subsection, (Zone)*zone}, parser->streams.current};
    parser->in_switch_table = false;
    parser->program->is_instrumented |= text_is(name, ICC_PLAN_SECTION);
}

static void parse_section(Parser *parser, Text operands)
{
    Text name = take_operand(&operands);
    if (name.length && name.at[0] == '"')
        name = take_name(&name);
    const bool numbered = operands.length && is_digit(operands.at[0]);
    const int32_t subsection = numbered ? subsection_in(take_operand(&operands)) : 0;
    switch_to(parser, name, subsection, take_operand(&operands));
}

static void parse_text(Parser *parser, Text operands)
{
    switch_to(parser, text_of(".text"), subsection_in(operands), (Text){0});
}

static void parse_data_section(Parser *parser, Text operands)
{
    switch_to(parser, text_of(".data"), subsection_in(operands), (Text){0});
}

static void parse_subsection(Parser *parser, Text operands)
{
    switch_to(parser, parser->streams.current.name, subsection_in(operands), (Text){0});
}

static void parse_push_section(Parser *parser, Text operands)
{
    VEC_PUSH(parser->pushed, parser->streams);
    parse_section(parser, operands);
}

static void parse_pop_section(Parser *parser, Text operands)
{
    (void)operands;
    if (parser->pushed.count)
        parser->streams = parser->pushed.at[--parser->pushed.count];
}

static void parse_previous(Parser *parser, Text operands)
{
    (void)operands;
    parser->streams = (Streams){parser->streams.previous, parser->streams.current};
}

/* Symbols and contents */

/* As gcc and clang name theirs. A table that is missed costs only time. */
static bool names_switch_table(Text name)
{
    return text_starts(name, ".LJTI") ||
           (text_starts(name, ".L") && name.length > 2 && is_digit(name.at[2]));
}

static void parse_label(Parser *parser, Text name)
{
    const Zone zone = parser->streams.current.zone;
    parser->in_switch_table =
        zone == ZONE_DATA && !current(parser)->origin.handwritten && names_switch_table(name);
    parser->in_template = !current(parser)->origin.handwritten && text_starts(name, ".LTRAMP");
    if (zone == ZONE_CODE || is_digit(name.at[0]))
        mention(parser, add_piece(parser, PIECE_LABEL), name, true);
}

/* An abbreviation's tag comes before its flag for children. A false alarm costs only time. */
static void look_for_inlines(Parser *parser, Text operands)
{
    long value = -1;
    take_number(&operands, &value);
    parser->program->may_have_inlines |=
        parser->last_abbreviation_value == DW_TAG_inlined_subroutine &&
        (value == DW_CHILDREN_no || value == DW_CHILDREN_yes);
    parser->last_abbreviation_value = value;
}

static bool is_view(Text name)
{
    const size_t prefix = strlen(".LVU");
    return text_starts(name, ".LVU") && name.length > prefix && is_digit(name.at[prefix]);
}

static void parse_debug_data(Parser *parser, Text operands)
{
    current(parser)->in_twin = current(parser)->origin.handwritten;
    if (parser->streams.current.zone == ZONE_DEBUG && !current(parser)->in_twin) {
        VEC_PUSH(parser->debug_statements, parser->statement);
        if (is_view(operands))
            VEC_PUSH(parser->program->views, take_name(&(Text){operands.at, operands.length}));
    }
    if (text_is(parser->streams.current.name, ".debug_abbrev"))
        look_for_inlines(parser, operands);
}

static void parse_data(Parser *parser, Text operands)
{
    const Zone zone = parser->streams.current.zone;
    if (zone >= ZONE_DEBUG)
        parse_debug_data(parser, operands);
    else if (zone != ZONE_TOOLS)
        mention(parser, add_piece(parser, PIECE_DATA), operands, false);
}

static void parse_string(Parser *parser, Text operands)
{
    if (parser->streams.current.zone >= ZONE_DEBUG)
        parse_debug_data(parser, operands);
    else if (add_piece(parser, PIECE_DATA) != NO_INDEX)
        VEC_LAST(parser->program->pieces).is_string = true;
}

static void parse_alignment(Parser *parser, Text operands)
{
    (void)operands;
    add_piece(parser, PIECE_ALIGNMENT);
}

static void parse_instruction(Parser *parser, Text operands)
{
    if (parser->in_template)
        add_piece(parser, PIECE_DATA);
    else
        mention(parser, add_piece(parser, PIECE_INSTRUCTION), operands, false);
}

static void parse_assignment(Parser *parser, Text operands)
{
    Text value = operands;
    const Text name = take_name(&value);
    while (take_character(&value, ',') || take_character(&value, '='))
        continue;
    if (text_is(name, "."))
        parse_data(parser, value);
    else if (name.length && text_is(value, "."))
        parse_label(parser, operands);
    else {
        mention(parser, add_piece(parser, PIECE_LABEL), value, false);
        VEC_LAST(parser->mentions).assigned = name;
    }
    /* It may be defined again, so which of its places a later name means is not known. */
    if (text_is(value, ".") && parser->streams.current.zone == ZONE_CODE)
        VEC_LAST(parser->program->pieces).is_named_in_data =
            VEC_LAST(parser->program->pieces).may_be_compared = true;
}

static void parse_size(Parser *parser, Text operands)
{
    take_operand(&operands);
    if (current(parser)->origin.handwritten && operands.length)
        *names_slot(&parser->sizes, operands) = 0;
    parser->follows_function |= !current(parser)->origin.handwritten;
}

static void parse_nothing(Parser *parser, Text operands)
{
    (void)parser, (void)operands;
}

/* Lines, frames and modes */

static void parse_file(Parser *parser, Text operands)
{
    enum {
        MAX_FILE_NUMBER = 1 << 20
    };
    Program *program = parser->program;
    long number = -1;
    take_number(&operands, &number);
    const char *first = take_string(&operands), *second = take_string(&operands);

    if (!first || number < 0 || number > MAX_FILE_NUMBER)
        return;
    if (!number && second)
        program->source_directory = first;
    while (program->source_files.count <= number)
        VEC_PUSH(program->source_files, "");
    const bool in_directory =
        second && second[0] != '/' && *first &&
        !(program->source_directory && !strcmp(first, program->source_directory));
    program->source_files.at[number] = in_directory ? format_string("%s/%s", first, second)
                                       : second     ? second
                                                    : first;
}

static void parse_loc(Parser *parser, Text operands)
{
    long file, line;
    if (take_number(&operands, &file) && take_number(&operands, &line) && file >= 0 &&
        file < parser->program->source_files.count) {
        parser->source_file = (uint32_t)file;
        parser->source_line = (uint32_t)line;
    }
    current(parser)->in_twin = current(parser)->origin.handwritten;
}

static void parse_frame(Parser *parser, Text name, Text operands)
{
    Program *program = parser->program;
    const uint32_t before = current_frame(parser);
    follow_frame_directive(&program->frames, program->target, name, operands);
    current(parser)->in_twin = !program->job->from_compiler;
    if (is_word(name, "startproc"))
        parser->framed = parser->streams.current;
    else if (is_word(name, "endproc"))
        parse_size(parser, operands);

    /* A directive straight after an instruction describes its effect. */
    Piece *last = program->pieces.count ? &VEC_LAST(program->pieces) : NULL;
    if (last && last->last_statement + 1 == parser->statement && before && current_frame(parser)) {
        last->last_statement = parser->statement;
        last->frame_after = current_frame(parser);
    }
}

typedef void ParseDirective(Parser *parser, Text operands);

/* Any other directive may emit bytes, and is taken for data. */
static const struct {
    const char *name;
    ParseDirective *parse;
} directives[] = {
    {".section", parse_section},
    {".text", parse_text},
    {".data", parse_data_section},
    {".bss", parse_data_section},
    {".subsection", parse_subsection},
    {".pushsection", parse_push_section},
    {".popsection", parse_pop_section},
    {".previous", parse_previous},
    {".ascii", parse_string},
    {".asciz", parse_string},
    {".string", parse_string},
    {".incbin", parse_string},
    {".align", parse_alignment},
    {".balign", parse_alignment},
    {".balignw", parse_alignment},
    {".balignl", parse_alignment},
    {".p2align", parse_alignment},
    {".p2alignw", parse_alignment},
    {".p2alignl", parse_alignment},
    {".prefalign", parse_alignment},
    {".nop", parse_instruction},
    {".nops", parse_instruction},
    {".insn", parse_instruction},
    {".inst", parse_instruction},
    {".arch", parse_nothing},
    {".arch_extension", parse_nothing},
    {".cpu", parse_nothing},
    {".variant_pcs", parse_nothing},
    {".set", parse_assignment},
    {".equ", parse_assignment},
    {".equiv", parse_assignment},
    {".eqv", parse_assignment},
    {".weakref", parse_assignment},
    {".size", parse_size},
    {".type", parse_nothing},
    {".globl", parse_nothing},
    {".global", parse_nothing},
    {".weak", parse_nothing},
    {".local", parse_nothing},
    {".hidden", parse_nothing},
    {".protected", parse_nothing},
    {".internal", parse_nothing},
    {".ident", parse_nothing},
    {".addrsig_sym", parse_nothing},
    {".cg_profile", parse_nothing},
    {".symver", parse_nothing},
    {".stabs", parse_nothing},
    {".stabn", parse_nothing},
    {".file", parse_file},
    {".loc", parse_loc},

};

/* The target's own directives come after those in the table. */
enum {
    CHOOSES_SYNTAX = COUNT_OF(directives),
    CHANGES_WIDTH
};

static Names index_directives(const Target *target)
{
    Names index = {0};
    for (uint32_t i = 0; i < COUNT_OF(directives); i++)
        *names_slot(&index, text_of(directives[i].name)) = i;
    for (const char *const *name = target->syntaxes; *name; name++)
        *names_slot(&index, text_of(*name)) = CHOOSES_SYNTAX;
    for (const char *const *name = target->other_widths; *name; name++)
        *names_slot(&index, text_of(*name)) = CHANGES_WIDTH;
    return index;
}

static void parse_directive(Parser *parser, const Names *index, Text name, Text operands)
{
    char lower[32];
    name.length = name.length < sizeof lower ? name.length : sizeof lower;
    for (size_t i = 0; i < name.length; i++)
        lower[i] = (char)tolower((unsigned char)name.at[i]);
    name.at = lower;
    const uint32_t known = names_find(index, name);
    if (known < COUNT_OF(directives))
        directives[known].parse(parser, operands);
    else if (known == CHOOSES_SYNTAX)
        parser->syntax = parser->statement;
    else if (known == CHANGES_WIDTH && parser->streams.current.zone == ZONE_CODE)
        fail(parser->program, "it holds 16-bit or 32-bit code");
    else if (text_starts(name, ".cfi_"))
        parse_frame(parser, text_skip(name, strlen(".cfi_")), operands);
    else if (known == NO_INDEX)
        parse_data(parser, operands);
}

bool parse(Program *program)
{
    Names index = index_directives(program->target);
    Parser parser = {.program = program, .syntax = NO_INDEX};
    VEC_RESERVE(program->pieces, program->statements.count);
    VEC_RESERVE(parser.mentions, program->statements.count);
    start_frames(&program->frames);
    parse_text(&parser, (Text){0});
    parse_text(&parser, (Text){0}); /* so that .previous has somewhere to go */

    for (; parser.statement < program->statements.count; parser.statement++) {
        const Text text = current(&parser)->text;
        Text operands = text;
        const Text name = take_name(&operands);
        if (current(&parser)->is_label)
            parse_label(&parser, text);
        else if (operands.length && operands.at[0] == '=')
            parse_assignment(&parser, text);
        else if (text.at[0] == '.')
            parse_directive(&parser, &index, name, operands);
        else
            parse_instruction(&parser, operands);
    }
    find_references(program, &parser.mentions, &parser.sizes);
    VEC_EACH(piece, program->pieces)
        piece->is_needed |= piece->is_named_in_data || piece->mentions_dot;
    for (uint32_t i = 0; i < parser.debug_statements.count && program->may_have_inlines; i++)
        program->statements.at[parser.debug_statements.at[i]].in_twin = true;

    free(parser.debug_statements.at);
    free(parser.mentions.at);
    free(parser.pushed.at);
    names_free(&parser.zones);
    names_free(&parser.sizes);
    names_free(&index);
    return !program->failure;
}
