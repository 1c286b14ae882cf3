; The tick and the frame wait, and the two moves that the wait needs.
;
; Timer 2's interrupt owns kit_ticks, and the loop owns kit_seen. Neither writes the other's byte,
; and their difference is taken in eight bits, so no tick is lost to a race or a wrap.

KIT_IRQ_VECTOR          equ $CBF9       ; every BIOS sends the interrupt to the byte before it
KIT_JMP_OPCODE          equ $7E
KIT_ENABLE_T2           equ $A0
KIT_RESTART_CYCLES      equ 13          ; that kit_tick and the timer take to start again

kit_start:
        orcc #KIT_IRQ_MASK
        ldx #KIT_FREE_RAM
kit_clear_next:
        clr ,-x
        cmpx #KIT_RAM
        bne kit_clear_next
        inc kit_pace
        ldd #KIT_JMP_OPCODE*256+KIT_ENABLE_T2
        sta KIT_IRQ_VECTOR-1
        stb >KIT_IER
        ldx #kit_tick
        stx KIT_IRQ_VECTOR
        ldx #KIT_FIELD_LOW*256+KIT_FIELD_HIGH
        stx >KIT_T2_LOW
        andcc #255-KIT_IRQ_MASK
kit_take_page:
        lda #KIT_VIA_PAGE
        tfr a,dp
        rts

; The timer has gone on counting down from zero. Adding a field to it takes out the time that the
; interrupt had to wait, so the ticks are exactly a field apart. DP may be anything.
kit_tick:
        ldd >KIT_T2_LOW
        deca                            ; the low byte was read a cycle before the high
        adda #KIT_FIELD_LOW-KIT_RESTART_CYCLES
        adcb #KIT_FIELD_HIGH
        std >KIT_T2_LOW
        inc kit_ticks
        rti

; Returns kit_elapsed in B, with the beam zeroed.
kit_wait:
        bsr kit_take_page
        ; A loop that is held, or comes out of a pause, needs a tick that has not come yet. Only
        ; for one that is neither is the policy less than kit_is_running.
        lda kit_policy
        cmpa kit_is_running
        blo kit_wait_for_pace
        ldb kit_ticks
        subb kit_seen
        incb
        cmpb kit_pace
        bhs kit_wait_for_due
kit_wait_for_pace:
        ldb kit_pace
kit_wait_for_due:
        pshs b
kit_poll_ticks:
        ldb kit_ticks
        subb kit_seen
        cmpb ,s
        blo kit_poll_ticks
        stb kit_elapsed
        stb ,s
        clra
        addd kit_fields
        std kit_fields
        bcc kit_catch_up
        inc kit_wraps
kit_catch_up:
        puls b
        addb kit_seen
        stb kit_seen
        ldx kit_frames
        leax 1,x
        stx kit_frames
        ldb kit_elapsed
        tst kit_is_running
        bne kit_count_dropped
        inc kit_is_running
        ldb kit_pace
        stb kit_elapsed
kit_count_dropped:
        subb kit_pace
        ldx kit_dropped
        abx
        stx kit_dropped
        ; A dark sweep to two far corners. Without such a swing in each frame, a console's spot
        ; killer takes a small picture for a stuck beam, and turns it off.
        ldb #255
        stb <KIT_SCALE
        ldd #$7F7F
        bsr kit_move
        bsr kit_zero
        ldd #$8080
        bsr kit_move
        bsr kit_zero
        ldb kit_elapsed
        rts

; Sends the beam to the centre, where it stays until a move, and renews the zero offset meanwhile.
kit_zero:
        ldd #(KIT_MUX_OFFSET+KIT_MUX_OFF)*256+KIT_ZEROED
        stb <KIT_PCR
        clrb
        std <KIT_PORT_B
        deca
        sta <KIT_PORT_B
        ldb #KIT_MUX_OFF
        tfr a,a                         ; the hold charges for 12 cycles
        stb <KIT_PORT_B
        rts

; Moves the dark beam up by A and right by B.
kit_move:
        bsr kit_begin_move
kit_end_move:
        lda #KIT_RAMP_FLAG
kit_poll_move:
        bita <KIT_IFR
        beq kit_poll_move
        rts

; The same, but returns while the beam is on its way. Leave the VIA alone until kit_end_move.
kit_begin_move:
        sta <KIT_PORT_A
        clr <KIT_PORT_B
        lda #KIT_RELEASED
        sta <KIT_PCR
        lda #KIT_MUX_OFF
        std <KIT_PORT_B
        clra
        sta <KIT_RAMP
        rts
