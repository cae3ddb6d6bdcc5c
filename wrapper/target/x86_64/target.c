#include "wrapper/target/target.h"

#include "wrapper/base/words.h"

#include <err.h>

/* Without these notes, one object would give the whole library an executable stack and cost it
 * its control-flow protection. */
static const char harmless_notes[] = ".section .note.GNU-stack,\"\",@progbits\n"
                                     ".section .note.gnu.property,\"a\",@note\n"
                                     ".balign 8\n"
                                     ".long 4, 16, 5\n" /* NT_GNU_PROPERTY_TYPE_0 */
                                     ".asciz \"GNU\"\n"
                                     ".long 0xc0000002, 4, 3, 0\n"; /* IBT and SHSTK */

const Toolchain target = {
    .emulation = "elf_x86_64",
    .as_option = "--64",
    .compiler_option = "-m64",
    .foreign_options =
        (const char *const[]){"-m16", "-m32", "-mx32", "-Wa,--32", "-Wa,--x32", NULL},
    .clang_cpu = "x86-64",
    .harmless_notes = harmless_notes,
};

bool is_supported_triple(const char *triple)
{
    return triple && starts_with(triple, "x86_64-") && strstr(triple, "-linux") &&
           !strstr(triple, "x32") && !strstr(triple, "android");
}

bool assembles_for_target(const Command *command)
{
    const char *mode = "";
    const Command words = expand_response_files(command);
    VEC_EACH(word, words)
        if (IS_ONE_OF(*word, "--32", "--x32", "--64"))
            mode = *word;
    return !strcmp(mode, target.as_option);
}

void warn_of_target(const char *foreign)
{
    warnx("warning: building plain for %s: only x86-64 Linux code can be counted", foreign);
}
