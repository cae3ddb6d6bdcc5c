/* Gives our sections their common names back, once they have been assembled. */
#include "asmrewrite/emit/plans.h"
#include "asmrewrite/rewrite.h"

#include <gelf.h>

/* A string can end early where it lies, so nothing in the object moves. */
void unnumber_sections(const Buffer *object)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(object->at, object->length);
    size_t index;
    GElf_Shdr names, header;
    if (elf && !elf_getshdrstrndx(elf, &index) && gelf_getshdr(elf_getscn(elf, index), &names)) {
        for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at)) && gelf_getshdr(at, &header);) {
            char *name = object->at + names.sh_offset + header.sh_name;
            char *mark = strstr(name, SECTION_NUMBER_MARK);
            if (mark && (strstr(name, ICC_PLAN_SECTION) || strstr(name, ICC_COUNTER_SECTION)))
                *mark = '\0';
        }
    }
    elf_end(elf);
}
