; The instruments, as lwasm's macros.

KIT_WAIT macro
        ifeq KIT_RELEASE
        jsr kit_end_zone
        jsr kit_measured_wait
        else
        jsr kit_wait
        endc
        endm

KIT_BAR macro
        ifeq KIT_RELEASE
        ldb #\1
        jsr kit_bar
        endc
        endm

KIT_STATUS macro
        ifeq KIT_RELEASE
        jsr kit_show_status
        endc
        endm

KIT_ZONE macro
        ifeq KIT_RELEASE
        bsr marker@
        lbra after@
marker@ rts
        fcb 0,0,0,0,0,0,0
        fcc "RtZone:"
        fcc \1
        fcb 0
after@
        endc
        endm

KIT_ZONE_END macro
        ifeq KIT_RELEASE
        jsr kit_end_zone
        endc
        endm
