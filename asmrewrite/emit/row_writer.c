#include "asmrewrite/emit/row_writer.h"

#include <stdlib.h>

static void add_uleb(Buffer *out, uint64_t number)
{
    do {
        const uint8_t byte = (number & 0x7f) | (number > 0x7f ? 0x80 : 0);
        buffer_add(out, &byte, 1);
    } while (number >>= 7);
}

void add_byte_table(Buffer *out, Text bytes)
{
    add_uleb(out, bytes.length);
    buffer_add_text(out, bytes);
}

static unsigned width_of(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

static inline uint32_t coded(const Rows *rows, uint32_t row, size_t column, unsigned coding)
{
    const bool has_base = coding & ICC_CODING_DELTA && row % ICC_PAGE_ROWS;
    const uint32_t number =
        rows->at[row].at[column] - (has_base ? rows->at[row - 1].at[column] : 0);
    return coding & ICC_CODING_SIGNED ? icc_fold_sign(number) : number;
}

/* In sixteenths of a bit. Adding 2^order widens a number if all its bits from there on are ones. */
static uint64_t expected_length(uint64_t width, uint64_t order)
{
    if (width <= order)
        return 16 * (order + 1);
    return 16 * (2 * width - order - 1) + (32U >> (width - order - 1));
}

static uint8_t choose_coding(const Rows *rows, size_t column)
{
    uint64_t least = UINT64_MAX;
    unsigned best = 0;
    for (unsigned form = 0; form < ICC_CODING_PRESENT; form += ICC_CODING_DELTA) {
        uint32_t of_width[32 + 1] = {0}, any = 0;
        for (uint32_t i = 0; i < rows->count; i++) {
            const uint32_t number = coded(rows, i, column, form);
            of_width[width_of(number)]++;
            any |= number;
        }
        if (!any)
            return 0;
        /* The length falls with the order, and then rises. */
        uint64_t last = UINT64_MAX;
        for (unsigned order = 0; order <= ICC_CODING_ORDER; order++) {
            uint64_t length = 0;
            for (unsigned width = 0; width <= width_of(any); width++)
                length += of_width[width] ? of_width[width] * expected_length(width, order) : 0;
            if (length > last)
                break;
            best = length < least ? ICC_CODING_PRESENT | form | order : best;
            least = length < least ? length : least;
            last = length;
        }
    }
    return (uint8_t)best;
}

typedef struct {
    Buffer bytes;
    uint64_t waiting;
    unsigned waiting_count; /* below 32 */
} Bits;

/* `count` is at most 33. */
static inline void add_bits(Bits *bits, uint64_t value, unsigned count)
{
    bits->waiting |= value << bits->waiting_count;
    for (bits->waiting_count += count; bits->waiting_count >= 32; bits->waiting_count -= 32) {
        buffer_add(&bits->bytes, &(uint32_t){(uint32_t)bits->waiting}, sizeof(uint32_t));
        bits->waiting >>= 32;
    }
}

static void add_number(Bits *bits, uint32_t number, unsigned order)
{
    const uint64_t biased = number + ((uint64_t)1 << order);
    const unsigned width = width_of(biased >> 1), zeros = width - order;
    add_bits(bits, (uint64_t)1 << zeros, zeros + 1);
    add_bits(bits, biased - ((uint64_t)1 << width), width);
}

void add_row_table(Buffer *out, Rows *rows)
{
    uint8_t codings[ICC_MOST_COLUMNS];
    size_t column_count = 0;
    for (size_t i = 0; i < ICC_MOST_COLUMNS && rows->count; i++) {
        codings[i] = choose_coding(rows, i);
        column_count = codings[i] ? i + 1 : column_count;
    }
    Buffer table = {0};
    if (rows->count) {
        add_uleb(&table, rows->count);
        add_byte_table(&table, (Text){(const char *)codings, column_count});
    }
    Bits bits = {0};
    for (uint32_t row = 0; row < rows->count; row++) {
        const uint32_t position = (uint32_t)(8 * bits.bytes.length + bits.waiting_count);
        if (row && row % ICC_PAGE_ROWS == 0)
            buffer_add(&table, &position, sizeof position);
        for (size_t i = 0; i < column_count; i++)
            if (codings[i])
                add_number(&bits, coded(rows, row, i, codings[i]), codings[i] & ICC_CODING_ORDER);
    }
    buffer_add_text(&table, buffer_text(&bits.bytes));
    buffer_add(&table, &bits.waiting, (bits.waiting_count + 7) / 8);
    add_byte_table(out, buffer_text(&table));
    free(table.at);
    free(bits.bytes.at);
    rows->count = 0;
}
