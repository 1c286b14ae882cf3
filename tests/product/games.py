"""Guest programs that several tests share."""


# One frame in a hundred calls `spike`. `extra` goes into `move`.
def spiky(spike=30, extra="", padding=0):
    return f"""
    main::  enable 1
    1$:     halt
            call move
            call every_hundredth
            call z, spike
            jr 1$
            .ds {padding}
    move::  work 20
            {extra}
            ret
    spike:: ld de, #{spike}
    1$:     ld a, #28
    2$:     dec a
            jr nz, 2$
            dec e
            jr nz, 1$
            ret"""


def message(text):
    """The source of a debug message."""
    return f"""
            ld d, d
            jr .+{6 + len(text)}
            .dw 0x6464, 0
            .ascii "{text}"
    """


def stirring(lines=10, wait="halt"):
    """Each frame stirs the pad into the palette, so the picture shows any difference in play. A
    frame in which start is down says which it is."""
    return f"""
    main::  enable 1
    loop::  {wait}
            ld hl, #count
            inc (hl)
            call start_is_down
            call nz, stir
            work {lines}
            jp loop
    stir::  ld a, (count)
            {message("%A%")}
            ld hl, #seed
            add (hl)
            rlca
            ld (hl), a
            ldh (BGP), a
            ret"""


# For acme. The same game on the C64: fire stirs the border, and an interrupt runs beside it.
C64_STIRRING = """
        * = $0801
        !byte $0b, $08, 0, 0, $9e, "2", "0", "6", "1", 0, 0, 0
main    lda #0
        sta count
        sta seed
loop    jsr vsync
        inc count
        lda $dc00
        and #$10
        bne +
        jsr stir
+       jsr move
        jmp loop
vsync   lda #255
-       cmp $d012
        bne -
        rts
stir    lda seed
        clc
        adc count
        rol
        sta seed
        sta $d020
        rts
move    ldy #WORK
--      ldx #50
-       dex
        bne -
        dey
        bne --
        rts
count   !byte 0
seed    !byte 0
"""
