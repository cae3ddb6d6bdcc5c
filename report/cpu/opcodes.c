#include "report/cpu/opcodes.h"

#include "report/base/display.h"
#include "support/libopcodes.h"

#include <stdarg.h>

/* The operands of x86 start in this column. Other CPUs print a tab there, and before a comment. */
enum {
    OPERAND_COLUMN = 7
};

static void add_without_tabs(Printer *printer, const char *part)
{
    for (; *part; part++) {
        buffer_add(&printer->text, *part == '\t' ? " " : part, 1);
        while (*part == '\t' && printer->text.length - printer->start < OPERAND_COLUMN)
            buffer_add_string(&printer->text, " ");
    }
}

__attribute__((format(printf, 2, 0))) static int print_part(Printer *printer, const char *format,
                                                            va_list arguments)
{
    char part[256];
    const int length = vsnprintf(part, sizeof part, format, arguments);
    if (printer->keeps_comment || !printer->in_comment)
        add_without_tabs(printer, part);
    return length;
}

__attribute__((format(printf, 2, 3))) static int print_plain(void *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = print_part(printer, format, arguments);
    va_end(arguments);
    return length;
}

__attribute__((format(printf, 3, 4))) static int
print_in_style(void *stream, enum disassembler_style style, const char *format, ...)
{
    Printer *printer = stream;
    printer->in_comment |= style == dis_style_comment_start;
    va_list arguments;
    va_start(arguments, format);
    const int length = print_part(printer, format, arguments);
    va_end(arguments);
    return length;
}

static void print_address(bfd_vma address, disassemble_info *info)
{
    Printer *printer = info->stream;
    printer->has_address = true;
    printer->print_address(printer, address);
}

void print_instruction(Printer *printer, Text code, uint64_t address)
{
    disassemble_info info;
    init_disassemble_info(&info, printer, print_plain, print_in_style);
    info.arch = (enum bfd_architecture)printer->architecture->family;
    info.mach = printer->architecture->variant;
    info.print_address_func = print_address;
    info.buffer = (bfd_byte *)code.at; /* it is only read */
    info.buffer_length = code.length;
    info.buffer_vma = address;
    const disassembler_ftype print = disassembler(info.arch, false, info.mach, NULL);
    if (!print)
        fatal("this build cannot decode %s: build it again with binutils-multiarch-dev installed",
              printer->architecture->name);
    printer->start = printer->text.length;
    print(address, &info);
    while (printer->text.length && printer->text.at[printer->text.length - 1] == ' ')
        printer->text.length--;
}
