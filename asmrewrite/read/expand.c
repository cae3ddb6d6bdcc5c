#include "asmrewrite/read/expand.h"

#include "asmrewrite/text/macro.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    const Statement *at, *end;
} Excerpt;

typedef struct {
    Parameters parameters;
    Statements body;
} Macro;

typedef struct {
    Program *program;
    const Probe *probe;
    size_t allowance;
    MacroSyntax syntax;
    Names names;
    VEC(Macro) macros;
    Statements out;
    uint32_t decision, serial, locals, depth;
    const Origin *call; /* of the outermost macro, whose line its statements take */
} Expander;

typedef enum {
    GO_ON,
    LEAVE_MACRO,
    STOP
} Outcome;

MacroWord macro_word(const Statement *statement, Text *operands)
{
    static const struct {
        const char *name;
        MacroWord word;
    } words[] = {
        {".elseif", WORD_ELSEIF},     {".else", WORD_ELSE},
        {".elsec", WORD_ELSE},        {".endif", WORD_ENDIF},
        {".endc", WORD_ENDIF},        {".macro", WORD_MACRO},
        {".endm", WORD_ENDM},         {".endmacro", WORD_ENDM},
        {".exitm", WORD_EXITM},       {".purgem", WORD_PURGEM},
        {".rept", WORD_REPT},         {".rep", WORD_REPT},
        {".irp", WORD_IRP},           {".irep", WORD_IRP},
        {".irpc", WORD_IRPC},         {".irepc", WORD_IRPC},
        {".endr", WORD_ENDR},         {".include", WORD_INCLUDE},
        {".altmacro", WORD_ALTMACRO}, {".noaltmacro", WORD_NOALTMACRO},
        {".end", WORD_END},
    };
    *operands = statement->text;
    if (statement->is_label || operands->at[0] != '.')
        return WORD_OTHER;
    const Text name = take_name(operands);
    if (text_starts(*operands, "="))
        return WORD_OTHER;
    if (name.length >= strlen(".if") && is_word((Text){name.at, strlen(".if")}, ".if"))
        return WORD_IF;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (is_word(name, words[i].name))
            return words[i].word;
    return WORD_OTHER;
}

bool needs_expansion(const Program *program)
{
    Text operands;
    VEC_EACH(statement, program->statements)
        if (statement->origin.handwritten && macro_word(statement, &operands) != WORD_OTHER)
            return true;
    return false;
}

bool starts_in_alternate_mode(const RewriteJob *job)
{
    VEC_EACH(word, job->assembler)
        if (!strcmp(*word, "--alternate") || !strcmp(*word, "-alternate"))
            return true;
    return false;
}

static Outcome give_up(const Expander *expander, const char *reason)
{
    if (!expander->program->failure)
        fail(expander->program, reason);
    return STOP;
}

static bool charge(Expander *expander, size_t bytes)
{
    if (bytes <= expander->allowance) {
        expander->allowance -= bytes;
        return true;
    }
    give_up(expander, format_string("its macros expand to more than %d MiB", MAX_EXPANSION_MIB));
    return false;
}

static bool take_decision(Expander *expander, int64_t *decision)
{
    if (expander->decision == expander->probe->decisions.count) {
        give_up(expander, "its conditionals could not be followed");
        return false;
    }
    *decision = expander->probe->decisions.at[expander->decision++];
    return true;
}

static Excerpt excerpt_of(Statements statements)
{
    return (Excerpt){statements.at,
                     statements.count ? statements.at + statements.count : statements.at};
}

static int nesting(MacroWord word, MacroWord closer)
{
    const bool opens = closer == WORD_ENDIF ? word == WORD_IF
                       : closer == WORD_ENDM
                           ? word == WORD_MACRO
                           : word == WORD_REPT || word == WORD_IRP || word == WORD_IRPC;
    return opens - (word == closer);
}

/* Takes what comes before the matching `closer`, or before the conditional's `branches`-th .else
 * or .elseif, and that statement too. */
static Excerpt take_until(Expander *expander, Excerpt *rest, MacroWord closer, int64_t branches)
{
    Excerpt body = {rest->at, rest->at};
    for (int depth = 1; rest->at < rest->end && charge(expander, 1); body.end++) {
        Text operands;
        const MacroWord word = macro_word(rest->at++, &operands);
        depth += nesting(word, closer);
        if (!depth || (depth == 1 && (word == WORD_ELSE || word == WORD_ELSEIF) && --branches == 0))
            break;
    }
    return body;
}

static Outcome run(Expander *expander, Excerpt rest);

static Outcome run_nested(Expander *expander, Excerpt body)
{
    if (expander->depth == MAX_EXPANSION_DEPTH)
        return give_up(expander, format_string("its macros and includes nest more than %d deep",
                                               MAX_EXPANSION_DEPTH));
    expander->depth++;
    const Outcome outcome = charge(expander, 1) ? run(expander, body) : STOP;
    expander->depth--;
    return outcome;
}

static Outcome run_with(Expander *expander, Excerpt body, const Parameters *bound, uint32_t serial)
{
    const Dialect dialect = {&expander->program->files, expander->syntax.llvm, false,
                             expander->program->target->hash_is_operand};
    Statements statements = {0};
    Buffer text = {0};
    for (; body.at < body.end; body.at++, text.length = 0) {
        substitute(&text, body.at->text, bound, serial, expander->syntax, expander->allowance);
        if (!charge(expander, text.length + sizeof *body.at))
            break;
        if (text_equal(buffer_text(&text), body.at->text))
            VEC_PUSH(statements, *body.at);
        else
            split_statements(&statements, buffer_text(&text), body.at->origin, &dialect);
    }
    const Outcome outcome =
        body.at < body.end ? STOP : run_nested(expander, excerpt_of(statements));
    free(statements.at);
    free(text.at);
    return outcome;
}

static Outcome repeat(Expander *expander, Excerpt body)
{
    int64_t count;
    if (!take_decision(expander, &count))
        return STOP;
    if (count > 0 && !charge(expander, (size_t)count))
        return STOP;
    Outcome outcome = GO_ON;
    for (; count > 0 && outcome == GO_ON; count--)
        outcome = run_nested(expander, body);
    return outcome == STOP ? STOP : GO_ON;
}

static Outcome repeat_for_each(Expander *expander, Excerpt body, Text operands, bool by_character)
{
    Parameter parameter = {.name = take_name(&operands)};
    const Parameters bound = {&parameter, 1, 1};
    take_character(&operands, ',');
    Text values = tighten(operands, expander->syntax);
    if (by_character && text_starts(values, "\""))
        values = take_name(&values);
    Outcome outcome;
    do {
        if (by_character) {
            parameter.value = (Text){values.at, values.length != 0};
            values = text_skip(values, parameter.value.length);
        } else {
            parameter.value = take_argument(&values, expander->syntax);
        }
        outcome = run_with(expander, body, &bound, expander->serial);
    } while (values.length && outcome == GO_ON);
    return outcome == STOP ? STOP : GO_ON;
}

static void define_macro(Expander *expander, Excerpt body, Text operands)
{
    *macro_entry(&expander->names, take_name(&operands), expander->program->job) =
        expander->macros.count;
    Macro macro = {.parameters =
                       read_parameters(tighten(operands, expander->syntax), expander->syntax)};
    for (; body.at < body.end && charge(expander, sizeof *body.at); body.at++)
        VEC_PUSH(macro.body, *body.at);
    VEC_PUSH(expander->macros, macro);
}

/* After .altmacro, an argument %expression stands for its value. */
static Text evaluate_arguments(Expander *expander, Text operands)
{
    Buffer evaluated = {0};
    while (operands.length) {
        const Text argument = take_operand(&operands);
        int64_t value;
        if (text_starts(argument, "%") && take_decision(expander, &value))
            buffer_format(&evaluated, "%" PRId64, value);
        else
            buffer_add_text(&evaluated, argument);
        buffer_add_string(&evaluated, operands.length ? "," : "");
    }
    return buffer_text(&evaluated);
}

static void bind_locals(Expander *expander, Excerpt *body, Parameters *bound)
{
    for (; body->at < body->end; body->at++) {
        Text names = body->at->text;
        if (body->at->is_label || !is_word(take_name(&names), "local"))
            return;
        while (names.length && charge(expander, sizeof(Parameter)))
            VEC_PUSH(*bound,
                     (Parameter){take_operand(&names),
                                 .value = text_of(format_string(".LL%04x", ++expander->locals))});
    }
}

static Outcome call_macro(Expander *expander, Macro macro, const Statement *call, Text operands)
{
    if (!charge(expander, macro.parameters.count * sizeof(Parameter)))
        return STOP;
    if (expander->syntax.alternate)
        operands = evaluate_arguments(expander, operands);
    Parameters bound =
        bind_arguments(&macro.parameters, tighten(operands, expander->syntax), expander->syntax);
    Excerpt body = excerpt_of(macro.body);
    if (expander->syntax.alternate)
        bind_locals(expander, &body, &bound);
    const Origin *outer = expander->call;
    expander->call = outer ? outer : &call->origin;
    const Outcome outcome = run_with(expander, body, &bound, expander->serial++);
    expander->call = outer;
    free(bound.at);
    return outcome == STOP ? STOP : GO_ON;
}

static Outcome run_statement(Expander *expander, const Statement *statement)
{
    Text operands = statement->text;
    const Text name = take_name(&operands);
    const uint32_t macro = statement->is_label || text_starts(operands, "=")
                               ? NO_INDEX
                               : find_macro(&expander->names, name, expander->program->job);
    if (expander->depth && !charge(expander, statement->text.length + sizeof *statement))
        return STOP;
    if (macro < expander->macros.count)
        return call_macro(expander, expander->macros.at[macro], statement, operands);
    VEC_PUSH(expander->out, *statement);
    if (expander->call)
        VEC_LAST(expander->out).origin = (Origin){expander->call->file, expander->call->line, true};
    return GO_ON;
}

static Outcome include(Expander *expander, Text operands)
{
    const uint32_t file = names_find(&expander->probe->included, operands);
    if (file == NO_INDEX)
        return give_up(expander, "it includes a file by a computed name");
    return run_nested(expander, excerpt_of(expander->probe->files.at[file]));
}

static Outcome step(Expander *expander, Excerpt *rest)
{
    const Statement *statement = rest->at++;
    Text operands;
    int64_t branch;
    const MacroWord word = macro_word(statement, &operands);
    switch (word) {
    case WORD_IF:
        if (take_decision(expander, &branch) && branch > 0)
            take_until(expander, rest, WORD_ENDIF, branch);
        return GO_ON;
    case WORD_ELSEIF:
    case WORD_ELSE:
        take_until(expander, rest, WORD_ENDIF, 0);
        return GO_ON;
    case WORD_MACRO:
        define_macro(expander, take_until(expander, rest, WORD_ENDM, 0), operands);
        return GO_ON;
    case WORD_PURGEM:
        while (operands.length)
            *macro_entry(&expander->names, take_operand(&operands), expander->program->job) =
                NO_INDEX;
        return GO_ON;
    case WORD_REPT:
        return repeat(expander, take_until(expander, rest, WORD_ENDR, 0));
    case WORD_IRP:
    case WORD_IRPC:
        return repeat_for_each(expander, take_until(expander, rest, WORD_ENDR, 0), operands,
                               word == WORD_IRPC);
    case WORD_INCLUDE:
        return include(expander, operands);
    case WORD_ALTMACRO:
    case WORD_NOALTMACRO:
        expander->syntax.alternate = word == WORD_ALTMACRO;
        return GO_ON;
    case WORD_EXITM:
        return expander->depth ? LEAVE_MACRO : GO_ON;
    case WORD_END:
        return STOP;
    case WORD_ENDIF:
        return GO_ON;
    default:
        return run_statement(expander, statement);
    }
}

static Outcome run(Expander *expander, Excerpt rest)
{
    Outcome outcome = GO_ON;
    while (outcome == GO_ON && rest.at < rest.end && !expander->program->failure)
        outcome = step(expander, &rest);
    return expander->program->failure ? STOP : outcome;
}

bool expand(Program *program, const Probe *probe, size_t allowance)
{
    Expander expander = {
        program, probe, allowance,
        .syntax = {program->job->assembler_is_llvm, starts_in_alternate_mode(program->job)}};
    run(&expander, excerpt_of(program->statements));
    free(program->statements.at);
    program->statements = expander.out;
    return !program->failure;
}
