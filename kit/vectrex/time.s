; The region, the lines, the seconds and the step. A byte is returned in B, and a word in D.

KIT_LINES_A_COUNT       equ 218         ; 256ths of a line, in a count of timer 2's high byte

kit_region:
        ldb #KIT_NO_REGION
        rts

kit_lines_per_field:
        ldd #KIT_FIELD_LINES
        rts

; A read of the timer's low byte could take the flag from the interrupt, so only the high one is
; read. If a tick is waiting, that has gone below zero, and gives a whole field or more.
kit_lines_used:
        pshs cc
        orcc #KIT_IRQ_MASK
        lda #KIT_FIELD_HIGH
        suba >KIT_T2_HIGH
        ldb kit_ticks
        puls cc
        pshs b
        ldb #KIT_LINES_A_COUNT
        mul
        ldb ,s
        sta ,s
        subb kit_seen
        lda #KIT_FIELD_LINES
        mul
        addb ,s+
        adca #0
        rts

; It costs the loop nothing, for it catches up with the fields only when it is read.
kit_seconds:
        ldd kit_fields
        subd kit_second_began+1
        tfr d,x
        lda kit_wraps
        sbca kit_second_began
        bne kit_add_second
        cmpx #KIT_FIELD_RATE
        bhs kit_add_second
        ldd kit_whole_seconds
        rts
kit_add_second:
        ldx kit_whole_seconds
        leax 1,x
        stx kit_whole_seconds
        ldd kit_second_began+1
        addd #KIT_FIELD_RATE
        std kit_second_began+1
        bcc kit_seconds
        inc kit_second_began
        bra kit_seconds

; A field is a whole step.
kit_step:
        lda kit_elapsed
        clrb
        rts
