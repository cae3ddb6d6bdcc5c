/* Branches that nearly always go the way that their layout says is the rare one. */
#ifndef USUAL
#define USUAL 1
#endif

static volatile int usual = USUAL, sink;

__attribute__((noinline)) void pick(int way)
{
    if (__builtin_expect(way, 0))
        sink = 1;
    sink = 2;
    if (__builtin_expect(way > 0 && sink, 0))
        sink = 3;
    sink = 4;
}

int main(void)
{
    for (int i = 0; i < 200; i++)
        pick(usual);
    pick(!usual);
}
