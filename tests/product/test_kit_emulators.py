"""The examples keep the same counters in emulators that are not ours."""

import kit_vectrex
from kit_emulators import beetle, gambatte, mame_c64, mame_sam, mame_vectrex
from kit_harness import EXAMPLES, KitTest, Memory, addresses, build_example, machine_named

FRAMES = 30

# A machine, its emulator, the models that that has, and whether it has the profiler's timing to
# the cycle. If not, an overrun takes about as long as the profiler's cycles that were not stolen.
EMULATORS = (
    ("gameboy", gambatte, ("dmg", "cgb"), True),
    ("c64", mame_c64, ("pal", "ntsc"), False),
    ("sam", mame_sam, ("512k",), False),
    ("playstation", beetle, ("ntsc", "pal"), False),
)


class EmulatorTest(KitTest):
    def compare(self, machine, example, emulator, models, steals):
        program = build_example(machine.name, example)
        address = addresses(program, machine.symbols)["kit_frames"]
        script = f"wait until word kit_frames == {FRAMES}\nend\n"
        for run in self.play(machine, program, 200, script):
            if run["model"] not in models:
                continue
            ours = run["memory"]().counters()
            theirs = Memory(machine, program, emulator(program, run["model"], address, FRAMES))
            theirs = theirs.counters()
            self.assertEqual(theirs["frames"], FRAMES)
            self.assertEqual(theirs["dropped"] > 0, example == "overrun")
            # Start-up is in `fields` too, and takes more or less by where the beam was.
            self.assertIn(theirs["fields"] - theirs["frames"] - theirs["dropped"], range(4))
            if steals or not ours["dropped"]:
                self.assertEqual(theirs["dropped"], ours["dropped"])
            else:
                work = sum(
                    int(row["cost"]) - int(row["stolen"]) for row in run["rows"][: FRAMES - 1]
                )
                dropped = work / run["cycles_per_field"] - (FRAMES - 1)
                self.assertAlmostEqual(theirs["dropped"], dropped - 0.5, delta=1)

    def test_each_example_has_the_same_counters(self):
        for name, *row in EMULATORS:
            for example in EXAMPLES:
                with self.subTest(name, example=example):
                    self.compare(machine_named(name), example, *row)


class VectrexEmulatorTest(kit_vectrex.VectrexKitTest):
    def test_each_example_has_the_same_counters(self):
        for example in *EXAMPLES, "fleet":
            with self.subTest(example):
                program = kit_vectrex.build_example(example)
                at = kit_vectrex.addresses(program)
                script = f"wait until word kit_frames == {FRAMES}\nend\n"
                (run,) = self.play(program, 200, script, models=1)
                ram = mame_vectrex(program, at["main"], at["kit_frames"], FRAMES)
                theirs = kit_vectrex.Memory(program, ram).counters()
                self.assertEqual(theirs, run["memory"].counters())
                self.assertEqual(theirs["dropped"] > 0, example == "overrun")
