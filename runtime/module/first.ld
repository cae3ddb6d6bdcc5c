/* gold and lld place sections in the order that they meet them. Code must reach the counters with
 * 32 bits, however large the program's .bss is. */
SECTIONS
{
    .arcs.icc 0 : { *(.arcs.icc) }
    .bss 0 : { *(.bss) }
}
