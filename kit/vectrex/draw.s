; Brightness, lines and compact lists. loop.s has the moves.
;
; Each keeps the rules of docs/rules.md at any scale. It is entered, and returns, with the beam dark
; and still and the mux off, as the BIOS's routines are. None touches the shift register in its
; first 6 cycles, so with the return and the call before it, the last access is 18 cycles gone.

KIT_QUICK_SCALE         equ 12          ; up to it, a ramp ends while the next vector is fetched

; B is from 0 to 127.
kit_brightness:
        stb <KIT_PORT_A
        ldd #KIT_MUX_Z*256+KIT_MUX_OFF
        sta <KIT_PORT_B
        tfr a,a                         ; the hold charges for 10 cycles
        stb <KIT_PORT_B
        rts

; Draws up by A and right by B.
kit_line:
        sta <KIT_PORT_A
        clr <KIT_PORT_B
        lda #$FF
        sta <KIT_SHIFT
        lda #KIT_MUX_OFF
        std <KIT_PORT_B
        ldd #KIT_RAMP_FLAG*256
        stb <KIT_RAMP
kit_poll_line:
        bita <KIT_IFR
        beq kit_poll_line
        stb <KIT_SHIFT
        rts

; X is a list of three bytes a vector: $FF to draw or 0 to move, then up, then right. A 1 ends it.
kit_draw_list:
        lda <KIT_SCALE_LATCH
        cmpa #KIT_QUICK_SCALE
        bls kit_fetch_quickly
        ldd ,x++
        tsta
        bgt kit_blank
kit_draw_slowly:
        stb <KIT_PORT_A
        clr <KIT_PORT_B
        sta <KIT_SHIFT
        ldb ,x
        lda #KIT_MUX_OFF
        std <KIT_PORT_B
        clra
        sta <KIT_RAMP
        leax 3,x
        lda #KIT_RAMP_FLAG
kit_poll_list:
        bita <KIT_IFR
        beq kit_poll_list
        ldd -2,x
        tsta
        ble kit_draw_slowly
        bra kit_blank

kit_draw_quickly:
        stb <KIT_PORT_A
        clr <KIT_PORT_B
        sta <KIT_SHIFT
        lda #KIT_MUX_OFF
        ldb ,x+
        std <KIT_PORT_B
        clra
        sta <KIT_RAMP
kit_fetch_quickly:
        ldd ,x++
        tsta
        ble kit_draw_quickly
kit_blank:
        clra
        sta <KIT_SHIFT
        rts
