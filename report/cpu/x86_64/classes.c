/* Zydis's categories settle control flow and little else: all of AVX is one category. The rest goes
 * by the way that mnemonics are spelt. */
#include "report/cpu/x86_64/classes.h"

#include "support/memory.h"

#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    const char *pattern; /* for a mnemonic, without the v of its AVX form */
    Class class;
} Rule;

/* The first that matches holds. */
static const Rule rules[] = {
    {"endbr*|*nop|pause", {"nop", 0}},
    {"@(?(h)add|?(h)sub|addsub)[ps][sdh]|f?(i)@(add|sub)?(r)?(p)", {"floating add", 1}},
    {"mul[ps][sdh]|f?(i)mul?(p)", {"floating multiply", 1}},
    {"@(div|rcp*)[ps][sdh]|f?(i)div*", {"floating divide", 1}},
    {"?([rf])sqrt*", {"floating square root", 1}},
    {"@(min|max)[ps][sdh]", {"floating min or max", 1}},
    {"f?(c)mulc[ps]h", {"floating multiply", 3}}, /* complex: two lanes make a number */
    {"f?(c)maddc[ps]h|dpbf16ps", {"floating multiply-add", 4}},
    {"f?(n)m@(add|sub)*|dpp[sd]", {"floating multiply-add", 2}},
    {"cmp[ps][sdh]|?(u)comis[sdh]|f?([iu])com*|ftst|fxam|fpclass*", {"floating compare", 0}},
    {"cvt*|round*|rndscale*|frndint|f[ib]ld|fist*|fbstp", {"convert", 0}},
    {"*cmpxchg*|xchg|fxch", {"exchange", 0}},
    {"?(x)add|ad[co]x|adc|sub|sbb|inc|dec|neg|p?(h)@(add|sub)*|p@(abs|avg|sign)*|*psadbw|kadd?",
     {"integer add", 0}},
    {"?(i)mul|mulx|pmul[dhlu]*|pmadd*|pdp*", {"integer multiply", 0}},
    {"?(i)div", {"integer divide", 0}},
    {"p?(h)@(min|max)*", {"integer min or max", 0}},
    {"cmp|pcmp*|?(p|k|kor)test*|bt", {"compare", 0}},
    {"?([pk])@(and|or|xor|xnor|not)*|pternlog?", {"logic", 0}},
    {"@(s[ah][lr]|r[oc][lr])?([dx])|ps[lr][la]*|pro[lr]*|psh[lr]d*|kshift*|pmultishift*",
     {"shift", 0}},
    {"bs[fr]|bt[crs]|bswap|bextr|bls*|bzhi|pdep|pext|*[lt]zcnt*|popcnt*", {"bit manipulation", 0}},
    {"lea", {"address", 0}},
    {"?(f)cmov*|?(p)blend*", {"select", 0}},
    {"aes*|sha[12]*|pclmul*|gf2p8*|crc32", {"cryptography", 0}},
    {"*shuf*|*unpck*|pack*|perm*|?(p)align*|movhlps|movlhps|*movmsk*", {"shuffle", 0}},
    {"*mov*|lddqu|*broadcast*|*gather*|*scatter*|*compress*|*expand*|*insert*|*extract*|pinsr?|"
     "pextr?|push*|pop*|leave|xlat|c[bwdq][wdqo]?(e)|fld*|fst?(p)|fnst[cs]w|@(ld|st)mxcsr",
     {NULL, 0}},
    {"f@(abs|chs|sin*|cos|p?(a)tan|prem*|scale|xtract|yl2x*|2xm1)|"
     "@(getexp|getmant|scalef|range|reduce|fixupimm)*",
     {"floating other", 0}},
    {"*", {"other", 0}},
};

static const char *class_by_category(ZydisInstructionCategory category)
{
    switch (category) {
    case ZYDIS_CATEGORY_COND_BR:
        return "branch";
    case ZYDIS_CATEGORY_UNCOND_BR:
        return "jump";
    case ZYDIS_CATEGORY_CALL:
        return "call";
    case ZYDIS_CATEGORY_RET:
        return "return";
    case ZYDIS_CATEGORY_SETCC:
        return "select";
    case ZYDIS_CATEGORY_STRINGOP:
        return "string";
    case ZYDIS_CATEGORY_PREFETCH:
    case ZYDIS_CATEGORY_PREFETCHWT1:
        return "prefetch";
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_INTERRUPT:
        return "system call or trap";
    default:
        return NULL;
    }
}

static const Rule *find_rule(const char *mnemonic)
{
    for (const Rule *rule = rules;; rule++) {
        char *pattern = format_string("@(%s)", rule->pattern);
        const bool matches = !fnmatch(pattern, mnemonic + (*mnemonic == 'v'), FNM_EXTMATCH);
        free(pattern);
        if (matches)
            return rule;
    }
}

Class class_of(const ZydisDecodedInstruction *instruction)
{
    static const Rule *known[ZYDIS_MNEMONIC_MAX_VALUE + 1];
    const char *name = class_by_category(instruction->meta.category);
    if (name)
        return (Class){name, 0};
    if (!known[instruction->mnemonic])
        known[instruction->mnemonic] = find_rule(ZydisMnemonicGetString(instruction->mnemonic));
    return known[instruction->mnemonic]->class;
}
