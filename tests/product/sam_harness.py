"""Builds SAM Coupé programs, and runs them with no ROM."""

from harness import ProductTest

FIELD = 119808

# It moves its own page to $0000, and shows pages 4 and 5, which are at $8000.
START = """
STATUS  equ 249
LINE    equ 249
LMPR    equ 250
HMPR    equ 251
VMPR    equ 252
        org 0
        di
        ld a, $21
        out (LMPR), a
        jp start
        org $38
        jp handler
start:  ld sp, $4000
        ld a, 4
        out (HMPR), a
        ld a, $64
        out (VMPR), a
        jp main
"""


class SamTest(ProductTest):
    program = "game.bin"

    def build(self, source, header=(), symbols=True):
        empty = "" if "handler:" in source else "\nhandler: ei\n ret"
        self.write("game.asm", START + source + empty + "\n")
        self.tool("pasmo", "game.asm", "game.bin", *(["game.sym"] if symbols else []))
        return (self.folder / "game.bin").read_bytes()

    def result(self, *options, fields=200, status=0):
        words = ("--machine", "sam", "--load", "0x8000", "--firmware", "none", *options)
        return super().result(*words, fields=fields, status=status)
