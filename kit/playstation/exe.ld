/* A PS-EXE: a sector of header, and whole sectors of program. The kernel has the first 64K of RAM,
 * and the stack the last 32K. */
ENTRY(kit_entry)

PHDRS {
    code PT_LOAD FLAGS(5);
    variables PT_LOAD FLAGS(6);
}

SECTIONS {
    .text 0x80010000 : { *(.text.kit_entry) *(.text .text.*) } :code
    .rodata : { *(.rodata .rodata.*) }
    .data : { *(.data .data.* .sdata .sdata.*) BYTE(0) FILL(0xFF) . = ALIGN(2048); } :variables
    .bss : { *(.bss .bss.* .sbss .sbss.* COMMON) . = ALIGN(4); }
    kit_zeroed_start = ADDR(.bss);
    kit_zeroed_end = .;
    ASSERT(. <= 0x801F8000, "the variables run into the stack")

    .header 0x8000F800 (INFO) : {
        LONG(0x582D5350) LONG(0x45584520) /* "PS-X EXE" */
        . = 0x10;
        LONG(kit_entry) LONG(0)
        LONG(ADDR(.text)) LONG(ADDR(.data) + SIZEOF(.data) - ADDR(.text))
        . = 0x30;
        LONG(0x801FFF00) /* the stack */
        . = 0x800;
    } :NONE

    /DISCARD/ : { *(.MIPS.abiflags .reginfo .pdr .comment .note* .eh_frame) }
}
