; The cartridge's vectors and start-up code. It takes the place of sdcc's, whose vectors are empty.

        .module crt0
        .area _HEADER (ABS)

.macro vector handler
        push af
        push hl
        ld hl, #handler
        jp kit_dispatch
.endm

        .org 0x40
        push af
        push hl
        jp kit_vblank
        .org 0x48
        vector _kit_on_stat
        .org 0x50
        vector _kit_on_timer
        .org 0x58
        vector _kit_on_serial
        .org 0x60
        vector _kit_on_joypad

        .org 0x100
        jp start

        .area _CODE
start:  di
        ld sp, #0xE000
        .include "sdcc_start.inc"

        .area _CODE
kit_vblank::
        ld hl, #_kit_ticks
        inc (hl)
        ld hl, #_kit_on_vblank
; Calls the handler that HL points at, if there is one.
kit_dispatch::
        ld a, (hl+)
        or (hl)
        jr z, 1$
        ld a, (hl-)
        ld l, (hl)
        ld h, a
        push bc
        push de
        call ___sdcc_call_hl
        pop de
        pop bc
1$:     pop hl
        pop af
        reti

        .area _DATA
        .ds 160                 ; kit_objects, which DMA needs at the start of a page
_kit_on_vblank:: .ds 2
_kit_on_stat:: .ds 2
_kit_on_timer:: .ds 2
_kit_on_serial:: .ds 2
_kit_on_joypad:: .ds 2
