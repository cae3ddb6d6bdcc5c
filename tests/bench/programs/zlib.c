/* Compression: tight loops that search and copy, with branches that depend on the data. */
#include "checksum.h"

#include <zlib.h>

enum {
    TEXT_SIZE = 1 << 20,
    WORD_COUNT = 3000,
    LONGEST_WORD = 9
};

/* Words of which a few are far more common than the rest. */
static void make_text(unsigned char *text)
{
    uint64_t state = 1;
    for (size_t size = 0; size + LONGEST_WORD < TEXT_SIZE;) {
        const uint32_t limit = 1 + next_random(&state) % WORD_COUNT;
        uint64_t word = next_random(&state) % limit;
        for (uint32_t left = 1 + next_random(&word) % (LONGEST_WORD - 1); left > 0; left--)
            text[size++] = (unsigned char)('a' + next_random(&word) % 26);
        text[size++] = ' ';
    }
}

int main(void)
{
    static unsigned char text[TEXT_SIZE], packed[2 * TEXT_SIZE], unpacked[TEXT_SIZE];
    static const int levels[] = {1, 6, 9};
    make_text(text);
    uint64_t checksum = 0;
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        uLongf packed_size = sizeof packed, size = sizeof unpacked;
        if (compress2(packed, &packed_size, text, sizeof text, levels[i]) != Z_OK ||
            uncompress(unpacked, &size, packed, packed_size) != Z_OK)
            return 1;
        checksum = checksum_add(checksum, packed_size);
        checksum = checksum_add(checksum, crc32(0, unpacked, (uInt)size));
    }
    checksum_print(checksum);
    return 0;
}
