/* icc-asm: the rewriter alone. */
#include "asmrewrite/rewrite.h"
#include "support/files.h"

#include <elf.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] =
    "usage: icc-asm [OPTION...] IN.s [-o OUT.s]\n"
    "Adds instruction counters to assembly. Link the result through icc-wrap.\n"
    "\n"
    "  -o OUT.s           write here, not to standard output\n"
    "  --target=CPU       x86_64 or aarch64, if not this machine's\n"
    "  --from-compiler    IN.s is a compiler's unedited output, which makes counting cheaper\n"
    "  --pic              and it was compiled for a shared library\n"
    "  --icc-callgraph    also count by caller\n"
    "  --icc-budget       let ICC_LIMIT stop the program\n"
    "  --icc-guide=FILE   put counters where this profile shows that they cost least\n"
    "  --icc-every-block  count every block, in the form that keeps the flags\n"
    "  --help, --version\n"
    "\n"
    "Example:\n"
    "  icc-asm loop.s -o counted.s && icc-wrap gcc counted.s && ./a.out\n";

enum {
    EXIT_USAGE = 2
};

static void choose_target(RewriteJob *job, const char *cpu)
{
    const bool is_x86 = !strcmp(cpu, "x86_64");
    if (!is_x86 && strcmp(cpu, "aarch64") != 0)
        errx(EXIT_USAGE, "--target takes x86_64 or aarch64, not '%s'", cpu);
    job->machine = is_x86 ? EM_X86_64 : EM_AARCH64;
    VEC_PUSH(job->assembler, binutils_program(cpu, "as"));
    VEC_PUSH(job->assembler, is_x86 ? "--64" : "-EL");
}

/* Returns the output's name. */
static const char *read_options(int argc, char **argv, RewriteJob *job)
{
    static const struct option options[] = {
        {"from-compiler", no_argument, NULL, 'c'},
        {"target", required_argument, NULL, 't'},
        {"pic", no_argument, NULL, 'p'},
        {"icc-every-block", no_argument, NULL, 'e'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {"icc-callgraph", no_argument, NULL, 'g'},
        {"icc-budget", no_argument, NULL, 'b'},
        {"icc-guide", required_argument, NULL, 'u'},
        {0},
    };
    const char *output = "-", *cpu = OWN_CPU;
    for (int option; (option = getopt_long(argc, argv, "o:h", options, NULL)) != -1;) {
        if (option == '?')
            exit(EXIT_USAGE);
        if (option == 'h' || option == 'v') {
            fputs(option == 'h' ? usage : "icc-asm " ICC_VERSION "\n", stdout);
            exit(EXIT_SUCCESS);
        }
        output = option == 'o' ? optarg : output;
        job->modes.guide = option == 'u' ? optarg : job->modes.guide;
        cpu = option == 't' ? optarg : cpu;
        job->from_compiler |= option == 'c';
        job->position_independent |= option == 'p';
        job->modes.every_block |= option == 'e';
        job->modes.call_graph |= option == 'g';
        job->modes.budget |= option == 'b';
    }
    if (argc - optind != 1)
        errx(EXIT_USAGE, "expected one input file; see icc-asm --help");
    job->name = argv[optind];
    choose_target(job, cpu);
    return output;
}

/* Shows what the assembler has to say of the input, and ends as it does if that is an error. */
static void show_assembler_messages(const RewriteJob *job)
{
    const Scratch input = scratch_create(job->source), object = scratch_create((Text){0});
    Command command = {0};
    command_append(&command, &job->assembler);
    VEC_PUSH(command, "-o");
    VEC_PUSH(command, object.path);
    VEC_PUSH(command, strcmp(job->name, "-") ? job->name : input.path);
    const int status = run_command(&command, NULL);
    if (status)
        exit_like(status);
    free(command.at);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    RewriteJob job = {0};
    const char *output = read_options(argc, argv, &job);
    Buffer source = {0};
    if (!read_file(job.name, MAX_ASSEMBLY_SIZE, &source))
        err(EXIT_FAILURE, errno == EFBIG ? "%s is over the limit of 1 GiB" : "cannot read %s",
            job.name);
    job.source = buffer_text(&source);

    Rewritten result = rewrite_assembly(&job);
    if (result.status != REWRITE_DONE)
        show_assembler_messages(&job);
    if (result.status == REWRITE_FAILED)
        result = mark_uncounted(&job, result.failure);
    write_all(STDERR_FILENO, buffer_text(&result.warnings));
    FILE *file = strcmp(output, "-") ? fopen(output, "w") : stdout;
    if (!file || !write_rewritten(&result, false, file))
        err(EXIT_FAILURE, "cannot write %s", output);
    return EXIT_SUCCESS;
}
