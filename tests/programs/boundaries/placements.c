/* One of each placement that leaves counters out: loops counted by a register, up and down, from
 * zero and with two ways out, and local functions that are reached by calls and by a tail call. */
#define LOCAL __attribute__((noinline)) static

static const volatile unsigned char bytes[] = {3, 1, 4, 1, 5, 9, 2, 6};

LOCAL unsigned leaf(volatile unsigned *progress, unsigned x)
{
    *progress += x;
    return x & 1 ? x * 3 : x / 2;
}

LOCAL unsigned search(volatile unsigned *progress, unsigned x)
{
    const volatile unsigned char *end = bytes + 4 + (x & 3);
#pragma GCC unroll 1
    for (const volatile unsigned char *at = bytes; at != end; at++) {
        *progress ^= *at;
        if (*at == 5)
            return leaf(progress, x);
    }
    return x + 1;
}

LOCAL unsigned total(volatile unsigned *progress, unsigned long count)
{
#pragma GCC unroll 1
    for (unsigned long i = 0; i < count; i++)
        *progress += bytes[i] * (unsigned)i;
    return *progress & 2;
}

unsigned course(volatile unsigned *progress, unsigned x)
{
#pragma GCC unroll 1
    for (unsigned long left = (x & 3) + 2; left; left--)
        *progress += bytes[left];
    for (unsigned round = 0; round < (x & 1) + 3; round++)
        x += 2 * (search(progress, round) + leaf(progress, x));
    return x + total(progress, (x & 3) + 2);
}
