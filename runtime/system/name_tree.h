/* A set of names, as a binary tree that their hashes lead through. It needs no table to grow. */
#ifndef ICC_RUNTIME_NAME_TREE_H
#define ICC_RUNTIME_NAME_TREE_H

/* The first field of what is named. */
typedef struct Name {
    const char *text;
    struct Name *children[2];
} Name;

/* The link that leads to the name, or else the empty one where it belongs. */
Name **find_name(Name **root, const char *text);

#endif
