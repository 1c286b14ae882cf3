; The status line, in the top left corner of the screen that is shown, in colours 15 and 0. A dot of
; the font is one byte of mode 4.

        .module status_line
        .include "ports.inc"
        .area _CODE

FIRST_DOT = 0x8082              ; the rightmost, in the first column's top row
ROW_BYTES = 128
GLYPH_ROWS = 5

; Draws the column in A.
_kit_draw_status::
        ld e, a
        ld d, #0
        push de
        ld hl, #_kit_status
        add hl, de
        ld a, (hl)
        call _kit_glyph_of
        ld e, a
        add a, a
        add a, a
        add a, e
        ld e, a
        ld d, #0
        ld hl, #_kit_font
        add hl, de
        ex (sp), hl
        add hl, hl
        add hl, hl
        ld de, #FIRST_DOT
        add hl, de
        pop de

        in a, (HMPR)
        push af
        ld c, a
        in a, (VMPR)
        xor c
        and #PAGE_BITS
        xor c
        res 0, a
        out (HMPR), a

        ld b, #GLYPH_ROWS
1$:     ld a, (de)
        inc de
        ld c, a
        .rept 2
        rr c
        sbc a, a
        ld (hl), a
        dec l
        .endm
        rr c
        sbc a, a
        ld (hl), a
        push de
        ld de, #ROW_BYTES + 2
        add hl, de
        pop de
        djnz 1$
        pop af
        out (HMPR), a
        ret

_kit_open_status::
        ret
