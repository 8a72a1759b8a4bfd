"""cimsim accuracy: its figures, its diagnosis, its energy and its sweeps."""

import os
import statistics
import subprocess

import numpy
from onnx.helper import make_node

from accuracy import IMAGES, AccuracyTest
from program import CIMSIM, ROOT, parse_csv, reference_data

FEW = ["accuracy", *IMAGES, "--samples", "40"]
ANALOG = ["--arch", "edge_analog"]


class Figures(AccuracyTest):
    def test_crosssims_results_are_met(self) -> None:
        reference_data("accuracy")
        cases = ["matrix_*", "mlp_0*", "mlp_2[345]", "cnn_0[48]", "mnist_0[17]"]
        result = subprocess.run([ROOT / "scripts/validate-accuracy", "--check", *cases], text=True,
                                env=os.environ | {"CIMSIM_PROGRAM": str(CIMSIM)},
                                capture_output=True)
        self.assertEqual(result.stdout, "77 of 77 cases are met\n", result.stderr)

    def test_a_digital_chip_gives_the_figures_of_quantised_arithmetic(self) -> None:
        inputs, weights = numpy.abs(self.normal(50, 30)), self.normal(7, 30)
        steps = inputs.max() / 15, numpy.abs(weights).max() / 3
        exact = inputs.astype("float64") @ weights.T
        found = numpy.round(inputs / steps[0]) @ numpy.round(weights / steps[1]).T
        error = numpy.linalg.norm(found * steps[0] * steps[1] - exact) / numpy.linalg.norm(exact)
        row = self.row(*self.save_linear(inputs, weights), *self.save_labels(found),
                       "--activation-bits", "4", "--weight-bits", "3")
        agreement = 100 * numpy.mean(found.argmax(1) == exact.argmax(1))
        self.assertLess(agreement, 100)
        for column, wanted in (("logit_error", error), ("min_snr_db", -20 * numpy.log10(error)),
                               ("top1_percent", 100), ("float_top1_percent", agreement),
                               ("agreement_percent", agreement)):
            self.assertAlmostEqual(float(row[column]), wanted, 4, column)
        self.assertEqual((row["top1_sd_percent"], row["costliest_error"]), ("", "quantisation"))

    def test_a_seed_gives_the_same_bytes_on_any_number_of_threads(self) -> None:
        words = [*FEW, "--set", "macro.kind=pcm", "--age", "1d", "--format", "csv",
                 "--set", "macro.adc_range=calibrated", "--diagnose", "3", "--seeds", "2"]
        first = self.cimsim(*words, "--jobs", "1").stdout
        self.assertEqual(self.cimsim(*words, "--jobs", "5", "--seed", "1").stdout, first)
        [one], [other] = parse_csv(first), parse_csv(self.cimsim(*words, "--seed", "3").stdout)
        self.assertNotEqual(one["logit_error"], other["logit_error"])
        self.assertNotEqual(one["run_id"], other["run_id"])

    def test_seeds_are_chips_whose_figures_are_averaged(self) -> None:
        words = [*FEW, *ANALOG, "--set", "macro.programming_error.sigma=0.2", "--diagnose", "0"]
        chips = [self.figure("logit_error", *words, "--seed", seed) for seed in "456"]
        row = self.row(*words, "--seed", "4", "--seeds", "3")
        self.assertAlmostEqual(float(row["logit_error"]), statistics.mean(chips))
        self.assertAlmostEqual(float(row["logit_error_sd"]), statistics.stdev(chips))

    def test_each_layer_has_the_arithmetic_of_its_own_core(self) -> None:
        self.write("mixed.yaml", "version: 1\ncores:\n  exact: {count: 1}\n"
                   "  rough: {count: 1, macro: {kind: sram-analog, adc_bits: 3}}\n")
        words = [*FEW[:7], "--samples", "5", "--arch", "mixed.yaml", "--table", "layers"]
        kinds = {f"/{name}/{'Gemm' if name == 'fc' else 'Conv'}": "exact"
                 for name in ("conv1", "res1", "res2", "fc")} | {"/conv2/Conv": "rough"}
        self.write("plan.yaml", "version: 1\ngroups:\n" + "".join(
            f"  - {{ops: [{op}], core_kind: {kind}}}\n" for op, kind in kinds.items()))
        for layer in self.rows(*words, "--mapping", "plan.yaml"):
            is_rough = layer["op"] == "/conv2/Conv"
            self.assertEqual(layer["unit"], "sram-analog" if is_rough else "sram-digital")
            self.assertEqual(float(layer["snr_db"]) < 10, is_rough, layer)

    def test_worse_hardware_never_gives_a_smaller_error(self) -> None:
        words = self.save_linear(numpy.abs(self.normal(40, 256)), self.normal(16, 256))
        words += ["--set", "macro.kind=pcm", "--set", "macro.signed_weights=differential",
                  "--diagnose", "0"]
        for source, values in (
                ("adc", [f"--set=macro.adc_bits={bits}" for bits in (9, 6, 4)]),
                ("stuck", [f"--set=macro.stuck_cells.high={rate}" for rate in (0, 0.001, 0.02)]),
                ("wire", [f"--set=macro.wire_resistance={ohms}" for ohms in (0, 1, 5)]),
                ("drift", ["--age=0s", "--age=1h", "--age=10years"])):
            others = {"adc", "programming", "read", "on-off", "drift", "stuck", "wire"} - {source}
            errors = [self.figure("logit_error", *words, "--ideal", ",".join(others), value)
                      for value in values]
            self.assertTrue(errors[0] < errors[1] < errors[2], f"{source}: {errors}")

    def test_seeded_values_give_snrs_and_say_so(self) -> None:
        numpy.save(self.folder / "x.npy", self.normal(2, 16, 12, 12))
        for words, values in ((["--workload", "small.yaml"], "seeded"),
                              (["--workload", "small.yaml", "--data", "x.npy"], "seeded-weights"),
                              (["--workload", "fashion_cnn", "--samples", "2"], "seeded-inputs")):
            words += ["--fusion", "pattern"]
            row = self.row("accuracy", *words)
            self.assertEqual((row["values"], row["top1_percent"], row["agreement_percent"]),
                             (values, "", ""))
            self.assertGreater(float(row["min_snr_db"]), 30)
            self.assertIn("SEEDED", self.cimsim("accuracy", *words).stdout)
        self.assertEqual(row["energy_uj"],
                         self.row("--workload", "fashion_cnn", "--fusion", "pattern")["energy_uj"])


class Diagnosis(AccuracyTest):
    def test_the_costliest_source_is_the_one_that_was_made_bad(self) -> None:
        for source, settings in (
                ("adc", "adc_bits=5"), ("programming", "programming_error.sigma=0.3"),
                ("read", "read_noise.model=proportional read_noise.sigma=0.5"),
                ("stuck", "stuck_cells.high=0.02"), ("quantisation", "")):
            words = [f"--set=macro.{setting}" for setting in settings.split()]
            row = self.row(*FEW[:-1], "8", *ANALOG, *words)
            self.assertEqual(row["costliest_error"], source)

    def test_each_row_of_sources_is_a_run_with_that_source_ideal(self) -> None:
        words = [*FEW[:-2], "--arch", "rram_resident", "--set", "macro.adc_bits=7"]
        rows = self.rows(*words, "--samples", "12", "--diagnose", "10", "--table", "sources")
        self.assertEqual([row["switched_off"] for row in rows],
                         ["none", "adc", "programming", "on-off", "all"])
        for row in rows:
            alone = self.figure("logit_error", *words, "--samples", "10", "--diagnose", "0",
                                "--ideal", row["switched_off"])
            self.assertAlmostEqual(float(row["logit_error"]), alone)

    def test_the_fewest_bits_are_enough_and_one_fewer_are_not(self) -> None:
        words = [*FEW, *ANALOG, "--ideal", "programming", "--diagnose", "0"]
        for start in ("2", "12"):
            bits = int(self.row(*words, f"--set=macro.adc_bits={start}", "--max-loss", "5")
                       ["fewest_adc_bits"])
            rows = [self.row(*words, f"--set=macro.adc_bits={each}") for each in (bits, bits - 1)]
            self.assertEqual([float(row["float_top1_percent"]) - float(row["top1_percent"]) <= 5
                              for row in rows], [True, False])
        self.assertIn("No ADC keeps the loss within 5 points", self.cimsim(
            *FEW[:-1], "8", *ANALOG, "--set=macro.stuck_cells.high=0.3", "--max-loss", "5").stdout)

    def test_signed_sums_need_two_bits(self) -> None:
        words = [*self.save_linear(numpy.abs(self.normal(20, 8)), self.normal(3, 8)), *ANALOG,
                 "--set=macro.signed_weights=differential", "--set=macro.rows_active=1"]
        self.assertEqual(self.row(*words, "--max-loss", "100")["fewest_adc_bits"], "2")
        self.assert_error([*words, "--set=macro.adc_bits=1"], "use at least 2")

    def test_inputs_beyond_their_range_are_named(self) -> None:
        inputs = numpy.abs(self.normal(20, 8)) + 1
        words = [*self.save_linear(inputs, self.normal(3, 8)), "--calibration", "other.npy"]
        for other in (inputs / 255, inputs * 0):
            numpy.save(self.folder / "other.npy", other)
            self.assertIn("100% of the inputs of 'layer' lie beyond", self.row(*words)["warnings"])

    def test_only_resident_weights_age_and_the_report_says_which(self) -> None:
        nodes = [make_node("MatMul", ["x", "large"], ["h"]),
                 make_node("MatMul", ["h", "small"], ["y"])]
        words = self.save_model(nodes, {"x": self.normal(4, 1024)},
                                {"large": self.normal(1024, 64), "small": self.normal(64, 8)})
        self.cimsim(*words, "--set=macro.kind=pcm", "--set=core.count=2", "--age=1h", "--out=out",
                    "--set=macro.weight_sets=1")
        self.assertEqual([row["age_s"] for row in parse_csv(self.read("out/layers.csv"))],
                         ["0", "3600"])
        self.assertIn("only 1 of the 2 layers", self.read("out/summary.csv"))

    def test_weights_that_are_all_zero_have_no_error(self) -> None:
        words = self.save_linear(self.normal(4, 64), self.normal(3, 64) * 0)
        self.assertEqual(self.row(*words, "--arch", "rram_resident")["logit_error"], "0")

    def test_settings_without_an_effect_are_named(self) -> None:
        words = self.save_linear(self.normal(4, 8), self.normal(3, 8))
        for more, warning in ((["--age", "1d"], "--age has no effect"),
                              (["--max-loss", "1"], "--max-loss has no effect"),
                              ([*ANALOG, "--set=macro.read_noise.model=none",
                                "--set=macro.read_noise.sigma=0.1"], "sigma has no effect")):
            self.assertIn(warning, self.row(*words, *more)["warnings"])
        self.assert_error([*words, *ANALOG, "--set=macro.read_noise.model=independent"],
                          "needs macro.read_noise.sigma")
        self.assert_error([*words, "--set=macro.kind=rram",
                           "--set=macro.programming_error.sigma=0.1"], "has no effect")
        self.assert_error([*words, "--ideal", "adcs"], "did you mean adc?")


class Energy(AccuracyTest):
    def test_a_layer_costs_what_a_run_with_its_measured_settings_does(self) -> None:
        inputs = self.random.choice([0, 0, 3, 255], (20, 64)).astype("float32")
        weights = self.normal(16, 64) * (self.random.random((16, 64)) < 0.3)
        activity = numpy.unpackbits(inputs.astype("uint8")).mean()
        sparsity = numpy.mean(numpy.round(127 * weights / numpy.abs(weights).max()) == 0)
        words = self.save_linear(inputs, weights)
        for chip in ("edge", "edge_analog", "edge_npu", "hybrid"):
            measured = self.row(*words, "--arch", chip)
            stated = self.row("--workload", "model.onnx", "--arch", chip, "--fusion", "pattern",
                              f"--set=macro.input_activity={activity}",
                              f"--set=macro.weight_sparsity={sparsity}")
            for column in ("energy_uj", "macro_tops_per_w", "energy_high_uj", "power_at_fps_w",
                           "cycles"):
                self.assertAlmostEqual(float(measured[column]) / float(stated[column]), 1, 8)

    def test_layers_and_groups_add_up_to_the_run(self) -> None:
        self.cimsim(*FEW, *ANALOG, "--out", "out")

        def total(table: str, column: str, but: str = "") -> float:
            return sum(float(row[column]) for row in parse_csv(self.read(f"out/{table}.csv"))
                       if not but or row["boundary"] == "macro" and row["component"] not in but)
        self.assertAlmostEqual(total("groups", "energy_uj"), total("summary", "energy_uj"))
        self.assertAlmostEqual(total("layers", "macro_energy_uj"),
                               total("energy", "energy_uj", but="macro_write macro_leakage"))


class Sweeps(AccuracyTest):
    def test_points_of_equal_arithmetic_share_an_evaluation_and_equal_their_own_runs(self) -> None:
        words = [*FEW[1:], *ANALOG]
        rows = self.rows("sweep", "--command", "accuracy", *words, "--vary", "macro.adc_bits=5,8",
                         "--vary", "sram.size=128KiB,1MiB", "--vary", "core.count=2,4",
                         "--require", "top1_percent >= 80")
        self.assertEqual(len(list(self.folder.glob("sweep/evaluations/*"))), 2)
        self.assertEqual([row["feasible"] for row in rows], ["false"] * 4 + ["true"] * 4)
        for row in (rows[0], rows[7]):
            alone = self.row("accuracy", *words,
                             *(f"--set={each}" for each in row["overrides"].split(";")))
            self.assertEqual(alone, {column: row[column] for column in alone})

    def test_other_weights_or_data_are_other_points(self) -> None:
        inputs, weights = self.normal(9, 8), self.normal(3, 8)
        errors = set()
        for arrays in ((inputs, weights), (inputs + 1, weights), (inputs, weights + 1)):
            self.save_linear(*arrays)
            self.write("own/s.yaml", "version: 1\ncommand: accuracy\nworkload: ../model.onnx\n"
                       "data: ../data.npz:x\nvary: {ideal: [none, adc+programming]}\n"
                       "arch: edge_analog\n")
            errors.add(self.rows("sweep", "own/s.yaml")[0]["logit_error"])
        self.assertEqual(len(errors), 3)

    def test_its_options_need_the_command(self) -> None:
        self.assert_error(["sweep", *IMAGES, "--vary", "batch=1,2"], "add --command accuracy")
        self.assert_error(["sweep", "--command", "accuracy", *IMAGES[:4], "--vary", "batch=1,2",
                           "--require", "top1_percent >= 90"], "needs labels")
