"""Other tools' files: the reference data's rows, tables, and kinds that are refused by name."""

import csv
import shlex

from program import ProgramTest, reference_data

# What the table of public models says in words.
ARGUMENTS = {
    "silero_vad.onnx": "--input input=1x576 --input state=2x1x128 --value sr=16000",
    "superres_prepost.onnx": "--input image=224x224x3"}
OTHER_KINDS = [
    ("a.onnx", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull"),
    ("a.tflite", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull"),
    ("a.bin", b'\x02\0\0\0\0\0\0\0{}', "safetensors"),
    ("b.bin", b"PK\x03\x04" + bytes(26) + b"archive/data.pkl", "PyTorch checkpoint"),
    ("a.pth", b"\x80\x02}", "torch.onnx.export"),
    ("weights", b"\x89HDF\r\n\x1a\n", "Keras"),
    ("a.json", b'{"class_name": "Sequential", "config": {"layers": []}}', "Keras"),
    ("a.yaml", b"# conv\nproblem:\n  instance: {C: 5}\n", "Timeloop"),
    ("b.yaml", b"- id: 0\n  operator_type: Conv\n  equation: O[k]+=W[k][c]*I[c]\n", "ZigZag"),
    ("a.m", b"Network a {\n Layer b {\n Type: CONV\n Dimensions { K: 1 }\n }\n}\n", "MAESTRO"),
    ("b.onnx", b"\x1c\0\0\0TFL3", "ending .tflite")]


class OtherFiles(ProgramTest):
    def test_each_small_file_has_its_figure(self) -> None:
        folder = reference_data("imports")
        for case in csv.DictReader((folder / "expected.csv").read_text().splitlines()):
            path = str(folder / case["file"])
            words = [path if word == case["file"] else word
                     for word in shlex.split(case["command"])[1:]]
            with self.subTest(words):
                if case["column"] == "message":
                    self.assert_refused(words, case["expected"])
                    continue
                row = self.row(*words)
                self.assert_meets(sum(float(row[name]) for name in case["column"].split("+")),
                                  case["expected"])
                if words[0] != "dram":
                    self.cimsim("verify", *words[1:])

    def assert_meets(self, found: float, expected: str) -> None:
        if expected.startswith("<="):
            self.assertLessEqual(found, float(expected[2:]))
        elif expected.startswith(">="):
            self.assertGreaterEqual(found, float(expected[2:]))
        else:
            self.assertIn(found, [float(choice) for choice in expected.split(" or ")])

    def test_each_public_model_has_its_macs_and_verifies(self) -> None:
        folder = reference_data("imports/real")
        for case in csv.DictReader((folder / "expected.csv").read_text().splitlines()):
            name = case["file"]
            words = ["--workload", str(folder / name),
                     *ARGUMENTS.get(name, case["arguments"]).split()]
            with self.subTest(name):
                self.assertEqual(self.row("inspect", *words)["macs"], case["right_macs"])
                self.cimsim("verify", *words)

    def test_known_other_kinds_are_named(self) -> None:
        for name, content, message in OTHER_KINDS:
            (self.folder / name).write_bytes(content)
            self.assert_refused(["--workload", name], message)

    def test_outputs_end_a_yaml_workload(self) -> None:
        workload = ["--workload", "small.yaml"]
        ops = self.rows("inspect", *workload, "--outputs", "conv,norm", "--table", "ops")
        self.assertEqual(len(ops), 2)
        row = self.row(*workload, "--outputs", "conv,norm")
        self.assertEqual((row["ddr_write_bytes"], row["overrides"]),
                         (str(2 * 2304), "outputs=conv,norm"))
        self.cimsim("verify", *workload, "--outputs", "conv,norm")
        self.assert_refused([*workload, "--outputs", "nrom"], "did you mean norm?")
        self.assert_refused([*workload, "--value", "x=1"], "only to ONNX and TFLite")

    def test_a_sweep_takes_the_options(self) -> None:
        rows = self.rows("sweep", "--workload", str(reference_data("imports/if_on_input.onnx")),
                         "--op-as", "Equal=Less", "--vary", "value.rate=8000,16000")
        self.assertEqual([row["overrides"] for row in rows],
                         ["rate=8000;Equal=Less", "rate=16000;Equal=Less"])
        self.assertNotEqual(rows[0]["run_id"], rows[1]["run_id"])
