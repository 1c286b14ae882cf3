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
; plainly a line interrupt is the frame's; and either way out is too long for it to be taken twice.
_kit_interrupt::
        push af
        in a, (STATUS)
        rra
        ld a, (_kit_ticks)
        jr nc, 2$
        inc a
        ld (_kit_ticks), a
1$:     pop af
        ei
        ret
2$:     inc a
        ld (_kit_next_tick), a
        jr 1$

        .area _DATA
; One more than kit_ticks from a line interrupt to the end of its field.
_kit_next_tick:: .ds 1
