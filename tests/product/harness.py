"""Builds guest programs, and runs the `rastertime` command on them as a user would."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import jsonschema

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
COMMAND = os.environ.get("RASTERTIME", str(ROOT / "build" / "rastertime"))
SCHEMA = jsonschema.Draft202012Validator(json.loads((ROOT / "docs/result.schema.json").read_text()))

FIELD = 70224
LINE = 456
COLOUR = ["-yc"]
BANKED = ["-yt", "0x19", "-yo", "4"]


def calls(run, name):
    return sum(function["calls"] for function in run["functions"] if function["name"] == name)


def function(run, name):
    return next(function for function in run["functions"] if function["name"] == name)


def paused(run, reason):
    return sum(pause["fields"] for pause in run["pauses"] if pause["reason"] == reason)


def said(run):
    return [message["text"] for message in run["messages"]]


def call_paths(run):
    """Each call path as `outer>inner`, with its calls."""
    names = []
    for path in run["paths"]:
        above = "" if path["parent"] is None else names[path["parent"]] + ">"
        names.append(above + run["functions"][path["function"]]["name"])
    return {
        name: path["calls"] for name, path in zip(names, run["paths"]) if path["kind"] == "call"
    }


class ProductTest(unittest.TestCase):
    program = "game.gb"

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def tool(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def build(self, source, header=(), symbols=True):
        """Assembles `game.gb`. A handler that the source lacks is `tick`, or does nothing."""
        for handler, default in ("on_vblank", "jp tick"), ("on_stat", "reti"), ("on_timer", "reti"):
            if handler + "::" not in source:
                source = f"{handler}:: {default}\n{source}"
        self.write("game.s", (HERE / "start.s").read_text() + source + "\n")
        self.tool("sdasgb", "-o", "game.rel", "game.s")
        areas = ["_CODE=0x200"]
        areas += [f"_BANK{n}=0x{n}4000" for n in (1, 2, 3) if f"_BANK{n}" in source]
        bases = [word for area in areas for word in ("-b", area)]
        self.tool("sdldgb", "-n", "-i", "-j", *bases, "game.ihx", "game.rel")
        self.tool("makebin", "-Z", *header, "game.ihx", "game.gb")
        if not symbols:
            for extension in "noi", "map":
                (self.folder / f"game.{extension}").unlink(missing_ok=True)
        return self.folder / "game.gb"

    def build_c64(self, source, **constants):
        """Assembles `game.prg`, which is the program from then on."""
        definitions = [f"-D{name}={value}" for name, value in constants.items()]
        outputs = "-f", "cbm", "-o", "game.prg", "--vicelabels", "game.vs"
        self.tool("acme", *definitions, *outputs, self.write("game.a", source))
        self.program = "game.prg"

    def write(self, name, content):
        data = content if isinstance(content, bytes) else content.encode()
        (self.folder / name).write_bytes(data)
        return name

    def command(self, *words, **keywords):
        return subprocess.run(
            [COMMAND, *map(str, words)], cwd=self.folder, capture_output=True, text=True, **keywords
        )

    def with_home(self, *words):
        """The plain command, for a user whose home is this test's folder."""
        home = {**os.environ, "HOME": str(self.folder), "XDG_DATA_HOME": str(self.folder / "data")}
        return ProductTest.command(self, *words, env=home)

    def result(self, *options, fields=300, status=0):
        length = ("--fields", fields) if fields else ()
        done = self.command(self.program, "--json", "-", *length, *options)
        self.assertEqual(done.returncode, status, done.stderr)
        result = json.loads(done.stdout)
        SCHEMA.validate(result)
        for run in result["runs"]:
            self.check_sums(run)
        return result

    def check_sums(self, run):
        self.assertEqual(sum(run["time"].values()), run["cycles"])
        self.assertEqual(sum(path["self"] for path in run["paths"]), run["cycles"])
        self.assertEqual(sum(function["self"] for function in run["functions"]), run["cycles"])
        if all(pace["pace"] == 1 for pace in run["pacing"]["paces"]):
            in_pauses = sum(pause["fields"] for pause in run["pauses"])
            frames = run["frames"]
            self.assertEqual(frames["count"] + frames["dropped"] + in_pauses, run["fields"])

    def run_game(self, *options, **keywords):
        """The one run of the game that was last built, which shortcuts must not change."""
        result = self.result(*options, **keywords)
        if not os.environ.get("RASTERTIME_RUN_ONCE"):
            self.assertEqual(result, self.result(*options, "--no-shortcuts", **keywords))
        return result["runs"][0]

    def profile(self, source, *options, header=(), symbols=True, **keywords):
        self.build(source, header, symbols)
        return self.run_game(*options, **keywords)

    def assert_refused(self, words, *phrases):
        """One message, with all the phrases in it, and status 2."""
        done = self.command(*words)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertEqual(len(done.stderr.splitlines()), 1, done.stderr)
        for phrase in phrases:
            self.assertIn(phrase, done.stderr)
