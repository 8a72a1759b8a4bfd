"""No command replaces what it reads, wipes a log, or lets old results pass for new ones."""

import os

from program import SMALL_NETWORK, ProgramTest, parse_csv

SMALL = ("--workload", "small.yaml")
CHIP = "# My chip.\nextends: edge\nsram: {size: 128 KiB}\n"
TRACE = "op,address,run_bytes,runs,stride_bytes\nR,0,64,1,0\n"


def field(number: int, content: int | str | bytes) -> bytes:
    """One field of a protocol buffer."""
    def varint(value: int) -> bytes:
        return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + varint(value // 128)
    if isinstance(content, int):
        return varint(number * 8) + varint(content)
    data = content.encode() if isinstance(content, str) else content
    return varint(number * 8 + 2) + varint(len(data)) + data


def model_with_side_file(name: str) -> bytes:
    """An ONNX MatMul of 1 x 300 by a matrix that is too large for its values to be read."""
    shape = field(1, field(1, 1)) + field(1, field(1, 300))
    row = field(2, field(1, field(1, 1) + field(2, shape)))
    matrix = (field(1, 300) + field(1, 300) + field(2, 1) + field(8, "w") + field(14, 1)
              + field(13, field(1, "location") + field(2, name)))
    node = field(1, "x") + field(1, "w") + field(2, "y") + field(4, "MatMul")
    graph = (field(1, node) + field(5, matrix) + field(11, field(1, "x") + row)
             + field(12, field(1, "y") + row))
    return field(1, 8) + field(7, graph) + field(8, field(2, 17))


class InputsAreKept(ProgramTest):
    def files(self) -> dict[str, bytes | None]:
        return {str(path): path.read_bytes() if path.is_file() else None
                for path in self.folder.rglob("*")}

    def assert_nothing_written(self, words: list[str], message: str = "would overwrite") -> None:
        before = self.files()
        self.assert_refused(words, message)
        self.assertEqual(self.files(), before, words)

    def test_a_trace_never_replaces_an_input(self) -> None:
        self.write("base.yaml", CHIP)
        self.write("chip.yaml", "extends: base.yaml\n")
        self.write("map.yaml", "groups: [{ops: [conv]}]\n")
        words = [*SMALL, "--arch", "chip.yaml", "--mapping", "map.yaml", "--out", "new"]
        for command in ("run", "verify"):
            for option in ("--timeline", "--vcd", "--dram-trace"):
                for name in ("small.yaml", "chip.yaml", "base.yaml", "map.yaml"):
                    self.assert_nothing_written([command, *words, option, name])

    def test_links_and_other_spellings_are_seen_through(self) -> None:
        (self.folder / "sub").mkdir()
        os.symlink("small.yaml", self.folder / "soft")
        os.symlink(".", self.folder / "here")
        os.link(self.folder / "small.yaml", self.folder / "hard")
        for name in ("./small.yaml", "sub/../small.yaml", str(self.folder / "small.yaml"), "soft",
                     "hard", "here/small.yaml"):
            self.assert_nothing_written([*SMALL, "--timeline", name])
            self.assert_nothing_written(["import", "small.yaml", "-o", name])
        self.assert_nothing_written(["--workload", "small", "--vcd", "small.yaml"])

    def test_a_table_never_replaces_an_input(self) -> None:
        self.write("d/ops.csv", "Layer,M,N,K\na,2,3,5\n")
        self.write("d/summary.csv", TRACE)
        self.write("d/mapping.yaml", SMALL_NETWORK)
        for command in ("run", "compare", "verify", "inspect"):
            self.assert_nothing_written([command, "--workload", "d/ops.csv", "--out", "d"])
        self.assert_nothing_written(["dram", "--trace", "d/summary.csv", "--out", "d/."])
        self.assert_nothing_written(["--workload", "d/mapping.yaml", "--out", "d"])

    def test_the_files_that_hold_a_model_s_tensors_are_kept(self) -> None:
        (self.folder / "m.onnx").write_bytes(model_with_side_file("weights.bin"))
        self.write("weights.bin", "x" * 4 * 300 * 300)
        self.assertEqual(self.row("--workload", "m.onnx")["macs"], str(300 * 300))
        self.assert_nothing_written(["--workload", "m.onnx", "--timeline", "weights.bin"])
        self.assert_nothing_written(["import", "m.onnx", "-o", "weights.bin"])

    def test_two_outputs_never_share_a_file(self) -> None:
        self.assert_nothing_written([*SMALL, "--timeline", "t", "--vcd", "./t"], "both write")
        self.assert_nothing_written([*SMALL, "--dram-trace", "d/ops.csv", "--out", "d"],
                                    "both write")
        self.cimsim(*SMALL, "--timeline", "/dev/null", "--vcd", "/dev/null")

    def test_a_sweep_never_replaces_an_input(self) -> None:
        self.write("sweep/best.yaml", CHIP)
        self.write("child.yaml", "extends: sweep/best.yaml\n")
        self.write("other/best.yaml", "workload: ../small.yaml\nvary: {core.count: [1, 2]}\n")
        vary = ["sweep", *SMALL, "--vary", "core.count=1,2"]
        self.assert_nothing_written([*vary, "--arch", "sweep/best.yaml"])
        self.assert_nothing_written([*vary, "--arch", "child.yaml"])
        self.assert_nothing_written([*vary, "--vary", "arch=edge,sweep/best.yaml"])
        self.assert_nothing_written(["sweep", "other/best.yaml", "--out", "other"])

    def test_an_edited_plan_or_chip_is_not_replaced(self) -> None:
        self.cimsim(*SMALL, "--fusion", "none", "--out", "q")
        mapping = [*SMALL, "--mapping", "q/mapping.yaml", "--out", "q"]
        self.assert_nothing_written(["compare", *mapping])
        self.assert_nothing_written([*mapping, "--prefetch", "no"])
        chip = ["--arch", "q/arch.yaml", "--set", "sram.size=64KiB", "--out", "q"]
        self.assert_nothing_written([*SMALL, *chip, "--dram-trace", "-"])
        self.assert_nothing_written(["inspect", *chip])

    def test_a_folder_replays_into_itself_and_keeps_its_comments(self) -> None:
        first = self.row(*SMALL, "--out", "q")
        saved = {name: self.read(name) + "# Mine.\n" for name in ("q/arch.yaml", "q/mapping.yaml")}
        for name, text in saved.items():
            self.write(name, text)
        for command in ("run", "compare", "verify", "explain"):
            result = self.cimsim(command, *SMALL, "--arch", "q/arch.yaml", "--mapping",
                                 "q/mapping.yaml", "--set", "core.count=4", "--out", "q")
            self.assertNotIn(".yaml", result.stderr)
            self.assertEqual({name: self.read(name) for name in saved}, saved)
        self.assertEqual(parse_csv(self.read("q/summary.csv"))[0]["cycles"], first["cycles"])


class StandardOutput(ProgramTest):
    def test_a_log_is_appended_to(self) -> None:
        os.symlink("/dev/stdout", self.folder / "link")
        self.cimsim(*SMALL, "--dram-trace", "trace.csv")
        expected = "earlier\n" + self.read("trace.csv") + self.cimsim(*SMALL).stdout
        for name in ("/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "-", "link", "log.txt"):
            for mode in ("a", "w"):
                with self.subTest(name=name, mode=mode):
                    self.write("log.txt", "")
                    with open(self.folder / "log.txt", mode) as log:
                        print("earlier", file=log, flush=True)
                        self.cimsim(*SMALL, "--dram-trace", name, stdout=log)
                    self.assertEqual(self.read("log.txt"), expected)

    def test_a_table_that_is_also_redirected_is_written_once(self) -> None:
        self.write("d/summary.csv", "")
        with open(self.folder / "d/summary.csv", "w") as table:
            self.cimsim(*SMALL, "--out", "d", "--format", "csv", stdout=table)
        self.assertEqual(len(parse_csv(self.read("d/summary.csv"))), 1)

    def test_two_traces_may_share_a_pipe(self) -> None:
        text = self.cimsim(*SMALL, "--dram-trace", "-", "--vcd", "-").stdout
        self.assertIn("op,address", text)
        self.assertIn("$timescale", text)

    def test_another_descriptor_is_appended_to(self) -> None:
        self.write("log.txt", "earlier\n")
        with open(self.folder / "log.txt", "a") as log:
            self.cimsim(*SMALL, "--vcd", f"/dev/fd/{log.fileno()}", pass_fds=[log.fileno()])
        self.assertTrue(self.read("log.txt").startswith("earlier\n$"))

    def test_a_dash_is_standard_output(self) -> None:
        self.assertEqual(self.cimsim("import", "small.yaml", "-o", "-").stdout,
                         self.cimsim("import", "small.yaml").stdout)
        self.assert_refused([*SMALL, "--out", "-"], "needs a folder")
        self.assertEqual(os.listdir(self.folder), ["small.yaml"])


class Leftovers(ProgramTest):
    def named(self, *words: str) -> list[str]:
        note = self.cimsim(*words, "--out", "d").stderr.partition("not this run's: ")[2]
        return note.splitlines()[0].split(", ") if note else []

    def test_a_note_names_what_another_command_left(self) -> None:
        self.write("d/notes.csv", "mine\n")
        self.assertEqual(self.named("compare", *SMALL), [])
        self.assertEqual(self.named("run", *SMALL), ["verdict.csv"])
        self.assertEqual(self.named("verify", *SMALL), ["report.html", "verdict.csv"])
        self.assertEqual(self.named("compare", *SMALL), ["verification.csv"])
        self.assertIn("summary.csv", self.named("sweep", *SMALL, "--vary", "core.count=1,2"))
        self.assertEqual(self.named("compare", *SMALL),
                         ["best.yaml", "sweep.csv", "sweep.html", "verification.csv"])
