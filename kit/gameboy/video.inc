; What the video library's assembly shares. A routine takes its access in A.
;
; The display's timing, in M-cycles at single speed: a line is mode 2 for 20, mode 3 for 43 to 74, and
; then mode 0. VRAM and the palettes are locked in mode 3, and OAM in mode 2 as well. So:
;
;   a read of STAT that gives mode 0 or 1 leaves 20 cycles for VRAM;
;   the last one that gives mode 3 leaves 40 for VRAM, and 20 for OAM.

IF = 0x0F
LCDC = 0x40
STAT = 0x41
LY = 0x44
DMA = 0x46
HDMA5 = 0x55
BCPS = 0x68
OCPS = 0x6A
IE = 0xFF

STAT_MODE = 3
STAT_BUSY = 2                   ; mode 2 or 3
MODE_VBLANK = 1
MODE_DRAWING = 3
FIRST_BLANK_LINE = 144

; The bits of an access. The five above them are the low bits of the tick that it is for.
MASKED_BIT = 0
DIRECT_BIT = 1
CHECKED_BIT = 2

; Lets waiting interrupts in, unless the access that is on top of the stack is masked. Changes AF.
.macro breathe ?done
        pop af
        push af
        rra
        jr c, done
        ei
        nop
done:
.endm

; Drops that many bytes of arguments, and returns.
.macro return bytes
        pop hl
        add sp, #bytes
        jp (hl)
.endm
