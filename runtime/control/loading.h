/* Modules as they come and go. */
#ifndef ICC_RUNTIME_LOADING_H
#define ICC_RUNTIME_LOADING_H

#include "runtime/module/image.h"

void add_executable(Image *image);
void add_library(Image *image, const char *path);
void close_library(Image *image);

#endif
