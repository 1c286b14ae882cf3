# The marker with an empty name.
        .set    noreorder
        .text
        .globl  kit_end_zone
        .type   kit_end_zone, @function
kit_end_zone:
        jr      $ra
        nop
        .size   kit_end_zone, . - kit_end_zone
        .asciz  "RtZone:"
