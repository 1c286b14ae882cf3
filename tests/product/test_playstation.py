"""The PlayStation's processor, its frames and its call paths."""

import re

from harness import call_paths, calls, function, paused
from playstation_harness import FIELD, PlayStationTest

LOOP = """
int main(void)
{
    take_interrupts(%s);
    for (int frame = 0;; frame++) {
        %s
    }
}
"""


def loop(body, before="", mask=1):
    return before + LOOP % (mask, body)


def routine(name, code):
    lines = f".text; .set push; .set noreorder; .globl {name}; .type {name}, @function\n{name}:"
    text = f"{lines} {code}\n.set pop".replace("\n", "\\n")
    return f'u32 {name}(u32, u32);\n__asm__("{text}");\n'


class Frames(PlayStationTest):
    def test_a_spike_is_named_with_its_line(self):
        spike = "void spike(void) {\nfor (volatile int i = 0; i < 30000; i++);\n}\n"
        run = self.profile(loop("work(100000); if (frame == 9) spike(); vsync();", spike))
        self.assertEqual(run["timing"], "modelled")
        self.assertEqual((run["frames"]["late"], run["frames"]["dropped"]), (1, 1))
        self.assertEqual(run["worst"][0]["culprit"], "spike")
        self.assertAlmostEqual(run["frames"]["cost"]["median"], 100000, delta=500)

    def test_an_inlined_function_is_named_as_the_culprits_place(self):
        source = """
            static inline __attribute__((always_inline)) void sort(void)
            { for (volatile int i = 0; i < 30000; i++); }
            void update(int frame) { work(9000); if (frame == 3) sort(); }
        """
        self.build(loop("update(frame); vsync();", source))
        summary = self.command(self.program, "--fields", 9).stdout
        self.assertRegex(summary, r"update \+\d+% +\(game.c:3 in sort, inlined at game.c:4")

    def test_waits_that_count_are_found_and_skipped_exactly(self):
        waits = {
            "in a register": "for (int i = 1 << 24; i && blanks == seen; i--);",
            "on the stack": "volatile int i = 1 << 24; while (blanks == seen) if (!--i) break;",
            "in a helper": "while (blanks == seen) if (is_late()) break;",
            "and stirs a seed": "while (blanks == seen) spins = spins * 5 + 1;",
            "and keeps the time": "while (blanks == seen) keep_time();",
        }
        helpers = """
            u32 spins, last; volatile u32 time, left;
            int is_late(void) { (void)COUNTER(1, 0); (void)GP1; return spins++ > 0xF000000; }
            void keep_time(void) { u32 now = COUNTER(1, 0); time += now - last; last = now; }
        """
        for name, wait in waits.items():
            with self.subTest(name):
                # What the wait has counted shows in the next frame's cost.
                body = f"COUNTER(1, 1) = 0x100; u32 seen = blanks; {wait}"
                run = self.profile(
                    loop(body + "work(50000 + 2 * (spins % 999));", helpers), fields=12
                )
                self.assertEqual((run["frames"]["count"], run["frames"]["dropped"]), (11, 0))
                self.assertLess(run["frames"]["cost"]["max"], 53000)

    def test_a_timeout_ends_a_skipped_wait_on_time(self):
        body = "u32 seen = blanks; for (int i = 9000 * frame; i && blanks == seen; i--); work(9);"
        run = self.profile(loop(body + "vsync();"), fields=16)
        self.assertGreater(run["time"]["idle"], run["cycles"] / 4)

    def test_two_waits_a_frame_are_pace_two(self):
        run = self.profile(loop("work(90000); vsync(); vsync();"), fields=60)
        self.assertEqual((run["pacing"]["pace"], run["frames"]["dropped"]), (2, 0))

    def test_a_copied_call_of_the_wait_loses_no_empty_frame(self):
        copied = "{ work(90000); vsync(); ticks++; } else { vsync(); ticks--; }"
        for body in copied, "work(90000); vsync();":
            body = "if (frame == 3 || frame == 9 || frame == 40) " + body
            source = loop(body, "volatile int ticks;")
            frames = self.profile(source, fields=60)["frames"]
            self.assertEqual((frames["count"], frames["dropped"]), (59, 0), body)

    def test_no_field_costs_more_than_itself_though_the_mode_changes(self):
        source = "void main(void) { GP1 = 0x03000000; GP1 = 0x08000000 | %d; for (;;) work(999); }"
        for model, mode in ("pal", 0), ("ntsc", 8):
            self.build(source % mode)
            text = self.command(self.program, "--model", model, "--fields", 9).stdout
            self.assertIn("typical 100% · p99 100% · worst 100% of a field", text)

    def test_a_programs_own_count_of_lines_is_the_reports(self):
        """As VSync(1) counts: from the last wait's return."""
        source = """
            u32 base, shown;
            void sync(void) { shown = COUNTER(1, 0) - base; vsync(); base = COUNTER(1, 0); }
        """
        body = "if (!frame) COUNTER(1, 1) = 0x100; work(70000 * frame); sync();"
        self.build(loop(body, source))
        writer = self.run_game("--watch", "shown", fields=8)["watched"][0]["writers"][0]
        report = self.command(self.program, "--fields", 8, "--all", "--frame", "2,4").stdout
        spans = [
            int(last) - int(first) for first, last in re.findall(r" sync .* (\d+)-(\d+) ", report)
        ]
        for span, shown in zip(spans, writer["values"][3:6:2], strict=True):
            self.assertAlmostEqual(span, shown, delta=1)

    def test_a_declared_wait_may_be_in_a_helper(self):
        source = "void sync(void) { vsync(); while (!(GP1 & 1 << 26)); }"
        run = self.profile(loop("work(90000); sync();", source), "--wait", "sync", fields=9)
        self.assertAlmostEqual(run["frames"]["cost"]["median"], 90000, delta=900)

    def test_polling_the_request_is_a_frame_wait(self):
        run = self.profile(loop("work(90000); while (!(I_STAT & 1)); I_STAT = 0;", mask=0))
        self.assertEqual((run["frames"]["count"], paused(run, "stall")), (19, 0))


class Processor(PlayStationTest):
    def cycles(self, code, argument="0x80100000"):
        """Of a routine that is in the cache, beyond its return."""
        source = routine("timed", code + "; jr $ra; nop")
        source += "void both(void) { timed(%s, 3); }" % argument
        self.build(loop("both(); vsync();", source))
        short, long = (function(self.run_game(fields=count), "timed") for count in (2, 3))
        return long["self"] - short["self"] - 2

    def test_instructions_take_the_consoles_cycles(self):
        eight = "; nop" * 8
        cases = [
            ("lw $v0, 0($a0); lw $v0, 0($a0); nop; move $v1, $v0", "0x80100000", 16),
            ("lw $v0, 0($a0); nop; move $v1, $v0", "0x1F801070", 7),
            ("lw $v0, 0($a0); nop; move $v1, $v0", "0x1F800000", 3),
            ("lw $v0, 0($a0)" + eight, "0x1F801070", 11),
            ("multu $a0, $a1; mflo $v0", "0x7FF", 8),
            ("multu $a0, $a1; mflo $v0", "0x800", 11),
            ("mult $a0, $a1; mflo $v0", "0x80000000", 15),
            ("multu $a0, $a1" + eight + "; mflo $v0", "5", 10),
            ("divu $0, $a0, $a1; mflo $v0", "5", 38),
            ("cop2 0x0280030; mfc2 $v0, $14; nop", "0", 25),
        ]
        for code, argument, expected in cases:
            with self.subTest(code=code, argument=argument):
                self.assertEqual(self.cycles(code, argument), expected)

    def test_only_a_long_run_of_stores_fills_the_queue(self):
        self.assertEqual(self.cycles("nop; " * 8 + "sw $0, 0($a0); " * 4 + "nop"), 13)
        self.assertGreater(self.cycles("sw $0, 0($a0); " * 32 + "nop"), 50)

    def test_delays_are_kept(self):
        source = routine("early", "li $v0, 1; lw $v0, 0($a0); move $v1, $v0; jr $ra; move $v0, $v1")
        source += routine(
            "across",
            "li $v0, 1; b 1f; lw $v0, 0($a0); 1: addu $v1, $v0, $v0\njr $ra; addu $v0, $v1",
        )
        source += routine(
            "slot", "li $v0, 0; 1: addiu $v0, 1; bnez $a0, 1b; addiu $a0, -1\njr $ra; nop"
        )
        source += "u32 nine = 9; void right(void) { work(2); }"
        check = "early((u32)&nine, 0) == 1 && across((u32)&nine, 0) == 11 && slot(3, 0) == 4"
        run = self.profile(loop(f"if ({check}) right(); vsync();", source), fields=5)
        self.assertEqual(calls(run, "right"), 5)

    def test_coprocessor_0_refuses_what_it_lacks(self):
        for code, phrase in (
            ("tlbp", "is not an instruction"),
            ("cfc0 $2, $0", "is not an instruction"),
            ("bc0f 1f; nop; 1:", "coprocessor 0"),
        ):
            self.build(routine("odd", code + "; jr $ra; nop") + "void main(void) { odd(0, 0); }")
            self.assertIn(phrase, self.result(status=3)["runs"][0]["stopped"])

    def test_code_that_is_rewritten_runs_anew(self):
        source = routine("number", "jr $ra; li $v0, 0") + "void right(void) { work(2); }"
        body = "((volatile u32 *)number)[1] = 0x24020000 | frame << 8;"
        run = self.profile(
            loop(body + "if (number(0, 0) == frame << 8) right(); vsync();", source), fields=5
        )
        self.assertEqual(calls(run, "right"), 5)

    def test_functions_that_share_cache_lines_show_their_misses(self):
        def misses(gap):
            body = "addiu $v0, 1; " * 62 + "jr $ra; nop"
            source = '__asm__(".text; .balign 16");' + routine(
                "first", body + f"; .space {gap - 256}"
            )
            source += routine("second", body)
            run = self.profile(
                loop("for (int i = 0; i < 9; i++) first(0, 0), second(0, 0); vsync();", source),
                fields=2,
            )
            return function(run, "second")["counts"]["cache_misses"]["self"]

        self.assertEqual(misses(4096), 18 * 16)
        self.assertEqual(misses(256), 16)

    def test_a_store_meets_a_breakpoint(self):
        source = "volatile u32 spot, other;"
        arm = """__asm__ volatile("mtc0 %0, $5; mtc0 %1, $9; mtc0 %2, $7"
                                  : : "r"(&spot), "r"(-1), "r"(0xEA800000));"""
        for place, status in ("spot", 3), ("other", 0):
            self.build(f"{source} int main(void) {{ {arm} for (;;) {place} = 1; }}")
            stopped = self.run_game(fields=1, status=status)["stopped"]
            self.assertEqual("met a breakpoint" in str(stopped), bool(status))

    def test_watching_shows_what_the_gte_stores(self):
        source = "u32 spot;" + routine("put", "mtc2 $a1, $6; nop; nop; jr $ra; swc2 $6, 0($a0)")
        source = loop("put((u32)&spot, 0x1234567 + frame); vsync();", source)
        (writer,) = self.profile(source, "--watch", "spot", fields=2)["watched"][0]["writers"]
        self.assertEqual(writer["values"], [0x1234567, 0x1234568])

    def test_watching_shows_whole_values_in_waits_too_and_registers_by_name(self):
        body = "u32 seen = blanks; score = 0x12340000 + frame; while (blanks == seen) spins++;"
        source = loop(body, "volatile u32 score, spins;")
        run = self.profile(source, "--watch", "score,spins,i_mask", fields=3)
        score, spins, mask = (each["writers"][0] for each in run["watched"])
        self.assertEqual(score["values"], [0x12340000, 0x12340001, 0x12340002])
        self.assertEqual(spins["count"], spins["last_value"])
        self.assertGreater(spins["count"], 30000)
        self.assertEqual((mask["values"], mask["count"]), ([1], 1))


class Paths(PlayStationTest):
    def test_tail_calls_and_long_jumps_keep_the_paths(self):
        source = routine("tail", "j work; nop")
        source += routine("mark", "sw $ra, 0($a0); sw $sp, 4($a0); jr $ra; li $v0, 0")
        source += routine("leap", "lw $ra, 0($a0); lw $sp, 4($a0); jr $ra; li $v0, 1")
        source += """
            u32 place[2];
            void inner(void) { leap((u32)place, 0); work(2); }
            void outer(void) { inner(); work(2); }
            void attempt(void) { if (!mark((u32)place, 0)) outer(); tail(500, 0); work(2); }
        """
        paths = call_paths(self.profile(loop("attempt(); vsync();", source), fields=5))
        self.assertEqual(paths["start>main>attempt>outer>inner>leap"], 5)
        self.assertEqual(paths["start>main>attempt>tail>work"], 5)
        self.assertEqual(paths["start>main>vsync"], 5)

    def test_the_cases_of_a_switch_are_not_functions(self):
        cases = " ".join(f"case {n}: total += total >> {n} ^ {n}; break;" for n in range(8))
        source = f"volatile u32 total; void choose(int n) {{ switch (n & 7) {{ {cases} }} }}"
        self.build(loop("choose(frame); vsync();", source))
        named = self.run_game(fields=9)
        (self.folder / "game.elf").unlink()
        self.assertLessEqual(len(self.run_game(fields=9)["functions"]), len(named["functions"]))

    def test_a_handler_that_never_returns_is_the_main_program(self):
        source = """
            volatile u32 left;
            void game(u32 requests)
            {
                on_interrupt = 0;
                SET_STATUS(0x401);
                for (int frame = 0;; frame++) { work(9000); left = frame; vsync(); }
            }
        """
        run = self.profile(loop("on_interrupt = game; vsync();", source), fields=16)
        self.assertEqual((run["frames"]["dropped"], run["findings"]), (0, []))
        self.assertAlmostEqual(run["frames"]["cost"]["median"], 9000, delta=600)
        self.assertGreater(run["frames"]["count"], 12)

    def test_recursion_deeper_than_the_lists_comes_back(self):
        source = "void down(int n) { if (n) down(n - 1); work(2); }"
        paths = call_paths(self.profile(loop("down(700); vsync();", source), fields=5))
        self.assertEqual(paths["start>main>vsync"], 5)


class Faults(PlayStationTest):
    def test_a_long_critical_section_loses_a_blank(self):
        def rules(cycles):
            body = (
                f"if (frame == 3) {{ SET_STATUS(0); work({cycles}); SET_STATUS(0x401); }} vsync();"
            )
            return [
                (each["rule"], each["severity"])
                for each in self.profile(loop(body), fields=9)["findings"]
            ]

        self.assertEqual(rules(2 * FIELD + 9000), [("missed-interrupt", "error")])
        self.assertEqual(rules(2 * FIELD - 9000), [])

    def crash(self, source):
        self.build(source + "int main(void) { for (int i = 0;; i++) { work(300000); step(i); } }")
        return self.run_game(status=3)

    def test_a_bad_pointer_is_traced_to_its_store(self):
        run = self.crash(
            """
            u32 value, *volatile pointer = &value;
            void spoil(void) { pointer = (u32 *)0x80100001; }
            u32 use(void) { return *pointer; }
            void step(int i) { if (i == 1) spoil(); if (i < 1 || i > 35) value = use(); }
        """
        )
        self.assertIn("read $80100001, which is not aligned", run["stopped"])
        self.assertEqual(run["findings"][0]["rule"], "unhandled-exception")
        link = run["crash"]["trail"][0]
        self.assertEqual((link["bytes"], link["value"]), (4, 0x80100001))
        self.assertEqual(link["writer"]["stack"][0], "spoil")

    def test_a_wild_call_is_traced_to_its_store(self):
        for target in "0", "0x80150000", "0x12345678":
            with self.subTest(target):
                run = self.crash(
                    """
                    void (*volatile action)(u32) = work;
                    void spoil(void) { action = (void *)%s; }
                    void step(int i) { if (i == 9) spoil(); action(2); work(2); }
                """
                    % target
                )
                self.assertEqual(run["findings"][0]["rule"], "wild-jump")
                self.assertEqual(run["crash"]["last_good"]["stack"][0], "step")
                self.assertEqual(run["crash"]["trail"][0]["writer"]["stack"][0], "spoil")

    def test_a_pointer_that_the_gte_wrote_over_is_traced_to_its_store(self):
        run = self.crash(
            routine("spoil", "mtc2 $a1, $6; nop; nop; swc2 $6, 0($a0); jr $ra; nop")
            + """
            void (*volatile action)(u32) = work;
            void step(int i) { if (i == 9) spoil((u32)&action, 0x12345678); action(2); work(2); }
        """
        )
        link = run["crash"]["trail"][0]
        self.assertEqual((link["value"], link["writer"]["stack"][0]), (0x12345678, "spoil"))

    def test_a_smashed_return_address_is_traced(self):
        run = self.crash(
            """
            void fill(volatile u32 *to, int count) { while (count--) *to++ = 0x80150000; }
            void step(int i) { u32 few[2]; fill(few, i < 9 ? 2 : 4); }
        """
        )
        self.assertEqual(run["crash"]["last_good"]["instruction"], "jr ra")
        self.assertIn(
            "fill", [link["writer"]["stack"][0] for link in run["crash"]["trail"] if link["writer"]]
        )


# A list that keeps the GPU busy for about 40,000 cycles a rectangle.
DRAWING = """
    u32 list[40][4];
    volatile u32 is_sending;
    void on_request(u32 requests) { if (requests & 8) { DICR = DICR; is_sending = 0; } }
    void draw(int count)
    {
        for (int i = 0; i < count; i++) {
            list[i][0] = 3 << 24 | (i + 1 < count ? (u32)list[i + 1] & 0xFFFFFF : 0xFFFFFF);
            list[i][1] = 0x60000000; list[i][2] = 256 << 16; list[i][3] = 240 << 16 | 320;
        }
        GP0 = 0xE407FFFF; GP1 = 0x04000002; DPCR = 0x800; DICR = 0x840000;
        on_interrupt = on_request;
        is_sending = 1;
        DMA(2, 0) = (u32)list; DMA(2, 2) = 0x01000401;
    }
    u32 tries, alarm;
    int is_late(void) { (void)COUNTER(1, 0); return alarm < blanks || tries++ > 0xF0000; }
"""


class DeviceWaits(PlayStationTest):
    def test_waiting_for_the_gpu_is_part_of_the_cost(self):
        waits = {
            "polls the chip": "while (DMA(2, 2) & 1 << 24);",
            "polls what its handler writes": "for (int i = 1 << 20; i && is_sending; i--);",
            "and nothing else": "while (is_sending);",
            "or the blank": "alarm = blanks + 240; while (is_sending && blanks < alarm);",
            "and the time": (
                "tries = 0; alarm = blanks + 240; while (DMA(2, 2) & 1 << 24) if (is_late()) break;"
            ),
        }
        for name, wait in waits.items():
            for count, dropped in (10, 0), (20, 3):
                with self.subTest(name, count=count):
                    body = f"draw({count}); {wait} vsync();"
                    run = self.profile(loop(body, DRAWING, mask=9), fields=8)
                    # The last two are in the GPU when the transfer ends.
                    self.assertAlmostEqual(
                        run["frames"]["cost"]["median"] / (count - 2), 41000, delta=900
                    )
                    self.assertAlmostEqual(
                        run["frames"]["dropped"], dropped, delta=1 if dropped else 0
                    )
                    self.assertGreater(run["time"]["device_wait"], run["cycles"] / 2)

    def test_one_loop_may_wait_for_both_the_blank_and_the_gpu(self):
        for count, late in (10, False), (20, True):
            with self.subTest(count=count):
                body = (
                    f"u32 seen = blanks; draw({count}); do is_late(); while (blanks == seen ||"
                    " is_sending);"
                )
                run = self.profile(loop(body, DRAWING, mask=9), fields=24)
                self.assertAlmostEqual(run["frames"]["count"], 17 if late else 23, delta=1)
                self.assertEqual(run["frames"]["dropped"] > 4, late)
                self.assertEqual(run["pacing"]["pace"], 1)
