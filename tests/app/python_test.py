"""The Python package, against the program's own command line."""

import importlib
import importlib.util
import json
import os
import pickle
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path
from typing import Any
from unittest import mock

import numpy
import yaml  # type: ignore[import]

from program import CIMSIM, ROOT, SMALL_NETWORK, ProgramTest, skip

sys.path.insert(0, str(ROOT / "python"))
import cimsim  # noqa: E402

SMALL = yaml.safe_load(SMALL_NETWORK)
SMALL_MACS = 12 * 12 * 16 * 144


class PackageTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, CIMSIM=str(CIMSIM)))
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def json_rows(self, *words: str) -> Any:
        return json.loads(self.cimsim(*words, "--format", "json").stdout)


class Commands(PackageTest):
    def test_keywords_give_what_the_options_do(self) -> None:
        result = cimsim.run(Path("small.yaml"), "edge",
                            set={"sram": {"size": "1 MiB", "banks": None}},
                            keep_on_chip=False, input={"x": (1, 16, 6, 6)}, batch=None,
                            fps=numpy.float32(60), label="-[a,b] $HOME", outputs=["norm"],
                            override={"co*": {"weight_bits": 4}})
        words = ("--workload", "small.yaml", "--set", "sram.size=1 MiB", "--keep-on-chip", "no",
                 "--input", "x=1x16x6x6", "--fps", "60", "--label=-[a,b] $HOME", "--outputs=norm",
                 "--override", "co*:weight_bits=4")
        self.assertEqual([result.summary], self.json_rows(*words))
        self.assertEqual(list(result.ops), self.json_rows(*words, "--table", "ops"))
        self.assertEqual(result.text, self.cimsim(*words).stdout)
        self.assertEqual(os.listdir(), ["small.yaml"])

    def test_tables_become_frames_and_survive_pickling(self) -> None:
        result = cimsim.run(SMALL, fusion="none", label="")
        self.assertEqual(result.groups.to_pandas()["ddr_write_bytes"].sum(), 3 * 2304)
        self.assertEqual(result.summary.to_pandas().loc[0, "macs"], SMALL_MACS)
        self.assertEqual(result.ops[1:]["op"], ["norm", "act"])
        self.assertEqual(pickle.loads(pickle.dumps(result)), result)
        self.assertIn("&lt;b&gt;", cimsim.Table([{"op": "<b>"}])._repr_html_())
        with self.assertRaisesRegex(AttributeError, "only summary, groups"):
            result.group

    def test_dicts_stand_for_files_and_their_paths_start_from_the_current_folder(self) -> None:
        self.write("chips/base.yaml", "extends: edge\ncore: {count: 2}")
        chip = {"extends": "chips/base.yaml", "name": "µ 😀", "core": {"macros": numpy.int64(3)}}
        plan = {"groups": [{"ops": ["conv", "norm"]}, {"ops": ["act"]}]}
        result = cimsim.run(SMALL, chip, mapping=plan, out="out")
        self.assertEqual((result.summary["arch"], result.summary["macs"]), ("µ 😀", SMALL_MACS))
        self.assertEqual(result.groups["op_names"], ["conv;norm", "act"])
        core = yaml.safe_load(self.read("out/arch.yaml"))["core"]
        self.assertEqual((core["count"], core["macros"]), (2, 3))

    def test_a_folder_of_results_hides_no_bundled_name(self) -> None:
        cimsim.inspect(out="edge")
        self.assertEqual(cimsim.inspect(arch={"extends": "edge"}).summary["peak_tops"], 8.192)

    def test_a_tilde_is_the_home_folder(self) -> None:
        os.environ["HOME"] = str(self.folder / "home")
        cimsim.run(SMALL, out="~/a")
        cimsim.run(SMALL, {"extends": "~/a/arch.yaml"}, mapping="~/a/mapping.yaml", out=Path("~/b"))
        self.assertIn("fusion", cimsim.diff("~/a", "~/b").inputs["key"])
        self.assertCountEqual(os.listdir(), ["small.yaml", "home"])

    def test_the_other_commands_on_one_network(self) -> None:
        self.assertEqual(cimsim.compare(SMALL).summary["fusion"],
                         ["none", "pairs", "pattern", "naive", "auto"])
        explained = cimsim.explain(SMALL, from_="norm", to="act")
        self.assertEqual(explained.diagnosis["op_names"], ["norm;act"])
        self.assertIn("saved_ddr_bytes", explained.remedies.to_pandas())
        self.assertEqual(len(cimsim.verify(SMALL).verification), 1)
        self.assertEqual(cimsim.inspect(SMALL).summary["macs"], SMALL_MACS)
        self.assertEqual(cimsim.inspect(arch="edge").summary["peak_tops"], 8.192)

    def test_a_hugging_face_configuration_generates(self) -> None:
        model = {"model_type": "llama", "hidden_size": 32, "intermediate_size": 64,
                 "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": 50}
        summary = cimsim.generate(model, prompt=4, tokens=2, exact=True).summary
        self.assertEqual(summary["kv_cache_bytes"], 2 * 32 * (4 + 2))

    def test_accuracy_takes_arrays(self) -> None:
        samples = numpy.random.default_rng(1).random((3, 16, 12, 12), dtype=numpy.float32)
        numpy.save("x.npy", samples)
        result = cimsim.accuracy("small.yaml", data=samples, ideal=["adc", "read"])
        self.assertEqual([result.summary], self.json_rows(
            "accuracy", "--workload", "small.yaml", "--data", "x.npy", "--ideal", "adc,read"))

    def test_diff_takes_results_and_folders(self) -> None:
        cimsim.run(SMALL, fusion="none", out="-b")
        changes = cimsim.diff(cimsim.run(SMALL), "-b")
        self.assertEqual(changes.to_pandas().set_index("column").ratio["ddr_write_bytes"], 3)
        self.assertIn("a: <a>, small on edge\n", changes.text)
        with self.assertRaisesRegex(cimsim.InputError, "^<b>: holds no summary"):
            cimsim.diff("-b", cimsim.explain(SMALL))
        with self.assertRaisesRegex(cimsim.InputError, "a must be .* one run, not SweepResults"):
            cimsim.diff(cimsim.sweep(SMALL, vary={"batch": [1]}), "-b")

    def test_a_scenario_holds_dicts_and_paths_and_two_can_be_compared(self) -> None:
        tasks = [{"name": "inline", "workload": SMALL, "fps": 1000},
                 {"name": "on_disk", "workload": Path("small.yaml"), "fps": 500}]
        scenario = {"arch": {"extends": "edge", "name": "mine"}, "tasks": tasks}
        slow = cimsim.scenario(scenario)
        self.assertEqual((slow.summary["arch"], slow.tasks["fps"]), ("mine", [1000, 500]))
        fast = cimsim.scenario(scenario, task={"on_disk": {"fps": 1000}})
        self.assertIn({"part": "task", "key": "on_disk.fps", "a": 500, "b": 1000},
                      cimsim.diff(slow, fast).inputs)

    def test_a_sweep_gives_its_points_its_groups_and_the_best(self) -> None:
        study = cimsim.sweep(SMALL, vary={"batch": range(1, 3), "sram.size": "64KiB..128KiB:x2"},
                             require=["batch > 1"], best="min:area_mm2", groups=True)
        self.assertEqual(study.summary["macs"], [SMALL_MACS] * 2 + [2 * SMALL_MACS] * 2)
        self.assertEqual(study.best, study.summary[2])
        self.assertEqual(study.groups["cycles"], study.summary["cycles"])

    def test_varied_dicts_are_numbered_so_that_each_network_has_its_own_front(self) -> None:
        networks = [{"inputs": [{"name": "x", "shape": [1, size]}], "ops": [{"type": "relu"}]}
                    for size in (10, 10000)]
        points = cimsim.sweep(vary={"workload": networks}, pareto="min:latency_ms,min:energy_uj")
        self.assertEqual(points.summary["workload"], ["workload_0", "workload_1"])
        self.assertEqual(points.summary["workload_file"], ["<workload_0>", "<workload_1>"])
        self.assertEqual(points.summary["pareto"], [True, True])

    def test_each_item_of_vary_is_one_point(self) -> None:
        study = cimsim.sweep(SMALL, vary={"override": {"conv": {"weight_bits": [4, 8]}}})
        self.assertEqual(study.summary["overrides"], ["conv:weight_bits=4", "conv:weight_bits=8"])
        study = cimsim.sweep(SMALL, command="accuracy", vary={"ideal": [["adc", "read"], "all"]},
                             samples=1)
        self.assertEqual(study.summary["ideal"], ["adc+read", "all"])
        with self.assertRaisesRegex(cimsim.InputError, "would cut the value 'adc,read'"):
            cimsim.sweep(SMALL, command="accuracy", vary={"ideal": ["adc,read"]})

    def test_a_failed_point_is_a_row_and_a_warning(self) -> None:
        chips = [{"extends": "edge", "sram": {"size": size}} for size in ("1 B", "1 MiB")]
        with self.assertWarnsRegex(cimsim.CimsimWarning, "1 of 2 points failed"):
            study = cimsim.sweep(SMALL, vary={"arch": chips})
        self.assertEqual(study.summary["macs"], [None, SMALL_MACS])

    def test_a_torch_module_is_a_workload_and_stays_as_it_was(self) -> None:
        if not importlib.util.find_spec("torch"):
            skip("torch is not installed, so no module is exported")
        torch = importlib.import_module("torch")
        nn = torch.nn
        model = nn.Sequential(nn.Conv2d(16, 16, 3, padding=1), nn.BatchNorm2d(16).eval(), nn.ReLU(),
                              nn.Flatten(), nn.Dropout(), nn.Linear(2304, 10))
        summary = cimsim.run(model, example=torch.zeros(1, 16, 12, 12)).summary
        self.assertEqual((summary["workload"], summary["macs"]), ("Sequential", SMALL_MACS + 23040))
        self.assertEqual([part.training for part in model], [True, False, True, True, True, True])
        both = cimsim.sweep(vary={"workload": [model, SMALL]}, example=torch.zeros(1, 16, 12, 12))
        self.assertEqual(both.summary["macs"], [summary["macs"], SMALL_MACS])
        with self.assertRaisesRegex(cimsim.InputError, "example="):
            cimsim.run(model)


class Faults(PackageTest):
    def test_errors_carry_the_program_s_message(self) -> None:
        with self.assertRaisesRegex(cimsim.InputError, r"^<arch>: sram.sise .* did you mean size"):
            cimsim.run(SMALL, {"sram": {"sise": "1 MiB"}})
        with self.assertRaisesRegex(cimsim.InputError, "did you mean --fusion"):
            cimsim.run(SMALL, fusoin="none")
        with self.assertRaises(cimsim.UnmappableError):
            cimsim.run(SMALL, set={"sram.size": "1 B"})
        with self.assertRaisesRegex(cimsim.InputError, "nothing is varied"):
            cimsim.sweep(SMALL)
        with self.assertRaisesRegex(cimsim.InputError, "only for the command line"):
            cimsim.sweep(SMALL, vary={"batch": [1]}, dry_run=True)

    def test_a_warning_names_the_caller_s_line(self) -> None:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            result = cimsim.run(SMALL, set={"clock": "10 GHz"})
        self.assertEqual(" | ".join(str(each.message) for each in caught),
                         result.summary["warnings"])
        self.assertEqual({(each.category, each.filename) for each in caught},
                         {(cimsim.CimsimWarning, __file__)})
        with self.assertWarnsRegex(cimsim.CimsimWarning, "1 like point 1"):
            cimsim.sweep(SMALL, vary={"clock": ["500 MHz", "10 GHz"]})

    def test_a_crash_and_a_missing_program_are_exceptions(self) -> None:
        os.environ["CIMSIM"] = str(self.folder / "dies")
        with self.assertRaisesRegex(cimsim.ProgramNotFoundError, "dies"):
            cimsim.run(SMALL)
        self.write("dies", "#!/bin/sh\nkill -KILL $$\n")
        (self.folder / "dies").chmod(0o755)
        with self.assertRaisesRegex(cimsim.CrashError, "Killed"):
            cimsim.run(SMALL)

    def test_an_interrupt_of_python_alone_ends_the_program_and_its_workers(self) -> None:
        def working() -> list[str]:
            return subprocess.run(["pgrep", "-f", f"label={self.folder}"], text=True,
                                  capture_output=True).stdout.split()

        self.write("notebook.py", f"""\
import cimsim, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    cimsim.sweep("resnet50", vary={{"batch": range(1, 999)}}, jobs=2, label={str(self.folder)!r})
except KeyboardInterrupt:
    print(cimsim.inspect("small.yaml").summary["macs"])
""")
        (self.folder / "tmp").mkdir()
        variables = os.environ | {"PYTHONPATH": str(ROOT / "python"), "TMPDIR": "tmp"}
        with subprocess.Popen([sys.executable, "-B", "notebook.py"], env=variables, text=True,
                              stdout=subprocess.PIPE) as notebook:
            while len(working()) < 3 and notebook.poll() is None:
                time.sleep(0.05)
            notebook.send_signal(signal.SIGINT)
            self.assertEqual(notebook.communicate()[0], f"{SMALL_MACS}\n")
        self.assertEqual((working(), os.listdir("tmp")), ([], []))
