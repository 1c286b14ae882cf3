; The wait of a build with instruments, and the budget bar.
;
; The beam is the game's while it works. So kit_bar only notes the time, and the wait draws the bar:
; a stroke down the left edge, at one speed, for as many cycles as the frame has taken lines.

KIT_EDGE_SCALE          equ 159
KIT_EDGE_TOP            equ 120
KIT_EDGE_LEFT           equ 256-96
KIT_EDGE_FIELD          equ 75          ; the length of a field's bar, at that scale
KIT_BAR_DOWN            equ 256-120     ; the speed that makes it so
KIT_BAR_FIELDS          equ 3           ; that fit on the screen...
KIT_BAR_LINES           equ 320         ; ...and lines
KIT_MARK_SCALE          equ 7

kit_end_zone:
        rts
        fcb 0,0,0,0,0,0,0
        fcc "RtZone:"
        fcb 0

kit_measured_wait:
        jsr kit_take_page
        tst kit_status
        beq kit_status_is_done
        jsr kit_draw_status
kit_status_is_done:
        tst kit_bar_count
        beq kit_bar_is_done
        bsr kit_draw_bar
kit_bar_is_done:
        jsr kit_lines_used
        pshs d
        subd kit_first_line
        cmpd kit_most_lines
        bls kit_load_is_done
        tst kit_is_running
        beq kit_load_is_done
        std kit_most_lines
kit_load_is_done:
        ldb kit_seen
        pshs b
        jsr kit_wait
        ; What this frame had used beyond the fields that the wait took is the next one's start.
        ldb kit_seen
        subb ,s+
        lda #KIT_FIELD_LINES
        mul
        std kit_first_line
        puls d
        subd kit_first_line
        bcc kit_first_line_is_found
        ldd #0
kit_first_line_is_found:
        std kit_first_line
        ldb kit_elapsed
        rts

kit_draw_bar:
        pshs u
        ldb #KIT_WHITE
        jsr kit_brightness
        ; A mark where the budget ends
        lda kit_pace
        cmpa #KIT_BAR_FIELDS
        bhi kit_mark_is_done
        ldb #256-KIT_EDGE_FIELD
        mul
        addb #KIT_EDGE_TOP
        tfr b,a
        ldb #KIT_EDGE_LEFT+2
        bsr kit_move_to_edge
        ldd #KIT_MARK_SCALE*256+100
        sta <KIT_SCALE
        clra
        jsr kit_line
kit_mark_is_done:
        ldd #KIT_EDGE_TOP*256+KIT_EDGE_LEFT
        bsr kit_move_to_edge
        ldd #0
        std kit_bar_drawn
        ldu #kit_bar_list
kit_draw_part:
        ldb 2,u
        jsr kit_brightness
        leau KIT_PART_BYTES,u
        dec kit_bar_count
        beq kit_draw_last_part
        ldd ,u
        bsr kit_lengthen_bar
        bra kit_draw_part
kit_draw_last_part:
        puls u
        jsr kit_lines_used

; To line D, as kit_lines_used counts. A ramp lasts a cycle more than its scale.
kit_lengthen_bar:
        subd kit_first_line
        bcs kit_bar_is_long_enough
        cmpd #KIT_BAR_LINES
        bls kit_bar_fits
        ldd #KIT_BAR_LINES
kit_bar_fits:
        tfr d,x
        subd kit_bar_drawn
        bls kit_bar_is_long_enough
        stx kit_bar_drawn
        subd #1
        tsta
        beq kit_stroke_down
        pshs b
        ldb #255
        bsr kit_stroke_down
        puls b
kit_stroke_down:
        stb <KIT_SCALE
        ldd #KIT_BAR_DOWN*256
        jmp kit_line
kit_bar_is_long_enough:
        rts

kit_move_to_edge:
        tfr d,x
        jsr kit_zero
        ldb #KIT_EDGE_SCALE
        stb <KIT_SCALE
        tfr x,d
        jmp kit_move

; B is the colour. When the list is full, its last part goes on to the end.
kit_bar:
        lda kit_bar_count
        cmpa #KIT_BAR_PARTS
        bhs kit_bar_is_full
        inc kit_bar_count
        pshs b
        ldb #KIT_PART_BYTES
        mul
        ldx #kit_bar_list
        abx
        puls b
        stb 2,x
        jsr kit_lines_used
        std ,x
kit_bar_is_full:
        rts
