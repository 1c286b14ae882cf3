"""Outputs are whole or absent, an interrupted run says so, and users' names stay text."""

import csv
import json
import os
import resource
import signal
import subprocess
import time
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

import games
from harness import COMMAND, SCHEMA, ProductTest

RUN = "game.gb", "--fields", 120
LONG = "--fields", "10000000"
OUTPUTS = [(f"--{name}", "out") for name in ("json", "html", "screenshot", "save-state")]
OUTPUTS += [("--export", f"{name}:out") for name in ("trace", "speedscope", "callgrind", "csv")]


class OutputTest(ProductTest):
    def setUp(self):
        super().setUp()
        self.build(games.spiky())

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}


class Files(OutputTest):
    def assert_nothing_is_written(self, name, *words):
        """On a disk that is full after the first few bytes of any file."""
        before = self.files()
        done = self.command(
            *words,
            restore_signals=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40)),
        )
        self.assertEqual(done.returncode, 2, words)
        self.assertIn(f"{name}: File too large", done.stderr)
        self.assertEqual(self.files(), before)

    def test_a_full_disk_leaves_the_old_file_or_none(self):
        self.assert_nothing_is_written("rastertime.ini", "init", *RUN)
        self.write("rastertime.ini", "[a]\nprogram = game.gb\nfields = 9\n")
        self.assert_nothing_is_written("rastertime.ini", "init", *RUN, "--force")
        self.assert_nothing_is_written("out", *RUN, "--json", "out")
        self.write("out", "the last one")
        for words in OUTPUTS:
            self.assert_nothing_is_written("out", *RUN, *words)
        for option in "--junit", "--markdown", "--html":
            self.assert_nothing_is_written("out", "check", option, "out")
        self.assert_nothing_is_written("out", "diff", "game.gb", *RUN, "--html", "out")

    def test_an_output_that_cannot_be_made_is_refused_before_the_run(self):
        self.write("rastertime.ini", "[a]\nprogram = game.gb\n")
        self.write("own.ini", "[a]\nprogram = game.gb\njson = none/out\n")
        before = self.files()
        commands = [(*RUN, option, path.replace("out", "none/out")) for option, path in OUTPUTS]
        commands += [("check", option, "none/out") for option in ("--junit", "--markdown")]
        commands += [("check", "own.ini"), ("play", "game.gb", "--save-state", "none/out")]
        for words in commands:
            done = self.command(*words)
            self.assertEqual((done.returncode, done.stdout), (2, ""), words)
            self.assertIn("none/out: No such file", done.stderr)
        self.assertIn("two outputs", self.command(*RUN, "--json", "out", "--html", "out").stderr)
        self.assertEqual(self.files(), before)

    def test_a_link_is_followed_and_permissions_are_kept(self):
        real = self.folder / self.write("real", "")
        real.chmod(0o600)
        (self.folder / "out").symlink_to("real")
        self.assertEqual(self.command(*RUN, "--json", "out").returncode, 0)
        self.assertEqual(json.loads(real.read_text())["runs"][0]["fields"], 120)
        self.assertEqual(real.stat().st_mode & 0o777, 0o600)

    def test_a_pipe_is_written_as_it_is(self):
        self.assertIn("frame,field,", self.command(*RUN, "--export", "csv:/dev/stdout").stdout)

    def test_no_output_replaces_an_input_under_another_name(self):
        for name in "game.gb", "game.noi":
            (self.folder / "out").unlink(missing_ok=True)
            (self.folder / "out").symlink_to(name)
            before = self.files()
            for words in OUTPUTS:
                self.assertIn("an input", self.command(*RUN, *words).stderr)
            self.assertEqual(self.files(), before)


def ticks_used(process):
    return int(Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11])


class CtrlC(OutputTest):
    def interrupted(self, *words):
        """Its standard output. The signal comes twice, as it does through `timeout`."""
        with subprocess.Popen(
            [COMMAND, *words],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            self.addCleanup(process.kill)
            while process.poll() is None and ticks_used(process) < os.sysconf("SC_CLK_TCK") / 20:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            process.send_signal(signal.SIGINT)
            text = process.communicate(timeout=120)[0]
        self.assertEqual(process.returncode, 130)
        return text

    def test_the_report_is_that_of_the_fields_so_far_and_says_so(self):
        text = self.interrupted("game.gb", *LONG, "--json", "out.json", "--frame", "9999999")
        self.assertIn("interrupted, so this report is partial", text)
        self.assertNotIn("✓", text)
        result = json.loads((self.folder / "out.json").read_text())
        SCHEMA.validate(result)
        (run,) = result["runs"]
        (whole,) = self.result(fields=run["fields"])["runs"]
        self.assertEqual((run["partial"], whole["partial"]), (True, False))
        self.assertEqual({**run, "partial": False, "stopped": None}, whole)
        words = "diff", "out.json", "out.json", "--max-regression", "5%"
        self.assertEqual(self.command(*words).returncode, 1)

    def test_a_partial_check_fails(self):
        self.build(games.stirring())
        self.write("rastertime.ini", f"[a]\nprogram = game.gb\nfields = {LONG[1]}\n")
        self.assertIn("1 of 1 run failed", self.interrupted("check", "--junit", "out.xml"))
        failure = ElementTree.parse(self.folder / "out.xml").find(".//failure")
        self.assertIn("partial", failure.get("message"))

    def test_init_writes_nothing(self):
        self.interrupted("init", "game.gb", *LONG)
        self.assertNotIn("rastertime.ini", self.files())


class Names(OutputTest):
    # A formula, markup, and what terminals obey: ESC, CSI as UTF-8 and as a byte, and a reversal.
    NAME = '=1+é,"<b>&|*`\x1b\x9b\u202e\uffff'.encode() + b"\x9b"

    def assert_plain(self, text):
        kinds = {unicodedata.category(each) for each in text if each not in "\r\n"}
        self.assertFalse(kinds & {"Cc", "Cf", "Cn"}, text)
        self.assertIn("1+é", text)

    def setUp(self):
        super().setUp()
        names = (self.folder / "game.noi").read_bytes()
        self.write("game.noi", names.replace(b" spike ", b" " + self.NAME + b" "))
        self.write("play.txt", b"section " + self.NAME + b"\n")

    def test_in_the_terminal_and_the_exports(self):
        exports = "--export", "csv:out.csv", "--export", "callgrind:out"
        self.assert_plain(self.command(*RUN, "--input", "play.txt", "--all", *exports).stdout)
        self.assert_plain((self.folder / "out").read_text())
        rows = list(csv.DictReader((self.folder / "out.csv").read_text().splitlines()))
        self.assertTrue(rows[-1]["section"].startswith("'=1+é,\"<b>"))
        self.write("play.txt", self.NAME)
        self.assert_plain(self.command(*RUN, "--input", "play.txt").stderr)

    def test_in_a_check(self):
        name = os.fsdecode(self.NAME + b".gb")
        for extension in ".gb", ".noi":
            (self.folder / f"game{extension}").rename(self.folder / name.replace(".gb", extension))
        lines = b"[%s]\nprogram = %s.gb\nfields = 120\nmax-cost = 50%%\nmax-cost.x%s = 1%%\n"
        self.write(
            "rastertime.ini", lines % (self.NAME.replace(b",", b""), self.NAME, self.NAME[1:])
        )
        done = self.command("check", "--junit", "out.xml", "--markdown", "out.md")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assert_plain(done.stdout)
        suite = ElementTree.parse(self.folder / "out.xml").find("testsuite")
        self.assertTrue(suite.get("name").startswith('=1+é"<b>&|*`'))
        page = (self.folder / "out.md").read_text()
        self.assert_plain(page)
        for line in page.splitlines():
            self.assertTrue(line.startswith("    ") or "<b>" not in line, line)
        self.assertIn("\\<b\\>\\&\\|\\*\\`", page)
