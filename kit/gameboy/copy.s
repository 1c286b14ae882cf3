; Copying to VRAM.
;
; A polled copy pops its source, so interrupts are disabled. It waits for mode 3 to end and stores
; eight bytes, which fit however long that was; and four more if mode 0 lasts. Between those bursts
; it looks for an interrupt that is waiting, and then gives the stack back and lets it in.

        .module copy
        .include "video.inc"

INTERRUPTS = 0x1F
GROUP = 4
BURST = 12

; These mean something only while interrupts are disabled, so a handler may copy too.
        .area _DATA
kit_copy_stack: .ds 2
kit_copy_end: .ds 2
kit_copy_yields_to: .ds 1

.macro store high, low
        ld a, low
        ld (hl+), a
        ld a, high
        ld (hl+), a
.endm

        .area _CODE
_kit_copy::
        push af
        ldhl sp, #7
        ld a, (hl-)
        ld b, a
        ld a, (hl-)
        ld c, a
        ld a, (hl-)
        ld l, (hl)
        ld h, a
        pop af
        push af
        bit DIRECT_BIT, a
        jr nz, 1$
        call kit_copy_polled
        pop af
        return 4
1$:     call kit_copy_direct
        pop af
        call _kit_check
        return 4

; Each of these copies BC bytes from HL to DE.
kit_copy_direct::
        jr 2$
1$:     ld a, (hl+)
        ld (de), a
        inc de
        dec bc
2$:     ld a, c
        and #7
        jr nz, 1$
        .rept 3
        srl b
        rr c
        .endm
        inc b
        inc c
        jr 4$
3$:
        .rept 8
        ld a, (hl+)
        ld (de), a
        inc de
        .endm
4$:     dec c
        jr nz, 3$
        dec b
        jr nz, 3$
        ret

kit_copy_polled::
        call _kit_trust_stat
        push af
        ld a, c
        and #-GROUP
        or b
        jr nz, 2$
        inc c
1$:     pop af                  ; less than a group goes a byte at a time
        dec c
        ret z
        push af
        push de
        rra
        ld a, #1
        call kit_column_polled  ; with a stride of BC, which is undone
        pop de
        inc de
        ld a, l
        sub c
        ld l, a
        jr nc, 11$
        dec h
11$:    inc hl
        jr 1$

2$:     di
        pop af
        push af
        rra
        ccf
        sbc a
        and #INTERRUPTS
        ld (kit_copy_stack), sp
        ld sp, hl
        ld hl, #0xFF00 + IE
        and (hl)
        ld (kit_copy_yields_to), a
        ld h, d
        ld l, e
        add hl, bc
        ld a, l
        ld (kit_copy_end), a
        ld a, h
        ld (kit_copy_end + 1), a
        ld h, d
        ld l, e
        jr 5$                   ; one burst at least, however often interrupts come

; SP is the source from here on, and HL the destination.
3$:     add sp, #-2
4$:     ld a, (kit_copy_yields_to)
        ld b, a
        ldh a, (IF)
        and b
        jr nz, 20$
5$:     ld a, (kit_copy_end)
        sub l
        cp #BURST
        jr c, 12$
6$:     pop bc
        pop de
7$:     ldh a, (STAT)
        and #STAT_BUSY
        jr z, 9$
        ldh a, (STAT)           ; so soon after mode 2 or 3, an odd mode is 3
        rra
        jr nc, 7$
8$:     ldh a, (STAT)
        rra
        jr c, 8$
        store b, c
        store d, e
        pop bc
        pop de
9$:     store b, c
        ld a, e
        ld (hl+), a
        ld (hl), d              ; 39 cycles after mode 3 was last read
        inc hl
        pop bc
        ldh a, (STAT)
        and #STAT_BUSY
        jr nz, 3$
        store b, c
        pop bc
        store b, c              ; 19 cycles after the read
        jr 4$

; The end is near, unless only the low bytes are close. What is left goes in groups, and the last
; steps back to be a whole one.
12$:    ld c, a
        ld a, (kit_copy_end)
        sub l
        ld a, (kit_copy_end + 1)
        sbc h
        jr nz, 6$
        or c
        jr z, 20$
13$:    cp #GROUP
        jr nc, 14$
        dec sp
        dec hl
        inc a
        jr 13$
14$:    pop bc
        pop de
15$:    ldh a, (STAT)
        and #STAT_BUSY
        jr nz, 15$
        store b, c
        store d, e
        jr 4$

; Back to the stack, and to the registers of the entry.
20$:    ld d, h
        ld e, l
        ldhl sp, #0
        ld b, h
        ld c, l
        ld sp, #kit_copy_stack
        pop hl
        ld sp, hl
        push bc
        ld hl, #kit_copy_end
        ld a, (hl+)
        sub e
        ld c, a
        ld a, (hl)
        sbc d
        ld b, a
        pop hl
        breathe
        ld a, b
        or c
        jp nz, 2$
        pop af
        ret
