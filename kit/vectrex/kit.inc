; The kit's constants and variables on the Vectrex. It makes no bytes, and comes before the game.
; KIT_RAM is where the variables start. docs/kit-vectrex.md is the manual.
;
; Every file here keeps to what asm80 and lwasm both take. asm80 knows no case in a name.

; The 6522's registers, which are in the direct page.
KIT_VIA_PAGE            equ $D0
KIT_PORT_B              equ $D000
KIT_PORT_A              equ $D001       ; the DAC
KIT_SCALE               equ $D004
KIT_RAMP                equ $D005       ; timer 1's high byte: a store starts the ramp
KIT_SCALE_LATCH         equ $D006
KIT_T2_LOW              equ $D008
KIT_T2_HIGH             equ $D009
KIT_SHIFT               equ $D00A       ; $FF lights the beam, and 0 blanks it
KIT_PCR                 equ $D00C
KIT_IFR                 equ $D00D
KIT_IER                 equ $D00E

KIT_MUX_OFF             equ $01         ; port B; 0 connects the DAC to Y
KIT_MUX_OFFSET          equ $02
KIT_MUX_Z               equ $04
KIT_ZEROED              equ $CC         ; the PCR
KIT_RELEASED            equ $CE
KIT_RAMP_FLAG           equ $40         ; the IFR
KIT_IRQ_MASK            equ $10         ; CC

KIT_FIELD_HIGH          equ $75         ; a field is 30,000 cycles
KIT_FIELD_LOW           equ $30
KIT_FIELD_LINES         equ 100         ; there is no raster: a line is 300 cycles
KIT_FIELD_RATE          equ 50

KIT_RUN_ON              equ 0
KIT_HOLD                equ 1
KIT_NO_REGION           equ 2
KIT_WHOLE_STEP          equ 256

; The bar's colours are brightnesses.
KIT_WHITE               equ 127
KIT_YELLOW              equ 109
KIT_GREEN               equ 91
KIT_RED                 equ 73
KIT_BLUE                equ 55

kit_ticks               equ KIT_RAM
kit_seen                equ KIT_RAM+1   ; the loop's copy of kit_ticks
kit_pace                equ KIT_RAM+2
kit_policy              equ KIT_RAM+3
kit_is_running          equ KIT_RAM+4
kit_elapsed             equ KIT_RAM+5
kit_wraps               equ KIT_RAM+6   ; of kit_fields
kit_fields              equ KIT_RAM+7
kit_frames              equ KIT_RAM+9
kit_dropped             equ KIT_RAM+11
kit_second_began        equ KIT_RAM+13  ; in fields, three bytes
kit_whole_seconds       equ KIT_RAM+16

; The instruments' variables. A release leaves their room unused, so that the game's do not move.
KIT_BAR_PARTS           equ 8
KIT_PART_BYTES          equ 3           ; the line that it starts on, and its colour
kit_first_line          equ KIT_RAM+18  ; of this frame, if the last ran on into it
kit_most_lines          equ KIT_RAM+20
kit_shown_dropped       equ KIT_RAM+22
kit_bar_drawn           equ KIT_RAM+24  ; lines
kit_bar_count           equ KIT_RAM+26
kit_status:             equ KIT_RAM+27  ; 19 characters and a zero; empty while it is off
kit_bar_list            equ KIT_RAM+47
KIT_RAM_BYTES           equ 47+KIT_BAR_PARTS*KIT_PART_BYTES

KIT_FREE_RAM            equ KIT_RAM+KIT_RAM_BYTES
