; For scroll.c: the sums, and two handlers.

        .module scroll_parts
        .include "ports.inc"
        .area _CODE

; Of the screen that is shown: the sum of its words, and the sum of that as it grows. To HL.
_add_up_screen::
        in a, (VMPR)
        and #PAGE_BITS
        out (HMPR), a
        push ix
        push hl
        ld bc, #0x8000
        ld de, #0
        ld ix, #0
1$:     .rept 16
        ld a, (bc)
        add a, e
        ld e, a
        inc c
        ld a, (bc)
        adc a, d
        ld d, a
        inc bc
        add ix, de
        .endm
        ld a, b
        cp #0xE0
        jp nz, 1$
        pop hl
        ld (hl), e
        inc hl
        ld (hl), d
        inc hl
        push ix
        pop de
        ld (hl), e
        inc hl
        ld (hl), d
        pop ix
        ret

_start_line_interrupts::
        ld (rows_apart), a
        ld hl, #on_interrupt
        di
        ld (_kit_interrupt_vector), hl
        ei
        ret

; Asks for row 0 and every so many after. `odd_fields` counts those with another number than the last.
on_interrupt:
        push af
        in a, (STATUS)
        push hl
        ld hl, #_lines_seen
        rra
        jr nc, 2$
        ld a, (_lines_a_field)
        cp (hl)
        ld a, (hl)
        ld (_lines_a_field), a
        ld (hl), #0
        jr z, 1$
        ld hl, #_odd_fields
        inc (hl)
1$:     ld hl, #_kit_ticks
        inc (hl)
        xor a
        jr 3$
2$:     inc (hl)
        ld a, (row)
        ld hl, #rows_apart
        add a, (hl)
3$:     ld (row), a
        out (LINE), a
        pop hl
        pop af
        ei
        ret

_start_plain_handler::
        ld hl, #1$
        di
        ld (_kit_interrupt_vector), hl
        ei
        ret
1$:     push hl
        push af
        ld hl, #_kit_ticks
        inc (hl)
        pop af
        ex (sp), hl             ; to outlast the request
        ex (sp), hl
        pop hl
        ei
        ret

        .area _DATA
rows_apart: .ds 1
row:    .ds 1
_lines_seen:: .ds 1
_lines_a_field:: .ds 1
_odd_fields:: .ds 1
