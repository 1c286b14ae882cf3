"""Past a stated limit there is a clear refusal, and no program or file gets round the limits."""

import os
import subprocess

import games
import unruly
from harness import COMMAND, ProductTest
from samples import playstation, workshop


class Refusals(ProductTest):
    def setUp(self):
        super().setUp()
        self.build(games.spiky())

    def test_a_file(self):
        with open(self.folder / "large", "wb") as large:
            large.truncate((64 << 20) + 1)
        for option in "--input", "--symbols", "--state", "--save":
            self.assert_refused(["game.gb", option, "large"], "large:", "64 MiB")
        self.assert_refused(["large"], "64 MiB")
        self.assert_refused(["game.gb", "--input", "/dev/zero"], "not a file")

    def test_a_run(self):
        for length in ("--fields", 10000001), ("--fields", 10**12), ("--seconds", 10**9):
            self.assert_refused(["game.gb", *length], "10000000 fields")

    def test_symbols(self):
        names = self.write("many.sym", "0:200 a\n" * 1000001)
        self.assert_refused(["game.gb", "--symbols", names], "many.sym", "1000000 symbols")

    def test_a_script(self):
        for text, *phrases in (
            ("\n" * 1000000 + "end", "a.txt:1000001", "1000000 lines"),
            ("every 2 press a\n" * 1001, "a.txt:1001", "1000 `every` lines"),
        ):
            self.assert_refused(["game.gb", "--input", self.write("a.txt", text)], *phrases)
        self.write("a.txt", "every 1 poke $C100 1\n" * 1000)
        self.assertIn("5000000 pokes", self.run_of("--input", "a.txt")["stopped"])

    def run_of(self, *options):
        return self.result(*options, fields=20000, status=3)["runs"][0]

    def test_a_program_that_we_would_have_to_remember_too_much_of(self):
        self.build(unruly.NO_RETURN)
        self.assertIn("1,000,000 interrupts that never return", self.run_of()["stopped"])


class Folders(ProductTest):
    def test_no_path_or_link_leads_a_sheet_or_a_script_out_of_its_folder(self):
        samples = playstation(self)
        for kind, name in ("cue", "disc.bin"), ("auto", "data.dat"):
            sample, home = samples[kind], self.folder / kind
            sample.lay_out(home)
            words = [home / sample.file, "--firmware", "none", "--fields", 1]
            (home / name).rename(home / "moved")
            (home / name).symlink_to("moved")
            self.assertEqual(self.command(*words).returncode, 0)
            (home / name).unlink()
            (home / "moved").rename(self.folder / name)
            (home / "up").symlink_to("..")
            (home / "link").symlink_to(f"../{name}")
            for path in f"../{name}", f"..\\{name}", self.folder / name, f"up/{name}", "link":
                text = sample.content.lower().replace(name.encode(), str(path).encode())
                (home / sample.file).write_bytes(text)
                self.assert_refused(words, f"{sample.file}:", "folder")


class Guests(ProductTest):
    def test_fields_end_while_a_transfer_holds_the_bus(self):
        kind, source = unruly.GUESTS["a crash in a transfer of 16 GiB"]
        shop = workshop(self, kind)
        run = shop.profile(source, fields=6, status=3)
        self.assertAlmostEqual(run["cycles"] / run["cycles_per_field"], run["fields"], delta=1)
        self.assertGreater(run["time"]["stolen"], 0.99 * run["cycles"])

    def test_the_json_of_many_call_paths_is_not_held_in_memory(self):
        kind, source = unruly.GUESTS["new call paths"]
        shop = workshop(self, kind)
        shop.build(source)
        # A sanitizer would keep what is freed.
        environment = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=1"}
        peaks = []
        for more in [], ["--json", "result.json"]:
            words = [COMMAND, shop.program, "--fields", "12", "--firmware", "none", *more]
            with subprocess.Popen(
                words, cwd=shop.folder, stdout=subprocess.DEVNULL, env=environment
            ) as process:
                peaks.append(os.wait4(process.pid, 0)[2].ru_maxrss)
        self.assertGreater((shop.folder / "result.json").read_text().count('"parent"'), 80000)
        self.assertLess(peaks[1] - peaks[0], 16 << 10)

    def test_each_ends_within_bounded_memory(self):
        for name, (kind, source) in unruly.GUESTS.items():
            with self.subTest(name):
                shop = workshop(self, kind)
                shop.build(source)
                words = [COMMAND, shop.program, *unruly.OPTIONS[kind].split()]
                with subprocess.Popen(words, cwd=shop.folder, stdout=subprocess.DEVNULL) as process:
                    _, status, usage = os.wait4(process.pid, 0)
                self.assertEqual(os.waitstatus_to_exitcode(status), 3 if "crash" in name else 0)
                # Kilobytes, with room for a sanitizer's own.
                self.assertLess(usage.ru_maxrss, 600 << 10)
