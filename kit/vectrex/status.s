; The status line: frames, dropped, and the load in percent of the budget.
;
; It is five rows of dashes from the shift register, which is quicker than its letters' vectors.

KIT_FRAMES_COLUMN       equ 1
KIT_DROPPED_COLUMN      equ 8
KIT_LOAD_COLUMN         equ 15
KIT_LOAD_FRAMES         equ 8           ; it shows the worst of these
KIT_DIGIT_0             equ $30
KIT_DIGIT_9             equ $39
KIT_FIRST_GLYPH         equ $20
KIT_GLYPHS              equ 45          ; from the blank to L
KIT_GLYPH_ROWS          equ 5
KIT_TEXT_LEFT           equ 256-54
KIT_TEXT_SPEED          equ 48
KIT_ROW_SCALE           equ 359-256     ; and 256 more: 360 cycles at that speed...
KIT_RETURN_SCALE        equ 179         ; ...are undone by 180 at -96
KIT_RETURN_VECTOR       equ $FFA0

kit_show_status:
        pshs u
        ldx #kit_first_status
        ldu #kit_status
kit_copy_status:
        lda ,x+
        sta ,u+
        bne kit_copy_status
        clr kit_shown_dropped
        clr kit_shown_dropped+1
        puls u,pc

kit_draw_status:
        pshs u
        ldd kit_frames
        ldx #kit_status+KIT_FRAMES_COLUMN
        bsr kit_put_count
        ldd kit_dropped
        cmpd kit_shown_dropped
        beq kit_dropped_is_put
        std kit_shown_dropped
        ldx #kit_status+KIT_DROPPED_COLUMN
        bsr kit_put_count
kit_dropped_is_put:
        lda kit_frames+1
        anda #KIT_LOAD_FRAMES-1
        bne kit_load_is_put
        bsr kit_put_load
kit_load_is_put:
        jsr kit_draw_text
        puls u,pc

kit_put_count:
        ldu #kit_tens
; Spells D at X. U is a list of what each digit is worth, and a zero.
kit_put_digits:
        pshs a
        lda #KIT_DIGIT_0-1
        sta ,x
        puls a
kit_count_digit:
        inc ,x
        subd ,u
        bcc kit_count_digit
        addd ,u++
        leax 1,x
        tst ,u
        bne kit_put_digits
        tst 1,u
        bne kit_put_digits
        rts

; A line is a percent of a field, so a digit of the load is worth the pace times as many.
kit_put_load:
        ldx #0
        clra
        ldb kit_pace
        beq kit_load_is_spelled
        pshs d,x
        lda #10
        mul
        pshs d
        lda #100
        ldb kit_pace
        mul
        pshs d
        ldd kit_most_lines
        stx kit_most_lines
        ldx #kit_status+KIT_LOAD_COLUMN
        leau ,s
        bsr kit_put_digits
        leas 8,s
        ldd #KIT_DIGIT_9*256+KIT_DIGIT_9
        cmpa -3,x
        bhs kit_load_is_spelled
        sta -3,x
        std -2,x
kit_load_is_spelled:
        rts

kit_draw_text:
        ldb #KIT_YELLOW
        jsr kit_brightness
        ldd #KIT_EDGE_TOP*256+KIT_TEXT_LEFT
        jsr kit_move_to_edge
        ldx #kit_font-KIT_FIRST_GLYPH
kit_draw_row:
        ; The tick would tear a row. It loses nothing by waiting.
        pshs cc
        orcc #KIT_IRQ_MASK
        ldd #KIT_ROW_SCALE
        stb <KIT_SCALE
        sta <KIT_PORT_A
        sta <KIT_PORT_B
        ldu #kit_status
        ldd #KIT_MUX_OFF*256+KIT_TEXT_SPEED
        std <KIT_PORT_B
        sta <KIT_RAMP
        lda ,u+
kit_draw_glyph:                         ; 18 cycles, as the shift register needs
        lda a,x
        sta <KIT_SHIFT
        lda ,u+
        bne kit_draw_glyph
        puls cc
        jsr kit_end_move
        leax KIT_GLYPHS,x
        cmpx #kit_font-KIT_FIRST_GLYPH+KIT_GLYPH_ROWS*KIT_GLYPHS
        beq kit_text_is_drawn
        ldb #KIT_RETURN_SCALE
        stb <KIT_SCALE
        ldd #KIT_RETURN_VECTOR
        jsr kit_move
        bra kit_draw_row
kit_text_is_drawn:
        rts

kit_tens:
        fdb 10000,1000,100,10,1,0
kit_first_status:
        fcc "F00000 D00000 L000%"
        fcb 0

; For each row, from the top: the signs, of which only % has dots; the digits; and up to D, F and L.
kit_font:
        fcb 0,0,0,0,0,$88,0,0,0,0,0,0,0,0,0,0
        fcb $F8,$20,$F8,$F8,$88,$F8,$F8,$F8,$F8,$F8
        fcb 0,0,0,0,0,0,0,0,0,0,$F0,0,$F8,0,0,0,0,0,$80
        fcb 0,0,0,0,0,$08,0,0,0,0,0,0,0,0,0,0
        fcb $88,$E0,$08,$08,$88,$80,$80,$08,$88,$88
        fcb 0,0,0,0,0,0,0,0,0,0,$88,0,$80,0,0,0,0,0,$80
        fcb 0,0,0,0,0,$20,0,0,0,0,0,0,0,0,0,0
        fcb $88,$20,$F8,$38,$F8,$F8,$F8,$08,$F8,$F8
        fcb 0,0,0,0,0,0,0,0,0,0,$88,0,$E0,0,0,0,0,0,$80
        fcb 0,0,0,0,0,$80,0,0,0,0,0,0,0,0,0,0
        fcb $88,$20,$80,$08,$08,$08,$88,$20,$88,$08
        fcb 0,0,0,0,0,0,0,0,0,0,$88,0,$80,0,0,0,0,0,$80
        fcb 0,0,0,0,0,$88,0,0,0,0,0,0,0,0,0,0
        fcb $F8,$F8,$F8,$F8,$08,$F8,$F8,$20,$F8,$F8
        fcb 0,0,0,0,0,0,0,0,0,0,$F0,0,$80,0,0,0,0,0,$F8
