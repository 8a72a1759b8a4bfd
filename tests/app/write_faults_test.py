"""A write that fails ends in status 1 with its reason, and leaves the earlier files whole."""

import os
import resource
import shutil
import subprocess
from pathlib import Path
from typing import Any

from program import CIMSIM, ProgramTest

CHIP = ["--arch", "chip.yaml"]
RUN = ["--workload", "small.yaml", *CHIP]
SWEEP = ["sweep", *RUN, "--vary", "fps=1..12"]
PRINTING = [RUN, ["compare", *RUN], ["explain", *RUN], ["verify", *RUN], ["inspect", *RUN],
            ["inspect", *CHIP], ["dram", "--trace", "trace.csv", *CHIP], SWEEP]
WRITING = [*([*words, "--out", "out"] for words in PRINTING),
           *([*RUN, option, "out/trace"] for option in ("--dram-trace", "--timeline", "--vcd")),
           ["import", "small.yaml", "-o", "out/small.yaml"]]
NOBODY = 65534


def file_size_limit(size: int) -> dict[str, Any]:
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


class WriteFaults(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.out = self.folder / "out"
        self.write("chip.yaml", "version: 1")
        self.write("trace.csv", "op,address,run_bytes,runs,stride_bytes\nR,0,64,1,0")

    def files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.out.iterdir() if path.is_file()}

    def earlier_files(self, words: list[str]) -> dict[Path, bytes]:
        """Of the sizes that the command writes, but not what it would write again."""
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir()
        self.cimsim(*words)
        for path, content in self.files().items():
            path.write_bytes(b"?" * len(content))
        return self.files()

    def assert_fails(self, words: list[str], reason: str, **options: Any) -> None:
        result = self.cimsim(*words, status=1, **options)
        self.assertRegex(result.stderr.splitlines()[-1], f"^cimsim: .* cannot be .*: {reason}$")

    def test_a_disk_that_fills_at_the_first_byte_or_the_last(self) -> None:
        for words in WRITING:
            with self.subTest(words):
                before = self.earlier_files(words)
                for size in (0, max(map(len, before.values())) - 1):
                    self.assert_fails(words, "File too large", **file_size_limit(size))
                    self.assertEqual(self.files(), before)

    def test_a_full_device_in_place_of_one_file(self) -> None:
        for words in WRITING:
            with self.subTest(words):
                before = self.earlier_files(words)
                largest = max(before, key=lambda path: len(before[path]))
                del before[largest]
                largest.unlink()
                largest.symlink_to("/dev/full")
                self.assert_fails(words, "No space left on device")
                self.assertEqual(self.files(), before)

    def test_a_read_only_folder(self) -> None:
        # Permissions do not bind root, and another user may not reach the build folder.
        options: dict[str, Any] = {"executable": shutil.copy(CIMSIM, self.folder)}
        if os.geteuid() == 0:
            options |= {"user": NOBODY, "group": NOBODY}
        self.folder.chmod(0o755)
        for words in WRITING:
            with self.subTest(words):
                before = self.earlier_files(words)
                for path in before:
                    path.chmod(0o666)
                self.out.chmod(0o555)
                try:
                    self.assert_fails(words, "Permission denied", **options)
                finally:
                    self.out.chmod(0o755)
                self.assertEqual(self.files(), before)

    def test_a_file_in_place_of_the_folder(self) -> None:
        self.assert_refused([*RUN, "--out", "small.yaml"], "cannot be made a folder", status=1)

    def test_standard_output_that_is_a_closed_pipe_or_full(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        others = [["list"], ["import", "resnet50"], ["--help"], [*SWEEP, "--format", "json"]]
        with open(writer, "w") as pipe, open("/dev/full", "w") as full:
            for words in PRINTING + others:
                with self.subTest(words):
                    self.assert_fails(words, "Broken pipe", stdout=pipe)
                    self.assert_fails(words, "No space left on device", stdout=full)

    def test_text_for_a_closed_stream_reaches_no_file(self) -> None:
        words = [*RUN, "--timings", "--format", "json", "--table", "ops", "--vcd", "out/trace"]
        self.out.mkdir()
        self.cimsim(*words)
        whole = self.files()
        self.assert_fails(words, "Bad file descriptor", preexec_fn=lambda: os.close(1))
        self.assertEqual(self.files(), whole)
        self.cimsim(*words, preexec_fn=lambda: os.close(2))
        self.assertEqual(self.files(), whole)

    def test_a_sweep_outlives_the_reader_of_its_progress(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "w") as pipe:
            subprocess.run([CIMSIM, *SWEEP, "--out", "out"], cwd=self.folder, check=True,
                           stdout=subprocess.DEVNULL, stderr=pipe)
        self.assertEqual(len(self.read("out/sweep.csv").splitlines()), 1 + 12)
