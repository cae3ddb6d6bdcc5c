#include "stepper/trace_listing.h"

#include "report/base/display.h"

#include <dis-asm.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libiberty/demangle.h>
#include <stdarg.h>
#include <stdlib.h>

static struct {
    FILE *out;
    const TraceFilters *filters;
    bool shows_stack, has_lines;
} listing;

typedef struct {
    const Module *module;
    Buffer text;
} Printer;

void trace_listing_start(FILE *out, const TraceFilters *filters, bool shows_stack)
{
    listing.out = out;
    listing.filters = filters;
    listing.shows_stack = shows_stack;
}

bool trace_listing_is_empty(void)
{
    return !listing.has_lines;
}

/* Demangled and without parameters, as a new string. */
static char *label_of(const Function *function)
{
    char *label = cplus_demangle_v3(function->symbol, DMGL_ANSI);
    return label ? label : format_string("%s", function->symbol);
}

static bool matches(const Globs *globs, const char *name)
{
    VEC_EACH(glob, *globs)
        if (!strcmp(*glob, name) || !fnmatch(*glob, name, 0))
            return true;
    return !globs->count;
}

static bool function_matches(const Globs *globs, const Function *function)
{
    if (matches(globs, function->symbol))
        return true;
    char *label = label_of(function), *name = demangle(function->symbol);
    const bool is_match = matches(globs, label) || matches(globs, name);
    free(label);
    free(name);
    return is_match;
}

static bool is_selected(const Site *site)
{
    const Globs *modules = &listing.filters->modules;
    const char *path = site->module->path;
    return (matches(modules, path) || matches(modules, basename(path))) &&
           function_matches(&listing.filters->functions, site->function);
}

static void add_place(Buffer *text, const Function *function, uint64_t address)
{
    char *label = label_of(function);
    buffer_add_string(text, label);
    if (address != function->address)
        buffer_format(text, "+%#" PRIx64, address - function->address);
    free(label);
}

static void print_address(bfd_vma address, disassemble_info *info)
{
    Printer *printer = info->stream;
    buffer_format(&printer->text, "%" PRIx64, (uint64_t)address);
    const Function *function = module_function_at(printer->module, address);
    if (function) {
        buffer_add_string(&printer->text, " <");
        add_place(&printer->text, function, address);
        buffer_add_string(&printer->text, ">");
    }
}

__attribute__((format(printf, 2, 0))) static int print_part(Printer *printer, const char *format,
                                                            va_list arguments)
{
    char part[256];
    const int length = vsnprintf(part, sizeof part, format, arguments);
    buffer_add_string(&printer->text, part);
    return length;
}

__attribute__((format(printf, 2, 3))) static int print_plain(void *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = print_part(printer, format, arguments);
    va_end(arguments);
    return length;
}

__attribute__((format(printf, 3, 4))) static int
print_in_style(void *printer, enum disassembler_style style, const char *format, ...)
{
    (void)style;
    va_list arguments;
    va_start(arguments, format);
    const int length = print_part(printer, format, arguments);
    va_end(arguments);
    return length;
}

static void add_disassembly(Printer *printer, const Site *site)
{
    uint8_t code[sizeof site->code];
    disassemble_info info;
    init_disassemble_info(&info, printer, print_plain, print_in_style);
    info.arch = bfd_arch_i386;
    info.mach = bfd_mach_x86_64;
    info.print_address_func = print_address;
    info.buffer = memcpy(code, site->code, sizeof code);
    info.buffer_length = sizeof code;
    info.buffer_vma = site->address;
    disassembler(info.arch, false, info.mach, NULL)(info.buffer_vma, &info);
    while (printer->text.at[printer->text.length - 1] == ' ')
        printer->text.length--;
}

void trace_listing_add(pid_t tid, uint64_t sp, const Site *site)
{
    if (!listing.out || !is_selected(site))
        return;
    Printer printer = {.module = site->module};
    buffer_format(&printer.text, "%d  ", tid);
    if (listing.shows_stack)
        buffer_format(&printer.text, "%" PRIx64 "  ", sp);
    buffer_format(&printer.text, "%s  %" PRIx64 "  ", basename(site->module->path), site->address);
    add_place(&printer.text, site->function, site->address);
    buffer_add_string(&printer.text, "  ");
    add_disassembly(&printer, site);
    buffer_add(&printer.text, "", 1);
    char *line = escape_unprintable(printer.text.at);
    fprintf(listing.out, "%s\n", line);
    free(line);
    free(printer.text.at);
    listing.has_lines = true;
}

void trace_listing_note_handler(pid_t tid)
{
    if (listing.shows_stack)
        fprintf(listing.out, "%d  enters a signal handler\n", tid);
}

void trace_listing_note_fork(pid_t child, pid_t parent)
{
    if (listing.shows_stack)
        fprintf(listing.out, "%d  is forked from %d\n", child, parent);
}
