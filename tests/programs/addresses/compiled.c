/* A label in inline assembly, and calls of each kind for a compiler to harden. */
#include <stdio.h>

extern const char after_call[];
static int known, left;

static __attribute__((noinline, used)) void look(void)
{
    known += __builtin_return_address(0) == after_call;
}

static __attribute__((noinline)) int twice(int n)
{
    return n & 1 ? 2 * n : puts("even");
}

static int (*volatile pointer)(int) = twice;

int main(void)
{
    left = 3;
    __asm__ volatile("1: call look\n"
                     "after_call: decl %0\n"
                     "jnz 1b"
                     : "+m"(left), "+m"(known)
                     :
                     : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
    int sum = 0;
    for (int i = 0; i < known; i++)
        sum += twice(i) + pointer(i);
    printf("%d %d\n", known, sum);
    return 0;
}
