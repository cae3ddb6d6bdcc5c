#include "stepper/trace_listing.h"

#include "report/base/display.h"
#include "report/base/globs.h"

#include <inttypes.h>
#include <libiberty/demangle.h>
#include <stdlib.h>

static struct {
    FILE *out;
    const Cpu *cpu;
    const TraceFilters *filters;
    bool shows_stack, has_lines;
} listing;

void trace_listing_start(FILE *out, const Cpu *cpu, const TraceFilters *filters, bool shows_stack)
{
    listing.out = out;
    listing.cpu = cpu;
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

static bool selects(const Globs *globs, const char *name)
{
    VEC_EACH(glob, *globs)
        if (matches(*glob, name))
            return true;
    return !globs->count;
}

static bool function_matches(const Globs *globs, const Function *function)
{
    if (selects(globs, function->symbol))
        return true;
    char *label = label_of(function), *name = demangle(function->symbol);
    const bool is_match = selects(globs, label) || selects(globs, name);
    free(label);
    free(name);
    return is_match;
}

static bool is_selected(const Site *site)
{
    const Globs *modules = &listing.filters->modules;
    const char *path = site->module->path;
    return (selects(modules, path) || selects(modules, basename(path))) &&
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

static void print_address(Printer *printer, uint64_t address)
{
    buffer_format(&printer->text, "%" PRIx64, address);
    const Function *function = module_function_at(printer->context, address);
    if (function) {
        buffer_add_string(&printer->text, " <");
        add_place(&printer->text, function, address);
        buffer_add_string(&printer->text, ">");
    }
}

void trace_listing_add(pid_t tid, uint64_t sp, const Site *site)
{
    if (!listing.out || !is_selected(site))
        return;
    Printer printer = {listing.cpu->architecture, .print_address = print_address,
                       .context = site->module, .keeps_comment = true};
    buffer_format(&printer.text, "%d  ", tid);
    if (listing.shows_stack)
        buffer_format(&printer.text, "%" PRIx64 "  ", sp);
    buffer_format(&printer.text, "%s  %" PRIx64 "  ", basename(site->module->path), site->address);
    add_place(&printer.text, site->function, site->address);
    buffer_add_string(&printer.text, "  ");
    print_instruction(&printer, (Text){(const char *)site->code, sizeof site->code}, site->address);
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
