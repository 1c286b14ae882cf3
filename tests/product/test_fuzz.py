"""Gives each sample to its fuzz target, for a quick seeded pass or, by scripts/fuzz, a long one."""

import os
import re
import subprocess
from pathlib import Path

from harness import COMMAND, ProductTest
from samples import all_samples

FUZZER = os.environ.get("RASTERTIME_FUZZER", str(Path(COMMAND).parent / "tests" / "fuzz"))
SECONDS = os.environ.get("RASTERTIME_FUZZ_SECONDS")
ONLY = os.environ.get("RASTERTIME_ONLY", "")

QUICK_RUNS = {"run": 20, "code": 8, "c64-disk": 100, "symbols": 200, "ini": 500, "json": 50}


def seed_of(sample):
    """The input from which the target makes the sample."""
    start, end = sample.content[: sample.at], sample.content[sample.at :]  # noqa: E203
    return (end + start).rstrip(b"\0") if sample.size else sample.content


class Fuzz(ProductTest):
    def arguments(self, name, seed, sample):
        if not SECONDS:
            return [f"-runs={QUICK_RUNS[sample.kind]}", seed]
        kept = Path(FUZZER).parent / "corpus"
        (kept / name).mkdir(parents=True, exist_ok=True)
        limits = f"-max_total_time={SECONDS}", "-timeout=60", "-malloc_limit_mb=256"
        if sample.file == sample.options["program"]:
            limits += ("--one-in=16",)
        return [*limits, f"-artifact_prefix={kept / name}-", f"-seed_inputs={seed}", kept / name]

    def test_no_input_crashes_hangs_or_breaks_an_invariant(self):
        for name, sample in all_samples(self).items():
            if not re.search(ONLY, name):
                continue
            with self.subTest(name):
                folder = self.folder / name
                sample.lay_out(folder)
                (folder / "seed").write_bytes(seed_of(sample))
                target = [
                    f"--{key}={getattr(sample, key)}" for key in ("kind", "file", "size", "at")
                ]
                words = [FUZZER, *target, *sample.words(), *self.arguments(name, "seed", sample)]
                done = subprocess.run(
                    words, cwd=folder, capture_output=True, text=True, errors="replace"
                )
                self.assertEqual(done.returncode, 0, done.stderr[-6000:])
                runs = int(re.search(r"Done (\d+) runs", done.stderr)[1])
                self.assertGreater(runs, 1)
                if SECONDS:
                    print(f"{name}: {runs} runs in {SECONDS} s", flush=True)
