; The kit from assembly. `missed` is called for each dropped field.
        .area _CODE
_main:: call _kit_start
1$:     call _kit_wait
        cp #2
        call z, missed
        ld bc, #4800
2$:     dec bc
        ld a, b
        or c
        jr nz, 2$
        jr 1$
missed:: ret
