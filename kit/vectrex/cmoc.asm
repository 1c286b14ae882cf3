; The kit as a module for CMOC: its names with an underscore, and its arguments from the stack.

kit_export macro
_\1     equ \1
        export _\1
        endm

        section bss
KIT_RAM rmb KIT_RAM_BYTES
        include "kit.inc"

        kit_export kit_ticks
        kit_export kit_pace
        kit_export kit_policy
        kit_export kit_is_running
        kit_export kit_elapsed
        kit_export kit_fields
        kit_export kit_frames
        kit_export kit_dropped
        endsection

        section code
        include "loop.s"
        include "time.s"
        include "draw.s"

        kit_export kit_start
        kit_export kit_wait
        kit_export kit_zero
        kit_export kit_end_move
        kit_export kit_region
        kit_export kit_lines_per_field
        kit_export kit_lines_used
        kit_export kit_seconds
        kit_export kit_step

; An argument is a word, whatever its type.
kit_export_vector macro
        export _\1
_\1     lda 3,s
        ldb 5,s
        jmp \1
        endm

        kit_export_vector kit_move
        kit_export_vector kit_begin_move
        kit_export_vector kit_line

        export _kit_brightness
_kit_brightness
        ldb 3,s
        jmp kit_brightness

        export _kit_draw_list
_kit_draw_list
        ldx 2,s
        jmp kit_draw_list

        ifndef KIT_RELEASE
        include "bar.s"
        include "status.s"

        kit_export kit_measured_wait
        kit_export kit_show_status
        kit_export kit_end_zone

        export _kit_bar
_kit_bar
        ldb 3,s
        jmp kit_bar
        endsection

        section bss
        export _kit_bar_is_on
_kit_bar_is_on rmb 1                    ; KIT_BAR sets it, and only other machines look
        endc
        endsection
