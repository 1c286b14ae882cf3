; Brings the buffer at $8000 up to date. It runs above that buffer, with the game paged out.
;
; A buffer always shows the same step within a tile, so it only ever moves by a whole one, and only
; cells whose neighbour differs are drawn. Whole cells are changed by deltas, which push. Edges,
; sprites and repairs are drawn in strips, a byte wide and a tile high.
;
; Interrupts stay on. One that comes during a delta pushes its return address into the picture: that
; place is noted, and painted again before the buffer is shown.

        .module scroller_draw
        .include "ports.inc"
        .include "scroller.inc"
        .area _SCROLLER (ABS)
        .org SCROLLER

_kit_level_columns == COLUMNS
_kit_level_palette == PALETTE
_kit_level_numbers == NUMBERS
_kit_level_map == MAP

JP_IY = 0xE9FD
IN_A = 0xDB

; Every bank's $0038 comes here. The status is read first, while the request stands.
kit_bank_interrupt::
        ld (own_a), a
        in a, (STATUS)
        ld (borrowed_stack), sp
        ld (status), a
        ld a, (game_pages)
        out (LMPR), a
        ld sp, (game_stack)
        call kit_enter_handler
        push af
        push hl
        ld a, (borrowed_stack + 1)
        cp #>SCROLLER
        jr nc, 1$
        ld hl, (next_damage)
        ld (hl), a
        inc l
        ld a, (borrowed_stack)
        ld (hl), a
        inc l
        ld (next_damage), hl
        jr nz, 1$
        ld hl, #is_all_damaged
        ld (hl), h
1$:     pop hl
        pop af
        ld a, (bank)
        di
        out (LMPR), a
        ld sp, (borrowed_stack)
        ld a, (own_a)
        ei
        ret

; A handler that starts with `push af` and `in a, (STATUS)` is entered past them, with what they
; would have found in time.
kit_enter_handler::
        push af
        push hl
        ld hl, (_kit_interrupt_vector)
        inc hl
        ld a, (hl)
        cp #IN_A
        jr nz, 1$
        inc hl
        inc hl
        ld a, (status)
        ex (sp), hl
        ret
1$:     dec hl
        ld (2$ + 1), hl
        pop hl
        pop af
2$:     jp 0

; Draws for the place in HL, with the sprites that have been added.
_kit_draw_level::
        push ix
        ld (game_stack), sp
        ex de, hl
        ld hl, (place)
        ld (place), de
        or a
        sbc hl, de
        push hl
        call kit_find_view
        call kit_take_sprites
        pop hl
        in a, (LMPR)
        ld (game_pages), a
        ld a, (BANK_OF + FIRST_TILE)
        ld (bank), a
        di
        ld sp, #STACK
        out (LMPR), a
        ei

        ld a, l
        or h
        call nz, kit_move_view
        call kit_repair
        call kit_change_sprites

        ld a, (game_pages)
        di
        out (LMPR), a
        ld sp, (game_stack)
        ei
        pop ix
        ret

; From the place in DE: the first whole column, the width of the edge before it, and that edge's
; cells in the map.
kit_find_view::
        xor a
        ld h, a
        sub e
        and #TILE_BYTES - 1
        ld (edge), a
        ld l, a
        add hl, de
        ld e, l
        ld d, h
        srl d
        rr e
        add hl, de
        ld bc, #MAP - LEVEL_ROWS
        add hl, bc
        ld (origin), hl
        .rept 2
        srl d
        rr e
        .endm
        ld (column), de
        ret

kit_take_sprites::
        ld hl, (sprites)
        ld a, l
        xor #OTHER_LIST
        ld (sprites), a
        ld e, a
        ld d, h
        ld a, (_kit_sprite_count)
        add a, a
        add a, a
        jr z, 1$
        ld c, a
        ld b, #0
        ld hl, #_kit_sprites
        ldir
        xor a
        ld (_kit_sprite_count), a
1$:     ld a, #END_OF_LIST
        ld (de), a
        ret

; From a place that was HL steps to the right. The edges come first: they lose more to contention.
kit_move_view::
        ld de, #TILE_BYTES
        add hl, de
        ld a, l
        or h
        ld bc, #RIGHTWARDS
        ld de, #CHANGES - 2
        jr z, 1$
        ld bc, #LEFTWARDS
        ld de, #CHANGES
        ld a, l
        xor #2 * TILE_BYTES
        or h
        jr z, 1$
        ld (is_all_damaged), a
        ret
1$:     push bc
        call kit_draw_edges
        pop hl
        ld de, (column)

; Runs the code of the whole columns, from DE, in the stretches from the record at HL on.
2$:     ld c, (hl)
        inc l
        ld b, (hl)
        inc l
        ld a, e
        sub c
        ld a, d
        sbc a, b
        ld a, (hl)
        inc hl
        jr nc, 2$
        ld (bank), a
        out (LMPR), a
        push hl
        ld hl, (column)
        ld a, l
        add a, #WHOLE_COLUMNS
        ld l, a
        jr nc, 3$
        inc h
3$:     scf
        sbc hl, bc
        jr c, 4$
        push bc
        call kit_run_columns
        pop de
        pop hl
        jr 2$
4$:     adc hl, bc
        ld c, l
        ld b, h
        pop hl
        jp kit_run_columns

; From column DE up to BC, whose code is a way out meanwhile.
kit_run_columns::
        ld hl, #INDEX
        add hl, bc
        add hl, bc
        add hl, bc
        ld a, (hl)
        inc hl
        ld h, (hl)
        ld l, a
        ld c, (hl)
        ld (hl), #<JP_IY
        inc hl
        ld b, (hl)
        ld (hl), #>JP_IY
        push hl
        push bc
        ld hl, #INDEX
        add hl, de
        add hl, de
        add hl, de
        ld e, (hl)
        inc hl
        ld d, (hl)
        inc hl
        ld a, (hl)
        ld hl, #place
        sub (hl)
        ex de, hl
        ld (own_stack), sp
        ld iy, #1$
        jp (hl)
1$:     ld sp, (own_stack)
        pop bc
        pop hl
        ld (hl), b
        dec hl
        ld (hl), c
        ret

; The left edge is the end of its column, and may have no width. The right is the start of its own.
; DE + 2 * column is the left one's changes.
kit_draw_edges::
        ld hl, (column)
        add hl, hl
        add hl, de
        push hl
        ld de, (origin)
        ld a, (edge)
        ld b, a
        add a, a
        cpl
        add a, #>INDEX + 2 * TILE_BYTES + 1
        ld c, a
        xor a
        cp b
        call nz, kit_draw_edge
        ld hl, (origin)
        ld de, #(WHOLE_COLUMNS + 1) * LEVEL_ROWS
        add hl, de
        ex (sp), hl
        ld e, #(WHOLE_COLUMNS + 1) * 2
        add hl, de
        pop de
        ld a, (edge)
        ld c, a
        ld a, #TILE_BYTES
        sub c
        ld b, a
        ld a, #WHOLE_COLUMNS * TILE_BYTES
        add a, c
        ld c, #>INDEX

; Of the cells at DE, those whose bits are set in the two bytes at HL, A bytes across the screen.
; B and C are as for kit_paint.
kit_draw_edge::
        ld (edge_left + 1), a
        ld (edge_cells + 1), de
        ld (edge_strips + 1), bc
        ld a, (hl)
        inc l
        push hl
        row = 0
        .rept LEVEL_ROWS
        .ifeq row - LEVEL_ROWS / 2
        pop hl
        ld a, (hl)
        .endif
        add a, a
        jr nc, . + 8
        ld bc, #(SCREEN + row * TILE_SIDE * ROW_BYTES) | row
        call kit_draw_edge_cell
        row = row + 1
        .endm
        ret

; The one in row C, whose top is in page B of memory.
kit_draw_edge_cell::
        push af
        ld d, b
edge_left:
        ld e, #0
edge_cells:
        ld hl, #0
        ld b, #0
        add hl, bc
        ld l, (hl)
edge_strips:
        ld bc, #0
        call kit_paint
        pop af
        ret

; Paints what interrupts pushed over; or everything, if there were too many or the view has jumped.
kit_repair::
        ld hl, #is_all_damaged
        ld a, (hl)
        ld (hl), #0
        or a
        jr nz, 3$
        ld hl, (next_damage)
1$:     ld a, l
        ld (next_damage), a
        or a
        ret z
        dec l
        ld e, (hl)
        dec l
        ld d, (hl)
        push hl
        push de
        call kit_repair_byte
        pop de
        inc de
        call kit_repair_byte
        pop hl
        jr 1$

3$:     xor a
        ld (next_damage), a
        ld de, #SCREEN
4$:     push de
        ld b, #TILE_BYTES
        call kit_repaint
        pop de
        ld a, e
        add a, #TILE_BYTES
        and #ROW_BYTES - 1
        ld e, a
        jr nz, 4$
        ld a, d
        add a, #TILE_SIDE / 2
        ld d, a
        cp #>SCROLLER
        jr nz, 4$
        ret

; The one at DE, if that is in the screen.
kit_repair_byte::
        ld a, d
        sub #>SCREEN
        cp #>(SCROLLER - SCREEN)
        ret nc
        ld a, d
        and #-TILE_SIDE / 2
        ld d, a
        res 7, e
        ld b, #1
        jp kit_repaint

; Paints B strips of the level, from 1 to 8, at DE. That is on the top row of a tile.
kit_repaint::
        ld a, (edge)
        neg
        add a, #TILE_BYTES
        add a, e
        ld c, a
        and #-TILE_BYTES
        ld l, a
        rrca
        add a, l
        ld l, a
        ld a, d
        rrca
        rrca
        rrca
        and #0x0F
        add a, l
        ld hl, (origin)
        add a, l
        ld l, a
        jr nc, 1$
        inc h
1$:     ld a, c
        and #TILE_BYTES - 1
        ld c, a
        add a, b
        sub #TILE_BYTES + 1
        jr c, kit_paint_cell
        inc a
        push af
        push hl
        call kit_paint_cell
        ex de, hl
        pop hl
        ld bc, #LEVEL_ROWS
        add hl, bc
        ld c, b
        pop af
        ld b, a

; From strip C of the cell at HL.
kit_paint_cell::
        ld l, (hl)
        sla c
        inc c

; Up to B strips of picture L, at DE. C is the first one's page in the index. Returns the next
; strip's place in HL.
kit_paint::
        ld h, #>BANK_OF
        ld a, (bank)
        cp (hl)
        jr nz, 2$
1$:     ld h, c
        ld a, (hl)
        inc h
        ld h, (hl)
        ld l, a
        push hl
        ex de, hl
        ld de, #ROW_BYTES
        ret
2$:     ld a, (hl)
        ld (bank), a
        out (LMPR), a
        jr 1$

        .include "scroller_sprites.inc"

place:  .dw 0x8000              ; of the view, in steps; at first far from any
column: .dw 0
origin: .dw 0
edge:   .db 0
sprites: .dw SPRITE_LISTS
next_damage: .dw DAMAGE
is_all_damaged: .db 0
bank:   .db 0
status: .db 0
own_a:  .db 0
game_pages: .db 0
game_stack: .dw 0
own_stack: .dw 0
borrowed_stack: .dw 0

        .org SPRITE_LISTS
        .db END_OF_LIST
        .org STACK - 1
        .db 0
