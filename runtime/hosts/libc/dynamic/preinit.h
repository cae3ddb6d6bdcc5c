#ifndef ICC_RUNTIME_PREINIT_H
#define ICC_RUNTIME_PREINIT_H

/* Starts the core of a dynamic executable. */
__attribute__((visibility("hidden"))) void __icc_start_executable(int argc, char **argv,
                                                                  char **environment);

#endif
