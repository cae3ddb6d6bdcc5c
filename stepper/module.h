/* The files that code was run from, and their counts, summed over all threads and processes. */
#ifndef ICC_STEPPER_MODULE_H
#define ICC_STEPPER_MODULE_H

#include "stepper/instruction.h"
#include "support/memory.h"
#include "support/names.h"

#include <sys/types.h>

/* Addresses here are the file's own, as objdump shows them. */
typedef struct {
    const char *symbol; /* or "(.section)" for the code of a section that has none */
    uint64_t address, end;
    bool is_named;
    uint64_t instructions, calls;
} Function;

typedef struct {
    uint64_t file_offset, size;
    Function rest; /* what no symbol covers */
} CodeSection;

/* Any symbol of code, aliases and local labels included. */
typedef struct {
    const char *name;
    uint64_t address; /* of the first of that name */
    bool has_namesake;
} Label;

typedef struct Module Module;

/* An instruction that a task has reached. */
typedef struct {
    const Module *module;
    uint64_t order; /* among all sites, by when they were first reached */
    uint64_t file_offset, address;
    Function *function;
    uint8_t code[LONGEST_INSTRUCTION];
    InstructionKind kind;
    uint64_t count;
} Site;

struct Module {
    const char *path; /* or a name such as "[vdso]" */
    bool is_chosen;
    VEC(CodeSection) sections;
    VEC(Function) functions; /* in address order */
    Function rest;           /* what no section covers */
    VEC(Site *) sites;
    VEC(Label) labels;
    Names site_index, label_index;
};

typedef struct {
    VEC(const char *) only; /* the real paths of the files and folders to count; none means all */
    VEC(Module *) modules;
    uint64_t site_count;
} Modules;

/* Whether --only, if given, takes in the file at `path`. */
bool modules_choose(const Modules *modules, const char *path);

/* Reads the module's symbols the first time. */
Module *modules_get(Modules *modules, const char *path);

/* Both are null if there is none. */
const Label *module_find_label(const Module *module, const char *name);
Function *module_function_at(const Module *module, uint64_t address);

/* Null until it has been added. */
Site *module_find_site(const Module *module, uint64_t file_offset);
Site *module_add_site(Module *module, uint64_t file_offset);

#endif
