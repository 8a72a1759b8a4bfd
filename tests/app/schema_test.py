"""The JSON Schemas accept what the readers accept, and refuse their typos and wrong types."""

import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import onnx.parser
import yaml  # type: ignore[import]

from manual import PAGES, examples, yaml_kind
from program import ROOT, SMALL_NETWORK, ProgramTest

SMALL = ("--workload", "small.yaml")
READERS = {"workload": ["inspect", "--workload"], "hardware": ["inspect", "--arch"],
           "mapping": [*SMALL, "--mapping"], "sweep": ["sweep", "--dry-run"],
           "scenario": ["scenario"]}
WITH_BLOCK = SMALL_NETWORK + """\
  - {name: again, type: scaled, times: 2, repeat: size // 6}
blocks:
  scaled:
    params: {times: required}
    ops: [{type: scale, factor: times}]
"""
GOOD = {
    "workload": WITH_BLOCK,
    "hardware": "extends: edge\nsram: {size: 1 MiB, eviction: lru}\ncore: {count: 2}\n",
    "mapping": "unlisted: search\nprefetch: no\ngroups:\n"
               "  - {ops: [conv, norm], tile: {h: 6, axis3: 12}, weights: {conv: ddr}}\n",
    "sweep": "workload: small.yaml\nweight_bits: 4\nset: {ddr: {channels: 4}, sram.banks: 4}\n"
             "vary:\n  core: {count: [1, 2..4]}\n  sram.size: 1MiB,2MiB\n  param.size: [8, 12]\n"
             "  fusion: [none, auto]\ntogether: [[sram.size, fusion]]\nsample: 3\n",
    "scenario": "set: {core.count: 4}\nduration: 1 ms\ntasks:\n"
                "  - {workload: small.yaml, fps: 2000, priority: 1, param: {size: 8}}\n"
                "  - {name: b, workload: small.yaml, cores: 25%, fusion: none, param: [size=6]}\n"}
# Each turns the good file into a bad one.
FAULTS = {
    "workload": [("params: {size", "param: {size"), ("version: 1", "version: 2"),
                 ("shape:", "shapes:"), ("[1, 16,", "[0, 16,"), ("kernel: 3", "kernal: 3"),
                 ("kernel: 3", "kernel: 2.5"), ("pad: 1", "pad: 1, layout: hwc"),
                 ("type: relu", "type: relu, kernel: 3"), ("type: relu", "type: relu, bits: 65"),
                 (", type: batchnorm", ""), ("    ops: [", "    op: ["),
                 ("factor:", "factors:"), ("size // 6", "[2]")],
    "hardware": [("size:", "sise:"), ("1 MiB", "1024"), ("1 MiB", "1 MHz"), ("lru", "fifo"),
                 ("count: 2", "count: 0"), ("count: 2", "count: two"), ("{count: 2}", "2")],
    "mapping": [("unlisted", "unlist"), ("search", "auto"), ("no", "0"), ("tile", "tiles"),
                ("h: 6", "height: 6"), ("h: 6", "h: 0"), ("ddr", "dram"), ("[conv, norm]", "conv")],
    "sweep": [("sample", "sampel"), ("sample: 3", "sample: 0"), ("channels", "channel"),
              ("banks: 4", "banks: many"), ("sram.size:", "sram.sise:"), ("1MiB,2MiB", "[1, 2]"),
              ("auto", "best"), ("bits: 4", "bits: [4, 8]"), ("[8, 12]", "[8, big]")],
    "scenario": [("duration", "time"), ("1 ms", "1"), ("2000", "fast"),
                 ("priority: 1", "replicas: 2"),
                 ("25%", "0"), ("none", "all"), ("size: 8", "size: big"), ("size=6", "size"),
                 ("b, workload: small.yaml", "b")]}


def validator(kind: str) -> jsonschema.Draft7Validator:
    return jsonschema.Draft7Validator(json.loads((ROOT / f"docs/{kind}.schema.json").read_text()))


VALIDATORS = {kind: validator(kind) for kind in READERS}


class Schemas(ProgramTest):
    def assert_valid(self, kind: str, text: str, source: object) -> None:
        errors = VALIDATORS[kind].iter_errors(yaml.safe_load(text))
        self.assertEqual([error.message for error in errors], [], source)

    def assert_all_valid(self, kind: str, paths: list[Path]) -> None:
        self.assertTrue(paths)
        for path in paths:
            self.assert_valid(kind, path.read_text(), path)

    def test_the_stored_schemas_and_tables_of_keys_are_current(self) -> None:
        subprocess.run([sys.executable, ROOT / "scripts/document-formats", "--check"], check=True)
        for each in VALIDATORS.values():
            each.check_schema(each.schema)
        self.assert_refused(["schema", "maping"], "did you mean mapping?")

    def test_bundled_files_are_valid(self) -> None:
        sweeps = list(ROOT.glob("configs/sweeps/*.yaml"))
        self.assert_all_valid("sweep", sweeps)
        scenarios = list(ROOT.glob("configs/scenarios/*.yaml"))
        self.assert_all_valid("scenario", scenarios)
        chips = set(ROOT.glob("configs/**/*.yaml")) - {*sweeps, *scenarios}
        self.assert_all_valid("hardware", list(chips))
        self.assert_all_valid("workload", list(ROOT.glob("workloads/**/*.yaml")))

    def test_the_examples_of_the_manual_are_valid(self) -> None:
        texts = [e.text for page in PAGES for e in examples(page) if e.language == "yaml"]
        self.assertEqual({yaml_kind(text) for text in texts}, set(READERS))
        for text in texts:
            self.assert_valid(yaml_kind(text), text, text)

    def test_saved_chips_and_plans_are_valid(self) -> None:
        for network, chip in (("ds_cnn", "edge"), ("kws_conv1d", "rram_resident"),
                              ("softmax", "edge_analog"), ("siblings", "server")):
            self.cimsim("--workload", network, "--arch", chip, "--out", network)
        self.cimsim("sweep", *SMALL, "--vary", "core.input_buffer=none")
        self.assert_all_valid("mapping", list(self.folder.glob("*/mapping.yaml")))
        self.assert_all_valid("hardware",
                              [*self.folder.glob("*/arch.yaml"), self.folder / "sweep/best.yaml"])

    def test_imported_workloads_are_valid(self) -> None:
        # ONNX names may look like numbers or truth values, and its reals have exponents.
        model = onnx.parser.parse_model(
            '<ir_version: 8, opset_import: ["": 17]> g (float[1, 4, 8, 8] on) => (float[] y) {'
            "no = MaxPool <kernel_shape = [2, 3]> (on) y = LeakyRelu <alpha = 0.00001> (no)}")
        model.graph.node[1].name = "12"
        onnx.save(model, str(self.folder / "model.onnx"))
        for words in (["model.onnx"], ["unet"], ["fsrcnn"], ["layout_conversion"],
                      ["vit_b_16", "--param", "layers=1"],
                      ["llama7b_decode", "--param", "layers=1"]):
            self.assert_valid("workload", self.cimsim("import", *words).stdout, words)

    def test_a_schema_and_its_reader_agree_on_each_fault(self) -> None:
        cases = [(kind, text, True) for kind, text in GOOD.items()]
        cases += [(kind, GOOD[kind].replace(old, new), False)
                  for kind, faults in FAULTS.items() for old, new in faults]
        cases.append(("workload", SMALL_NETWORK.replace("relu", "rleu"), False))
        for kind, text, is_good in cases:
            with self.subTest(text):
                self.write("case.yaml", text)
                self.cimsim(*READERS[kind], "case.yaml", status=0 if is_good else 2)
                self.assertEqual(VALIDATORS[kind].is_valid(yaml.safe_load(text)), is_good)
