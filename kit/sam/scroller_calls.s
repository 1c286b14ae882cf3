; The scroller's calls that C would make slowly.

        .module scroller_calls
        .include "ports.inc"
        .include "scroller.inc"
        .area _CODE

MAX_SPRITES = 16
SPRITE_BYTES = 4
CLUT = 248
COLOURS = 16

; Brings the buffer for kit_view_x up to date, and leaves it at $8000.
_kit_draw_view::
        ld hl, (_kit_view_x)
        ld a, l
        and #TILE_SIDE - 2
        add a, #FIRST_BUFFER_PAGE
        out (HMPR), a
        or #MODE_4
        ld (_kit_next_screen), a
        srl h
        rr l
        jp _kit_draw_level

; Keeps the sprites in order down the screen. x comes in HL, and y and the picture on the stack.
_kit_add_sprite::
        pop de
        pop bc
        push de
        ld a, c
        cp #ROWS
        ret nc
        ld a, b
        cp #FIRST_TILE
        ret nc
        ld a, (_kit_sprite_count)
        cp #MAX_SPRITES
        ret nc
        push hl
        push bc
        ld b, a
        inc a
        ld (_kit_sprite_count), a
        add a, a
        add a, a
        ld e, a
        ld d, #0
        ld hl, #_kit_sprites - 1
        add hl, de
        ld a, c
        inc b
        jr 2$

; HL is at the last byte of the free entry, and B counts that and those before it.
1$:     ld e, l
        ld d, h
        push bc
        ld bc, #1 - 2 * SPRITE_BYTES
        add hl, bc
        cp (hl)
        jr nc, 3$
        inc hl
        inc hl
        inc hl
        push hl
        .rept SPRITE_BYTES
        ldd
        .endm
        pop hl
        pop bc
2$:     djnz 1$
        jr 4$
3$:     pop bc
        ex de, hl
4$:     pop bc
        pop de
        ld (hl), d
        dec hl
        ld (hl), e
        dec hl
        ld (hl), b
        dec hl
        ld (hl), c
        ret

; From the 16 bytes at HL. `otdr` counts B down before it writes.
_kit_set_palette::
        ld bc, #COLOURS - 1
        add hl, bc
        ld bc, #COLOURS << 8 | CLUT
        otdr
        ret

        .area _DATA
_kit_next_screen:: .ds 1          ; for VMPR
_kit_sprite_count:: .ds 1
_kit_sprites:: .ds MAX_SPRITES * SPRITE_BYTES
