/* gold and lld place sections in the order that they meet them. Code must reach the counters with
 * 32 bits, however large the program's .bss is.
 *
 * The rest is padded, and kept out of the merging of strings, so that the program's data stays aligned
 * as in the plain build: a counted libc takes its path by that. */
SECTIONS
{
    .rodata 0 : { *(.rodata .rodata.*) BYTE(0) . = ALIGN(64); }
    .data 0 : { *(.data .data.*) . = ALIGN(64); own_data_end = .; }
    .arcs.icc 0 : { *(.arcs.icc) }
    .bss 0 : { *(.bss) . = ALIGN(64); }
}
