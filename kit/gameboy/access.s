; Accesses: waiting for the display, and the trap. All of these keep BC, DE and HL.

        .module access
        .include "video.inc"
        .area _CODE

TICK_BITS = 0xF8
FALSE_MODE_PASSES = 10          ; 40 cycles, which is long enough at double speed too
ILLEGAL_OPCODE = 0xDB

_kit_checked_access::
        ld a, (_kit_ticks)
        add a
        add a
        add a
        or #(1 << DIRECT_BIT) | (1 << CHECKED_BIT)
        ret

; Comes before any polling, and keeps A. Two things would make STAT promise more time than there is.
; VRAM DMA takes some of each HBlank; and once the LCD is switched on, mode 2 of line 0 reads as 0.
_kit_trust_stat::
        push af
1$:     ldh a, (HDMA5)
        rla
        jr c, 2$
        ldh a, (LCDC)
        rla
        jr c, 1$
2$:     ldh a, (LY)
        or a
        jr nz, 4$
        ld a, #FALSE_MODE_PASSES
3$:     dec a
        jr nz, 3$
4$:     pop af
        ret

; Disables interrupts; if polled, while no line is being drawn. It is for registers, which never lock.
_kit_enter::
        di
        bit DIRECT_BIT, a
        ret nz
        push af
1$:     breathe
        di
        ldh a, (STAT)
        and #STAT_BUSY
        jr nz, 1$
        pop af
        ret

; The same, but with two lines of VBlank to come, or the LCD off. They stay disabled from the last
; line of the picture, for VBlank's handler might take all of it.
_kit_enter_vblank::
        di
        bit DIRECT_BIT, a
        ret nz
        push af
1$:     breathe
        di
        ldh a, (LCDC)
        rla
        jr nc, 3$
2$:     ldh a, (LY)
        cp #FIRST_BLANK_LINE - 1
        jr z, 2$
        sub #FIRST_BLANK_LINE
        cp #8
        jr nc, 1$
3$:     pop af
        ret

; Follows either.
_kit_leave::
        bit MASKED_BIT, a
        jr nz, _kit_check
        call _kit_check
        ei
        ret

; Follows a write. A checked access must still be in its own VBlank, unless the LCD is off.
_kit_check::
        bit CHECKED_BIT, a
        ret z
        push bc
        ld b, a
        ldh a, (STAT)
        and #STAT_MODE
        cp #MODE_VBLANK
        jr nz, 1$
        call _kit_checked_access
        xor b
        and #TICK_BITS
        jr nz, 1$
        pop bc
        ret
1$:     pop bc
        ldh a, (LCDC)
        rla
        ret nc
        call _kit_access_has_expired

; Gives an emulator a message, and stops the processor.
_kit_access_has_expired::
        ld d, d
        jr 1$
        .dw 0x6464, 0
        .ascii "A direct access was used past its window, on line %SCANLINE%"
1$:     di
        .db ILLEGAL_OPCODE
