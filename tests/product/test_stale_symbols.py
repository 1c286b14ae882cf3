"""Symbols that are left from another build are noticed, on every machine; sound ones are not."""

from xml.etree import ElementTree

from c64_harness import C64Test
from harness import ProductTest
from playstation_harness import PlayStationTest
from sam_harness import SamTest
from vectrex_harness import VectrexTest

ROUTINES = range(12)


class Stale:
    """`program_with` takes the padding before each routine."""

    def build_with(self, padding):
        self.build(self.program_with([20 + n * n % 7 + padding(n) for n in ROUTINES]))

    def mismatch(self, padding):
        self.build_with(lambda n: 0)
        self.assertIsNone(self.result(fields=5)["runs"][0]["symbol_mismatch"])
        old = (self.folder / self.symbols).read_bytes()
        self.build_with(padding)
        self.write(self.symbols, old)
        return self.result(fields=5)["runs"][0]["symbol_mismatch"]

    def test_one_edit(self):
        self.assertIn(self.symbols, self.mismatch(lambda n: 19 * (n == 4)) or "")

    def test_many_edits(self):
        self.assertIn(self.symbols, self.mismatch(lambda n: 2 + n % 3) or "")


def assembly(paddings, label, call, jump, back):
    calls = "".join(f" {call} part{n}\n" for n in ROUTINES)
    parts = (" nop\n" * size + f"part{n}{label} nop\n {back}\n" for n, size in enumerate(paddings))
    return f"main{label}\n{calls} {jump} main\n" + "".join(parts)


class GameBoy(Stale, ProductTest):
    symbols = "game.noi"

    def program_with(self, paddings):
        return assembly(paddings, "::", "call", "jp", "ret")

    def test_every_report_says_so(self):
        self.mismatch(lambda n: 19 * (n == 4))
        self.write("rastertime.ini", "[a]\nprogram = game.gb\nfields = 5\n")
        self.command("game.gb", "--fields", 5, "--json", "old.json")
        for words in ("game.gb", "--fields", 5), ("check",), ("diff", "old.json", "old.json"):
            self.assertRegex(
                self.command(*words).stdout,
                "symbols seem to be of another build.* start 19 bytes after their names",
            )

    def test_the_reports_for_ci_say_so(self):
        self.mismatch(lambda n: 19 * (n == 4))
        self.write("rastertime.ini", "[a]\nprogram = game.gb\nfields = 5\n")
        self.command("check", "--junit", "out.xml", "--markdown", "out.md")
        suite = ElementTree.parse(self.folder / "out.xml").find("testsuite")
        for text in suite.findtext("system-err", ""), (self.folder / "out.md").read_text():
            self.assertRegex(text, "symbols seem to be of another build.* start 19 bytes after")
        self.assertIn("19 bytes", suite.find(".//*[@name='symbol_mismatch']").get("value"))
        self.build_with(lambda n: 0)
        self.command("check", "--junit", "out.xml", "--markdown", "out.md")
        for name in "out.xml", "out.md":
            self.assertNotIn("symbol", (self.folder / name).read_text())

    def test_routines_that_have_no_names_are_no_sign(self):
        self.build_with(lambda n: 0)
        lines = (self.folder / "game.noi").read_text().splitlines(True)
        for kept in ("part0 ", "part11 "), ("part1", "part3", "part5", "part7"):
            left = (each for each in lines if "part" not in each or any(k in each for k in kept))
            self.write("game.noi", "".join(left))
            self.assertIsNone(self.result(fields=5)["runs"][0]["symbol_mismatch"])


class C64(Stale, C64Test):
    symbols = "game.vs"

    def program_with(self, paddings):
        return assembly(paddings, "", "jsr", "jmp", "rts")


class Sam(Stale, SamTest):
    symbols = "game.sym"

    def program_with(self, paddings):
        return assembly(paddings, ":", "call", "jp", "ret")


class Vectrex(Stale, VectrexTest):
    symbols = "game.lst"

    def program_with(self, paddings):
        return assembly(paddings, ":", "jsr", "jmp", "rts")


class PlayStation(Stale, PlayStationTest):
    symbols = "game.elf"

    def program_with(self, paddings):
        parts = (
            f'void part{n}(void) {{ asm("{"nop;" * size}"); }}\n' for n, size in enumerate(paddings)
        )
        calls = "".join(f"part{n}();" for n in ROUTINES)
        return (
            "".join(parts) + f"void main(void) {{ {calls} take_interrupts(1); for (;;) vsync(); }}"
        )
