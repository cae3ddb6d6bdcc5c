#include "stepper/summary.h"

#include "report/base/display.h"
#include "report/base/sort.h"

typedef struct {
    const char *path;
    const Function *function; /* null for a whole module */
    int64_t count;
} Row;

typedef VEC(Row) Rows;

static int busiest_first(const void *left, const void *right)
{
    const Row *a = left, *b = right;
    int order = compare_numbers(b->count, a->count);
    order = order ? order : strcmp(a->path, b->path);
    return order || !a->function ? order : strcmp(a->function->symbol, b->function->symbol);
}

static int64_t add_function(Rows *rows, const Module *module, const Function *function)
{
    if (function->instructions)
        VEC_PUSH(*rows, (Row){module->path, function, (int64_t)function->instructions});
    return (int64_t)function->instructions;
}

/* Returns their sum. */
static int64_t add_functions(Rows *rows, const Module *module)
{
    int64_t sum = add_function(rows, module, &module->rest);
    VEC_EACH(function, module->functions)
        sum += add_function(rows, module, function);
    VEC_EACH(section, module->sections)
        sum += add_function(rows, module, &section->rest);
    return sum;
}

static void write_figures(FILE *out, int64_t count, int64_t total)
{
    char *number = format_count(count), *share = format_share(count, total);
    fprintf(out, "%13s  %6s  ", number, share);
    free(number);
    free(share);
}

static void write_modules(FILE *out, const Rows *rows, int64_t total)
{
    fprintf(out, "\n%13s  %6s  module\n", "instructions", "share");
    VEC_EACH(row, *rows) {
        char *path = escape_unprintable(row->path);
        write_figures(out, row->count, total);
        fprintf(out, "%s\n", path);
        free(path);
    }
}

static void write_function(FILE *out, const Row *row)
{
    char *name = demangle(row->function->symbol);
    char *title = format_string("%s  [%s]", name, basename(row->path));
    char *escaped = escape_unprintable(title), *calls = format_count((int64_t)row->function->calls);
    fprintf(out, "%9s  %s\n", row->function->is_named ? calls : "-", escaped);
    free(calls);
    free(escaped);
    free(title);
    free(name);
}

static void write_functions(FILE *out, const Rows *rows, int64_t total, uint32_t top)
{
    fprintf(out, "\n%13s  %6s  %9s  function\n", "instructions", "share", "calls");
    int64_t rest = total;
    for (uint32_t i = 0; i < rows->count && i < top; i++) {
        write_figures(out, rows->at[i].count, total);
        write_function(out, &rows->at[i]);
        rest -= rows->at[i].count;
    }
    if (rest) {
        write_figures(out, rest, total);
        fprintf(out, "%9s  %u more; --top 0 shows all\n", "", rows->count - top);
    }
}

void write_summary(FILE *out, const Modules *modules, uint32_t top)
{
    Rows files = {0}, functions = {0};
    int64_t total = 0;
    VEC_EACH(module, modules->modules) {
        const int64_t count = (*module)->is_chosen ? add_functions(&functions, *module) : 0;
        if (count)
            VEC_PUSH(files, (Row){(*module)->path, NULL, count});
        total += count;
    }
    VEC_SORT(files, busiest_first);
    VEC_SORT(functions, busiest_first);

    char *number = format_count(total);
    fprintf(out, "icc-step: %s instruction%s in %s\n", number, total == 1 ? "" : "s",
            modules->only.count ? "the chosen modules" : "user mode, libraries included");
    if (total) {
        write_modules(out, &files, total);
        write_functions(out, &functions, total, top);
    }
    free(number);
    free(files.at);
    free(functions.at);
}
