"""Handlers that become the main program, again and again."""

from harness import FIELD, ProductTest, calls

# Every 200 fields VBlank starts the game afresh, as at the end of a life.
SOURCE = """
    on_vblank::
            push af
            ld a, (count)
            inc a
            ld (count), a
            cp #200
            jr z, restart
            pop af
            jp tick
    restart::
            work 20
            xor a
            ld (count), a
            ld sp, #0xD000
    main::  call passed
            enable 1
    1$:     halt
            nop
            call update
            jr 1$
    update:: work 30
            ret"""


class Takeovers(ProductTest):
    def test_each_counts_as_the_main_program_from_its_interrupt_on(self):
        run = self.profile(SOURCE, fields=1900)
        self.assertEqual(calls(run, "passed"), 10)
        (vblank,) = run["interrupts"]
        self.assertEqual(vblank["count"], 1899 - 9)
        self.assertLess(run["time"]["interrupts"], 1900 * FIELD // 250)

    def test_going_back_to_a_checkpoint_gives_what_starting_over_does(self):
        """With --watch there are no checkpoints."""
        self.build(SOURCE)
        (plain,) = self.result(fields=1900)["runs"]
        (watched,) = self.result("--watch", "$C001", fields=1900)["runs"]
        differing = {key for key in {*plain, *watched} if plain.get(key) != watched.get(key)}
        self.assertEqual(differing, {"watched"})
