; The wait, for every value of the interrupt's byte and of the loop's. No interrupt is started.
rounds  equ KIT_FREE_RAM+2
fields  equ KIT_FREE_RAM+4
dropped equ KIT_FREE_RAM+6
seen    equ KIT_FREE_RAM+8
gap     equ KIT_FREE_RAM+9

        inc kit_is_running
pair:   ldb seen
        stb kit_seen
        addb gap
        stb kit_ticks
        clr kit_pace                    ; with no tick, a wait for one would never end
        ldb gap
        ldx fields
        abx
        stx fields
        tstb
        beq call
        inc kit_pace
        decb
        ldx dropped
        abx
        stx dropped
call:   jsr kit_wait
        cmpb gap
        bne wrong
        addb seen
        cmpb kit_seen
        bne wrong
        cmpb kit_ticks
        bne wrong
        ldd fields
        cmpd kit_fields
        bne wrong
        ldd dropped
        cmpd kit_dropped
        bne wrong
        inc gap
        bne pair
        ldd rounds
        addd #1
        std rounds
        inc seen
        bne pair
wrong:  bra wrong
