#include "asmrewrite/read/crel.h"

#include "format/rows.h"

#include <elf.h>
#include <stdlib.h>

enum {
    CREL_SECTION = 0x40000014,
    /* A section starts with its count, and these bits below that. */
    HEADER_BITS = 3,
    HAS_ADDENDS = 4,
    OFFSET_SHIFT = 3,
    /* An entry starts with the step in its offset, and below that which other steps follow. */
    NEW_SYMBOL = 1,
    NEW_TYPE = 2,
    NEW_ADDEND = 4,
};

/* In two's complement, for sums that wrap. */
static uint64_t take_sleb(IccBytes *rest)
{
    const size_t before = rest->size;
    const uint64_t number = icc_take_uleb(rest);
    const size_t bits = 7 * (before - rest->size);
    return bits && bits < 64 && number >> (bits - 1) ? number | UINT64_MAX << bits : number;
}

static Buffer expand(IccBytes rest)
{
    const uint64_t header = icc_take_uleb(&rest);
    const unsigned flag_bits = header & HAS_ADDENDS ? 3 : 2;
    Buffer entries = {0};
    uint64_t offset = 0, addend = 0;
    uint32_t symbol = 0, type = 0;
    for (uint64_t left = header >> HEADER_BITS; left && rest.size; left--) {
        /* With its flags the step may have more than 64 bits, so the first byte is read apart. */
        const uint8_t first = *icc_take_bytes(&rest, 1).at;
        offset += (first & 0x7fU) >> flag_bits;
        offset += first & 0x80 ? icc_take_uleb(&rest) << (7 - flag_bits) : 0;
        symbol += first & NEW_SYMBOL ? (uint32_t)take_sleb(&rest) : 0;
        type += first & NEW_TYPE ? (uint32_t)take_sleb(&rest) : 0;
        addend += first & NEW_ADDEND && header & HAS_ADDENDS ? take_sleb(&rest) : 0;
        const Elf64_Rela entry = {offset << (header & OFFSET_SHIFT), ELF64_R_INFO(symbol, type),
                                  (int64_t)addend};
        buffer_add(&entries, &entry, sizeof entry);
    }
    return entries;
}

static bool holds(const Buffer *object, uint64_t offset, uint64_t size)
{
    return offset <= object->length && size <= object->length - offset;
}

static bool read_at(const Buffer *object, uint64_t offset, void *out, size_t size)
{
    return holds(object, offset, size) && memcpy(out, object->at + offset, size);
}

static void replace_section(Buffer *object, Elf64_Shdr *section)
{
    static const char zeros[_Alignof(Elf64_Rela)];
    const Buffer entries =
        expand((IccBytes){(const uint8_t *)object->at + section->sh_offset, section->sh_size});
    buffer_add(object, zeros, -object->length % sizeof zeros);
    section->sh_type = SHT_RELA;
    section->sh_offset = object->length;
    section->sh_size = entries.length;
    section->sh_entsize = sizeof(Elf64_Rela);
    section->sh_addralign = sizeof zeros;
    buffer_add_text(object, buffer_text(&entries));
    free(entries.at);
}

void expand_compact_relocations(Buffer *object)
{
    Elf64_Ehdr file;
    Elf64_Shdr section;
    if (!read_at(object, 0, &file, sizeof file) || file.e_ident[EI_CLASS] != ELFCLASS64 ||
        !read_at(object, file.e_shoff, &section, sizeof section))
        return;
    const uint64_t count = file.e_shnum ? file.e_shnum : section.sh_size;
    for (uint64_t i = 0, at = file.e_shoff;
         i < count && read_at(object, at, &section, sizeof section); i++, at += sizeof section) {
        if (section.sh_type != CREL_SECTION || !holds(object, section.sh_offset, section.sh_size))
            continue;
        replace_section(object, &section);
        memcpy(object->at + at, &section, sizeof section);
    }
}
