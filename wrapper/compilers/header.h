/* Lets every compiler that we start find <icc.h>. */
#ifndef ICC_WRAPPER_COMPILERS_HEADER_H
#define ICC_WRAPPER_COMPILERS_HEADER_H

#include "support/command.h"

void offer_header(const Command *command);

#endif
