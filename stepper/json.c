#include "stepper/json.h"

#define LIBBSD_OPENBSD_VIS
#include <bsd/vis.h>
#include <jansson.h>
#include <stdlib.h>

static uint64_t total_of(const Modules *modules)
{
    uint64_t total = 0;
    VEC_EACH(module, modules->modules)
        if ((*module)->is_chosen)
            VEC_EACH(site, (*module)->sites)
                total += (*site)->count;
    return total;
}

/* JSON holds only UTF-8; other names get octal escapes. */
static json_t *json_name(const char *name)
{
    json_t *string = json_string(name);
    if (string)
        return string;
    char *escaped = NEW(char, 4 * strlen(name) + 1);
    strvis(escaped, name, VIS_OCTAL);
    string = json_string(escaped);
    free(escaped);
    return string;
}

static json_t *function_json(const Module *module, const Function *function)
{
    return json_pack("{so so sI sI sI}", "module", json_name(module->path), "symbol",
                     json_name(function->symbol), "address", (json_int_t)function->address,
                     "instructions", (json_int_t)function->instructions, "calls",
                     (json_int_t)function->calls);
}

static json_t *site_json(const Module *module, const Site *site)
{
    return json_pack("{so so sI sI sI}", "module", json_name(module->path), "function",
                     json_name(site->function->symbol), "offset",
                     (json_int_t)(site->address - site->function->address), "address",
                     (json_int_t)site->address, "count", (json_int_t)site->count);
}

static void add_function(json_t *functions, const Module *module, const Function *function)
{
    if (function->instructions)
        json_array_append_new(functions, function_json(module, function));
}

static void add_functions(json_t *functions, const Module *module)
{
    VEC_EACH(function, module->functions)
        add_function(functions, module, function);
    VEC_EACH(section, module->sections)
        add_function(functions, module, &section->rest);
    add_function(functions, module, &module->rest);
}

static int compare_sites(const void *left, const void *right)
{
    const Site *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static void add_sites(json_t *instructions, const Module *module)
{
    VEC(Site) ran = {0};
    VEC_EACH(site, module->sites)
        if ((*site)->count)
            VEC_PUSH(ran, **site);
    if (ran.count)
        qsort(ran.at, ran.count, sizeof *ran.at, compare_sites);
    VEC_EACH(site, ran)
        json_array_append_new(instructions, site_json(module, site));
    free(ran.at);
}

bool write_json(FILE *out, const Modules *modules)
{
    json_t *functions = json_array(), *instructions = json_array();
    VEC_EACH(module, modules->modules) {
        if ((*module)->is_chosen) {
            add_functions(functions, *module);
            add_sites(instructions, *module);
        }
    }
    json_t *document = json_pack("{sI so so}", "total", (json_int_t)total_of(modules), "functions",
                                 functions, "instructions", instructions);
    const bool is_written = !json_dumpf(document, out, JSON_INDENT(1)) && fputc('\n', out) != EOF;
    json_decref(document);
    return is_written;
}
