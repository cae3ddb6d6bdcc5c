#include "format/rows.h"

IccBytes icc_take_bytes(IccBytes *rest, uint64_t size)
{
    const IccBytes taken = {rest->at, size < rest->size ? size : rest->size};
    *rest = (IccBytes){rest->at + taken.size, rest->size - taken.size};
    return taken;
}

uint64_t icc_take_uleb(IccBytes *rest)
{
    uint64_t number = 0;
    for (unsigned shift = 0; rest->size && shift < 64; shift += 7) {
        const uint8_t byte = *icc_take_bytes(rest, 1).at;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return number;
}

IccRows icc_open_rows(IccBytes table)
{
    const uint32_t count = (uint32_t)icc_take_uleb(&table);
    IccBytes codings = icc_take_bytes(&table, icc_take_uleb(&table));
    const size_t later_pages = count ? (count - 1) / ICC_PAGE_ROWS : 0;
    const IccBytes pages = icc_take_bytes(&table, later_pages * sizeof(uint32_t));
    return (IccRows){.count = pages.size == later_pages * sizeof(uint32_t) ? count : 0,
                     .codings = icc_take_bytes(&codings, ICC_MOST_COLUMNS),
                     .pages = pages,
                     .bits = table};
}

enum {
    SURE_BITS = 57 /* of those that bits_at() gives */
};

static inline uint64_t bits_at(IccBytes bits, uint64_t position)
{
    uint64_t word;
    if (position / 8 + sizeof word <= bits.size) {
        __builtin_memcpy(&word, bits.at + position / 8, sizeof word);
        return word >> position % 8;
    }
    __builtin_memcpy(&word, bits.at + bits.size - sizeof word, sizeof word);
    return position / 8 < bits.size ? word >> (position + 64 - 8 * bits.size) : 0;
}

static inline uint32_t take_number(IccBytes bits, uint64_t *position, unsigned order)
{
    const uint64_t word = bits_at(bits, *position);
    const unsigned zeros = (unsigned)__builtin_ctzll(word | (uint64_t)1 << 32);
    const unsigned length = 2 * zeros + 1 + order;
    const uint64_t top = (uint64_t)1 << (zeros + order);
    const uint64_t rest =
        length <= SURE_BITS ? word >> (zeros + 1) : bits_at(bits, *position + zeros + 1);
    *position += length;
    return (uint32_t)((rest & (top - 1)) + top - ((uint64_t)1 << order));
}

static void start_page(IccRows *rows, uint32_t page)
{
    uint32_t start = 0;
    if (page)
        __builtin_memcpy(&start, rows->pages.at + (page - 1) * sizeof start, sizeof start);
    rows->position = start;
    rows->next = page * ICC_PAGE_ROWS;
    for (size_t i = 0; i < ICC_MOST_COLUMNS; i++)
        rows->row[i] = 0;
}

static void read_row(IccRows *rows)
{
    const IccBytes codings = rows->codings, bits = rows->bits;
    uint64_t position = rows->position;
    for (size_t i = 0; i < codings.size; i++) {
        const unsigned coding = codings.at[i];
        if (!(coding & ICC_CODING_PRESENT))
            continue;
        uint32_t number = take_number(bits, &position, coding & ICC_CODING_ORDER);
        if (coding & ICC_CODING_SIGNED)
            number = icc_unfold_sign(number);
        rows->row[i] = coding & ICC_CODING_DELTA ? rows->row[i] + number : number;
    }
    rows->position = position;
    rows->next++;
}

const uint32_t *icc_row(IccRows *rows, uint32_t index)
{
    static const uint32_t zeros[ICC_MOST_COLUMNS];
    if (index >= rows->count)
        return zeros;
    if (index + 1 < rows->next || index - index % ICC_PAGE_ROWS >= rows->next)
        start_page(rows, index / ICC_PAGE_ROWS);
    while (rows->next <= index)
        read_row(rows);
    return rows->row;
}

bool icc_skip_to(IccRows *rows, uint32_t key)
{
    if (rows->next && rows->row[0] >= key)
        return true;
    if (rows->next == rows->count)
        return false;
    uint32_t low = rows->next / ICC_PAGE_ROWS, high = (rows->count - 1) / ICC_PAGE_ROWS + 1;
    IccRows probe = *rows;
    /* The row is most often near. */
    for (uint32_t middle = low + 1; high - low > 1; middle = low + (high - low) / 2)
        *(icc_row(&probe, middle * ICC_PAGE_ROWS)[0] < key ? &low : &high) = middle;
    uint32_t index = low * ICC_PAGE_ROWS > rows->next ? low * ICC_PAGE_ROWS : rows->next;
    for (; index < rows->count; index++)
        if (icc_row(rows, index)[0] >= key)
            return true;
    return false;
}
