; The chain's interrupt.
;
; A table is the tick's handler, then a line and a handler for each link, then NO_LINE. A request
; stands for 128 T-states and is not latched, so the status may have gone by the time it is read, or the
; request may be missed altogether. The beam and the place in the table say what is due.

        .module chain
        .include "ports.inc"
        .area _CODE

ROWS = 192
LINE_BIT = 0
FRAME_BIT = 3

; The scroller enters it after the first two instructions.
_kit_chain_interrupt::
        push af
        in a, (STATUS)
        push hl
        push bc
        push de
        push iy
        ld hl, (_kit_next_link)
        bit FRAME_BIT, a
        jr z, 2$
        bit LINE_BIT, a
        jr z, 1$

; Neither: the status has gone, or it is MIDI or the mouse. In a border nothing tells which, so the
; first line is left to find a missed frame. In the picture, whatever is due runs.
        ld a, #>HPEN
        in a, (#<HPEN)
        cp #ROWS
        jr nc, 9$
        ld c, a
        ld a, (hl)
        inc a
        jr nz, 3$
        ld a, (_kit_first_row)
        cp c
        jr nz, 9$

; A line. After the last link the first line was armed again, in case the frame's request was missed.
1$:     ld a, (hl)
        inc a
        jr z, 11$
        call kit_run_link
        jr 3$
11$:    call kit_begin_field
3$:     ld a, (_kit_ticks)
        inc a
        ld (_kit_next_tick), a
        ld a, (hl)
        inc a
        jr z, 6$
        ld c, #ROWS + 1         ; the border is now the bottom one, which is past every line
        jr 4$

; The frame. Links whose request was missed run first.
21$:    call kit_run_link
2$:     ld a, (hl)
        inc a
        jr nz, 21$
        call kit_begin_field
        ld c, #ROWS

; A request for the next row could come and go before the return. So a link that is due by then is
; waited for, and run from here. Rows from C on count as early.
4$:     ld a, #>HPEN
        in a, (#<HPEN)
        cp c
        jr nc, 5$
        cp (hl)
        jr nc, 1$
        inc a
        cp (hl)
        jr z, 4$
5$:     ld a, (hl)
        jr 7$
6$:     ld a, (_kit_first_row)
7$:     out (LINE), a
        ld (_kit_next_link), hl
9$:     pop iy
        pop de
        pop bc
        pop hl
        pop af
        ei
        ret

; Counts the tick, takes the newest table, and runs the tick's handler. HL is then the first link.
kit_begin_field:
        ld hl, #_kit_ticks
        inc (hl)
        ld a, (_kit_newest_table)
        ld (_kit_running_table), a
        ld e, a
        ld d, #0
        ld hl, #_kit_tables
        add hl, de
        call kit_run_handler
        ld a, (hl)
        ld (_kit_first_row), a
        ret

; Runs the link at HL, and steps past it.
kit_run_link:
        inc hl
kit_run_handler:
        ld e, (hl)
        inc hl
        ld d, (hl)
        inc hl
        push hl
        ex de, hl
        call ___sdcc_call_hl
        pop hl
        ret

        .area _DATA
_kit_first_row:: .ds 1
