#include "wrapper/compilers/clang/compile.h"

#include "support/files.h"
#include "wrapper/assembling/assemble.h"
#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"
#include "wrapper/compilers/clang/tuning.h"
#include "wrapper/target/clang_text.h"
#include "wrapper/target/target.h"

#include <stdlib.h>

/* The options of -cc1 that shape the object, and that -cc1as spells the same. */
static const char *const shared_flags[] = {"-mrelax-all",
                                           "--mrelax-relocations",
                                           "-mrelax-relocations=*",
                                           "-mnoexecstack",
                                           "-massembler-*",
                                           "-msave-temp-labels",
                                           "-msse2avx",
                                           "--crel",
                                           "-dwarf-version=*",
                                           "-gdwarf64",
                                           "--compress-debug-sections*",
                                           "-compress-debug-sections*",
                                           "-fdebug-compilation-dir=*",
                                           NULL};
static const char *const shared_options[] = {
    "-triple", "-target-feature", "-mrelocation-model", "-mllvm", "-defsym", "--defsym", NULL};
/* .include and .incbin search the folders of #include. */
static const char *const include_options[] = {"-I", "-iquote", "-isystem", NULL};

/* These name files that only one run of the compiler may write. */
static const char *const output_options[] = {
    "-split-dwarf-output",  "-dependency-file",           "-dependency-dot",
    "-header-include-file", "-serialize-diagnostic-file", "-diagnostic-log-file",
    "-opt-record-file",     "-stack-usage-file",          NULL};
static const char *const output_flags[] = {"-ftime-trace", "-ftime-trace=*", "-stats-file=*",
                                           "-fmodule-output=*", NULL};

#define LAST_VERSION_KNOWN_TO_IGNORE_ASSEMBLER 19

/* How inline assembly comes out. Neither form always gives the plain code. */
typedef enum {
    REPRINTED,  /* loses choices of encoding, such as {disp32} */
    AS_WRITTEN, /* takes -no-integrated-as, which may change the code around it */
} InlineAssembly;

static Command assembler_for(const Command *compile)
{
    Command assembler = {0};
    VEC_PUSH(assembler, compile->at[0]);
    VEC_PUSH(assembler, "-cc1as");
    VEC_PUSH(assembler, "-filetype");
    VEC_PUSH(assembler, "obj");
    for (uint32_t i = 2; i + 1 < compile->count; i++) {
        const char *word = compile->at[i];
        if (matches_any(word, shared_flags)) {
            VEC_PUSH(assembler, word);
        } else if (matches_any(word, shared_options) || matches_any(word, include_options)) {
            VEC_PUSH(assembler, matches_any(word, include_options) ? "-I" : word);
            VEC_PUSH(assembler, compile->at[++i]);
        }
    }
    /* The tuning decides the length of nops. On x86-64, -cc1as tunes for its -target-cpu, and
     * accepts every instruction whatever that is. */
    const char *tuning = has_long_nops() ? value_of(compile, "-tune-cpu") : NULL;
    const char *cpu = value_of(compile, "-target-cpu");
    if (tuning || cpu) {
        VEC_PUSH(assembler, "-target-cpu");
        VEC_PUSH(assembler, tuning ? tuning : cpu);
    }
    allow_every_instruction(&assembler);
    return assembler;
}

static Command without_side_outputs(const Command *compile)
{
    Command command = {0};
    for (uint32_t i = 0; i < compile->count; i++) {
        if (matches_any(compile->at[i], output_options))
            i++;
        else if (!matches_any(compile->at[i], output_flags))
            VEC_PUSH(command, compile->at[i]);
    }
    return command;
}

/* With no binutils version, the compiler does not hold back for an old assembler. */
static Command compile_to_assembly(const Command *compile, InlineAssembly form, const char *output)
{
    Command command = {0};
    for (uint32_t i = 0; i < compile->count; i++) {
        const char *word = compile->at[i];
        if (IS_ONE_OF(word, "-o", "-split-dwarf-output"))
            i++;
        else if (!IS_ONE_OF(word, "-fno-verbose-asm", "-ftime-trace", "-fbinutils-version=*"))
            VEC_PUSH(command, strcmp(word, "-emit-obj") ? word : "-S");
    }
    if (form == AS_WRITTEN)
        VEC_PUSH(command, "-no-integrated-as");
    VEC_PUSH(command, "-fbinutils-version=none");
    VEC_PUSH(command, "-o");
    VEC_PUSH(command, output);
    return command;
}

/* A second compile, for the messages about inline assembly that the first could not give. */
static Command compile_again(const Command *compile, InlineAssembly form)
{
    Command command = words_from(compile, 0);
    VEC_PUSH(command, "-Wno-everything");
    if (form == AS_WRITTEN && !has_word(compile, "-Wno-inline-asm"))
        VEC_PUSH(command, "-Winline-asm");
    return command;
}

/* 0 if it is not known. */
static long version_of(const Command *compile)
{
    const char *versioned_folder = value_of(compile, "-resource-dir");
    return versioned_folder ? strtol(base_name(versioned_folder), NULL, 10) : 0;
}

/* Whether -no-integrated-as is known to change no code. It changes how clang 23 aligns functions,
 * and how AddressSanitizer registers globals. */
static bool ignores_assembler(const Command *compile)
{
    const long version = version_of(compile);
    return version && version <= LAST_VERSION_KNOWN_TO_IGNORE_ASSEMBLER &&
           !has_word(compile, "-fsanitize-address-globals-dead-stripping");
}

/* Returns a wait status. `messages` is as for run(). */
static int make_assembly(const Command *compile, InlineAssembly form, Buffer *messages,
                         Text *source)
{
    const Scratch text = scratch_create((Text){0});
    const Command in_att = without_intel_output(compile);
    const Command command = compile_to_assembly(&in_att, form, text.path);
    const int status = run(&command, messages);
    const Buffer compiled = scratch_read(&text);
    scratch_close(&text);
    if (!status)
        *source = faithful_assembly(buffer_text(&compiled),
                                    form == AS_WRITTEN &&
                                        has_intel_file_scope(compile, version_of(compile)));
    free(compiled.at);
    return status;
}

static bool gives_plain_object(const RewriteJob *job)
{
    const Rewritten trial = rewrite_assembly(job);
    return trial.status != REWRITE_FAILED && !trial.differs_from_plain;
}

/* Makes the plain object too, if that is asked for or the assembly may not give its code. Where
 * `form` is at fault, the other may do better. */
static void check_against_plain(const Command *compile, InlineAssembly form, bool check,
                                Assembly *assembly)
{
    Text *source = &assembly->job.source;
    const bool form_may_differ =
        form == REPRINTED ? has_inline_assembly(*source) : !ignores_assembler(compile);
    if (check || form_may_differ || has_unprinted_effects(compile) ||
        may_mix_tunings(&assembly->bare_plain, *source))
        make_plain_object(assembly);
    Buffer repeated = {0};
    if (form_may_differ && !gives_plain_object(&assembly->job))
        make_assembly(&assembly->bare_plain, form == REPRINTED ? AS_WRITTEN : REPRINTED, &repeated,
                      source);
}

bool compiles_position_independent(const Command *compile)
{
    return value_of(compile, "-pic-level") && !has_word(compile, "-pic-is-pie");
}

int compile_with_counters(const Command *compile, const Options *options)
{
    const char *source = VEC_LAST(*compile);
    make_rereadable(source);
    /* Told to print AT&T syntax, clang could not read Intel's at file scope. */
    const InlineAssembly form =
        ignores_assembler(compile) || has_intel_file_scope(compile, version_of(compile))
            ? AS_WRITTEN
            : REPRINTED;
    Text text;
    const int status = make_assembly(compile, form, NULL, &text);
    if (status)
        return status;

    const Command in_att = without_intel_output(compile);
    Assembly assembly = {
        .job = {.machine = target()->machine,
                .assembler = assembler_for(&in_att),
                .assembler_is_llvm = true,
                .source = text,
                .name = source,
                .from_compiler = true,
                .position_independent = compiles_position_independent(compile),
                .modes = options->modes},
        .output = value_of(compile, "-o"),
        .plain = compile_again(compile, form),
        .plain_has_side_effects = has_word(compile, "-ftime-trace"), /* named after the output */
        .bare_plain = without_side_outputs(compile),
    };
    const char *split_dwarf = value_of(compile, "-split-dwarf-output");
    if (split_dwarf) {
        VEC_PUSH(assembly.side_outputs, "-split-dwarf-output");
        VEC_PUSH(assembly.side_outputs, split_dwarf);
    }
    check_against_plain(compile, form, options->check, &assembly);
    return assemble(&assembly);
}
