"""Crashes that explain themselves, and --watch."""

from c64_harness import C64Test
from harness import BANKED, ProductTest

LOOP = """
main::  enable 1
        {start}
loop::  halt
        call every_hundredth
        call z, rarely
        call update
        jr loop
        .area _DATA (ABS)
        .org 0xC100
state:: .ds 2
next::  .ds 2
buffer:: .ds 8
        .area _CODE
"""
POINT = """
.macro point variable, value
        ld hl, #variable
        ld a, #<value
        ld (hl+), a
        ld (hl), #>value
.endm
.macro follow
        ld a, (hl+)
        ld h, (hl)
        ld l, a
.endm
"""
DISPATCH = """
update:: ld hl, #state
        follow
        jp (hl)
playing:: ret
"""


def game(source, start=None):
    start = start or ("point state, playing" if "playing::" in source else "")
    return POINT + LOOP.format(start=start) + source


def name(act):
    return act["symbol"].split("+")[0]


def writers(crash):
    return [name(link["writer"]) for link in crash["trail"] if link["writer"]]


def suspect(crash):
    return crash["trail"][crash["suspect"]]


class GameBoy(ProductTest):
    def crash(self, source, **keywords):
        self.last = self.profile(source, status=3, **keywords)
        return self.last["crash"]

    def test_a_bad_pointer_is_traced_to_its_store(self):
        for target, cause in (0x7000, "rst $38"), (0xC800, "never written"), (0x9000, "empty"):
            with self.subTest(cause):
                crash = self.crash(game(DISPATCH + f"rarely:: point state, {target}\n ret"))
                self.assertIn(cause, self.last["stopped"])
                self.assertEqual(crash["last_good"]["instruction"], "jp hl")
                self.assertIn("update", crash["last_good"]["stack"])
                self.assertEqual((crash["target"]["address"], crash["certain"]), (target, True))
                self.assertEqual(writers(crash), ["rarely", "rarely"])
                finding = self.last["findings"][0]
                self.assertEqual((finding["rule"], finding["severity"]), ("wild-jump", "error"))
                self.assertIn("rarely+", finding["what"])

    def test_its_twin_has_no_crash(self):
        run = self.profile(game(DISPATCH + "rarely:: point state, playing\n ret"))
        self.assertEqual((run["crash"], run["findings"]), (None, []))

    def test_a_list_that_is_reset_one_indirection_off(self):
        source = """
update:: ld hl, #state
        follow
        follow
        push hl
        ld hl, #next
        follow
        follow
        ld a, l
        ld (state), a
        ld a, h
        ld (state+1), a
        pop hl
        jp (hl)
playing:: ret
rarely:: point next, list
        ret
list::  .dw playing, list
"""
        crash = self.crash(game(source, "point state, list\n point next, (list+2)"))
        self.assertEqual(crash["last_good"]["instruction"], "jp hl")
        link = suspect(crash)
        self.assertEqual((name(link["writer"]), name(link["memory"])), ("rarely", "next"))
        self.assertEqual((link["role"], link["writer"]["field"]), ("address", 100))

    def test_a_store_long_before_is_found(self):
        source = DISPATCH.replace("ld hl,", "ld a, (ticks)\n cp #250\n ret nz\n ld hl,")
        source += "rarely:: ld a, (ticks)\n cp #150\n ret nc\n point state, 0x7000\n ret"
        link = self.crash(game(source))["trail"][0]
        self.assertEqual((link["origin"], link["writer"]["field"]), ("changed", 100))

    def test_a_return_to_what_was_pushed(self):
        crash = self.crash(game("update:: ret\nrarely:: ld bc, #0x7000\nsave:: push bc\n ret"))
        self.assertEqual(crash["last_good"]["instruction"], "ret")
        link = crash["trail"][0]
        self.assertEqual((link["value"], link["writer"]["instruction"]), (0x7000, "push bc"))

    def test_the_first_bad_jump_is_blamed_and_not_those_of_the_data(self):
        source = "rarely:: point state, (table+1)\n ret\ntable:: .db 0, 0x3C, 0x3C, 0xC3, 0, 0x70"
        self.assertEqual(name(self.crash(game(DISPATCH + source))["last_good"]), "update")

    def test_a_good_jump_to_new_code_is_not_blamed(self):
        source = "rarely:: point state, over\n ret\nover:: inc a\n jp 0x7000"
        crash = self.crash(game(DISPATCH + source))
        self.assertEqual((name(crash["last_good"]), writers(crash)), ("over", []))

    def test_running_on_into_data_blames_no_jump(self):
        crash = self.crash(game("update:: ret\nrarely:: call passed\n inc a\n .db 0xDD"))
        self.assertEqual((crash["target"], name(crash["last_good"])), (None, "rarely"))

    def test_a_call_into_the_wrong_bank(self):
        source = """
update:: call far
        ret
rarely:: ld a, #2
        ld (0x2000), a
        ret
        .area _BANK1
far::   ret
"""
        crash = self.crash(game(source), header=BANKED)
        self.assertEqual((crash["target"]["bank"], suspect(crash)["role"]), (2, "bank"))
        self.assertEqual(writers(crash), ["rarely"])

    def test_a_runaway_stack(self):
        crash = self.crash(game("update:: ret\nrarely:: call rarely"))
        self.assertIn("the stack has run away", self.last["stopped"])
        self.assertEqual(name(crash["last_good"]), "rarely")
        self.assertIsNone(crash["target"])

    def test_a_poke_is_not_blamed_on_the_program(self):
        self.build(game(DISPATCH + "rarely:: ret"))
        self.write("play.txt", "at 50 poke word state = $7000\n")
        crash = self.run_game("--input", "play.txt", status=3)["crash"]
        self.assertEqual([link["origin"] for link in crash["trail"]], ["outside"])

    def test_the_summary_and_check_tell_of_it(self):
        self.build(game(DISPATCH + "rarely:: point state, 0x7000\n ret"))
        done = self.command("game.gb")
        self.assertEqual(done.returncode, 3)
        for phrase in "wild-jump", "`jp hl` at update+0x06, to 01:7000", "state ($C100)", "rarely+":
            self.assertIn(phrase, done.stdout)
        self.write("rastertime.ini", "[game]\nprogram = game.gb\nfields = 300\n")
        self.assertIn("wild-jump", self.command("check").stdout)

    def test_watch_lists_every_writer(self):
        self.build(game(DISPATCH + "rarely:: point state, playing\n ret"))
        state, ticks, stack, enables, unused = self.run_game(
            "--watch", "state+1,C003,CFFE,IE,buffer"
        )["watched"]
        found = [(name(w["by"]), w["count"], w["last_field"]) for w in state["writers"]]
        self.assertEqual(found, [("main", 1, 0), ("rarely", 2, 200)])
        tick = ticks["writers"][-1]
        self.assertEqual((tick["values"][:3], tick["distinct"]), ([1, 2, 3], 256))
        self.assertIn("(VBlank interrupt)", [w["by"]["instruction"] for w in stack["writers"]])
        self.assertEqual([w["values"] for w in enables["writers"]], [[1]])
        self.assertEqual(unused["writers"], [])
        done = self.command("game.gb", "--fields", 300, "--watch", "state")
        self.assertIn("Writers of state ($C100)", done.stdout)
        self.assert_refused(["game.gb", "--fields", 1, "--watch", "nowhere"], "`nowhere`")


C64_LOOP = """
main    +raster 250, ticker
loop    +wait_for_tick
        lda tick
        cmp #50
        bne +
        jsr rarely
+       jsr update
        jmp loop
playing rts
wreck   !byte 2
"""


class Commodore64(C64Test):
    def crash(self, source):
        self.last = self.profile(C64_LOOP + source, status=3)
        return self.last["crash"]

    def test_a_bad_pointer_is_traced_to_its_store(self):
        crash = self.crash(
            "update jmp (state)\nstate !word playing\nrarely lda #$40\n sta state+1\n rts"
        )
        self.assertEqual((name(crash["last_good"]), crash["certain"]), ("update", True))
        self.assertEqual(name(suspect(crash)["writer"]), "rarely")
        self.assertEqual(suspect(crash)["memory"]["symbol"], "state+1")

    def test_a_call_that_was_modified(self):
        crash = self.crash("update jsr playing\n rts\nrarely inc update+1\n rts")
        self.assertIn("jams", self.last["stopped"])
        self.assertEqual(crash["target"]["symbol"], "wreck")
        self.assertEqual(name(suspect(crash)["writer"]), "rarely")

    def test_an_index_past_the_end_of_a_table(self):
        source = """
update  ldx state
        lda table+1,x
        pha
        lda table,x
        pha
        rts
state   !byte 0
table   !word playing-1, $4001
rarely  lda #2
        sta state
        rts
"""
        link = suspect(self.crash(source))
        self.assertEqual((link["role"], link["memory"]["symbol"]), ("address", "state"))

    def test_code_that_was_overwritten(self):
        crash = self.crash("update nop\n nop\n rts\nrarely lda #2\n sta update+1\n rts")
        self.assertEqual((crash["trail"][0]["role"], writers(crash)), ("code", ["rarely"]))

    def test_a_bad_interrupt_vector(self):
        crash = self.crash("update rts\nrarely lda #$40\n sta $ffff\n rts")
        self.assertEqual(crash["last_good"]["instruction"], "(raster interrupt)")
        self.assertIn("rarely", writers(crash))

    def test_a_break_with_no_handler(self):
        run = self.profile("main jsr passed\n jmp $4002", status=3)
        self.assertIn("BRK", run["stopped"])
        self.assertEqual(run["crash"]["target"]["address"], 0x4002)

    def test_breaks_as_calls_are_no_crash(self):
        self.assertIsNone(self.profile(C64_LOOP + "update brk\n !byte 0\nrarely rts")["crash"])

    def test_a_runaway_stack_stops_and_a_slow_leak_does_not(self):
        self.crash("update rts\nrarely jsr rarely")
        self.assertIn("the stack has run away", self.last["stopped"])
        leak = "main +raster 250, ticker\nloop +wait_for_tick\n jsr loop"
        self.assertIsNone(self.profile(leak, fields=600)["crash"])

    def test_watch_sees_stores_under_a_rom_and_to_registers(self):
        source = "main lda #7\n sta $a000\n sta $d020\n jmp *"
        for watched in self.profile(source, "--watch", "a000,d020", fields=5)["watched"]:
            self.assertEqual([writer["values"] for writer in watched["writers"]], [[7]])

    def test_watch_sees_the_zero_page_the_stack_and_each_pass_of_a_wait(self):
        source = """
main    ldx #$ff
        txs
        sei
        php
        plp
        lda #5
        sta $fb
        inc $fb
loop    sta $0340
        bit $d011
        bpl loop
-       bit $d011
        bmi -
        jmp loop"""
        options = ("--watch", "01ff,fb,0340")
        run = self.profile(source, *options, fields=5)
        flags, counter, stirred = (each["writers"] for each in run["watched"])
        self.assertEqual([each["values"][0] & 4 for each in flags], [4])
        self.assertEqual(
            [(each["count"], each["values"]) for each in counter], [(1, [5]), (1, [6])]
        )
        self.assertGreater(stirred[0]["count"], 5000)
        self.assertEqual(run, self.profile(source, *options, "--no-shortcuts", fields=5))
        self.assertEqual({**run, "watched": []}, self.profile(source, fields=5))


# A handler that walks a list of handlers. `next` holds the address of the link to the next entry.
SAM = """
        org 0
        di
        ld a, $21
        out (250), a
        jp main
        org $38
        jp handler
        org $100
main:   ld sp, $4000
        im 1
        ei
loop:   halt
        jr loop
handler:
        push af
        push hl
        push de
        ld hl, count
        inc (hl)
        ld a, (hl)
        cp 50
        jr nz, usual
        call restart
        jr done
usual:  call advance
        call dispatch
done:   ld b, 20
linger: djnz linger
        pop de
        pop hl
        pop af
        ei
        ret
restart:
        ld hl, (first)
        {mend}
        ld (next), hl
        ret
advance:
        ld hl, (next)
        ld e, (hl)
        inc hl
        ld d, (hl)
        ex de, hl
        inc hl
        ld (vector), hl
        inc hl
        inc hl
        ld (next), hl
        ret
dispatch:
        ld hl, (vector)
        ld a, (hl)
        inc hl
        ld h, (hl)
        ld l, a
        jp (hl)
        org $210
on_frame:
        ret
        org $300
list:   db $FF
        dw on_frame, list
first:  dw list
next:   dw list + 3
vector: dw list + 1
count:  db 0
        org $1100
        dw $2000
"""


class SamCoupe(ProductTest):
    program = "game.bin"
    RAW = "--machine", "sam", "--load", "0x8000"

    def assemble(self, mend):
        source = self.write("game.asm", SAM.format(mend=mend))
        self.tool("pasmo", "--bin", source, "game.bin", "game.sym")

    def test_a_list_that_is_reset_one_indirection_off(self):
        self.assemble("")
        run = self.run_game(*self.RAW, status=3)
        crash = run["crash"]
        self.assertEqual(crash["last_good"]["instruction"], "jp (hl)")
        link = suspect(crash)
        self.assertEqual((name(link["writer"]), link["memory"]["symbol"]), ("restart", "next"))
        self.assertIn("restart+", run["findings"][0]["what"])

    def test_its_twin_runs_on_and_can_be_watched(self):
        self.assemble("inc hl\n inc hl\n inc hl")
        run = self.run_game(*self.RAW, "--watch", "next,LMPR")
        self.assertIsNone(run["crash"])
        link, port = run["watched"]
        self.assertEqual([name(each["by"]) for each in link["writers"]], ["advance", "restart"])
        self.assertEqual([each["values"] for each in port["writers"]], [[0x21]])
