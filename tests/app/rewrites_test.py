"""Winograd, FFT, sparse weights and overrides, against arithmetic."""

import re
import shlex

from manual import examples
from program import ROOT, ProgramTest, Row

PAGE = ROOT / "docs/rewrites.md"
CHAIN = """\
params: {height: 13, width: 10, kernel: 3}
inputs: [{name: x, shape: [2, 8, height, width]}]
ops:
  - {name: a, type: conv, out_channels: 12, kernel: kernel, pad: same, bias: true}
  - {name: norm, type: batchnorm}
  - {name: b, type: conv, out_channels: 4, kernel: 3}
  - {name: down, type: conv, out_channels: 4, kernel: 3, stride: 2}
  - {name: flat, type: flatten}
  - {name: fc, type: linear, out_features: 5}
"""
SHARED = """\
inputs: [{name: x, shape: [1, 32, 8, 8]}]
constants: [{name: w, shape: [32, 32, 3, 3]}]
ops:
  - {name: a, type: conv, inputs: [x, w], pad: 1}
  - {name: p, type: maxpool, input: x, kernel: 2}
  - {name: b, type: conv, inputs: [p, w], pad: 1}
  - {name: q, type: maxpool, input: p, kernel: 2}
  - {name: c, type: conv, inputs: [q, w], pad: 1}
outputs: [a, b, c]
"""
WIDE = ["--set", "sram.size=16MiB", "--activation-bits", "16", "--weight-bits", "16"]


class RewriteTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("chain.yaml", CHAIN)
        self.write("layer.yaml", next(e.text for e in examples(PAGE) if e.language == "yaml"))

    def layer(self, *words: str) -> Row:
        return self.row("--workload", "layer.yaml", *words)

    def ops(self, *words: str) -> dict[str, Row]:
        return {row["op"]: row for row in self.rows(*words, "--table", "ops")}


class Methods(RewriteTest):
    def test_macs_stay_nominal_while_the_executed_ones_fall(self) -> None:
        products = 32 * 32
        executed = {"direct": 24 * 24 * 9, "winograd": 12 * 12 * 16, "winograd4": 6 * 6 * 36,
                    "fft": 4 * 4 * 8 * 5 * 4}
        for method, each in executed.items():
            row = self.layer("--param", "channels=32", "--param", "size=24", "--conv", method)
            self.assertEqual(int(row["macs"]), 24 * 24 * 9 * products)
            self.assertEqual(int(row["executed_macs"]), each * products)
            self.assertEqual(row["transformed_convs"], "0" if method == "direct" else "1")

    def test_transformed_weights_and_tiles_are_larger_and_wider(self) -> None:
        sizes = {"winograd": (16, 36, 10, 12, 14), "winograd4": (36, 9, 15, 14, 24)}
        for method, (points, tiles, inputs, weights, sums) in sizes.items():
            row = self.row("--workload", "small.yaml", "--conv", method, "--fusion", "none")
            norm = 2 * 16 * 4
            self.assertEqual(int(row["read_weight_bytes"]), points * 16 * 16 * weights // 8 + norm)
            self.assertEqual(int(row["write_activation_bytes"]),
                             points * tiles * 16 * (inputs + sums) // 8 + 2 * 2304)

    def test_each_method_verifies_with_ragged_edges(self) -> None:
        for method in ("winograd", "winograd4", "fft"):
            for more in ("--fusion=auto", "--fusion=none", "--set=sram.size=8KiB",
                         "--param=kernel=6"):
                self.cimsim("verify", "--workload", "chain.yaml", "--conv", method, more)

    def test_a_conv_that_a_method_does_not_fit_stays_direct_with_a_note(self) -> None:
        words = ["--workload", "chain.yaml", "--conv", "winograd", "--param", "kernel=5"]
        self.assertEqual(self.cimsim(*words).stderr.splitlines(),
                         ["note: winograd needs a 3x3 kernel, so these stay direct: 'a'",
                          "note: winograd needs a stride of 1, so these stay direct: 'down'"])
        self.assertEqual([name for name, row in self.ops(*words).items() if row["type"] == "conv"],
                         ["a", "down"])

    def test_an_override_beats_the_key_and_the_key_beats_the_option(self) -> None:
        self.write("keyed.yaml", CHAIN.replace("bias: true", "method: fft"))
        words = ["--workload", "keyed.yaml", "--conv", "winograd"]
        self.assertLessEqual({"a.fft_products", "b.winograd_products"}, set(self.ops(*words)))
        self.assertEqual(self.ops(*words, "--override", "a:method=direct")["a"]["type"], "conv")

    def test_auto_is_never_worse_than_direct_and_takes_a_method_that_wins(self) -> None:
        figures = {"latency": ["cycles"], "energy": ["energy_uj"], "ddr": ["ddr_total_bytes"],
                   "edp": ["cycles", "energy_uj"]}
        for objective, columns in figures.items():
            for words in (["--workload", "chain.yaml"], ["--workload", "layer.yaml", *WIDE]):
                scores = {}
                for method in ("direct", "auto"):
                    row = self.row(*words, "--objective", objective, "--conv", method)
                    scores[method] = float(row[columns[0]]) * float(row[columns[-1]])
                self.assertLessEqual(scores["auto"], scores["direct"])
                if "layer.yaml" in words and objective == "latency":
                    self.assertLess(scores["auto"], 0.7 * scores["direct"])

    def test_a_saved_mapping_and_an_imported_workload_bring_their_methods(self) -> None:
        words = ["--workload", "layer.yaml", *WIDE]
        first = self.row(*words, "--conv", "auto", "--out", "run")
        self.assertLess(int(first["executed_macs"]), int(first["macs"]))
        for method in ("direct", "auto"):
            again = self.row(*words, "--mapping", "run/mapping.yaml", "--conv", method)
            self.assertEqual(again["cycles"], first["cycles"])
        changes = ["--conv", "fft", "--override", "fc:sparsity=2:4", "--override", "b:bits=4"]
        self.cimsim("import", "chain.yaml", "-o", "saved.yaml", *changes)
        self.assertEqual(self.row("--workload", "saved.yaml")["energy_uj"],
                         self.row("--workload", "chain.yaml", *changes)["energy_uj"])

    def test_a_saved_mapping_tells_the_ffts_of_shared_filters_apart(self) -> None:
        self.write("shared.yaml", SHARED)
        first = self.row("--workload", "shared.yaml", "--conv", "fft", "--out", "run")
        again = self.row("--workload", "shared.yaml", "--mapping", "run/mapping.yaml")
        self.assertEqual([again["cycles"], again["ddr_total_bytes"]],
                         [first["cycles"], first["ddr_total_bytes"]])

    def test_auto_finds_a_method_that_wins_with_fewer_replicas(self) -> None:
        rates = {method: float(self.layer(*WIDE, "--param", "size=28", "--objective", "throughput",
                                          "--conv", method)["inferences_per_s"])
                 for method in ("direct", "winograd", "winograd4", "auto")}
        self.assertEqual(rates["auto"], max(rates.values()))

    def test_a_transposed_conv_stays_direct_with_a_note(self) -> None:
        self.write("up.yaml", "inputs: [{name: x, shape: [1, 4, 6, 6]}]\n"
                              "ops: [{name: up, type: conv_transpose, out_channels: 4, kernel: 3}]")
        self.assertIn("fft fits no transposed conv, so these stay direct: 'up'",
                      self.cimsim("--workload", "up.yaml", "--conv", "fft").stderr)

    def test_accuracy_refuses_what_it_does_not_model(self) -> None:
        words = ["accuracy", "--workload", "small.yaml"]
        self.assert_refused([*words, "--conv", "fft"], "use the method direct")
        self.assert_refused([*words, "--override", "*:sparsity=2:4"], "does not prune")


class Sparsity(RewriteTest):
    SPARSE = ["--override", "*:sparsity=2:4"]
    SKIPS = ["--set", "macro.structured_sparsity=2:4"]

    def test_weights_move_their_kept_values_and_a_mask(self) -> None:
        self.write("fc.yaml", "inputs: [{name: x, shape: [1, 512]}]\n"
                              "ops: [{type: linear, out_features: 64}]")
        for pattern, bits, stored in (("2:4", 8, 5), ("1:4", 8, 3), ("4:8", 4, 3), ("2:4", 16, 9),
                                      ("2:4", 1, 1), ("none", 8, 8)):
            row = self.row("verify", "--workload", "fc.yaml", "--weight-bits", str(bits),
                           "--override", f"*:sparsity={pattern}")
            self.assertEqual(int(row["read_weight_bytes"]), 512 * 64 * stored // 8)

    def test_only_macros_with_selectors_skip_and_they_pay_for_them(self) -> None:
        for chip in ("edge", "edge_npu"):
            words = ["--arch", chip, "--set", "sram.size=4MiB", "--objective", "latency"]
            dense, computed = self.layer(*words), self.layer(*words, *self.SPARSE)
            idle = self.layer(*words, *self.SKIPS)
            skipped = self.layer(*words, *self.SPARSE, *self.SKIPS)
            self.assertEqual(computed["executed_macs"], dense["macs"])
            self.assertEqual(2 * int(skipped["executed_macs"]), int(skipped["macs"]))
            self.assertLess(int(skipped["cycles"]), 0.7 * int(computed["cycles"]))
            self.assertLessEqual(float(skipped["array_utilization"]), 1)
            self.assertGreater(float(idle["area_mm2"]), float(dense["area_mm2"]))
            self.assertLess(float(idle["macro_tops_per_w"]), float(dense["macro_tops_per_w"]))

    def test_a_macro_skips_only_patterns_that_imply_its_own(self) -> None:
        for pattern, factor in (("1:4", 2), ("1:2", 2), ("2:8", 2), ("4:8", 1), ("3:4", 1)):
            row = self.row("verify", "--workload", "layer.yaml", "--param", "size=2", *self.SKIPS,
                           "--override", f"c:sparsity={pattern}")
            self.assertEqual(factor * int(row["executed_macs"]), int(row["macs"]), pattern)

    def test_sparser_weights_fill_the_cells_of_the_macros_own_pattern(self) -> None:
        self.write("fc.yaml", "inputs: [{name: x, shape: [1, 512]}]\n"
                              "ops: [{type: linear, out_features: 128}]")
        for pattern in ("2:4", "1:4"):
            row = self.row("--workload", "fc.yaml", *self.SKIPS,
                           "--override", f"*:sparsity={pattern}")
            self.assertEqual(int(row["array_write_bytes"]), 512 * 128 * 5 // 8, pattern)

    def test_a_layer_with_too_few_channels_stays_dense_with_a_note(self) -> None:
        result = self.cimsim("--workload", "layer.yaml", "--param", "channels=6", *self.SPARSE)
        self.assertIn("multiple of 4 input channels in each group, so these stay dense: 'c'",
                      result.stderr)

    def test_a_tile_cannot_cut_a_run_of_weights(self) -> None:
        self.write("cut.yaml", "groups: [{ops: [c], tile: {reduction: 6}}]")
        self.assert_refused(["--workload", "layer.yaml", "--param", "size=2", *self.SPARSE,
                             "--mapping", "cut.yaml"], "must be a multiple of 4, not 6")


class Overrides(RewriteTest):
    def test_an_override_equals_the_key_in_the_file(self) -> None:
        self.write("keyed.yaml", CHAIN.replace("stride: 2", "stride: 2, bits: 4, weight_bits: 2"))
        overridden = self.rows("--workload", "chain.yaml", "--override", "d*:bits=4",
                               "--override", "down:weight_bits=6", "--override",
                               "down:weight_bits=2", "--table", "ops")
        for own, keyed in zip(overridden, self.rows("--workload", "keyed.yaml", "--table", "ops")):
            self.assertEqual(own | {"run_id": ""}, keyed | {"run_id": ""})

    def test_a_width_that_the_chain_undoes_gets_a_note(self) -> None:
        words = ["--workload", "small.yaml", "--override"]
        self.assertIn("4 bits is undone by the batchnorm after it, which gives 8",
                      self.cimsim(*words, "conv:bits=4").stderr)
        self.assertEqual(self.cimsim(*words, "*:bits=4").stderr, "")
        self.assertEqual(self.row(*words, "*:bits=4")["write_output_bytes"], "1152")

    def test_a_cache_is_written_at_the_width_at_which_it_is_read(self) -> None:
        words = ["--workload", "llama3_1b", "--param", "layers=1", "--param", "vocabulary=512",
                 "--param", "hidden=512", "--param", "past=255", "--override"]
        token = 2 * 8 * 64
        for more, bits in ((["*:bits=4"], 8), (["*:bits=16", "--kv-bits", "4"], 4)):
            row = self.row(*words, *more)
            self.assertEqual([int(row["read_state_bytes"]), int(row["write_state_bytes"])],
                             [255 * token * bits // 8, token * bits // 8])
            self.assertEqual(row["write_activation_bytes"], "0")
        self.assertIn("--kv-bits sets the width of state", self.cimsim(*words, "*:bits=4").stderr)
        self.assert_refused([*words, "*.new_keys:bits=4"], "set both with --kv-bits")

    def test_the_name_of_experts_stands_for_their_matrices(self) -> None:
        self.write("moe.yaml", "inputs: [{name: x, shape: [1, 1, 64]}]\n"
                               "ops: [{name: m, type: experts, experts: 4, active: 2, hidden: 8}]")
        row = self.row("--workload", "moe.yaml", "--override", "m:weight_bits=4")
        self.assertEqual(int(row["read_weight_bytes"]), (64 * 4 + 2 * 3 * 64 * 8) // 2)

    def test_bad_overrides_name_their_cause(self) -> None:
        for text, message in (("cnv:bits=4", "did you mean conv?"), ("x*:bits=4", "no operator"),
                              ("norm:weight_bits=4", "has a matrix of weights"),
                              ("act:method=fft", "is a conv"), ("bits=4", "GLOB:KEY=VALUE"),
                              ("conv:bit=4", "did you mean bits?"), ("conv:bits=0", "from 1 to 64"),
                              ("conv:sparsity=4:2", "N below M"), ("conv:method=ft", "fft")):
            self.assert_refused(["--workload", "small.yaml", "--override", text], message)

    def test_an_override_is_a_sweep_key(self) -> None:
        rows = self.rows("sweep", "--workload", "small.yaml", "--vary",
                         "override.co*:weight_bits=4,8", "--vary", "macro.structured_sparsity=2:4")
        self.assertEqual([int(row["read_weight_bytes"]) - 16 * 4 for row in rows], [1152, 2304])
        self.assertEqual(rows[0]["macro_structured_sparsity"], "2:4")

    def test_generation_takes_an_override_of_one_layer(self) -> None:
        words = ["generate", "--workload", "llama3_1b", "--param", "layers=4", "--param",
                 "vocabulary=512", "--param", "hidden=512", "--prompt", "4", "--tokens", "1",
                 "--override", "*.3.*:weight_bits=2"]
        quick, exact = self.row(*words), self.row(*words, "--exact")
        self.assertAlmostEqual(float(quick["total_energy_mj"]) / float(exact["total_energy_mj"]), 1,
                               delta=0.01)


class Manual(RewriteTest):
    def assert_row_shown(self, start: str, row: Row, columns: list[tuple[str, float, str]]) -> None:
        cells = [f"{float(f'{float(row[name]) * unit:.3g}'):,g} {word}"
                 for name, unit, word in columns]
        line = f"| {start} | {' | '.join(cells)} |"
        self.assertTrue(line in PAGE.read_text(), line)

    FIGURES = [("latency_ms", 1, "ms"), ("energy_uj", 1e-3, "mJ"), ("ddr_total_bytes", 1e-6, "MB")]

    def test_the_table_of_methods_is_what_runs_give(self) -> None:
        cases = dict(re.findall(r"^\| ([^|`]+) \| `(--[^|]+)` \|$", PAGE.read_text(), re.M))
        runs = re.findall(r"^\| (\d[^|]+) \| `(\w+)` \|", PAGE.read_text(), re.M)
        self.assertEqual(len(runs), 9)
        for case, method in runs:
            with self.subTest(case=case, method=method):
                row = self.layer("--conv", method, *shlex.split(cases[case]))
                self.assert_row_shown(f"{case} | `{method}`", row,
                                      [("executed_macs", 1e-9, "G"), *self.FIGURES])

    def test_the_table_of_sparse_weights_is_what_runs_give(self) -> None:
        for weights, pattern in (("Dense", "none"), ("2:4", "2:4")):
            for macros, skipped in (("Plain", "none"), ("With selectors", "2:4")):
                with self.subTest(weights=weights, macros=macros):
                    row = self.row("--workload", "resnet18", "--override", f"*:sparsity={pattern}",
                                   "--set", f"macro.structured_sparsity={skipped}")
                    self.assert_row_shown(f"{weights} | {macros}", row,
                                          [*self.FIGURES, ("area_mm2", 1, "mm²")])
