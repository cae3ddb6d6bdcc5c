/* For bfd, which would put the counters after .bss: out of reach, if that is large. */
SECTIONS
{
    .arcs.icc : { *(.arcs.icc) }
}
INSERT BEFORE .bss;
