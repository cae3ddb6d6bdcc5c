#include "asmrewrite/read/references.h"

#include <stdlib.h>

/* The definitions of one numeric label, in order; each is a piece, or NO_INDEX outside code. */
typedef struct {
    Indexes definitions;
    uint32_t passed;
} NumericLabel;

typedef struct {
    Program *program;
    Names labels;  /* to pieces */
    Names numbers; /* to `numeric` */
    VEC(NumericLabel) numeric;
} Finder;

static Text defined_name(const Program *program, const Mention *mention)
{
    Text rest = text_skip(program->statements.at[mention->statement].text, mention->skipped);
    Text name = take_name(&rest);
    while (name.length > 1 && name.at[0] == '0')
        name = text_skip(name, 1);
    return name;
}

static bool is_numeric(Text name)
{
    return name.length && is_digit(name.at[0]);
}

static void define(Finder *finder, const Mention *mention)
{
    const Text name = defined_name(finder->program, mention);
    if (!is_numeric(name)) {
        if (mention->piece != NO_INDEX)
            *names_slot(&finder->labels, name) = mention->piece;
        return;
    }
    uint32_t *index = names_slot(&finder->numbers, name);
    if (*index == NO_INDEX) {
        *index = finder->numeric.count;
        VEC_PUSH(finder->numeric, (NumericLabel){0});
    }
    VEC_PUSH(finder->numeric.at[*index].definitions, mention->piece);
}

static uint32_t find_label(const Finder *finder, Text name)
{
    if (!is_numeric(name))
        return names_find(&finder->labels, name);
    const char direction = name.at[--name.length];
    const uint32_t index =
        direction == 'b' || direction == 'f' ? names_find(&finder->numbers, name) : NO_INDEX;
    if (index >= finder->numeric.count)
        return NO_INDEX;
    const NumericLabel *label = &finder->numeric.at[index];
    const uint32_t which = label->passed - (direction == 'b');
    return which < label->definitions.count ? label->definitions.at[which] : NO_INDEX;
}

/* Some syntaxes add it to a label, and that is no offset. */
static bool is_program_counter(const Target *target, Text rest)
{
    take_character(&rest, '%');
    return is_word(take_name(&rest), target->program_counter);
}

/* A compiler reaches back from a label only for data that it put there, which stays put. */
static bool starts_with_offset(const Target *target, Text rest, bool handwritten)
{
    if (take_character(&rest, '+'))
        return !is_program_counter(target, rest);
    if (!handwritten || !take_character(&rest, '-'))
        return false;
    const Text term = take_name(&rest);
    return is_numeric(term) && term.at[term.length - 1] != 'b' && term.at[term.length - 1] != 'f';
}

static bool dollar_is_dot(const Program *program, const Piece *piece)
{
    Text directive =
        piece->syntax == NO_INDEX ? (Text){0} : program->statements.at[piece->syntax].text;
    return directive.length && is_word(take_name(&directive), program->target->dollar_syntax);
}

/* A dollar may start a name, as well as an immediate operand. */
static bool starts_name(const Finder *finder, Text rest)
{
    if (rest.at[0] == '$')
        return find_label(finder, take_name(&rest)) != NO_INDEX;
    return rest.at[0] == '"' || is_name_character(rest.at[0]);
}

static void add_reference(Program *program, const Mention *mention, Reference reference)
{
    Piece *label = &program->pieces.at[reference.label];
    if (mention->is_for_tools)
        label->is_tool_site = true;
    else
        VEC_PUSH(program->references, reference);
}

static void scan(Finder *finder, const Mention *mention)
{
    Program *program = finder->program;
    const Statement *statement = &program->statements.at[mention->statement];
    Text rest = text_skip(statement->text, mention->skipped);
    Piece *user = mention->piece == NO_INDEX ? NULL : &program->pieces.at[mention->piece];
    char before = 0;
    bool follows_program_counter = false;
    while (rest.length) {
        const char c = rest.at[0];
        if (!starts_name(finder, rest)) {
            rest = text_skip(rest, c == '\'' ? literal_length(rest) : 1);
            if (user && c == '$' && dollar_is_dot(program, user))
                user->mentions_dot = true;
            if (!is_blank(c) && !(c == '(' && before == '-'))
                before = c;
            continue;
        }
        if (c == '"' && rest.length < 2)
            return;
        const Text name = take_name(&rest);
        const uint32_t label = before == '%' ? NO_INDEX : find_label(finder, name);
        if (label != NO_INDEX)
            add_reference(
                program, mention,
                (Reference){mention->statement, label, .is_subtracted = before == '-',
                            .in_exception_table = mention->in_exception_table,
                            .is_difference = text_starts(rest, "-"),
                            .has_offset = (before == '+' && !follows_program_counter) ||
                                          starts_with_offset(program->target, rest,
                                                             statement->origin.handwritten)});
        if (user && text_is(name, "."))
            user->mentions_dot = true;
        before = 0;
        follows_program_counter =
            text_starts(rest, "+") && is_word(name, program->target->program_counter);
    }
}

/* A call-site record starts `begin - function` and `end - begin`. Control goes to neither. */
static void drop_call_site_bounds(Program *program, uint32_t first)
{
    if (first < 2 || program->references.count != first + 2)
        return;
    const Reference *begin = &program->references.at[first - 2], *end = begin + 2;
    if (begin->statement + 1 == end->statement && end[1].is_subtracted &&
        end[1].label == begin->label && begin[1].is_subtracted && begin[1].label != begin->label)
        program->references.count = first - 2;
}

static void note_uses(Program *program, const Mentions *mentions)
{
    uint32_t next = 0;
    VEC_EACH(mention, *mentions) {
        Piece *user = mention->piece == NO_INDEX ? NULL : &program->pieces.at[mention->piece];
        const uint32_t first = next;
        for (; next < program->references.count &&
               program->references.at[next].statement == mention->statement;
             next++) {
            const Reference *reference = &program->references.at[next];
            Piece *label = &program->pieces.at[reference->label];
            label->is_needed = true;
            if (user && user->kind == PIECE_INSTRUCTION)
                continue;
            label->may_be_compared |= !mention->in_exception_table && !mention->in_switch_table;
            label->is_table_base |= reference->is_subtracted && !mention->in_exception_table;
            label->is_named_in_data |= !reference->is_subtracted || !mention->in_exception_table;
        }
        if (user) {
            user->first_reference = first;
            user->reference_count = next - first;
        }
    }
}

/* Of the names that .size directives use, keeps those that nothing else does. */
static void drop_used_sizes(const Program *program, const Mentions *mentions, Names *sizes)
{
    for (uint32_t i = 0; i < mentions->count && sizes->count; i++) {
        const Mention *mention = &mentions->at[i];
        Text rest = text_skip(program->statements.at[mention->statement].text, mention->skipped);
        while (rest.length) {
            const Text name = rest.at[0] == '$' ? (Text){0} : take_name(&rest);
            if (!name.length && rest.length)
                rest = text_skip(rest, 1);
            else if (names_find(sizes, name) != NO_INDEX)
                *names_slot(sizes, name) = NO_INDEX;
        }
    }
}

void find_references(Program *program, const Mentions *mentions, Names *sizes)
{
    drop_used_sizes(program, mentions, sizes);
    if (!program->pieces.at || !program->pieces.count)
        return;
    Finder finder = {.program = program};
    VEC_RESERVE(program->references, mentions->count);
    VEC_EACH(mention, *mentions)
        if (mention->defines)
            define(&finder, mention);

    VEC_EACH(mention, *mentions) {
        const uint32_t first = program->references.count;
        if (mention->assigned.length && names_find(sizes, mention->assigned) != NO_INDEX)
            continue;
        if (!mention->defines) {
            scan(&finder, mention);
            if (mention->in_exception_table)
                drop_call_site_bounds(program, first);
            continue;
        }
        const uint32_t numeric = names_find(&finder.numbers, defined_name(program, mention));
        if (numeric < finder.numeric.count)
            finder.numeric.at[numeric].passed++;
    }
    note_uses(program, mentions);

    VEC_EACH(label, finder.numeric)
        free(label->definitions.at);
    free(finder.numeric.at);
    names_free(&finder.labels);
    names_free(&finder.numbers);
}
