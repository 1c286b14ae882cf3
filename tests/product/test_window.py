"""`play`, in a real window on a display of the test's own."""

import os
import shutil
import subprocess
import time

from games import C64_STIRRING, stirring
from harness import COMMAND, ProductTest, calls


class Window(ProductTest):
    def setUp(self):
        super().setUp()
        if "no window;" in self.command("play", "none").stderr:
            self.skipTest("built without SDL2")
        server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        # What SDL and the libraries below it never free is not ours to find.
        self.environment = {
            **os.environ,
            "DISPLAY": ":" + server.stdout.readline().decode().strip(),
            "SDL_VIDEODRIVER": "x11",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
            "ASAN_OPTIONS": "detect_leaks=0",
        }

    def play(self, keys, *options):
        """Strikes the keys in turn, then quits."""
        command = [COMMAND, "play", self.program, *options]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, text=True
        ) as game:
            try:
                self.assertIn("Buttons", game.stdout.readline())
                self.xdotool("search", "--sync", "--name", "Rastertime", "windowfocus", "--sync")
                for key in keys.split():
                    time.sleep(0.15)
                    self.xdotool("key", key)
                time.sleep(0.15)
            finally:
                game.terminate()
            self.assertEqual(game.wait(60), 0)

    def xdotool(self, *words):
        subprocess.run(["xdotool", *words], env=self.environment, check=True, timeout=60)

    def assert_replays(self, *options):
        run = self.run_game("--input", "play.txt", "--screenshot", "b.png", *options, fields=None)
        self.assertEqual((self.folder / "a.png").read_bytes(), (self.folder / "b.png").read_bytes())
        return run

    def test_a_recording_replays_to_the_same_picture_on_a_slower_build_too(self):
        self.build(stirring())
        self.play(
            "F10 F10 F9 x Return Left Return", "--record", "play.txt", "--screenshot", "a.png"
        )
        lines = (self.folder / "play.txt").read_text().splitlines()
        pressed = [line.split()[3] for line in lines if " press " in line]
        self.assertEqual(pressed, ["a", "start", "left", "start"])
        heard = [each["text"] for each in self.assert_replays()["messages"]]
        self.assertGreaterEqual(len(heard), 2)
        self.build(stirring(200))
        self.assertEqual([each["text"] for each in self.assert_replays()["messages"]], heard)

    def test_the_c64_has_its_joysticks_and_keyboard(self):
        self.build_c64(C64_STIRRING, WORK=30)
        self.play("x Escape Control_R space", "--record", "play.txt", "--screenshot", "a.png")
        self.assertRegex(
            (self.folder / "play.txt").read_text(), r"(?s) x .* run-stop .* fire .* space "
        )
        self.assertGreater(calls(self.assert_replays(), "stir"), 0)

    def test_the_window_lends_its_own_keys_to_the_sam(self):
        self.program = self.write("game.bin", b"\xf3\x18\xfe")
        options = "--machine", "sam", "--load", "0x8000", "--firmware", "none"
        self.play("F11 F2 F4 F9 F10 Tab F11 Tab", *options, "--record", "play.txt")
        lines = (self.folder / "play.txt").read_text().splitlines()
        pressed = [line.split()[3] for line in lines if " press " in line]
        self.assertEqual(pressed, ["f2", "f4", "f9", "f0", "tab"])

    def test_the_playstation_has_its_pad(self):
        self.program = self.write("game.bin", bytes.fromhex("ffff001000000000"))
        options = "--machine", "playstation", "--load", "80010000", "--firmware", "none"
        self.play("x c z s q r", *options, "--record", "play.txt")
        lines = (self.folder / "play.txt").read_text().splitlines()
        pressed = [line.split()[3] for line in lines if " press " in line]
        self.assertEqual(pressed, ["cross", "circle", "square", "triangle", "l1", "r1"])

    def test_a_state_from_the_window_starts_a_recording(self):
        self.build(stirring())
        self.play("Return F2 Return F4")
        state = "--state", "game.gb.state"
        self.play("Return", *state, "--record", "play.txt", "--screenshot", "a.png")
        self.assert_replays(*state)

    def test_a_recording_is_never_overwritten_unasked(self):
        self.build(stirring())
        self.write("play.txt", "mine")
        for words, cause in (["play.txt"], "--force"), (["game.noi", "--force"], "an input"):
            done = self.command("play", "game.gb", "--record", *words, env=self.environment)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)
        self.assertEqual((self.folder / "play.txt").read_text(), "mine")
        self.play("", "--record", "play.txt", "--force")
        self.assertIn("clock frames", (self.folder / "play.txt").read_text())


class Launcher(ProductTest):
    def test_the_command_runs_alone_and_names_what_play_lacks(self):
        if not os.path.exists(f"{COMMAND}-play"):
            self.skipTest("the window is not a program of its own")
        self.build(stirring())
        alone = shutil.copy(COMMAND, self.folder)
        self.tool(alone, self.program, "--fields", "10")
        with open(alone, "rb") as command:
            self.assertNotIn(b"libSDL2", command.read())
        done = subprocess.run([alone, "play", self.program], capture_output=True, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("rastertime-play", done.stderr)
