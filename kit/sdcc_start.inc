; The part of the start-up code that the SM83 and the Z80 share: it clears the variables, gives the
; rest their first values, and runs main. It also sets the order of sdcc's areas.

        ld hl, #s__DATA
        ld bc, #l__DATA
1$:     ld a, b
        or c
        jr z, 2$
        ld (hl), #0
        inc hl
        dec bc
        jr 1$

2$:     ld hl, #s__INITIALIZED
        ld de, #s__INITIALIZER
        ld bc, #l__INITIALIZER
3$:     ld a, b
        or c
        jr z, 4$
        ld a, (de)
        ld (hl), a
        inc hl
        inc de
        dec bc
        jr 3$

4$:     call initialise_statics
        call _main
5$:     jr 5$

        .area _HOME
        .area _BASE
        .area _INITIALIZER
        .area _GSINIT
initialise_statics:
        .area _GSFINAL
        ret

        .area _DATA
        .area _INITIALIZED
        .area _BSEG
        .area _BSS
        .area _HEAP
