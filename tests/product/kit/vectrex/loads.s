; A frame loop whose load, pace and policy are poked in. `creep` is added to the load each frame,
; and the frame numbered `loading` is a pause. A spin is 8 cycles, with DP away from the VIA.
load    equ KIT_FREE_RAM
creep   equ KIT_FREE_RAM+2
crept   equ KIT_FREE_RAM+4
loading equ KIT_FREE_RAM+6
lines   equ KIT_FREE_RAM+8
pace    equ KIT_FREE_RAM+10
policy  equ KIT_FREE_RAM+11

        jsr kit_start
        KIT_STATUS
play:   ldb policy
        lda pace
        beq wait
        sta kit_pace
        stb kit_policy
wait:   KIT_WAIT
        KIT_BAR KIT_RED
        lda #$C8
        tfr a,dp
        ldd kit_frames
        cmpd loading
        bne work
        clr kit_is_running
work:   ldd crept
        addd creep
        std crept
        ldx load
        beq play
        leax d,x
spin:   leax -1,x
        bne spin
        jsr kit_lines_used
        std lines
        KIT_BAR KIT_WHITE
        bra play
