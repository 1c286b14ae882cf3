; asm80's macros in a release. They are a file apart, for its conditions do not nest.

.macro KIT_WAIT
        jsr kit_wait
.endm

.macro KIT_BAR
.endm

.macro KIT_STATUS
.endm

.macro KIT_ZONE
.endm

.macro KIT_ZONE_END
.endm
