/* The ELF note of a module that holds the core. Its content is an IccRelative to a Core. */
#ifndef ICC_RUNTIME_NOTE_H
#define ICC_RUNTIME_NOTE_H

#define CORE_NOTE_NAME "ICC"
#define CORE_NOTE_VERSION 0x103 /* the note's type; changes if image.h does more than grow */

#endif
