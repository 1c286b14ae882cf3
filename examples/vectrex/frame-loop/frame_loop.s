; A frame loop with its instruments. Copy this folder to start a game.
;
; The bar is dimmer while the actors move and bright while they are drawn, and is as long as the
; frame's work. The status line counts frames and dropped fields, and gives the load. ACTORS, which
; the Makefile sets, fills about half of a field.

places          equ KIT_FREE_RAM        ; a word for each actor, whose high byte is its X
places_end      equ places+2*ACTORS
ROW_HEIGHT      equ 200/ACTORS

        fcc "g GCE 2027"
        fcb $80
        fdb $FD0D                       ; the title's tune, which is in the BIOS
        fcb $F8,$50,$20,$C0             ; the title's size and place
        fcc "FRAME LOOP"
        fcb $80,0

main:
        jsr kit_start
        bsr place_actors
        KIT_STATUS
play:
        KIT_WAIT

        KIT_ZONE "move"
        KIT_BAR KIT_BLUE
        jsr move_actors

        KIT_ZONE "draw"
        KIT_BAR KIT_WHITE
        jsr draw_actors
        lbra play

place_actors:
        ldx #places
        ldd #0
place_next:
        std ,x++
        addd #$9E37
        cmpx #places_end
        bne place_next
        rts

; The step makes them move at one speed, however many fields are dropped.
move_actors:
        jsr kit_step
        pshs d
        ldx #places
move_next:
        ldd ,x
        addd ,s
        std ,x++
        cmpx #places_end
        bne move_next
        puls d,pc

draw_actors:
        ldb #95
        jsr kit_brightness
        ldu #places
        lda #100
        pshs a
draw_next:
        jsr kit_zero
        ldb #105
        stb <KIT_SCALE
        lda ,s
        suba #ROW_HEIGHT
        sta ,s
        ldb ,u++
        jsr kit_move
        ldb #10
        stb <KIT_SCALE
        ldx #dart
        jsr kit_draw_list
        cmpu #places_end
        bne draw_next
        puls a,pc

; Draw, up, right
dart:
        fcb $FF,40,-110
        fcb $FF,-40,30
        fcb $FF,-40,-30
        fcb $FF,40,110
        fcb 1
