; The kit from assembly. `missed` is called for each dropped field.
        .import _kit_start, _kit_wait
        .export _main
_main:  jsr _kit_start
@frame: jsr _kit_wait
        cmp #2
        bne @work
        jsr missed
@work:  ldy #20
@spin:  dex
        bne @spin
        dey
        bne @spin
        jmp @frame
missed: rts
