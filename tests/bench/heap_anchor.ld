/* Ends a program at one address whatever its size, and so starts its heap there. */
SECTIONS
{
    .heap_anchor 0x10000000 : { . += 8; }
}
INSERT AFTER .bss;
