#include "report/profile/plans/bulk.h"

#include <lzma.h>

enum {
    PRESET = 1,
    LARGEST_DICTIONARY = 1 << 20,
    SHORTEST_PACKED = 256, /* starting the encoder takes longer than it is worth */
};

/* The dictionary's size is part of the format; the stream holds the other options. */
static lzma_options_lzma options_for(size_t size)
{
    lzma_options_lzma options;
    lzma_lzma_preset(&options, PRESET);
    options.dict_size = size < LZMA_DICT_SIZE_MIN   ? LZMA_DICT_SIZE_MIN
                        : size > LARGEST_DICTIONARY ? LARGEST_DICTIONARY
                                                    : (uint32_t)size;
    options.pb = 0; /* machine code has no alignment to learn from */
    return options;
}

#define FILTERS(options) \
    ((const lzma_filter[]){{LZMA_FILTER_LZMA2, &(options)}, {LZMA_VLI_UNKNOWN, NULL}})

Buffer pack_bulk(Text bytes)
{
    lzma_options_lzma options = options_for(bytes.length);
    Buffer packed = {0};
    buffer_reserve(&packed, bytes.length);
    if (bytes.length < SHORTEST_PACKED ||
        lzma_raw_buffer_encode(FILTERS(options), NULL, (const uint8_t *)bytes.at, bytes.length,
                               (uint8_t *)packed.at, &packed.length, bytes.length - 1) != LZMA_OK)
        buffer_add_text(&packed, bytes);
    return packed;
}

bool unpack_bulk(Text packed, void *bytes, size_t size)
{
    if (packed.length == size) {
        memcpy(bytes, packed.at, size);
        return true;
    }
    lzma_options_lzma options = options_for(size);
    size_t read = 0, written = 0;
    return lzma_raw_buffer_decode(FILTERS(options), NULL, (const uint8_t *)packed.at, &read,
                                  packed.length, bytes, &written, size) == LZMA_OK &&
           written == size;
}
