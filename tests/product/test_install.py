"""What `cmake --install` leaves works by itself, wherever it is moved."""

import os
import shutil
from pathlib import Path
from unittest import skipUnless

from harness import COMMAND, ProductTest

BUILD = Path(COMMAND).parent


@skipUnless((BUILD / "cmake_install.cmake").exists(), "the command is not in a build folder")
class Install(ProductTest):
    def test_the_command_the_library_and_the_kit_work_from_outside_the_tree(self):
        self.tool("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        examples = prefix / "share/rastertime/examples"
        search = os.pathsep.join(str(path) for path in prefix.rglob("pkgconfig"))
        ask = f"PKG_CONFIG_PATH={search} pkg-config rastertime"

        shutil.copytree(examples / "frame-loop", self.folder / "game")
        self.tool("sh", "-c", f"make -C game gameboy KIT=$({ask} --variable=kitdir)")
        game = next((self.folder / "game").rglob("*.gb"))
        self.tool(prefix / "bin/rastertime", game, "--fields", "60", "--html", "command.html")

        self.tool(
            "sh", "-c", f"cc {examples}/library/profile.c $({ask} --cflags --libs) -o profile"
        )
        self.tool("./profile", game, "pkg-config.html")
        self.tool(
            "cmake", "-S", examples / "library", "-B", "made", f"-DCMAKE_PREFIX_PATH={prefix}"
        )
        self.tool("cmake", "--build", "made")
        self.tool("made/profile", game, "cmake.html")

        for page in "command", "pkg-config", "cmake":
            self.assertGreater((self.folder / f"{page}.html").stat().st_size, 100_000)
        manual = (prefix / "share/man/man1/rastertime.1").read_text()
        self.assertIn(".TP\n\\fB\\-\\-pace N", manual)
