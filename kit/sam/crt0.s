; The start-up code. It is entered at $8000, and moves its own two pages down to $0000.

        .module crt0
        .include "ports.inc"
        .area _HEADER (ABS)

        .org 0
        di
        in a, (HMPR)
        and #PAGE_BITS
        or #RAM_AT_0
        out (LMPR), a
        jp start

; A game that has a handler of its own stores its address in kit_interrupt_vector.
        .org 0x38
        jp _kit_interrupt
_kit_interrupt_vector == 0x39

        .org 0x66
        retn

        .area _CODE
start:  ld sp, #0x8000
        in a, (VMPR)
        and #PAGE_BITS - 1
        out (HMPR), a
        or #MODE_4
        out (VMPR), a
        .include "sdcc_start.inc"
