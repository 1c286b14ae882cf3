; The tick, and starting it.

        .module tick
        .include "ports.inc"
        .area _CODE

_kit_start::
        ld a, #NO_LINE
        out (LINE), a
        im 1
        ei
        ret

; A request stands for 128 T-states and is not latched. So the status is read first; whatever is not
; plainly a line interrupt is the frame's; and either way takes 130 or more, even from memory that has no
; contention, so that no request is taken twice.
_kit_interrupt::
        push af
        in a, (STATUS)
        push hl
        ld hl, #_kit_ticks
        rra
        jr nc, 2$
        inc (hl)
        nop
        nop
1$:     pop hl
        pop af
        ei
        ret
2$:     ld a, (hl)
        inc a
        ld (_kit_next_tick), a
        jr 1$

        .area _DATA
; One more than kit_ticks from a line interrupt to the end of its field.
_kit_next_tick:: .ds 1
