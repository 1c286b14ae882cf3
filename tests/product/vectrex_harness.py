"""Builds Vectrex cartridges with asm80, and runs them with no BIOS."""

from harness import ROOT, ProductTest

FIELD = 30000
ASM80 = ROOT / "node_modules" / "asm80" / "asm80.js"

# The names are offsets in the VIA's page, where DP starts. asm80 takes any address below $100 for a
# direct one, so the code starts above that.
HEADER = """
PORTB   equ $00
PORTA   equ $01
DDRB    equ $02
DDRA    equ $03
SCALE   equ $04
T1HIGH  equ $05
T2LOW   equ $08
SHIFT   equ $0A
ACR     equ $0B
PCR     equ $0C
IFR     equ $0D
IER     equ $0E
        org 0
        fcc "g GCE 2024"
        fcb $80
        fdb $FD0D
        fcb $F8, $50, $20, $D0
        fcc "TEST"
        fcb $80, 0
        jmp main
        org $100
"""

# Waits for timer 2, and starts it again with PERIOD, whose low byte goes first.
WAIT = """
wait_frame:
        lda #$20
poll:   bita <IFR
        beq poll
        ldd #PERIOD
        std <T2LOW
        rts
"""


def drawing(source, times=1):
    """A program that calls `draw` so many times a frame, with X ready to switch the mux off."""
    return f"""
main:   lda #$7F / sta <PORTA / ldd #$0401 / sta <PORTB / mul / ldb #1 / stb <PORTB
frame:  jsr wait_frame
        lda #$CC / sta <PCR / lda #$CE / sta <PCR
        ldy #{times}
again:  ldx #$0114
        jsr draw
        lda #1 / sta >$C880 / mul / ldb #1 / stb <PORTB
        leay -1,y
        bne again
        bra frame
draw:   {source}
        rts
"""


def square(scale, before=""):
    """Four vectors that wait for no timer: each changes port A 12 cycles after the last began."""
    side = "ldd ,u++ / sta <PORTA / clr <PORTB / nop / inc <PORTB / stb <PORTA / clr <T1HIGH"
    return drawing(
        f"""lda #{scale} / sta <SCALE / ldu #sides / clra / {before} / lda #$FF / sta <SHIFT
        {side} / {side} / {side} / {side}
        ldd ,u++ / sta <PORTA / mul / clr <SHIFT / rts
sides:  fcb 127, 0, 0, 127, 129, 0, 0, 129, 0, 0"""
    )


class VectrexTest(ProductTest):
    program = "game.bin"
    firmware = "none"

    def assemble(self, source, name="game"):
        """All 64 KiB, with a listing beside it. A slash parts instructions on one line."""
        source = source.replace(" / ", "\n ")
        self.tool(
            "node", ASM80, "-m", "M6809", "-t", "bin", self.write(f"{name}.a09", source + "\n")
        )
        return (self.folder / f"{name}.bin").read_bytes()

    def build(self, source, header=(), symbols=True, period=FIELD):
        swapped = period % 256 * 256 + period // 256
        image = self.assemble(f"PERIOD equ {swapped}\n{HEADER}{source}\n{WAIT}")
        self.write("game.bin", image.rstrip(b"\0"))
        if not symbols:
            (self.folder / "game.lst").unlink()
        return image

    def result(self, *options, fields=60, status=0):
        return super().result("--firmware", self.firmware, *options, fields=fields, status=status)
