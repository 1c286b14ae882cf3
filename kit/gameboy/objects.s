; The shadow of OAM, its DMA, and single objects.

        .module objects
        .include "video.inc"

OAM = 0xFE00
OAM_BYTES = 160
kit_oam_dma == 0xFFF7           ; the last eight bytes of HRAM
DMA_ROUTINE_BYTES = 8

; Our start-up code keeps this free, and GBDK has its own shadow there.
_kit_objects == 0xC000

        .area _GSINIT
        ld hl, #_kit_objects
        ld b, #OAM_BYTES
        xor a
1$:     ld (hl+), a
        dec b
        jr nz, 1$
        ld hl, #kit_dma_routine
        ld bc, #(DMA_ROUTINE_BYTES << 8) | (kit_oam_dma & 0xFF)
2$:     ld a, (hl+)
        ldh (c), a
        inc c
        dec b
        jr nz, 2$

        .area _CODE
; During the DMA, only HRAM can be read.
kit_dma_routine:
        ldh (DMA), a
        ld a, #OAM_BYTES / 4
1$:     dec a
        jr nz, 1$
        ret

_kit_send_objects::
        ld b, a
        call _kit_enter_vblank
        ld a, #>_kit_objects
        call kit_oam_dma
        ld a, b
        jp _kit_leave

; No 16-bit register is stepped while it points at OAM, for that corrupts a DMG's.
_kit_set_object::
        ld b, a
        ld a, e
        add a
        add a
        ld c, a
        ldhl sp, #2
        ld a, (hl+)
        ld h, (hl)
        ld l, a
        ld a, (hl+)
        ld e, a
        ld a, (hl+)
        ld d, a
        push hl
        ld h, #>OAM
        ld l, c
        call kit_store_in_oam
        pop de
        ld a, (de)
        ld c, a
        inc de
        ld a, (de)
        ld d, a
        ld e, c
        call kit_store_in_oam
        return 2

; Stores E and D at HL, and steps past them. The access is in B. OAM locks as mode 0 ends, so a polled
; store waits for mode 0 to begin.
kit_store_in_oam:
        ld a, b
        bit DIRECT_BIT, a
        jr nz, 4$
        call _kit_trust_stat
        push af
1$:     breathe
        di
        ldh a, (LCDC)
        rla
        jr nc, 3$
        ldh a, (LY)
        cp #FIRST_BLANK_LINE
        jr nc, 3$
        ldh a, (STAT)
        and #STAT_BUSY
        jr z, 1$
        ldh a, (STAT)           ; so soon after mode 2 or 3, an odd mode is 3
        rra
        jr nc, 1$
2$:     ldh a, (STAT)
        rra
        jr c, 2$
3$:     ld (hl), e
        inc l
        ld (hl), d              ; 15 cycles after mode 3 was last read
        inc l
        pop af
        jp _kit_leave
4$:     ld (hl), e
        inc l
        ld (hl), d
        inc l
        jp _kit_check
