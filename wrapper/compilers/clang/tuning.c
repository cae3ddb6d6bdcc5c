/* An attribute can tune one function for another CPU. The assembly shows no sign of that, so the
 * preprocessed source is searched for one. */
#include "wrapper/compilers/clang/tuning.h"

#include "wrapper/base/programs.h"
#include "wrapper/base/words.h"
#include "wrapper/target/clang_text.h"

#include <stdlib.h>

/* These bring in functions that the preprocessor does not show. */
static const char *const imports_code[] = {
    "ir", "-fmodules", "-fmodule-file=*", "-fprebuilt-module-path=*", "-mlink-bitcode-file", NULL};

/* As in target("arch=znver1"), whose string a macro may have made of several. */
static const char *const names_a_cpu[] = {"arch=",    "tune=",        "\"arch\"",
                                          "\"tune\"", "cpu_specific", "cpu_dispatch"};

static bool source_may_name_a_cpu(const Command *compile)
{
    Command preprocess = with_output(compile, "-");
    VEC_EACH(word, preprocess) {
        if (matches_any(*word, imports_code))
            return true;
        if (!strcmp(*word, "-emit-obj"))
            *word = "-E";
    }
    Buffer source = {0};
    bool found = run(&preprocess, &source) != 0;
    for (size_t i = 0; i < COUNT_OF(names_a_cpu) && !found; i++)
        found = contains(buffer_text(&source), names_a_cpu[i]);
    free(source.at);
    return found;
}

bool may_mix_tunings(const Command *compile, Text assembly)
{
    return may_run_padding(assembly) && source_may_name_a_cpu(compile);
}
