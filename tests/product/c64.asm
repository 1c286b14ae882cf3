; What every C64 test program starts with. It goes on at `main`, with the KERNAL still in charge.
        * = $0801
        !byte $0b, $08, 0, 0, $9e, "2", "0", "6", "1", 0, 0, 0
        jmp main

tick = $02
busy = $03
count = $04

; Takes the interrupts over, with a raster interrupt on a line.
!macro raster .line, .handler {
        sei
        lda #$7f
        sta $dc0d
        lda $dc0d
        lda #$35
        sta $01
        +next .line, .handler
        lda #0
        sta tick
        sta busy
        sta count
        lda #1
        sta $d01a
        sta $d019
        cli
}

!macro next .line, .handler {
        lda #<.handler
        sta $fffe
        lda #>.handler
        sta $ffff
        lda #<.line
        sta $d012
        lda #$1b | (.line >> 8) << 7
        sta $d011
}

!macro enter {
        pha
        txa
        pha
        tya
        pha
        asl $d019
}

!macro leave {
        pla
        tay
        pla
        tax
        pla
        rti
}

!macro wait_for .line {
        lda #.line
.again  cmp $d012
        bne .again
}

!macro wait_for_tick {
        lda tick
.again  cmp tick
        beq .again
}

; About so many hundred cycles.
!macro work .hundreds {
        ldx #<.hundreds
        jsr spend
}

spend   ldy #19
-       dey
        bne -
        dex
        bne spend
        rts

ticker  +enter
        inc tick
        +leave

; Stands for "it got here": the tests count its calls.
passed  rts
