; The chain's interrupt, for cc65.
;
; A chain is a page of code, with a piece for each link: it calls the handler, loads the next line and
; the next piece's address, and jumps to a tail here. The page's first piece is the tick's. There are two
; pages, so one is written while the other runs. That piece opens with a branch to a change of page, and
; one store turns the branch on or off: nothing here disables interrupts once the chain has started.

        .import _kit_ticks, popax
        .importzp sp, ptr1, ptr2, ptr3, tmp1, tmp2, tmp3, tmp4
        .export _kit_install_chain, _kit_unmap_kernal
        .export kit_chain_interrupt, kit_chain_kernal_interrupt, kit_call_saving

PROCESSOR_PORT = $01
VIC_CONTROL = $D011
VIC_RASTER = $D012
VIC_REQUESTS = $D019
CIA1_INTERRUPTS = $DC0D
KERNAL_IRQ_VECTOR = $0314
NMI_VECTOR = $FFFA
IRQ_VECTOR = $FFFE
KERNAL_SERVICE = $EA31

RASTER_INTERRUPT = 1
OTHER_VIC_INTERRUPTS = $0E
RAM_AND_CHIPS = $35
TICK_LINE = 251

OP_JSR = $20
OP_JMP = $4C
OP_LDY = $A0
OP_LDX = $A2
OP_LDA = $A9
OP_BNE = $D0
OP_INC = $EE
OP_BEQ = $F0

; Where the tick's piece is. Each piece is entered with Z clear.
TICK_PIECE = 3

; The zero page that cc65's code changes, from `sp` on. A function saves the register variables itself.
ZERO_PAGE_BYTES = 20
HANDLERS_STACK_BYTES = 96

.macro point vector, handler
        lda #<(handler)
        sta vector
        lda #>(handler)
        sta vector + 1
.endmacro

        .bss
kit_pages: .res 3 * 256 - 1     ; two whole pages lie somewhere in this
FIRST_PAGE = >(kit_pages + 255)
kit_saved_zero_page: .res ZERO_PAGE_BYTES
kit_handlers_stack: .res HANDLERS_STACK_BYTES
kit_newest_page: .res 1

        .code
; From $0314. The KERNAL has pushed the registers, and its timer is its own to serve.
kit_chain_kernal_interrupt:
        lda #RASTER_INTERRUPT
        and VIC_REQUESTS
        beq @other
        pla
        sta kit_saved_y
        pla
        sta kit_saved_x
        pla
        sta kit_saved_a
        jmp kit_late
@other: lda #OTHER_VIC_INTERRUPTS
        sta VIC_REQUESTS
        jmp KERNAL_SERVICE

; From $FFFE.
kit_chain_interrupt:
        sta kit_saved_a
        stx kit_saved_x
        sty kit_saved_y
        lda #RASTER_INTERRUPT
        and VIC_REQUESTS
        beq kit_unknown
kit_take:
        sta VIC_REQUESTS
kit_next_piece:
        jmp a:TICK_PIECE
kit_piece = kit_next_piece + 1

kit_unknown:
        lda #OTHER_VIC_INTERRUPTS
        sta VIC_REQUESTS
        bit CIA1_INTERRUPTS
        jmp kit_leave

; A is the next line, X the next piece, and Y the line before this link's. If the beam is past the next
; line, or has wrapped, that link runs now. If it is on it, the VIC-II raises the request itself.
kit_tail:
        sta VIC_RASTER
        stx kit_piece
        cmp VIC_RASTER
        bcc kit_late
        cpy VIC_RASTER
        bcc kit_leave
kit_late:
        lda #RASTER_INTERRUPT
        bne kit_take

; The same after the tick, when the beam should still be short of line 0.
kit_tick_tail:
        sta VIC_RASTER
        stx kit_piece
        ldx VIC_RASTER
        cpx #TICK_LINE
        bcc kit_wrapped
kit_leave:
        lda #0
kit_saved_a = * - 1
        ldx #0
kit_saved_x = * - 1
        ldy #0
kit_saved_y = * - 1
kit_return:
        rti

; Bit 8 is read on both sides of the low byte, so that neither of its changes misleads.
kit_wrapped:
        bit VIC_CONTROL
        bmi kit_leave
        cmp VIC_RASTER
        bcs kit_leave
        bit VIC_CONTROL
        bmi kit_leave
        bpl kit_late

; A tick's piece jumps here when the other page is ready.
kit_change_page:
        lda kit_newest_page
        sta kit_piece + 1
        jmp kit_next_piece

; Calls the handler at A and X, with a zero page and a C stack of its own.
kit_call_saving:
        sta @call + 1
        stx @call + 2
        cld
        .repeat ZERO_PAGE_BYTES, index
        lda sp + index
        sta kit_saved_zero_page + index
        .endrepeat
        point sp, kit_handlers_stack + HANDLERS_STACK_BYTES
@call:  jsr a:0
        .repeat ZERO_PAGE_BYTES, index
        lda kit_saved_zero_page + index
        sta sp + index
        .endrepeat
        rts

; Writing a page. Y is the place in it.

PAGE = ptr1
LINK = ptr2
LINKS_LEFT = tmp1
OWN_LINE = tmp2
NEXT_LINE = tmp3
PLACE = tmp4
HANDLER = ptr3

.struct kit_link
        line .byte
        handler .word
        is_fast .byte
.endstruct

.macro emit value
        lda value
        sta (PAGE), y
        iny
.endmacro

.macro emit_instruction opcode, address
        emit #opcode
        emit #<address
        emit #>address
.endmacro

_kit_install_chain:
        sta LINKS_LEFT
        jsr kit_open_page
        jsr popax               ; the links
        pha
        txa
        pha
        jsr popax               ; the tick's, if it is not null
        sta LINK
        stx LINK + 1
        ldy PLACE
        txa
        beq @links
        jsr kit_write_call
@links: pla
        sta LINK + 1
        pla
        sta LINK
@next:  dec LINKS_LEFT
        bmi kit_close_page
        ldx #0
        lda (LINK, x)
        jsr kit_end_piece
        jsr kit_write_call
        lda LINK
        clc
        adc #.sizeof(kit_link)
        sta LINK
        bcc @next
        inc LINK + 1
        bne @next

; Has the next tick start the new page. The first time, the chain takes the vectors.
kit_close_page:
        lda #TICK_LINE
        jsr kit_end_piece
        lda #OP_BNE
        ldx kit_piece + 1
        bne kit_set_branch
        lda kit_newest_page
        sta kit_piece + 1
        php
        sei
        point KERNAL_IRQ_VECTOR, kit_chain_kernal_interrupt
        point IRQ_VECTOR, kit_chain_interrupt
        plp
        rts

; Gives the branch of page X the opcode in A.
kit_set_branch:
        stx PAGE + 1
        ldy #TICK_PIECE
        sta (PAGE), y
        rts

; Forgets a change that has not happened yet, and then starts the page that is not running.
kit_open_page:
        lda #0
        sta PAGE
        ldx kit_piece + 1
        beq @first
        lda #OP_BEQ
        jsr kit_set_branch
@first: ldx #FIRST_PAGE
        cpx kit_piece + 1
        bne @found
        inx
@found: stx kit_newest_page
        stx PAGE + 1
        lda #TICK_LINE
        sta OWN_LINE
        ldy #0
        emit_instruction OP_JMP, kit_change_page
        emit #OP_BEQ
        emit #<-(TICK_PIECE + 2)
        emit_instruction OP_INC, _kit_ticks
        sty PLACE
        rts

; Ends a piece, which goes on to line A: to the tick's piece, or else to the one that follows.
kit_end_piece:
        sta NEXT_LINE
        emit #OP_LDA
        emit NEXT_LINE
        ldx OWN_LINE
        cpx #TICK_LINE
        beq @next
        emit #OP_LDY
        dex
        txa
        sta (PAGE), y
        iny
@next:  emit #OP_LDX
        lda #TICK_PIECE
        ldx NEXT_LINE
        cpx #TICK_LINE
        beq @last
        tya
        adc #4                  ; the carry is clear
@last:  sta (PAGE), y
        iny
        lda OWN_LINE
        stx OWN_LINE
        cmp #TICK_LINE
        beq @tick
        emit_instruction OP_JMP, kit_tail
        rts
@tick:  emit_instruction OP_JMP, kit_tick_tail
        rts

; Writes the call of LINK's handler.
kit_write_call:
        sty PLACE
        ldy #kit_link::handler
        lda (LINK), y
        sta HANDLER
        iny
        lda (LINK), y
        sta HANDLER + 1
        ldy #kit_link::is_fast
        lda (LINK), y
        ldy PLACE
        tax
        beq @saving
        emit #OP_JSR
        emit HANDLER
        emit HANDLER + 1
        rts
@saving:
        emit #OP_LDA
        emit HANDLER
        emit #OP_LDX
        emit HANDLER + 1
        emit_instruction OP_JSR, kit_call_saving
        rts

; RESTORE then does nothing.
_kit_unmap_kernal:
        point NMI_VECTOR, kit_return
        lda #RAM_AND_CHIPS
        sta PROCESSOR_PORT
        rts
