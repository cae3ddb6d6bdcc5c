/* icc-step: counts a program's instructions by running them one at a time. It shares no counting
 * logic with the rewriter, so each is a check on the other. */
#include "report/base/display.h"
#include "report/cpu/cpus.h"
#include "stepper/host.h"
#include "stepper/json.h"
#include "stepper/progress.h"
#include "stepper/qemu/command.h"
#include "stepper/qemu/emulator.h"
#include "stepper/summary.h"
#include "stepper/trace_listing.h"
#include "stepper/verify.h"
#include "support/command.h"

#include <bsd/stdlib.h>
#include <elf.h>
#include <err.h>
#include <getopt.h>
#include <locale.h>
#include <stdlib.h>

enum {
    EXIT_USAGE = 2,
    DEFAULT_TOP = 20,
};

static const char usage[] =
    "Usage: icc-step [OPTION...] -- PROGRAM [ARGUMENT...]\n"
    "Count the instructions of a program, its threads and its children by single-stepping.\n"
    "An AArch64 program runs in qemu-aarch64, with its libraries from QEMU_LD_PREFIX.\n"
    "\n"
    "      --top N           show the N busiest functions (default 20; 0 shows all)\n"
    "  -o, --output FILE     write each instruction's count to FILE as JSON, and print no total\n"
    "      --only PATH       count only this executable or library, or those in this folder, and\n"
    "                        run other code at full speed; may be repeated\n"
    "      --trace[=FILE]    list each instruction as it runs, on standard error or in FILE\n"
    "      --function GLOB   trace only these functions; may be repeated\n"
    "      --module GLOB     trace only these executables or libraries; may be repeated\n"
    "      --stack           add the stack pointer, signal handlers and forks to the trace\n"
    "      --verify PROFILE  check a profile, or a folder of them, against PROGRAM, the plain\n"
    "                        build, and name the first instruction that differs\n"
    "      --blocks          follow an AArch64 program by whole blocks: faster, but it stops with "
    "an\n"
    "                        error at a memory fault\n"
    "  -h, --help            show this text\n"
    "      --version         show the version\n"
    "\n"
    "The exit status is the program's. With --verify it is 0 if the counts agree, 1 if they\n"
    "differ, and 2 if they cannot be compared.\n";

typedef struct {
    const char *output, *profile;
    uint32_t top;
    bool is_tracing, shows_stack, by_blocks;
    const char *trace_path; /* null for standard error */
    TraceFilters filters;
    char *const *command;
} Options;

static uint32_t parse_top(const char *text)
{
    const char *fault;
    const uint32_t top = (uint32_t)strtonum(text, 0, UINT32_MAX, &fault);
    if (fault)
        fatal("--top takes a number of functions, not '%s'", text);
    return top ? top : UINT32_MAX;
}

static void choose(Modules *modules, const char *path)
{
    const char *real = realpath(path, NULL);
    if (!real)
        err(EXIT_USAGE, "--only %s", path);
    VEC_PUSH(modules->only, real);
}

static Options parse_options(int argc, char **argv, Modules *modules)
{
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'},   {"only", required_argument, NULL, 'm'},
        {"top", required_argument, NULL, 'n'},      {"trace", optional_argument, NULL, 't'},
        {"function", required_argument, NULL, 'F'}, {"module", required_argument, NULL, 'M'},
        {"verify", required_argument, NULL, 'p'},   {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},        {"stack", no_argument, NULL, 's'},
        {"blocks", no_argument, NULL, 'b'},         {0},
    };
    Options options = {.top = DEFAULT_TOP};
    for (int option; (option = getopt_long(argc, argv, "+o:h", known, NULL)) != -1;) {
        switch (option) {
        case 'o':
            options.output = optarg;
            break;
        case 'm':
            choose(modules, optarg);
            break;
        case 'n':
            options.top = parse_top(optarg);
            break;
        case 't':
            options.is_tracing = true;
            options.trace_path = optarg;
            break;
        case 'F':
            VEC_PUSH(options.filters.functions, optarg);
            break;
        case 'M':
            VEC_PUSH(options.filters.modules, optarg);
            break;
        case 's':
            options.shows_stack = true;
            break;
        case 'b':
            options.by_blocks = true;
            break;
        case 'p':
            options.profile = optarg;
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        case 'v':
            puts("icc-step " ICC_VERSION);
            exit(EXIT_SUCCESS);
        default:
            exit(EXIT_USAGE);
        }
    }
    if (optind == argc)
        errx(EXIT_USAGE, "no program given; try --help");
    if (!options.is_tracing && (options.filters.functions.count || options.filters.modules.count))
        errx(EXIT_USAGE, "--function and --module need --trace");
    if (!options.is_tracing && options.shows_stack)
        errx(EXIT_USAGE, "--stack needs --trace");
    if (options.by_blocks && options.shows_stack)
        errx(EXIT_USAGE, "--stack needs each instruction's registers, which --blocks leaves out");
    options.command = argv + optind;
    return options;
}

static FILE *create(const char *path)
{
    FILE *file = path ? fopen(path, "we") : NULL;
    if (path && !file)
        err(EXIT_FAILURE, "cannot write %s", path);
    return file;
}

static void finish_trace(FILE *file, const char *path)
{
    if (file && (ferror(file) || fclose(file)))
        err(EXIT_FAILURE, "cannot write %s", path);
    if (trace_listing_is_empty())
        warnx("the trace is empty: none of the selected code ran");
}

static void finish_json(FILE *file, const char *path, const Modules *modules)
{
    /* Its escapes are of bytes, not characters. */
    setlocale(LC_CTYPE, "C");
    if (!write_json(file, modules) || fclose(file))
        err(EXIT_FAILURE, "cannot write %s", path);
    setlocale(LC_CTYPE, "C.UTF-8");
}

int main(int argc, char **argv)
{
    static Modules modules;
    static Options options;
    static Claims claims;
    setlocale(LC_CTYPE, "C.UTF-8");
    options = parse_options(argc, argv, &modules);
    static Emulation emulation;
    emulation = (Emulation){find_aarch64_program(options.command[0]), options.command,
                            options.by_blocks, options.shows_stack};
    if (options.by_blocks && !emulation.path)
        errx(EXIT_USAGE, "--blocks needs an AArch64 program, and %s is not one",
             options.command[0]);
    const Cpu *cpu = find_cpu(emulation.path ? EM_AARCH64 : EM_X86_64);

    /* Files come first, so that a bad name does not cost a long run. */
    if (options.profile)
        claims = claims_load(options.profile, options.command[0], cpu);
    FILE *output = create(options.output), *trace = create(options.trace_path);
    if (options.is_tracing)
        trace_listing_start(trace ? trace : stderr, cpu, &options.filters, options.shows_stack);
    if (!options.is_tracing || trace)
        progress_enable();

    const Outcome outcome = emulation.path ? emulate_program(&emulation, &modules)
                                           : host_step_program(options.command, &modules);
    progress_hide();
    if (!outcome.has_started)
        exit_like(outcome.wait_status);
    if (options.is_tracing)
        finish_trace(trace, options.trace_path);
    if (output)
        finish_json(output, options.output, &modules);
    if (options.profile)
        return verify(stderr, &claims, &modules) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (!output)
        write_summary(stderr, &modules, options.top);
    exit_like(outcome.wait_status);
}
