; The SAM's beam. HPEN gives the row, but 192 in both the top border and the bottom one. To tell them
; apart, the first call starts a line interrupt on the last row.

        .module pen
        .include "ports.inc"
        .area _CODE

TOP_LINES = 68
ROWS = 192

; Returns it in DE. In a border, that is the border's first line.
_kit_lines_since_tick::
        ld hl, #_kit_has_line_interrupt
        ld a, (hl)
        or a
        jr nz, 1$
        inc (hl)
        ld a, #ROWS - 1
        out (LINE), a
1$:     ld a, #>HPEN
        in a, (#<HPEN)
        ld e, a
        ld d, #0
        cp #ROWS
        jr c, 2$
        ld a, (_kit_next_tick)
        ld hl, #_kit_ticks
        sub (hl)
        dec a
        jr z, 2$
        ld e, d
        ret
2$:     ld hl, #TOP_LINES
        add hl, de
        ex de, hl
        ret

        .area _DATA
; A game that has line interrupts of its own sets this, and LINE is then left alone.
_kit_has_line_interrupt:: .ds 1
