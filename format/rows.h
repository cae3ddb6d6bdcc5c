/* A packed table: rows of 32-bit numbers, a few bits each, that can be read where they lie.
 *
 *     row count (ULEB128)  column count (a byte)  a coding for each column (a byte)
 *     where each page but the first starts among the bits (uint32_t)  the bits
 *
 * Bits fill each byte from its low end. A number of order k is z zeros, a one, and z + k more bits:
 * with a one above them, those are the number plus 2^k (the exponential Golomb code). A column that
 * is not present, or lies past the count, is 0. An empty table has no bytes.
 *
 * Reading never leaves the table, whatever it holds, but for the 8 bytes before its end. The
 * runtime shares this code, so it uses nothing of libc. */
#ifndef ICC_FORMAT_ROWS_H
#define ICC_FORMAT_ROWS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ICC_MOST_COLUMNS = 8,
    ICC_PAGE_ROWS = 32,

    ICC_CODING_ORDER = 0x1f,
    ICC_CODING_DELTA = 0x20,  /* less the number above it in its page */
    ICC_CODING_SIGNED = 0x40, /* as by icc_fold_sign() */
    ICC_CODING_PRESENT = 0x80,
};

/* 0, -1, 1, -2 and so on become 0, 1, 2, 3. */
static inline uint32_t icc_fold_sign(uint32_t number)
{
    return number << 1 ^ -(number >> 31);
}

static inline uint32_t icc_unfold_sign(uint32_t number)
{
    return number >> 1 ^ -(number & 1);
}

typedef struct {
    const uint8_t *at;
    size_t size;
} IccBytes;

/* These remove what they return from the front of `rest`, as far as it goes. */
IccBytes icc_take_bytes(IccBytes *rest, uint64_t size);
uint64_t icc_take_uleb(IccBytes *rest);

/* A table, and a place in it. The next row is cheap to reach, and any other takes up to a page. */
typedef struct {
    uint32_t count;
    uint32_t next; /* the row after `row` */
    uint32_t row[ICC_MOST_COLUMNS];
    IccBytes codings, pages, bits;
    uint64_t position; /* of `next`, in bits */
} IccRows;

IccRows icc_open_rows(IccBytes table);

/* All zeros past the end. The next call overwrites it. */
const uint32_t *icc_row(IccRows *rows, uint32_t index);

/* Moves forward to the first row whose first column, which ascends, is at least `key`. */
bool icc_skip_to(IccRows *rows, uint32_t key);

#endif
