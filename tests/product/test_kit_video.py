"""The Game Boy's video library. The guests read back what they wrote, and count what was wrong; the
profiler, apart from them, reports any write that the display blocked."""

import functools
import json
import shutil

from harness import ROOT
from kit_emulators import gambatte
from kit_harness import GAMEBOY, KitTest, Memory, addresses, build_example, build_guest

LINES, PHASES = 154, 114
TWICE_GBDKS_RATE = 1312
UNTIL_DONE = "wait until done == 1 within 2000\nend\n"


@functools.cache
def guest(name, flags=""):
    return build_guest(GAMEBOY, f"video_{name}.c", f"FLAGS={flags}")


class VideoTest(KitTest):
    def results(self, program):
        """Its variables at the end, on each model: here, and in Gambatte."""
        done = addresses(program, GAMEBOY.symbols)["done"]
        for run in self.play(GAMEBOY, program, 2000, UNTIL_DONE):
            self.assert_clean(run)
            self.assertNotIn("lost-write", [finding["rule"] for finding in run["findings"]])
            yield run["memory"]()
            yield Memory(GAMEBOY, program, gambatte(program, run["model"], done, 1))

    def assert_right(self, memory, least_checks):
        self.assertEqual((memory["done"], memory["wrong"]), (1, 0))
        self.assertGreater(memory["checks"], least_checks)

    def test_a_polled_copy_is_twice_as_fast_as_gbdks(self):
        for flags in "", "-DCROWDED":
            for memory in self.results(guest("rate", flags)):
                self.assertGreater(65536 * LINES / memory["checks"], TWICE_GBDKS_RATE)

    def test_every_call_lands_direct_and_polled_from_the_first_line(self):
        for flags in "", "-DDOUBLE_SPEED":
            for memory in self.results(guest("calls", flags)):
                self.assert_right(memory, 19000)

    def test_nothing_is_lost_to_a_timer_at_any_phase(self):
        for memory in self.results(guest("sweep")):
            self.assert_right(memory, PHASES * 120)
            self.assertGreater(memory["timers"], PHASES * 10)

    def misuse(self, number, flags=""):
        script = self.write("misuse.txt", f"wait until kit_frames == 5\npoke misuse = {number}\n")
        options = "--input", script, "--fields", 60, "--json", "-"
        done = self.command(guest("trap", flags), *options)
        (run,) = json.loads(done.stdout)["runs"]
        return done.returncode, run

    def test_a_debug_build_traps_an_access_past_its_window(self):
        status, run = self.misuse(0)
        self.assertEqual((status, run["messages"]), (0, []))
        self.assert_clean(run)
        for number in 1, 2, 3:
            status, run = self.misuse(number)
            self.assertEqual(status, 3)
            self.assertIn("past its window", run["messages"][0]["text"])
            self.assertIn("past its window", run["stopped"])
            self.assertIn("trap", [finding["rule"] for finding in run["findings"]])

    def test_a_release_has_no_trap_and_the_profiler_finds_the_loss(self):
        status, run = self.misuse(1, "-DKIT_RELEASE")
        self.assertEqual(status, 0)
        self.assertIn("lost-write", [finding["rule"] for finding in run["findings"]])

    def test_the_example_holds_its_figures(self):
        program = build_example("gameboy", "gameboy/balloon")
        shutil.copytree(program.parent, self.folder / "build/gameboy")
        for name in "rastertime.ini", "flight.txt", "benchmark.txt":
            shutil.copy(ROOT / "examples/gameboy/balloon" / name, self.folder)
        done = self.command("check")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
