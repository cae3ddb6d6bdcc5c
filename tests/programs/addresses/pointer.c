/* A static function, NAME, that is both called and reached through a pointer. */
static __attribute__((noinline, used)) int NAME(int n)
{
    __asm__ volatile("" : "+r"(n));
    return n + 1;
}

#ifndef PLACE
#define PLACE
#endif

#ifdef TABLE
__asm__(".pushsection .data\n" TABLE "\n.popsection");
extern int (*volatile table)(int);
#else
PLACE int (*volatile table)(int) = NAME;
#endif

int main(void)
{
    int sum = NAME(1);
    for (int i = 0; i < 4; i++)
        sum += table(i);
    return sum + NAME(2);
}
