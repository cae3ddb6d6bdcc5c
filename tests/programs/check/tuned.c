/* One loop, padded with nops of up to 10, 15 and 7 bytes. */
static volatile int sink;

#define TUNED(name, setting)                                    \
    __attribute__((noinline, target(setting))) void name(int n) \
    {                                                           \
        _Pragma("nounroll") while (n--) sink = n;               \
    }
#define SETTING(key, value) #key "=" #value

TUNED(usual, "sse2")
TUNED(long_nops, SETTING(arch, btver1))
TUNED(short_nops, SETTING(tune, silvermont))

int main(void)
{
    usual(sink + 3);
    long_nops(sink + 3);
    short_nops(sink + 3);
    return 0;
}
