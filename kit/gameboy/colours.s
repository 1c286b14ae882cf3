; The colour palettes. A colour goes through an index register, which a handler might move. So the
; index is set, used and put back with interrupts disabled: for one colour at a time, if polled.

        .module colours
        .include "video.inc"
        .area _CODE

KEY1 = 0x4D
OBJECT_COLOUR_BIT = 5
INDEX_STEPS = 0x80

_kit_set_colours::
        ld d, a
        ldh a, (KEY1)
        inc a
        jr z, 9$
        ld c, #BCPS
        bit OBJECT_COLOUR_BIT, e
        jr z, 1$
        ld c, #OCPS
1$:     ld a, e
        add a
        or #INDEX_STEPS
        ld e, a
        ldhl sp, #4
        ld a, (hl-)
        or a
        jr z, 9$
        ld b, a
        ld a, (hl-)
        ld l, (hl)
        ld h, a
        ld a, d
        bit DIRECT_BIT, a
        call z, _kit_trust_stat

; B colours from HL, to index E of register C. The access is in D.
2$:     di
        ldh a, (c)
        push af
        ld a, e
        ldh (c), a
        inc c
        bit DIRECT_BIT, d
        jr nz, 4$
3$:     ldh a, (STAT)
        and #STAT_BUSY
        jr nz, 3$
4$:     ld a, (hl+)
        ldh (c), a
        ld a, (hl+)
        ldh (c), a
        dec b
        jr z, 5$
        bit DIRECT_BIT, d
        jr nz, 4$
5$:     dec c
        pop af
        ldh (c), a
        ld a, d
        call _kit_leave
        inc e
        inc e
        ld a, b
        or a
        jr nz, 2$
9$:     return 3
