"""On the SAM and the Vectrex, halt-race is found, and the cure that it gives works."""

from sam_harness import SamTest
from vectrex_harness import VectrexTest

# In each, the work grows by a step a frame, so that its end moves across the interrupt.
SAM = """
main:   ei
check:  {mask}
        ld a, (flag)
        and a
        jr nz, go
        nop
        {unmask}
        halt
        jr check
go:     {unmask}
        xor a
        ld (flag), a
        ld bc, 3720
count:  equ $ - 2
        inc bc
        ld (count), bc
work:   dec bc
        ld a, b
        or c
        jr nz, work
        jr check
handler: push af
        ld a, 1
        ld (flag), a
        ex (sp), hl
        ex (sp), hl
        ex (sp), hl
        ex (sp), hl
        pop af
        ei
        ret
flag:   db 0
"""

VECTREX = """
flag    equ $C880
count   equ $C882
main:   lda #$7E / sta $CBF8 / ldx #tick / stx $CBF9 / lda #$A0 / sta <IER
        ldx #3700 / stx count / clr flag / ldd #PERIOD / std <T2LOW / andcc #$EF
check:  {mask} / tst flag / bne go / nop / cwai #$EF / bra check
go:     andcc #$EF / clr flag / ldx count / leax 1,x / stx count
work:   leax -1,x / bne work / bra check
tick:   ldd #PERIOD / std <T2LOW / inc flag / rti
"""


def races(run):
    return [each for each in run["findings"] if each["rule"] == "halt-race"]


class Sam(SamTest):
    def test_di_and_ei_close_the_race(self):
        (race,) = races(self.profile(SAM.format(mask="", unmask=""), fields=100))
        self.assertEqual(race["severity"], "error")
        self.assertIn("`di` before the check, and `ei` just before the halt", race["cure"])
        self.assertEqual(races(self.profile(SAM.format(mask="di", unmask="ei"), fields=100)), [])


class Vectrex(VectrexTest):
    def test_a_mask_before_cwai_closes_the_race(self):
        (race,) = races(self.profile(VECTREX.format(mask="nop")))
        self.assertEqual(race["severity"], "error")
        self.assertIn("cwai", race["cure"])
        self.assertEqual(races(self.profile(VECTREX.format(mask="orcc #$10"))), [])
