; Stores that land whenever they are called. Mode 0 or 1 leaves at least 20 M-cycles before the
; display takes its memory again, and no interrupt can come between that check and the store.

        .module unlocked
        .area _CODE

STAT = 0x41
BCPS = 0x68
BCPD = 0x69
STAT_BUSY = 2
FIRST_COLOUR_ONWARDS = 0x80

; Stores A at DE.
_kit_store_in_vram::
        ld b, a
1$:     ei
        nop
        di
        ldh a, (STAT)
        and #STAT_BUSY
        jr nz, 1$
        ld a, b
        ld (de), a
        ei
        ret

; Makes DE the first colour of the first background palette, and returns the old one in BC.
_kit_swap_backdrop::
        ld hl, #0xFF00 + BCPD
1$:     ei
        nop
        di
        ldh a, (BCPS)
        ld b, a
        ldh a, (STAT)
        and #STAT_BUSY
        jr nz, 1$
        ld a, #FIRST_COLOUR_ONWARDS
        ldh (BCPS), a
        ld c, (hl)
        ld (hl), e
        ld a, (hl)
        ld (hl), d
        dec l
        ld (hl), b
        ld b, a
        ei
        ret
