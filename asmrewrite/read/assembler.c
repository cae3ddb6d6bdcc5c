#include "asmrewrite/read/assembler.h"

#include "asmrewrite/read/crel.h"
#include "support/files.h"

#include <gelf.h>
#include <stdlib.h>

bool assemble_text(Program *program, Text text, Buffer *object)
{
    const Scratch input = scratch_create(text), output = scratch_create((Text){0});
    Command command = {0};
    command_append(&command, &program->job->assembler);
    VEC_PUSH(command, "-o");
    VEC_PUSH(command, output.path);
    VEC_PUSH(command, input.path);
    Buffer messages = {0};
    const bool assembled = !run_command(&command, &messages);
    program->assembler_warned |= messages.length != 0;
    if (assembled) {
        *object = scratch_read(&output);
        expand_compact_relocations(object);
    }
    free(messages.at);
    free(command.at);
    scratch_close(&input);
    scratch_close(&output);
    return assembled;
}

static Elf *open_object(const Buffer *object)
{
    elf_version(EV_CURRENT);
    return elf_memory(object->at, object->length);
}

static const char *name_of(Elf *elf, const GElf_Shdr *header)
{
    size_t names;
    const char *name =
        elf_getshdrstrndx(elf, &names) ? NULL : elf_strptr(elf, names, header->sh_name);
    return name ? name : "";
}

Text section_contents(const Buffer *object, const char *name)
{
    Elf *elf = open_object(object);
    Text contents = {0};
    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at)) && gelf_getshdr(at, &header);)
        if (!strcmp(name_of(elf, &header), name))
            contents = (Text){object->at + header.sh_offset, header.sh_size};
    elf_end(elf);
    return contents;
}

static bool is_compared(Elf *elf, size_t index)
{
    GElf_Shdr header;
    return gelf_getshdr(elf_getscn(elf, index), &header) && (header.sh_flags & SHF_ALLOC) &&
           strcmp(name_of(elf, &header), ".eh_frame") != 0 &&
           strcmp(name_of(elf, &header), ".sframe") != 0 && header.sh_type != SHT_NOTE;
}

static void add_relocations(Buffer *out, Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf_Scn *symbols = elf_getscn(elf, header->sh_link);
    GElf_Shdr symbols_header;
    GElf_Rela entry;
    GElf_Sym symbol;
    if (!gelf_getshdr(symbols, &symbols_header))
        return;
    for (int i = 0; gelf_getrela(elf_getdata(section, NULL), i, &entry) &&
                    gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(entry.r_info), &symbol);
         i++) {
        entry.r_info = GELF_R_TYPE(entry.r_info);
        buffer_add(out, &entry, sizeof entry);
        buffer_add_string(out, elf_strptr(elf, symbols_header.sh_link, symbol.st_name));
    }
}

static Buffer loaded_parts(const Buffer *object)
{
    Elf *elf = open_object(object);
    Buffer parts = {0};
    GElf_Shdr header;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at)) && gelf_getshdr(at, &header);) {
        if (header.sh_type == SHT_RELA && is_compared(elf, header.sh_info)) {
            add_relocations(&parts, elf, at, &header);
        } else if (is_compared(elf, elf_ndxscn(at))) {
            buffer_format(&parts, "%s %lu", name_of(elf, &header), header.sh_size);
            if (header.sh_type != SHT_NOBITS)
                buffer_add(&parts, object->at + header.sh_offset, header.sh_size);
        }
    }
    elf_end(elf);
    return parts;
}

bool load_the_same(const Buffer *a, const Buffer *b)
{
    const Buffer parts_a = loaded_parts(a), parts_b = loaded_parts(b);
    const bool same = text_equal(buffer_text(&parts_a), buffer_text(&parts_b));
    free(parts_a.at);
    free(parts_b.at);
    return same;
}
