; Finding the model, and the tick, for cc65.

        .import _kit_ticks
        .export _kit_start, _kit_kernal_interrupt, _kit_interrupt, _kit_last_line

VIC_CONTROL = $D011
VIC_RASTER = $D012
VIC_REQUESTS = $D019
VIC_ENABLED = $D01A
CIA1_INTERRUPTS = $DC0D
KERNAL_IRQ_VECTOR = $0314
IRQ_VECTOR = $FFFE
KERNAL_SERVICE = $EA31          ; scans the keyboard, and answers the CIA
KERNAL_RETURN = $EA81

RASTER_INTERRUPT = 1
ALL_BUT_BIT_7 = $7F
TICK_LINE = 251

.macro point vector, handler
        lda #<handler
        sta vector
        lda #>handler
        sta vector + 1
.endmacro

        .data
kit_rounds: .byte 6

        .bss
_kit_last_line: .res 1

        .code
; It looks at the beam over 1,536 times, which takes more than a field and sees every line. Bit 8 is
; read first, so that line 255 is never taken for 511. The same loop stops the KERNAL's timer, which
; would cut into frames at random; a loop that writes hardware is never mistaken for a frame wait.
_kit_start:
        sei
        lda #ALL_BUT_BIT_7
@look:  sta CIA1_INTERRUPTS
        bit VIC_CONTROL
        bpl @next
        ldx VIC_RASTER
        cpx _kit_last_line
        bcc @next
        stx _kit_last_line
@next:  dey
        bne @look
        dec kit_rounds
        bpl @look
        bit CIA1_INTERRUPTS

        and VIC_CONTROL
        sta VIC_CONTROL
        lda #TICK_LINE
        sta VIC_RASTER
        iny                     ; to RASTER_INTERRUPT
        sty VIC_REQUESTS
        sty VIC_ENABLED

; Both ways in are set, so a game can map the KERNAL in and out.
        point KERNAL_IRQ_VECTOR, _kit_kernal_interrupt
        point IRQ_VECTOR, _kit_interrupt
        cli
        rts

; From $0314, with the registers saved. A timer that the game has started again goes to the KERNAL.
_kit_kernal_interrupt:
        lda #RASTER_INTERRUPT
        and VIC_REQUESTS
        beq @other
        sta VIC_REQUESTS
        inc _kit_ticks
        jmp KERNAL_RETURN
@other: jmp KERNAL_SERVICE

; From $FFFE. There is no other source without the KERNAL.
_kit_interrupt:
        pha
        lda #RASTER_INTERRUPT
        sta VIC_REQUESTS
        inc _kit_ticks
        pla
        rti
