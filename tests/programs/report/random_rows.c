/* Packs seeded random tables, and reads them back in every way. */
#include "asmrewrite/emit/row_writer.h"

#include <assert.h>
#include <stdlib.h>

enum {
    TABLES = 400,
    MOST_ROWS = 200
};

static uint32_t random_bits(unsigned width)
{
    return (uint32_t)((uint64_t)(uint32_t)mrand48() << width >> 32);
}

static uint32_t below(uint32_t limit)
{
    return (uint32_t)((uint64_t)random_bits(32) * limit >> 32);
}

/* The first column ascends. Each other has a width, a sign and a drift of its own. */
static void fill(Row *rows, uint32_t count)
{
    for (size_t column = 0; column < ICC_MOST_COLUMNS; column++) {
        const unsigned width = below(column ? 33 : 20);
        const bool drifts = !column || below(2), has_sign = column && below(2);
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t number = random_bits(column && !below(50) ? 32 : width);
            rows[i].at[column] = (has_sign && below(2) ? -number : number) +
                                 (drifts && i ? rows[i - 1].at[column] : 0);
        }
    }
}

static void check(const Row *expected, uint32_t count, IccBytes table)
{
    IccRows rows = icc_open_rows(table);
    assert(rows.count == count && !icc_row(&rows, count)[0]);
    for (uint32_t i = 0; i < 2 * count; i++) {
        const uint32_t index = i < count ? i : below(count);
        assert(!memcmp(icc_row(&rows, index), expected[index].at, sizeof(Row)));
    }
    rows = icc_open_rows(table);
    for (uint32_t i = 0; i < count; i += 1 + below(70)) {
        const uint32_t key = expected[i].at[0];
        assert(icc_skip_to(&rows, key) && rows.row[0] == key);
        assert(rows.next == 1 || expected[rows.next - 2].at[0] < key);
    }
    assert(!icc_skip_to(&rows, UINT32_MAX));
}

int main(void)
{
    srand48(1);
    for (int i = 0; i < TABLES; i++) {
        static Row expected[MOST_ROWS];
        const uint32_t count = below(MOST_ROWS);
        fill(expected, count);
        Buffer packed = {0};
        buffer_add_string(&packed, "8 before");
        add_row_table(&packed, &(Rows){expected, count, count});
        IccBytes rest = {(const uint8_t *)packed.at + 8, packed.length - 8};
        const IccBytes table = icc_take_bytes(&rest, icc_take_uleb(&rest));
        assert(!rest.size);
        check(expected, count, table);
        free(packed.at);
    }
    return 0;
}
