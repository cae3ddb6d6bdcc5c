#include "asmrewrite/aarch64/reading.h"

#include "support/libopcodes.h"

#include <dlfcn.h>
#include <err.h>
#include <stdarg.h>
#include <stdlib.h>

typedef struct {
    Reading *reading;
    bool in_operands, in_comment;
} Printer;

__attribute__((format(printf, 3, 0))) static int print(Printer *printer, bool is_comment,
                                                       const char *format, va_list arguments)
{
    char part[64];
    const int length = vsnprintf(part, sizeof part, format, arguments);
    printer->in_comment |= is_comment;
    Reading *reading = printer->reading;
    for (const char *c = part; *c && !printer->in_comment; c++) {
        char *text = printer->in_operands ? reading->operands : reading->mnemonic;
        const size_t room =
            printer->in_operands ? sizeof reading->operands : sizeof reading->mnemonic;
        if (*c == '\t')
            printer->in_operands = true;
        else if (strlen(text) + 1 < room)
            text[strlen(text)] = *c;
    }
    return length;
}

__attribute__((format(printf, 2, 3))) static int print_plain(void *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = print(printer, false, format, arguments);
    va_end(arguments);
    return length;
}

__attribute__((format(printf, 3, 4))) static int
print_in_style(void *printer, enum disassembler_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = print(printer, style == dis_style_comment_start, format, arguments);
    va_end(arguments);
    return length;
}

static void note_address(bfd_vma address, disassemble_info *info)
{
    Reading *reading = ((Printer *)info->stream)->reading;
    reading->has_address = true;
    reading->address = (int64_t)address;
}

#ifdef OPCODES_LIBRARY
/* A shared library takes milliseconds to load, which every command for another CPU would pay. */
static void *find_in_library(const char *name)
{
    void *library = dlopen(OPCODES_LIBRARY, RTLD_LAZY);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function)
        errx(EXIT_FAILURE, "cannot read AArch64 code: %s", dlerror());
    return function;
}
#define OPCODES(name) __extension__((__typeof__(name) *)find_in_library(#name))
#else
#define OPCODES(name) name
#endif

static disassembler_ftype start_disassembler(disassemble_info *info)
{
    OPCODES(init_disassemble_info)(info, NULL, print_plain, print_in_style);
    info->arch = bfd_arch_aarch64;
    info->endian = info->endian_code = BFD_ENDIAN_LITTLE;
    info->print_address_func = note_address;
    const disassembler_ftype function = OPCODES(disassembler)(info->arch, false, 0, NULL);
    if (!function)
        errx(EXIT_FAILURE, "cannot read AArch64 code: libopcodes was built without it");
    return function;
}

bool read_instruction(uint32_t word, Reading *reading)
{
    static disassemble_info info;
    static disassembler_ftype disassemble;
    static Printer printer;
    static uint32_t code;
    if (!disassemble)
        disassemble = start_disassembler(&info);
    *reading = (Reading){0};
    printer = (Printer){.reading = reading};
    code = word;
    info.stream = &printer;
    info.buffer = (bfd_byte *)&code;
    info.buffer_length = sizeof code;
    disassemble(0, &info);
    return reading->mnemonic[0] && reading->mnemonic[0] != '.';
}
