"""`init`, `check` and `diff`."""

import json
import shlex

from games import spiky, stirring
from harness import FIELD, ProductTest
from junitparser import JUnitXml

LOST_WRITE = (
    "until_line 20\n work 1\n ld hl, #0x9800\n ld b, #40\n 9$: ld (hl), b\n dec b\n jr nz, 9$"
)


class Check(ProductTest):
    def check(self, keys, status, *words):
        self.write("rastertime.ini", f"[play]\nprogram = game.gb\nfields = 400\n{keys}\n")
        done = self.command("check", *words)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def test_init_writes_a_file_that_passes_and_keeps_one_that_is_there(self):
        self.build(spiky())
        self.assertEqual(self.command("init", "game.gb", "--fields", 200).returncode, 0)
        self.assertEqual(self.command("check").returncode, 0)
        self.assert_refused(["init", "game.gb"], "--force")
        self.assertIn("fields = 200", (self.folder / "rastertime.ini").read_text())
        self.assertEqual(self.command("init", "game.gb", "--force").returncode, 0)

    def test_a_slow_frame_fails_with_the_command_that_shows_it(self):
        self.build(spiky(200))
        self.write("it's $5.txt", "")
        out = self.check("input = it's $5.txt", 1)
        self.assertIn("because of spike", out)
        command = next(line for line in out.splitlines() if "rastertime run" in line)
        shown = self.command(*shlex.split(command)[1:]).stdout
        self.assertRegex(shown, r"(?s)Frame #99 .*1 field dropped.* spike ")

    def test_each_limit_at_its_edge(self):
        run = self.profile(spiky(200), fields=400)
        worst = run["frames"]["cost"]["max"]
        p99 = run["frames"]["cost"]["p99"]
        spike = next(each["worst"] for each in run["functions"] if each["name"] == "spike")
        for passes, fails in (
            ("max-dropped = 3", "max-dropped = 2"),
            ("max-late = 3", "max-late = 2"),
            (f"max-cost = {worst} cycles", f"max-cost = {worst - 1} cycles"),
            (f"max-cost = {worst // 456 + 1} lines", f"max-cost = {worst // 456} lines"),
            (f"max-cost = {worst * 100 // FIELD + 1}%", f"max-cost = {worst * 100 // FIELD} %"),
            (f"max-p99 = {p99} cycles", f"max-p99 = {p99 - 1} cycles"),
            (
                f"max-late = 3\nmax-cost.spike = {spike} cycles",
                f"max-late = 3\nmax-cost.spike = {spike - 1} cycles",
            ),
        ):
            with self.subTest(fails):
                self.check(passes, 0)
                self.assertIn("✗ " + fails.splitlines()[-1], self.check(fails, 1))

    def test_steady_half_rate_fails_unless_the_pace_says_so(self):
        for source in stirring(200), stirring(10, "halt\n halt"):
            self.build(source)
            self.assertIn("max-dropped = 0 (default)", self.check("", 1))
            self.check("pace = 2", 0)

    def test_a_stall_fails_unless_max_pause_allows_it(self):
        self.build(stirring(10, "ld a, (count)\n cp #255\n jr nz, 9$\n work 154*40\n 9$: halt"))
        self.assertIn("never stalls", self.check("", 1))
        self.assertIn("max-pause", self.check("max-pause = 30 fields", 1))
        self.check("max-pause = 1 s", 0)

    def test_play_whose_wait_is_not_recognised_fails(self):
        title_then_delay = """
        main::  enable 1
        1$:     halt
                work 5
                call every_hundredth
                jr nz, 1$
        play::  call start_is_down
                work 150
                jr play"""
        self.build(title_then_delay)
        out = self.check("", 1)
        self.assertIn("never stalls", out)
        self.assertIn("frames cover half the run", out)

    def test_what_cannot_be_measured_fails(self):
        self.build(spiky())
        self.assertIn("no function named `spoke`", self.check("max-cost.spoke = 99%", 1))
        self.write("play.txt", "wait until $C010 == 1")
        self.assertIn("got past `wait until $C010 == 1`", self.check("input = play.txt", 1))
        self.build(stirring(10, "nop"))
        self.assertIn("no frame wait was found", self.check("max-pause = 9999", 1))
        self.build(stirring(10, "ld a, (count)\n cp #250\n jr nz, 9$\n .db 0xD3\n 9$: halt"))
        self.assertIn("it stopped in field", self.check("", 1))

    def test_findings_by_severity_with_exceptions(self):
        self.build(spiky(extra=LOST_WRITE))
        self.assertIn("lost-write at move+", self.check("", 1))
        self.check("allow = lost-write in spike, halt-bug", 1)
        self.check("allow = blocked-read in move", 1)
        self.check("allow = halt-bug\nallow = lost-write in move", 0)
        self.check("max-errors = 1", 0)

    def test_scenarios_and_models_from_a_file_as_people_type_it(self):
        self.build(spiky(200))
        (self.folder / "tests").mkdir()
        text = (
            '\ufeff; shared\r\nProgram = "..\\game.gb"  # the build\r\nMODEL\t=\tdmg, cgb\r\n'
            "seconds = 9\r\n\r\n [ short one ]\r\nfields=50\r\n[long]\r\njson = long.json\r\n"
        )
        path = self.write("tests/budget.ini", text)
        done = self.command("check", path)
        self.assertEqual(done.returncode, 1, done.stderr)
        heads = [
            line[: line.index(")") + 1] for line in done.stdout.splitlines() if "typical" in line
        ]
        self.assertEqual(
            heads, ["✓ short one (dmg)", "✓ short one (cgb)", "✗ long (dmg)", "✗ long (cgb)"]
        )
        self.assertEqual(len(json.loads((self.folder / "tests/long.json").read_text())["runs"]), 2)
        self.assertEqual(self.command("check", path, "--only", "short one").returncode, 0)
        self.assert_refused(["check", path, "--only", "shrot"], "short one, long")
        self.assertEqual(self.command("check", path, "--junit", path).returncode, 2)
        self.assertEqual((self.folder / path).read_bytes(), text.encode())

    def test_a_file_that_is_not_understood_is_refused(self):
        self.build(spiky())
        for line, cause in (
            ("max-droped = 0", "no key `max-droped`"),
            ("max-cost = 90", "`90%`"),
            ("max-cost = 60,000 cycles", "`60,000 cycles`"),
            ("max-late = 1.5", "whole number"),
            ("max-late = -1", "whole number"),
            ("max-late =", "needs a value"),
            ("program = other.gb", "twice"),
            ("allow = lost-rite", "not a rule"),
            ("[play]", "already"),
            ("max-late 0", "`key = value`"),
        ):
            with self.subTest(line):
                self.write("rastertime.ini", f"[play]\nprogram = game.gb\n{line}")
                self.assert_refused(["check"], "rastertime.ini:3:", cause)
        self.write("rastertime.ini", "[play]\nprogram = gone.gb")
        self.assert_refused(["check"], "[play]", "gone.gb")
        self.write("rastertime.ini", "# nothing")
        self.assert_refused(["check"], "no [scenario]")

    def test_junit_and_markdown_hold_the_figures_and_keep_text_as_text(self):
        run = self.profile(spiky(200), "--pace", 1, fields=400)
        name = '<b> & "c" | *d*'
        self.write(
            "rastertime.ini",
            f"[{name}]\nprogram = game.gb\nfields = 400\nmax-cost = 300%" "\nmax-late = 0",
        )
        done = self.command("check", "--junit", "out.xml", "--markdown", "out.md")
        self.assertEqual(done.returncode, 1)
        report = JUnitXml.fromfile(str(self.folder / "out.xml"))
        (suite,) = report
        self.assertEqual((suite.name, report.tests, report.failures), (name + ".dmg", 3, 1))
        failed = [case.name for case in suite if case.result]
        self.assertEqual(failed, ["max-late = 0"])
        figures = {each.name: int(each.value) for each in suite.properties()}
        frames = run["frames"]
        self.assertEqual(
            figures,
            {
                "fields": 400,
                "frames": frames["count"],
                "late": frames["late"],
                "dropped": frames["dropped"],
                "median": frames["cost"]["median"],
                "p99": frames["cost"]["p99"],
                "max": frames["cost"]["max"],
            },
        )
        markdown = (self.folder / "out.md").read_text()
        self.assertIn(r'| ✗ | \<b\> \& "c" \| \*d\* | dmg | 396 | 3 | 3 |', markdown)
        self.assertIn("\n    rastertime run game.gb ", markdown)


class Diff(ProductTest):
    def diff(self, old, new, *words, status=0):
        self.build(old)
        for extension in "gb", "noi":
            (self.folder / f"game.{extension}").rename(self.folder / f"old.{extension}")
        self.build(new)
        done = self.command("diff", "old.gb", "game.gb", "--fields", 400, *words)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def blamed(self, out):
        table = out.partition("Own cycles")[2].partition("\n\n")[0]
        return [line.split()[0] for line in table.splitlines()[1:]]

    def test_code_that_has_only_moved_changes_nothing(self):
        out = self.diff(
            spiky(extra=LOST_WRITE), spiky(extra=LOST_WRITE, padding=77), "--max-regression", "0%"
        )
        for words in "the same game", "No function's cost has changed", "No error or warning":
            self.assertIn(words, out)

    def test_the_function_that_was_slowed_comes_first(self):
        out = self.diff(spiky(30), spiky(200, padding=9))
        self.assertEqual(self.blamed(out)[0], "spike")
        self.assertRegex(out, r"dropped +0 +3 +\+3")

    def test_a_new_call_to_an_old_helper_is_the_callers(self):
        slowed = spiky().replace("spike:: ", "spike:: work 90\n")
        self.assertEqual(self.blamed(self.diff(spiky(), slowed)), ["spike"])

    def test_max_regression_sets_the_status(self):
        self.diff(spiky(30), spiky(32), "--max-regression", "5%")
        self.assertIn("worst", self.diff(spiky(30), spiky(40), "--max-regression=5", status=1))
        self.diff(spiky(200), spiky(30), "--max-regression", "0")
        out = self.diff(stirring(), stirring(1, "nop"), "--max-regression", "900%", status=1)
        self.assertIn("cannot be measured", out)

    def test_findings_new_and_gone(self):
        self.assertRegex(self.diff(spiky(), spiky(extra=LOST_WRITE)), r"New: 1 .*\n\nerror  lost-w")
        self.assertRegex(
            self.diff(spiky(extra=LOST_WRITE), spiky()), r"Gone: 1 .*\n\nerror  lost-w"
        )

    def test_it_says_when_the_games_have_parted(self):
        presses = "every 9 from 70 press start for 1"
        by_fields = self.diff(stirring(10), stirring(200), "--input", self.write("a.txt", presses))
        self.assertIn("stopped playing the same game", by_fields)
        script = self.write("b.txt", "clock frames\n" + presses)
        self.assertIn(
            "They played the same", self.diff(stirring(10), stirring(200), "--input", script)
        )

    def test_saved_results_compare_as_their_programs_do(self):
        expected = self.diff(spiky(30), spiky(200, LOST_WRITE))
        for name in "old", "game":
            self.command(f"{name}.gb", "--fields", 400, "--json", f"{name}.json")
        self.assertEqual(self.command("diff", "old.json", "game.json").stdout, expected)
        self.assertEqual(self.command("diff", "old.json", "game.gb").stdout, expected)
        self.assert_refused(["diff", "old.json", "game.gb", "--model", "cgb"], "no run on")
        result = json.loads((self.folder / "old.json").read_text())
        result["runs"][0]["paths"][1]["function"] = 999
        for text, cause in (
            ("{", "not JSON"),
            ("{}", "`format`"),
            (json.dumps(result), "`function`"),
        ):
            self.assert_refused(["diff", self.write("bad.json", text), "game.json"], cause)
