; Writing down a column of a map, which wraps from the last row to the first.

        .module column
        .include "video.inc"
        .area _CODE

MAP_SIDE = 32
MAP_PAGES = 3                   ; the bits of an address's high byte that are within a map

; Stores a cell, and moves both pointers down a row.
.macro cell ?same_page
        ld a, (hl)
        ld (de), a
        add hl, bc
        ld a, e
        add #MAP_SIDE
        ld e, a
        jr nc, same_page
        ld a, d
        inc a
        xor d
        and #MAP_PAGES
        xor d
        ld d, a
same_page:
.endm

_kit_write_column::
        push af
        ldhl sp, #8
        ld a, (hl-)
        ld b, a
        ld a, (hl-)
        ld c, a
        pop af
        push af
        bit DIRECT_BIT, a
        call z, _kit_trust_stat
        rra                     ; the carry is MASKED_BIT, and Z is set if polled
        bit DIRECT_BIT - 1, a
        ld a, (hl-)
        push af
        ld a, (hl-)
        ld l, (hl)
        ld h, a
        jr z, 2$
1$:     cell
        pop af
        dec a
        push af
        jr nz, 1$
        pop af
        pop af
        call _kit_check
        return 5
2$:     pop af
        call kit_column_polled
        pop af
        return 5

; A cells, from HL by steps of BC, to DE. The carry is set if the access is masked.
kit_column_polled::
        push af
1$:     di
        ldh a, (STAT)
        and #STAT_BUSY
        jr nz, 3$
        cell
        pop af
        jr c, 2$
        ei
2$:     dec a
        jr nz, kit_column_polled
        ret
3$:     pop af
        push af
        jr c, 1$
        ei
        jr 1$
