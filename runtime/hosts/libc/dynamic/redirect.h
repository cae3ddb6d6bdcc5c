/* Puts the runtime between a program and its shared libc, without defining any of libc's names.
 *
 * libc's own symbol table is made to give the hook's address, and so is each word that the loader
 * has already filled in from it. Only what would have reached libc reaches a hook: a program's own
 * function or variable of the same name is left alone, and a preloaded library still comes first.
 * And all that would have does, through dlsym() and RTLD_DEEPBIND too. */
#ifndef ICC_RUNTIME_REDIRECT_H
#define ICC_RUNTIME_REDIRECT_H

#include "runtime/hosts/libc/dynamic/symbols.h"

/* The second is an old glibc's, and empty otherwise. */
extern SymbolTable libc, libpthread;

/* From either. */
uintptr_t address_in_libc(const char *name);

/* libc's own function, whoever else has the name. It must not be one that is hooked. */
#define LIBC(name)                                                       \
    __extension__({                                                      \
        __attribute__((used)) static const char import_##name[] = #name; \
        (__typeof__(name) *)address_in_libc(import_##name);              \
    })

typedef void (*Function)(void);

typedef struct {
    const char *name; /* NULL ends a list */
    Function hook;
    void *real; /* a pointer to a function, which receives libc's */
} Hook;

/* Defines hook_NAME(), which may call real_NAME(). It also stands in for the function's aliases. */
// NOLINTBEGIN(bugprone-macro-parentheses): a parameter list brings its own
#define HOOK(type, name, parameters)      \
    static type(*real_##name) parameters; \
    static type hook_##name parameters
// NOLINTEND(bugprone-macro-parentheses)

#define HOOK_OF(name)                              \
    {                                              \
#name, (Function)hook_##name, &real_##name \
    }

/* libc's calls of its own functions pass no hook, so each member of a family needs one.
 * docs/runtime-footprint.md gives the reason for each. */
extern const Hook ending_hooks[], process_hooks[], signal_hooks[], thread_hooks[];

/* Takes lists, and NULL after the last. `is_late` says that other code has run already. False if
 * some call may still get past its hook. */
bool redirect(const Hook *const *lists, bool is_late);

#endif
