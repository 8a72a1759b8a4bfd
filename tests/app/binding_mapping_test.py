"""A mapping file's word is binding, and it may name operators by blocks and globs."""

from program import ProgramTest, Row, parse_csv

WIDE_CONV = """\
inputs: [{name: x, shape: [1, 512, 28, 28]}]
ops: [{name: conv, type: conv, out_channels: 512, kernel: 3, pad: 1}]
"""
LAYERS = """\
inputs: [{name: x, shape: [4, 256]}]
ops:
  - {name: a, type: linear, out_features: 256, bias: false}
  - {name: b, type: linear, out_features: 256, bias: false}
  - {name: c, type: linear, out_features: 256, bias: false}
"""
LAYER_BYTES = 256 * 256


def rram(slots: int) -> list[str]:
    """One core whose slots each hold a quarter of a layer."""
    return ["--arch", "rram_resident", "--set", "core.count=1", "--set", f"core.macros={slots}",
            "--set", "macro.rows=256", "--set", "macro.cols=256", "--set", "macro.bits_per_cell=2"]


class Binding(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("layers.yaml", LAYERS)

    def words(self, workload: str, groups: str, more: str = "") -> list[str]:
        self.write("map.yaml", f"{more}groups: [{groups}]\n")
        return ["--workload", workload, "--mapping", "map.yaml"]

    def replayed(self, groups: str, slots: int) -> Row:
        """The run's summary, once its saved plan has verified with the same figures."""
        row = self.row(*self.words("layers.yaml", groups), *rram(slots), "--out", "saved")
        again = self.row("verify", "--workload", "layers.yaml", "--mapping", "saved/mapping.yaml",
                         *rram(slots))
        self.assertEqual({**again, "run_id": ""}, {**row, "run_id": ""})
        return row

    def test_weights_that_cannot_be_held_are_refused_under_either_tiling(self) -> None:
        self.write("wide.yaml", WIDE_CONV)
        words = self.words("wide.yaml",
                           "{ops: [conv], weights: macros, tile: {c: 512, h: 7, w: 7}}")
        for tiling in ("io-only", "fit"):
            self.assert_refused([*words, "--tiling", tiling], "map.yaml:1: the weights that this")
        words = self.words("wide.yaml", "{ops: [conv], weights: macros, tile: {h: 7, w: 7}}")
        self.assert_refused([*words, "--tiling", "io-only"], "do not fit in the macros")

    def test_a_pipeline_that_cannot_run_is_refused_under_either_tiling(self) -> None:
        words = self.words("layers.yaml", "{ops: [a, b, c], cores: pipelined}")
        for tiling in ("io-only", "fit"):
            self.assert_refused([*words, "--tiling", tiling, "--set", "core.count=2"],
                                "on cores of their own")

    def test_a_refusal_names_what_stands_in_the_way(self) -> None:
        for groups, message in (
            ("{ops: [a, b], cores: pipelined, weights: sram}", "a pipeline must hold all"),
            ("{ops: [a], tile: {reduction: 16}, weights: macros}", "splits the reduction"),
        ):
            self.assert_refused(self.words("layers.yaml", groups), message)

    def test_the_open_layers_give_way_to_what_the_file_says(self) -> None:
        # Left to the mapper, a takes 4 of the 6 slots, and the 4 blocks of c could not be held.
        row = self.replayed("{ops: [c], weights: macros, tile: {features: 256}}", 6)
        self.assertEqual(int(row["programmed_weight_bytes"]), 0)
        self.assertIn("weights: {c: macros}", self.read("saved/mapping.yaml"))

    def test_a_layer_that_the_mapper_would_keep_can_be_left_out(self) -> None:
        self.assertEqual(int(self.replayed("", 16)["programmed_weight_bytes"]), 3 * LAYER_BYTES)
        for groups in ("{ops: [b], weights: ddr}", "{ops: [b], tile: {features: 64}}"):
            row = self.replayed(groups, 16)
            self.assertEqual(int(row["programmed_weight_bytes"]), 2 * LAYER_BYTES)
            self.assertEqual(int(row["read_weight_bytes"]), LAYER_BYTES)

    def test_a_layer_that_the_mapper_would_leave_out_can_be_kept(self) -> None:
        # Of 9 slots the mapper uses 6, which hold one layer: the first.
        self.replayed("", 9)
        self.assertIn("weights: {a: resident}", self.read("saved/mapping.yaml"))
        self.replayed("{ops: [c], weights: resident}", 9)
        self.assertEqual(self.read("saved/mapping.yaml").count("resident"), 1)
        self.assertIn("weights: {c: resident}", self.read("saved/mapping.yaml"))
        row = self.replayed("{ops: [b, c], weights: resident}", 9)
        self.assertEqual(int(row["programmed_weight_bytes"]), 2 * LAYER_BYTES)

    def test_the_last_slot_is_taken_only_if_nothing_else_needs_it(self) -> None:
        both = "{ops: [b, c], weights: resident}"
        self.assert_refused([*self.words("layers.yaml", both), *rram(8)], "do not fit")
        row = self.replayed("{ops: [a], weights: vector}, " + both, 8)
        self.assertEqual(int(row["array_write_bytes"]), 0)

    def test_what_cannot_be_resident_is_refused(self) -> None:
        words = self.words("layers.yaml", "{ops: [a], weights: resident, tile: {reduction: 64}}")
        self.assert_refused([*words, *rram(16)], "the tile splits the weights of 'a'")
        self.write("product.yaml", "inputs: [{name: p, shape: [4, 8]}, {name: q, shape: [8, 4]}]\n"
                                   "ops: [{name: m, type: matmul, inputs: [p, q]}]\n")
        words = self.words("product.yaml", "{ops: [m], weights: resident}")
        self.assert_refused([*words, *rram(16)], "'m' multiplies two activations")

    def saved(self, groups: str, more: str = "") -> str:
        self.cimsim(*self.words("mobilenet_v2", groups, more), "--param", "size=32", "--out", "m")
        return self.read("m/mapping.yaml")

    def test_a_block_or_a_glob_stands_for_its_operators(self) -> None:
        names = [f"stage2.0.{layer}{part}" for layer in ("expand", "depthwise", "project")
                 for part in ("", "_bn", "_relu")][:-1]
        listed = self.saved(f"{{ops: [{', '.join(names)}]}}")
        for ops in ("stage2.0", "'stage2.0.*'", "'stage2.[0]*'", "stage2.0, stage2.0.expand"):
            self.assertEqual(self.saved(f"{{ops: [{ops}]}}"), listed, ops)
        self.saved("{ops: [stem]}")
        self.assertEqual(parse_csv(self.read("m/groups.csv"))[0]["op_names"], "stem")

    def test_blocks_and_globs_serve_in_weights_and_on_chip(self) -> None:
        text = self.saved("{ops: [stage2.0], weights: {stage2.0: ddr, stage2.0.depthwise: vector}}",
                          "on_chip: [stage2.0]\n")
        self.assertIn("on_chip: [stage2.0.project_bn]", text)
        self.assertIn("{stage2.0.expand: ddr, stage2.0.depthwise: vector, stage2.0.project: ddr}",
                      text)

    def test_a_pattern_that_misses_or_clashes_is_refused(self) -> None:
        for groups, message in (
            ("{ops: [stage9.*]}", "no operator of the workload, nor a block or a glob of any; "),
            ("{ops: [stage2]}, {ops: [stage2.1]}", "names 'stage2.1.add' again"),
            ("{ops: [stage2.0], weights: {stage3: ddr}}", "names no conv or matmul of this group"),
            ("{ops: [stage2.0], weights: {stage2: ddr, '*.expand': sram}}", "contradicts"),
        ):
            self.assert_refused(self.words("mobilenet_v2", groups), message)
