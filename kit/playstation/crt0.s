# The start: it zeroes the variables, and calls main. The loader has set the stack.
        .section .text.kit_entry, "ax"
        .globl  kit_entry
        .type   kit_entry, @function
kit_entry:
        la      $t0, kit_zeroed_start
        la      $t1, kit_zeroed_end
        beq     $t0, $t1, 2f
1:      sw      $zero, 0($t0)
        addiu   $t0, 4
        bne     $t0, $t1, 1b
2:      addiu   $sp, -16                # where main may keep its arguments
        jal     main
3:      b       3b
        .size   kit_entry, . - kit_entry
