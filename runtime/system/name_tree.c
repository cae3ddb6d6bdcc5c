#include "runtime/system/name_tree.h"

#include "runtime/system/strings.h"

Name **find_name(Name **root, const char *text)
{
    uint64_t hash = 0;
    for (const char *c = text; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x9e3779b97f4a7c15U;
    Name **link = root;
    for (; *link && strcmp((*link)->text, text) != 0; hash <<= 1)
        link = &(*link)->children[hash >> 63];
    return link;
}
