"""The SAM Coupé's frames, profile and rules."""

from c64_harness import findings
from harness import calls, function
from sam_harness import FIELD, SamTest

SYNC = """
sync:   in a, (STATUS)
        and 8
        jr nz, sync
        ret
"""

# About 40 T-states for each count.
WORK = """
work:   dec bc
        ld a, b
        or c
        jr nz, work
        ret
"""

COUNTER = """
handler: push af
        ld a, (ticks)
        inc a
        ld (ticks), a
        {pad}
        pop af
        ei
        ret
ticks:  db 0
"""
ROW = "row: ld a, 1\n in a, (248)\n cp {}\n jr nz, row\n"
PAD = "ex (sp), hl\n ex (sp), hl\n" * 2

# Handlers in a linked list, and tiles copied by pop and push. A status that shows no request
# resets the list: rightly to its head, or wrongly to the first entry's handler.
SCROLLER = """
main:   ld a, 20
        out (LINE), a
        ei
frame:  ld a, (count)
        inc a
        ld (count), a
        and 63
        inc a
        ld b, a
skew:   djnz skew
        ld b, 160
tiles:  call {copy}
        djnz tiles
        jr frame
by_stack: {mask}
        ld (back + 1), sp
        ld sp, tile
        rept {words}
        pop de
        endm
        ld sp, $8100
        push de
back:   ld sp, 0
        ei
        ret
by_ldi: push bc
        ld hl, tile
        ld de, $80FE
        ldi
        ldi
        pop bc
        ret
handler: push af
        in a, (STATUS)
        push hl
        inc a
        jr nz, dispatch
        ld hl, {head}
guilty: ld (next), hl
        jr done
dispatch: ld hl, (next)
        push de
        ld e, (hl)
        inc hl
        ld d, (hl)
        inc hl
        ld a, (hl)
        inc hl
        ld h, (hl)
        ld l, a
        ld (next), hl
        ex de, hl
        pop de
        call through
done:   pop hl
        pop af
        ei
        ret
through: jp (hl)
on_line: ld a, $68
        ret
on_frame: ld hl, ticks
        inc (hl)
        ret
next:   dw first
first:  dw on_line, second
second: dw on_frame, first
ticks:  db 0
count:  db 0
        ds 32
tile:   ds 64, $55
"""


def writers(crash):
    return [link["writer"]["address"] for link in crash["trail"] if link["writer"]]


class Frames(SamTest):
    def test_drawing_every_second_field_is_a_pace(self):
        loop = "main: call sync\n ld bc, {}\n call work\n {}jr main\n"
        on_purpose = loop.format(300, "call sync\n ld bc, 9\n call work\n ") + SYNC + WORK
        counted = """
main:   ei
frame:  ld bc, 500
        call work
idle:   ld a, (ticks)
        cp 2
        jr c, idle
        xor a
        ld (ticks), a
        jr frame
"""
        for source in (on_purpose, counted + WORK + COUNTER.format(pad=PAD)):
            run = self.profile(source)
            self.assertEqual([each["pace"] for each in run["pacing"]["paces"]], [2])
            self.assertEqual((run["frames"]["dropped"], run["frames"]["late"]), (0, 0))
        overrun = self.profile(loop.format(4500, "") + SYNC + WORK)
        self.assertEqual(overrun["frames"]["dropped"], 99)

    def test_a_slow_frame_is_blamed_on_its_function(self):
        source = """
main:   ei
        halt
        ld bc, 500
        call work
        ld hl, count
        inc (hl)
        ld a, (hl)
        cp 100
        call z, spawn
        jr main
spawn:  ld de, 4000
more:   dec de
        ld a, d
        or e
        jr nz, more
        ret
count:  db 0
"""
        run = self.profile(source + WORK)
        self.assertEqual((run["frames"]["dropped"], run["frames"]["late"]), (1, 1))
        self.assertIn("spawn", str(run["worst"][0]))

    def test_waits_on_two_branches_are_one_beat(self):
        source = """
main:   ld bc, 300
        call work
        inc e
        ld a, e
        and 7
        jr z, other
        call sync
        jr main
other:  in a, (STATUS)
        and 8
        jr nz, other
        jr main
"""
        run = self.profile(source + SYNC + WORK)
        self.assertEqual(run["frames"]["dropped"], 0)
        self.assertGreaterEqual(run["frames"]["count"], 198)

    def test_shortcuts_change_nothing(self):
        line = "row: ld bc, $1F8\nbeam: in a, (c)\n cp 100\n jr nz, beam\n ret\n"
        for mode in ("$04", "$24", "$64"):
            self.build(
                f"main: ld a, {mode}\n out (VMPR), a\nagain: call sync\n ld a, r\n ld c, a\n ld b,"
                " 1\n call work\n call row\n jr again\n"
                + SYNC
                + WORK
                + line
            )
            self.assertEqual(self.result(), self.result("--no-shortcuts"))


class Profile(SamTest):
    def test_contention_and_paging_are_apart_from_code(self):
        source = (
            "main: call sync\n call flip\n ld bc, 2000\n call work\n jr main\nflip: ld a, 4\n out"
            " (HMPR), a\n ret\n"
        )
        run = self.profile(source + SYNC + WORK)
        self.assertGreater(run["stolen"]["contention"], FIELD)
        self.assertEqual(calls(run, "(paging)"), calls(run, "flip") + 2)
        flip = run["functions"].index(function(run, "flip"))
        own = [path for path in run["paths"] if (path["function"], path["kind"]) == (flip, "call")]
        self.assertEqual([path["self"] for path in own], [calls(run, "flip") * 17])

    def test_a_handler_may_have_a_stack_just_above_the_program(self):
        source = """
main:   ei
        halt
        ld bc, 200
        call work
        jr main
handler: ld (back + 1), sp
        ld sp, $4040
        push af
        push bc
        call music
        call music
        pop bc
        pop af
back:   ld sp, 0
        ei
        ret
music:  ret
"""
        run = self.profile(source + WORK)
        self.assertEqual(sum(each["count"] for each in run["interrupts"]), 199)
        self.assertIn("handler", str(run["interrupts"][0].values()))
        self.assertEqual(findings(run), [])

    def test_external_memory_never_waits(self):
        source = (
            "main: ld a, $80\n out (HMPR), a\n ld a, 5\n out (128), a\n ld hl, $FE18\n ld ($8000),"
            " hl\n jp $8000\n"
        )
        run = self.profile(source, "--model", "1mb")
        self.assertLess(run["time"]["stolen"], 200)

    def test_a_rom_call_stops_with_the_cure(self):
        self.build("main: ld a, $61\n out (LMPR), a\n call $C123\n")
        stopped = self.result(status=3)["runs"][0]["stopped"]
        self.assertIn("$C123", stopped)
        self.assertIn("firmware add", stopped)


class Rules(SamTest):
    def check(self, faulty, mended, *expected):
        self.assertEqual(findings(self.profile(mended)), [])
        run = self.profile(faulty)
        self.assertEqual(findings(run), sorted(expected, key=str))
        return run

    def scroller(self, copy="by_stack", mask="", words=8, head="first", status=0):
        self.build(SCROLLER.format(copy=copy, mask=mask, words=words, head=head))
        return self.result(fields=600, status=status)["runs"][0]

    def address_of(self, label):
        words = (self.folder / "game.sym").read_text().split()
        return int(words[words.index(label) + 2].rstrip("H"), 16)

    def rules_of(self, run):
        return {rule for rule, _, _ in findings(run)}

    def test_a_copy_by_the_stack_is_corrupted(self):
        run = self.scroller()
        self.assertIn(("stack-corruption", "data", "error"), findings(run))
        self.assertEqual(self.rules_of(run), {"stack-corruption"})

    def test_masking_the_copy_delays_and_loses_interrupts(self):
        run = self.scroller(mask="di", words=16)
        self.assertEqual(self.rules_of(run), {"stale-status", "missed-interrupt"})

    def test_the_wrong_reset_is_named(self):
        run = self.scroller(mask="di", words=16, head="(first)", status=3)
        self.assertLessEqual({"stale-status", "wild-jump"}, self.rules_of(run))
        self.assertEqual(writers(run["crash"]), [self.address_of("guilty")])

    def test_a_runaway_stack_is_a_crash_and_deep_calls_are_not(self):
        source = (
            "main: call sync\n ld bc, 500\n call deep\n jr main\ndeep: {}\n ld a, b\n or c\n call"
            " nz, deep\n ret\n"
            + SYNC
        )
        self.assertEqual(findings(self.profile(source.format("dec bc"))), [])
        self.assertIn("run away", self.profile(source.format("nop"), status=3)["stopped"])

    def test_a_bad_vector_is_traced_to_its_store(self):
        source = (
            "main: ld a, $20\n ld i, a\n im 2\n ld hl, $2800\nguilty: ld ($20FF), hl\n ei\n halt\n"
        )
        crash = self.profile(source, status=3)["crash"]
        self.assertEqual(writers(crash)[0], self.address_of("guilty"))

    def test_a_bad_vector_has_the_stack_that_it_interrupted(self):
        source = "main: call arm\narm: ld a, $20\n ld i, a\n im 2\n"
        source += " ld hl, $2800\n ld ($20FF), hl\n ei\n halt\n"
        self.assertEqual(self.profile(source, status=3)["findings"][0]["stack"][0], "arm")

    def test_a_port_in_a_trail_is_named_as_one(self):
        for port, name in (0xFA, "LMPR ($00FA)"), (0x42, "port ($0042)"):
            self.build(f"main: in a, ({port})\n and $20\n ld h, a\n ld l, 0\n jp (hl)")
            words = "--machine", "sam", "--load", "0x8000", "--firmware", "none"
            self.assertIn(name, self.command(self.program, *words).stdout)

    def test_a_read_of_the_rom_that_is_not_there(self):
        source = "main: ld a, {}\n out (LMPR), a\n ld a, ($F000)\n ei\nagain: halt\n jr again"
        expected = "uninitialised-read", "no-rom", "warning"
        self.check(source.format("$61"), source.format("$21"), expected)

    def test_a_poll_for_a_row_that_never_comes(self):
        source = "main:\n" + ROW + " ld b, 0\n djnz $\n jr main"
        self.check(source.format(200), source.format(100), ("unreachable-line", "model", "error"))

    def test_a_poll_that_is_interrupted_across_its_row(self):
        handler = "handler: push bc\n ld b, 80\n djnz $\n pop bc\n ei\n ret"
        source = "main: ld a, 50\n out (LINE), a\n ei\nagain: ld b, 0\n djnz $\n"
        source += ROW + " jr again\n" + handler
        self.check(source.format(51), source.format(100), ("missed-line", "interrupted", "error"))

    def test_a_poll_that_is_reached_after_its_row(self):
        source = "main:\n" + ROW.format(20).replace("row", "first") + " ld b, 0\n djnz $\n"
        source += " djnz $\n" + ROW + " jr main"
        self.check(source.format(40), source.format(100), ("missed-line", "late", "error"))

    def test_a_routine_in_two_pages_is_typical_in_both(self):
        source = """
main:   ld a, 6
        call copy
        ld a, 8
        call copy
        ei
again:  halt
        in a, (HMPR)
        xor 6 xor 8
        out (HMPR), a
        call $8000
        jr again
copy:   out (HMPR), a
        ld hl, routine
        ld de, $8000
        ld bc, 32
        ldir
        ret
routine: ld b, 0
        djnz $
        ret
        ds 32"""
        self.build(source, symbols=False)
        for frame in 50, 51:
            words = "--machine", "sam", "--load", "0x8000", "--firmware", "none", "--frame", frame
            text = self.command(self.program, "--fields", 100, *words).stdout
            self.assertRegex(text, r"0[68]:8000 +1 +[\d,]+ +([1-9])% +\1%")

    def test_the_mended_scroller_has_no_faults(self):
        self.assertEqual(findings(self.scroller(copy="by_ldi"), "note"), [])

    def test_a_push_onto_the_screen_is_shown(self):
        source = "main: ld sp, {}\n ei\nagain: halt\n jr again\n"
        self.check(
            source.format("$9000"), source.format("$E800"), ("stack-corruption", "screen", "error")
        )

    def test_repeated_interrupt(self):
        source = "main: ei\n halt\n jr main\n" + COUNTER
        self.check(
            source.format(pad=""), source.format(pad=PAD), ("repeated-interrupt", "frame", "error")
        )

    def test_bank_not_restored(self):
        source = "main: ei\nagain: ld hl, $F000\n inc (hl)\n jr again\n" + COUNTER
        page = "ld a, {}\n out (HMPR), a\n"
        self.check(
            source.format(pad=PAD + page.format(6)),
            source.format(pad=PAD + page.format(4)),
            ("bank-not-restored", "HMPR", "error"),
        )

    def test_a_line_armed_behind_the_beam(self):
        source = "main: ld a, 50\n out (LINE), a\n ei\nagain: halt\n jr again\n" + COUNTER
        arm = (
            "in a, (STATUS)\n rra\n ld a, 50\n jr c, arm\n push bc\n ld b, 60\nslow: djnz slow\n"
            " pop bc\n ld a, {}\narm: out (LINE), a\n"
            + PAD
        )
        self.check(
            source.format(pad=arm.format(51)),
            source.format(pad=arm.format(90)),
            ("missed-interrupt", "behind-beam", "error"),
        )

    def test_tearing(self):
        source = """
main:   call sync
        ld bc, {}
        call work
        ld hl, $8000 + 40 * 128
        ld de, $8001 + 40 * 128
        ld bc, 512
        inc (hl)
        ldir
        jr main
"""
        self.check(
            source.format(1000) + SYNC + WORK,
            source.format(100) + SYNC + WORK,
            ("tearing", "screen", "error"),
        )
