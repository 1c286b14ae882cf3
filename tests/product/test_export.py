"""Closer looks, and each export as its own reader sees it."""

import csv
import json
import re
import subprocess

import jsonschema
from games import C64_STIRRING, spiky
from harness import HERE, ROOT, ProductTest, call_paths, function

SPEEDSCOPE_SCHEMA = ROOT / "node_modules/speedscope/dist/release/file-format-schema.json"


class Looks:
    """What holds on every machine. `slow` is a function with no callees."""

    def export(self, kind, *options):
        run = self.run_game("--export", f"{kind}:out", *options)
        return run, self.folder / "out"

    def output_of(self, *command):
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def test_each_frame_in_detail_adds_up_to_its_row(self):
        numbers = ",".join(map(str, range(0, 280, 3)))
        run, path = self.export("csv", "--frame", numbers)
        rows = list(csv.DictReader(path.read_text().splitlines()))
        for detail in run["frame_details"]:
            self.assertEqual(sum(node["self"] for node in detail["paths"]), detail["cost"])
            self.assertEqual(int(rows[detail["frame"]]["cost"]), detail["cost"])
            calls = {
                run["functions"][run["paths"][node["path"]]["function"]]["name"]: node["calls"]
                for node in detail["paths"]
                if run["paths"][node["path"]]["kind"] == "call"
            }
            self.assertEqual(calls["move"], 1)

    def test_a_functions_instructions_add_up_to_its_own_cycles(self):
        run = self.run_game("--function", self.slow)
        (listing,) = run["listings"]
        own = sum(
            path["self"]
            for path in run["paths"]
            if path["function"] == listing["function"] and path["kind"] == "call"
        )
        self.assertEqual(sum(each["cycles"] for each in listing["instructions"]), own)
        self.assertEqual(listing["instructions"][0]["count"], function(run, self.slow)["calls"])
        self.assertEqual(listing["call"]["max"], function(run, self.slow)["worst"])

    def test_listing_a_function_changes_nothing_else(self):
        plain = self.run_game(fields=120)
        waiting = max(plain["functions"], key=lambda each: each["idle"])["name"]
        for name in self.slow, waiting:
            run = self.run_game("--function", name, fields=120)
            self.assertEqual({**run, "listings": []}, plain)
            self.assertEqual(run, self.run_game("--function", name, "--no-shortcuts", fields=120))

    def test_csv(self):
        run, path = self.export("csv", "--input", self.write("a.txt", 'at 50 section =1+"2",3'))
        rows = list(csv.DictReader(path.read_text().splitlines()))
        total = {
            key: sum(int(row[key]) for row in rows)
            for key in rows[0].keys() - {"percent", "section"}
        }
        frames = run["frames"]
        self.assertEqual(
            (len(rows), total["late"], total["dropped"], max(int(row["cost"]) for row in rows)),
            (frames["count"], frames["late"], frames["dropped"], frames["cost"]["max"]),
        )
        self.assertEqual(total["cost"], sum(path["frame_self"] for path in run["paths"]))
        parts = "code", "interrupts", "stolen", "device_wait"
        self.assertEqual(sum(total[key] for key in parts), total["cost"])
        self.assertEqual((rows[0]["section"], rows[-1]["section"]), ("", '\'=1+"2",3'))

    def test_trace(self):
        run, path = self.export(
            "trace", "--frame", 7, "--input", self.write("a.txt", 'section a"\\')
        )
        tracks = json.loads(self.output_of("node", HERE / "read_trace.mjs", path))
        frames = tracks["Cost of every frame"]
        cost = sum(path["frame_self"] for path in run["paths"])
        self.assertEqual(len(frames), run["frames"]["count"])
        self.assertEqual(sum(frame["args"]["cost"] for frame in frames), cost)
        seconds = sum(frame["microseconds"] for frame in frames) / 1e6
        self.assertAlmostEqual(seconds, cost / run["clock_hz"], places=5)
        self.assertEqual(tracks["Sections"][0]["name"], 'a"\\')

        def cycles(node):
            return round(node["microseconds"] * run["clock_hz"] / 1e6)

        def within(nodes, name):
            return sum(
                cycles(node) if node["name"] == name else within(node["children"], name)
                for node in nodes
            )

        chosen = ",".join(map(str, {7} | {worst["frame"] for worst in run["worst"]}))
        details = self.run_game("--frame", chosen)["frame_details"]
        roots = tracks["Calls, in the worst and the chosen frames"]
        self.assertEqual(
            sum(cycles(root) for root in roots), sum(each["cycles"] for each in details)
        )
        index = run["functions"].index(function(run, self.slow))
        expected = sum(
            node["self"]
            for detail in details
            for node in detail["paths"]
            if run["paths"][node["path"]]["function"] == index
        )
        self.assertEqual(within(roots, self.slow), expected)

    def test_speedscope(self):
        run, path = self.export("speedscope", "--frame", 7)
        file = json.loads(path.read_text())
        jsonschema.validate(file, json.loads(SPEEDSCOPE_SCHEMA.read_text()))
        whole, seventh, *_ = file["profiles"]
        names = [frame["name"] for frame in file["shared"]["frames"]]
        samples = list(zip(whole["samples"], whole["weights"], strict=True))
        self.assertEqual(sum(whole["weights"]), run["cycles"])
        for name, total in (self.slow, function(run, self.slow)["total"]), (
            "(idle)",
            run["time"]["idle"],
        ):
            self.assertEqual(sum(w for stack, w in samples if names.index(name) in stack), total)
        stack = []
        for event in seventh["events"]:
            if event["type"] == "O":
                stack.append(event["frame"])
            else:
                self.assertEqual(stack.pop(), event["frame"])
        self.assertEqual((stack, event["at"]), ([], run["frame_details"][0]["cycles"]))

    def test_callgrind(self):
        run, path = self.export("callgrind")
        for inclusive, key in ("no", "self"), ("yes", "total"):
            out = self.output_of(
                "callgrind_annotate",
                "--threshold=100",
                "--show-percs=no",
                "--auto=no",
                f"--inclusive={inclusive}",
                path,
            ).replace(",", "")
            rows = re.findall(r"^ *(\d+) +[\d.]+ +\?\?\?:(.*)$", out, re.M)
            self.assertEqual(
                {name: int(cycles) for cycles, name in rows},
                {each["name"]: each[key] for each in run["functions"]},
            )
            cost = run["cycles"] - run["time"]["idle"]
            self.assertRegex(out, f"{run['cycles']} +{cost} +PROGRAM TOTALS")


class GameBoy(Looks, ProductTest):
    slow = "spike"

    def setUp(self):
        super().setUp()
        self.build(spiky(200))

    def test_a_frame_shows_its_calls_on_their_raster_lines(self):
        out = self.command("game.gb", "--frame", "worst").stdout
        self.assertRegex(out, r"Frame #99 .* 1 field dropped")
        self.assertRegex(out, r" move +1 +9,1\d\d +13% +13% +144-10 +[█▄]{3} *\n")
        self.assertRegex(out, r" spike +1 +9\d,\d+ +13\d% +0% +10-\d+ +[█▄]{2}█{20}")
        self.assert_refused(["game.gb", "--fields", 50, "--frame", 49], "0 to 48")

    def test_a_function_without_source_is_disassembled(self):
        out = self.command("game.gb", "--fields", 250, "--function", "spike").stdout
        self.assertRegex(out, r"\n +11,200 +44,800 +22400.0 +24% +00:[0-9A-F]{4}  dec a\n")
        self.assert_refused(["game.gb", "--function", "spoke"], "`spoke`")

    def test_a_function_with_source_is_listed_by_line(self):
        source = (
            "volatile char x;\nvoid slow(void)\n{\n\tfor (char i = 0; i < 9; i++)\n\t\tx++;\n}\n"
        )
        self.write("game.c", source + "void main(void) { for (;;) slow(); }\n")
        self.tool("sdcc", "-msm83", "--debug", "game.c")
        self.tool("makebin", "-Z", "game.ihx", "game.gb")
        out = self.command("game.gb", "--fields", 20, "--function", "_slow").stdout
        self.assertRegex(out, r"\d+% +5 {10}x\+\+;\n")
        self.assertRegex(out, r"least (\d+) · median \1 · worst \1")

    def test_each_model_gets_its_file_and_no_input_is_overwritten(self):
        self.command("game.gb", "--model", "all", "--export", "csv:rows.csv")
        self.assertEqual(len(list(self.folder.glob("rows-???.csv"))), 2)
        self.assertEqual(self.command("game.gb", "--export", "csv:game.noi").returncode, 2)
        self.assert_refused(["game.gb", "--export", "pdf:x"], "speedscope")


class Commodore64(Looks, ProductTest):
    slow = "move"

    def setUp(self):
        super().setUp()
        self.build_c64(C64_STIRRING, WORK=30)

    def test_states_and_frame_counting_serve_it_too(self):
        script = self.write(
            "a.txt",
            (
                "clock frames\nevery 7 press fire for 2\nwait until count == 99\n"
                "at 50 screenshot shot.png\nend"
            ),
        )
        shots = []
        for work in 30, 100:
            self.build_c64(C64_STIRRING, WORK=work)
            whole = self.run_game("--input", script)
            shots.append((self.folder / "shot.png").read_bytes())
        self.assertEqual(shots[0], shots[1])
        first = self.run_game("--save-state", "deep.state", fields=111)
        rest = self.run_game("--state", "deep.state", "--frame", 3, fields=89)
        self.assertEqual(first["cycles"] + rest["cycles"], self.run_game(fields=200)["cycles"])
        self.assertIn("main>move", call_paths(rest))
        self.assertLessEqual(set(call_paths(rest)), set(call_paths(whole)))
