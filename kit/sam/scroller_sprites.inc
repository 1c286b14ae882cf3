; The part of scroller_draw.s that erases and draws sprites.
;
; A sprite comes as its row, its picture and its x in the level. Drawing it turns the last three into
; what erasing needs. Both lists go down the screen, and so does the work, ahead of the beam.
TOP = 0
PICTURE = 1
LEVEL_X = 2
BANDS = 1                       ; rows of tiles that it touches
LEFT = 2
STRIPS = 3
SPRITE_BYTES = 4

kit_change_sprites::
        ld hl, (sprites)
        push hl
        pop ix
        ld a, l
        xor #OTHER_LIST
        ld l, a
1$:     ld a, (hl)
        inc a
        jr z, 3$
        dec a
        and #-TILE_SIDE
        ld d, a
        sub #TILE_SIDE
        jr c, 2$
        cp TOP(ix)
        jr nc, 3$
2$:     call kit_erase_sprite
        jr 1$
3$:     ld a, TOP(ix)
        inc a
        ret z
        push hl
        call kit_draw_sprite
        pop hl
        ld de, #SPRITE_BYTES
        add ix, de
        jr 1$

; The one at HL, whose first row of tiles starts at row D. Leaves HL at the next.
kit_erase_sprite::
        inc l
        ld c, (hl)
        inc l
        ld e, (hl)
        inc l
        ld b, (hl)
        inc l
        inc c
        dec c
        ret z
        push hl
        scf
        rr d
1$:     push bc
        push de
        call kit_repaint
        pop de
        pop bc
        ld a, d
        add a, #TILE_SIDE / 2
        ld d, a
        dec c
        jr nz, 1$
        pop hl
        ret

; The one at IX.
kit_draw_sprite::
        ld c, PICTURE(ix)
        ld BANDS(ix), #0
        ld l, LEVEL_X(ix)
        ld h, LEVEL_X + 1(ix)
        sra h
        rr l
        ld de, #TILE_BYTES
        add hl, de
        ld de, (place)
        or a
        sbc hl, de
        ld a, h
        or a
        ret nz
        ld b, a
        ld a, l
        sub #TILE_BYTES
        jr nc, 1$
        neg
        ld b, a
        xor a
1$:     ld e, a
        add a, a
        ret c

        ld h, #>WIDTHS
        ld a, #<WIDTHS
        add a, c
        ld l, a
        ld a, (hl)
        sub b
        ret c
        ret z
        add a, e
        jp p, 2$
        ld a, #ROW_BYTES
2$:     sub e
        ld STRIPS(ix), a
        ld LEFT(ix), e
        set 6, l
        ld h, (hl)
        ld l, c
        ld c, b
        ld b, a
        sla c
        inc c

        ld d, TOP(ix)
        ld a, d
        add a, h
        dec a
        cp #ROWS
        ret nc
        xor d
        and #-TILE_SIDE
        ld a, #1
        jr z, 3$
        inc a
3$:     ld BANDS(ix), a
        sla e
        scf
        rr d
        rr e
        jp kit_paint
