#include "report/cpu/aarch64/classes.h"

#include "support/memory.h"
#include "support/names.h"

#include <fnmatch.h>
#include <stdlib.h>

#define READS_AND_WRITES (TRAIT_READS | TRAIT_WRITES)

typedef struct {
    const char *pattern;
    Class class;
} Rule;

/* The first that matches holds. */
static const Rule rules[] = {
    {"b.*|bc.*|[ct]b?(n)z", {.name = "branch"}},
    {"b|br|bra[ab]?(z)", {.name = "jump"}},
    {"bl|blr*", {.name = "call"}},
    {"ret*", {.name = "return"}},
    {"svc|brk|hlt|udf", {.name = "system call or trap"}},
    {"nop|bti|yield|hint", {.name = "nop"}},
    {"prf*", {.name = "prefetch"}},

    {"casp*", {"exchange", .traits = READS_AND_WRITES | TRAIT_PAIR, .extension = "LSE"}},
    {"cas*|swp*|@(ld|st)@(add|clr|eor|set|[su]max|[su]min)*",
     {"exchange", .traits = READS_AND_WRITES, .extension = "LSE"}},
    {"cpy?(f)[pme]*", {"string", .traits = READS_AND_WRITES | TRAIT_OPEN, .size = 1}},
    {"set?(g)[pme]?(t)?(n)", {"string", .traits = TRAIT_WRITES | TRAIT_OPEN, .size = 1}},
    {"dc ?(g)zva", {"store", .traits = TRAIT_WRITES | TRAIT_OPEN, .size = 1}},
    {"ldg?(m)|st?(2)g|st?(z)gm", {.name = "other"}}, /* tags alone */
    {"ldra[ab]", {"load", .traits = TRAIT_READS, .size = 8}},
    {"ld1rq?", {"load", .traits = TRAIT_READS, .size = 16}},
    {"ld1ro?", {"load", .traits = TRAIT_READS, .size = 32}},
    {"ld64b", {"load", .traits = TRAIT_READS, .size = 64}},
    {"stzg", {"store", .traits = TRAIT_WRITES, .size = 16}},
    {"stz2g", {"store", .traits = TRAIT_WRITES, .size = 32}},
    {"st64b*", {"store", .traits = TRAIT_WRITES, .size = 64}},
    {"ld*p?(sw)", {"load", .traits = TRAIT_READS | TRAIT_PAIR}},
    {"st*p", {"store", .traits = TRAIT_WRITES | TRAIT_PAIR}},
    {"ld*", {"load", .traits = TRAIT_READS}},
    {"st*", {"store", .traits = TRAIT_WRITES}},

    {"faddv", {"floating add", 1, .traits = TRAIT_REDUCES}},
    {"f@(max|min)?(nm)v", {"floating min or max", 1, .traits = TRAIT_REDUCES}},
    {"fadd?([ap])|fsub?(r)|fabd|fcadd", {"floating add", .flops_per_lane = 1}},
    {"f?(n)mul|fmulx|ftsmul", {"floating multiply", .flops_per_lane = 1}},
    {"bfmmla", {"floating multiply-add", .flops_per_lane = 8}},
    {"bfdot|fmmla", {"floating multiply-add", .flops_per_lane = 4}},
    {"f?(n)m@(add|sub|ad|sb)|?(b)f?([nc])ml[as]*|frecps|frsqrts|ftmad",
     {"floating multiply-add", .flops_per_lane = 2}},
    {"fdiv?(r)|frecpe", {"floating divide", .flops_per_lane = 1}},
    {"fsqrt|frsqrte", {"floating square root", .flops_per_lane = 1}},
    {"f@(max|min)*", {"floating min or max", .flops_per_lane = 1}},
    {"f?(c)cm*|fac[gl][et]", {.name = "floating compare"}},
    {"*cvt*|frint*", {.name = "convert"}},
    {"?(f)csel|cset?(m)|c?(s)@(inc|inv|neg)|sel|bsl*|nbsl|bi[tf]", {.name = "select"}},
    {"?(f)mov*|[su]mov|mvni|?(f)dup?(m)|?(f)cpy|ins|[su]xt[bhw]|[su]xtl?(2)", {.name = "move"}},
    {"f*", {.name = "floating other"}},

    {"aes*|sha@(1|256|512)*|sm[34]*|pmul*|rax1|xar", {"cryptography", .extension = "CRYPTO"}},
    {"crc32*", {.name = "cryptography"}},
    {"adr?(p)", {.name = "address"}},
    {"@(add|rd)[vp]l|?([su]q)@(inc|dec)[bhwdp]|cnt[bhwd]", {"integer add", .extension = "SVE"}},
    {"*mul*|*ml[as]*|?([su])m@(add|sub|neg)?(l)|mad|msb|*dot", {.name = "integer multiply"}},
    {"[su]div?(r)", {.name = "integer divide"}},
    {"[su]@(max|min|clamp)*", {.name = "integer min or max"}},
    {"*@(add|sub|neg|abs)*|@(adc|sbc|ngc)*|[su]@(ab[ad]|adalp)*|index", {.name = "integer add"}},
    {"?(c)cm*|?(p)tst|ptest|while*|?(n)match", {.name = "compare"}},
    {"?(n)@(and|or|eor)?([rsnv3])?(s)|eon|bic?(s)|mvn|?(c)not?(s)|bcax|eorbt|eortb",
     {.name = "logic"}},
    {"@(lsl|lsr|asr|ror)*|*sh[lr]*|s[lr]i|*sra|extr", {.name = "shift"}},
    {"?([su])bf*|cl[sz]|cnt?(p)|rbit|rev*|bdep|bext|bgrp", {.name = "bit manipulation"}},
    {"@(zip|uzp|trn)[12]|tb[lx]|ext|*xt?(u)n*|?([sup])unpk*|splice|compact|insr|?(c)last[ab]",
     {.name = "shuffle"}},
    {"*", {.name = "other"}},
};

static const Class *find_class(const char *mnemonic)
{
    for (const Rule *rule = rules;; rule++) {
        char *pattern = format_string("@(%s)", rule->pattern);
        const bool matches = !fnmatch(pattern, mnemonic, FNM_EXTMATCH);
        free(pattern);
        if (matches)
            return &rule->class;
    }
}

Mnemonic aarch64_look_up(const char *spelling)
{
    static VEC(Mnemonic) known;
    static Names by_name;
    const uint32_t index = names_find(&by_name, text_of(spelling));
    if (index != NO_INDEX)
        return known.at[index];
    const Mnemonic mnemonic = {format_string("%s", spelling), find_class(spelling)};
    *names_slot(&by_name, text_of(mnemonic.name)) = known.count;
    VEC_PUSH(known, mnemonic);
    return mnemonic;
}
