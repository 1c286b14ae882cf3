; What every guest program starts with: the vectors, register names and a few helpers.
; The guest defines `main`, and any of the handlers `on_vblank`, `on_stat` and `on_timer`.

P1 = 0x00
DIV = 0x04
TMA = 0x06
TAC = 0x07
IF = 0x0F
LCDC = 0x40
STAT = 0x41
SCX = 0x43
LY = 0x44
LYC = 0x45
DMA = 0x46
BGP = 0x47
KEY1 = 0x4D
VBK = 0x4F
HDMA1 = 0x51
HDMA3 = 0x53
HDMA5 = 0x55
BCPS = 0x68
BCPD = 0x69
SVBK = 0x70
IE = 0xFF

flag = 0xC000
count = 0xC001
seed = 0xC002
ticks = 0xC003
seen = 0xC004
scratch = 0xC010

.macro out register, value
        ld a, #value
        ldh (register), a
.endm

.macro enable interrupts
        out IE, interrupts
        out IF, 0
        ei
.endm

; Takes `lines` x 114 M-cycles, near enough: 154 lines are a field.
.macro work lines
        ld bc, #lines
        call burn
.endm

.macro until_line line, ?again
again:  ldh a, (LY)
        cp #line
        jr nz, again
.endm

.macro until_flag ?again
again:  ld a, (flag)
        or a
        jr z, again
        xor a
        ld (flag), a
.endm

.macro until_unlocked ?again
again:  ldh a, (STAT)
        and #2
        jr nz, again
.endm

        .area _HEADER (ABS)
        .org 0x40
        jp on_vblank
        .org 0x48
        jp on_stat
        .org 0x50
        jp on_timer
        .org 0x100
        jp 0x150
        .org 0x150
        ld sp, #0xD000
        ld hl, #flag
        xor a
1$:     ld (hl+), a
        bit 5, l
        jr z, 1$
        jp main

        .area _CODE
burn::  ld a, #26
1$:     dec a
        jr nz, 1$
        nop
        nop
        dec bc
        ld a, b
        or c
        jr nz, burn
        ret

; A VBlank handler that sets the flag and counts.
tick::  push af
        ld a, (ticks)
        inc a
        ld (ticks), a
        ld a, #1
        ld (flag), a
        pop af
        reti

; How often these are called is what the program itself counts.
passed:: ret
missed:: ret

; Sets Z once in a hundred calls.
every_hundredth::
        ld a, (count)
        inc a
        cp #100
        jr nz, 1$
        xor a
1$:     ld (count), a
        ret

; Calls `missed` for each tick beyond one since it was last called.
count_missed::
        ld a, (seen)
        ld b, a
        ld a, (ticks)
        ld (seen), a
        sub b
1$:     cp #2
        ret c
        call missed
        dec a
        jr 1$

; Z is clear while start is down.
start_is_down::
        out P1, 0x10
        ldh a, (P1)
        cpl
        and #8
        ret
