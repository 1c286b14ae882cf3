"""Follows docs/tutorial.md: its commands are run, and must print what it quotes."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import COMMAND, ROOT, ProductTest

PAGE = (ROOT / "docs/tutorial.md").read_text()
FAILED = "run failed."


def without_figures(text):
    """Another compiler gives other cycles, so other widths and charts too."""
    return re.sub(r"[ \d,.<▁-█·]+", " ", text)


class Tutorial(ProductTest):
    def run_console(self, block, is_exact):
        for command, quoted in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            if command.startswith("cd "):
                self.here /= command[3:]
                continue
            done = subprocess.run(
                command, shell=True, cwd=self.here, env=self.env, capture_output=True, text=True
            )
            self.assertEqual(done.returncode, int(FAILED in quoted), command + done.stderr)
            spell = str if is_exact else without_figures
            parts = (re.escape(spell(part)) for part in re.split(r"(?m)^\.\.\.\n", quoted))
            if not re.fullmatch(r"(?:.*\n)*?".join(parts), spell(done.stdout)):
                self.fail(f"$ {command}\nprinted\n{done.stdout}\nbut the page has\n{quoted}")
            self.commands += 1

    def edit(self, name, block):
        old, new = (
            "".join(line[1:] for line in block.splitlines(True) if line[0] in " " + sign)
            for sign in "-+"
        )
        source = (self.here / name).read_text()
        self.assertEqual(source.count(old), 1, old)
        (self.here / name).write_text(source.replace(old, new))

    def test_every_step_does_what_the_page_says(self):
        example = "examples/gameboy/meteors"
        shutil.copytree(ROOT / example, self.folder / example)
        self.here, self.commands = self.folder, 0
        self.env = {**os.environ, "PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"}
        version = subprocess.run(["sdcc", "--version"], capture_output=True, text=True).stdout
        is_exact = f" {re.search(r'sdcc (4[.][0-9]+)', PAGE)[1]}." in version
        for block in re.finditer(r"^```(\w+)\n(.*?)^```", PAGE, re.M | re.S):
            # A file's text, or an edit to it, follows the words "`NAME`:".
            named = re.findall(r"`(\w+\.\w+)`:", PAGE[:block.start()])
            if block[1] == "console":
                self.run_console(block[2], is_exact)
            elif block[1] == "diff":
                self.edit(named[-1], block[2])
            else:
                (self.here / named[-1]).write_text(block[2])
        self.assertGreater(self.commands, 10)
        self.assertGreater((self.here / "report.html").stat().st_size, 100_000)
