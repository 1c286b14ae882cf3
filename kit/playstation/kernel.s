# The kernel's calls that the kit uses. hardware.h declares them.
        .set    noreorder

        .macro  routine name
        .section .text.\name, "ax"
        .balign 4
        .globl  \name
        .type   \name, @function
        .size   \name, 16
\name:
        .endm

        .macro  table_call name, table, number
        routine \name
        li      $t2, \table
        li      $t1, \number
        jr      $t2
        nop
        .endm

        .macro  system_call name, number
        routine \name
        li      $a0, \number
        syscall
        jr      $ra
        nop
        .endm

        system_call kit_enter_critical_section, 1
        system_call kit_exit_critical_section, 2
        table_call kit_init_pad, 0xB0, 0x12
        table_call kit_start_reading_pads, 0xB0, 0x13
        table_call kit_open, 0xB0, 0x32
        table_call kit_read, 0xB0, 0x34
        table_call kit_close, 0xB0, 0x36
        table_call kit_change_clear_pad, 0xB0, 0x5B
        table_call kit_enqueue_handler, 0xC0, 0x02
        table_call kit_change_clear_counter, 0xC0, 0x0A
