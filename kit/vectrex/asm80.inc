; The instruments, as asm80's macros.

.macro KIT_WAIT
        jsr kit_end_zone
        jsr kit_measured_wait
.endm

.macro KIT_BAR
        ldb #%%1
        jsr kit_bar
.endm

.macro KIT_STATUS
        jsr kit_show_status
.endm

.macro KIT_ZONE
        bsr %%M_marker
        lbra %%M_after
%%M_marker: rts
        fcb 0,0,0,0,0,0,0
        fcc "RtZone:"
        fcc %%1
        fcb 0
%%M_after:
.endm

.macro KIT_ZONE_END
        jsr kit_end_zone
.endm
