; Hours in moments: each frame is made to look 200 fields longer than it is. Interrupts are masked
; for a different time in each.
seconds equ KIT_FREE_RAM
step    equ KIT_FREE_RAM+2
region  equ KIT_FREE_RAM+4
lines   equ KIT_FREE_RAM+6

        jsr kit_start
        jsr kit_wait
play:   ldb kit_seen
        subb #200
        stb kit_seen
        inc kit_policy
        jsr kit_wait
        clr kit_policy
        ldd kit_frames
        cmpd #350
        beq done
        orcc #KIT_IRQ_MASK
        ldx #3600
        abx
spin:   leax -1,x
        bne spin
        andcc #255-KIT_IRQ_MASK
        bra play
done:   jsr kit_seconds
        std seconds
        jsr kit_step
        std step
        jsr kit_region
        stb region
        jsr kit_lines_per_field
        std lines
stop:   bra stop
