/* One function with an instruction that no other has, between two that call each other. */
static volatile int sink;

__attribute__((noinline)) void after(int rounds);

__attribute__((noinline)) void spin(void)
{
    __builtin_ia32_lfence();
#ifdef TWICE
    __builtin_ia32_lfence();
#endif
    sink = 1;
}

void after(int rounds)
{
    while (rounds--)
        spin();
}

int main(void)
{
    after(sink + 3);
    return 0;
}
