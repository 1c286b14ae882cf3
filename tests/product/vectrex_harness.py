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

# Waits for timer 2, and starts it again with PERIOD. The bytes of that are swapped, as the VIA has them.
WAIT = """
wait_frame:
        lda #$20
poll:   bita <IFR
        beq poll
        ldd #((PERIOD & 255) * 256) + (PERIOD >> 8)
        std <T2LOW
        rts
"""


class VectrexTest(ProductTest):
    program = "game.bin"
    firmware = "none"

    def assemble(self, source, name="game"):
        """All 64 KiB, with a listing beside it."""
        self.tool("node", ASM80, "-m", "M6809", "-t", "bin", self.write(f"{name}.a09", source + "\n"))
        return (self.folder / f"{name}.bin").read_bytes()

    def build(self, source, header=(), symbols=True, period=FIELD):
        image = self.assemble(f"PERIOD equ {period}\n{HEADER}{source}\n{WAIT}")
        self.write("game.bin", image.rstrip(b"\0"))
        if not symbols:
            (self.folder / "game.lst").unlink()
        return image

    def result(self, *options, fields=60, status=0):
        return super().result("--firmware", self.firmware, *options, fields=fields, status=status)
