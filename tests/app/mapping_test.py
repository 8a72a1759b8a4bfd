"""Mapping files, how near the search comes to the floor, and resident weights."""

from program import ProgramTest, Row

CHAIN = """\
inputs: [{name: x, shape: [1, 16, 20, 20]}]
ops:
  - {name: a, type: conv, out_channels: 16, kernel: 3, pad: 1}
  - {name: b, type: conv, out_channels: 16, kernel: 3, pad: 1}
  - {name: turn, type: relayout, layout: nchw}
  - {name: odds, type: softmax, axis: 1}
"""
ROW = 16 * 20


def figures(row: Row) -> Row:
    identity = ("run_id", "fusion", "keep_on_chip")
    return {name: text for name, text in row.items() if name not in identity}


class MappingFiles(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("chain.yaml", CHAIN)

    def words(self, groups: str, more: str = "") -> list[str]:
        self.write("map.yaml", f"version: 1\n{more}groups: [{groups}]\n")
        return ["--workload", "chain.yaml", "--mapping", "map.yaml"]

    def first_group(self, groups: str, *words: str) -> Row:
        return self.rows(*self.words(groups), "--table", "groups", *words)[0]

    def test_a_saved_plan_replays_to_the_same_figures(self) -> None:
        for arch in ("edge", "rram_resident"):
            words = ("--workload", "resnet18", "--param", "size=64", "--arch", arch)
            found = self.row(*words, "--out", arch)
            replayed = self.row(*words, "--mapping", f"{arch}/mapping.yaml")
            self.assertEqual(figures(replayed), figures(found))

    def test_a_partly_fixed_plan_is_saved_as_one_that_replays(self) -> None:
        words = self.words("{ops: [a, b], tile: {h: 1, w: 1}, cores: pipelined}")
        found = self.row(*words, "--out", "saved")
        replayed = self.row("--workload", "chain.yaml", "--mapping", "saved/mapping.yaml")
        self.assertEqual(figures(replayed), figures(found))

    def test_searching_what_stays_on_chip_changes_the_run_id(self) -> None:
        plain = self.row(*self.words(""))
        kept = self.row(*self.words(""), "--keep-on-chip", "yes")
        self.assertLess(int(kept["ddr_total_bytes"]), int(plain["ddr_total_bytes"]))
        self.assertNotEqual(kept["run_id"], plain["run_id"])

    def test_the_winner_of_a_run_off_has_the_figures_of_a_run_of_its_own(self) -> None:
        words = ("--workload", "kws_conv1d")
        self.assertEqual(self.row(*words), self.row(*words, "--dram-trace", "trace.csv"))

    def test_a_billion_commands_are_refused_before_any_is_simulated(self) -> None:
        # 400 million tiles, each with a load, a multiply and a store. The timeout ends a hang.
        words = [*self.words("{ops: [a], tile: {n: 1, h: 1, w: 1}}"), "--batch", "1000000"]
        result = self.cimsim(*words, "--set", "ddr.channels=64", status=2, timeout=100)
        self.assertIn("more than 1000000000 commands", result.stderr)

    def test_a_thousand_views_in_a_row_run_and_more_are_refused(self) -> None:
        self.write("views.yaml", "params: {n: 1000}\ninputs: [{name: x, shape: [1, 4, 4]}]\n"
                   "ops: [{type: relu}, {type: transpose, perm: [0, 2, 1], repeat: n}, "
                   "{type: relu}]")
        self.assertEqual(self.row("--workload", "views.yaml")["ddr_total_bytes"], "32")
        self.cimsim("verify", "--workload", "views.yaml")
        self.assert_refused(["--workload", "views.yaml", "--param", "n=20000"], "limit of 1000")

    def test_a_comment_does_not_change_the_run_id(self) -> None:
        plain = self.row(*self.words("{ops: [a]}"))["run_id"]
        self.assertEqual(self.row(*self.words("{ops: [ a ]}", "# mine\n"))["run_id"], plain)
        self.assertNotEqual(self.row(*self.words("{ops: [a, b]}"))["run_id"], plain)

    def test_halos_are_recomputed_or_kept_as_the_file_says(self) -> None:
        group = "{{ops: [a, b], tile: {{h: 5, w: 20, c: 16}}, halos: {}}}"
        again = self.first_group(group.format("recompute"))
        # Three inner edges: two more rows of a's result and four of the input at each.
        self.assertEqual(int(again["recomputed_macs"]), 3 * 2 * ROW * 144)
        self.assertEqual(int(again["read_halo_bytes"]), 3 * 4 * ROW)
        kept = self.first_group(group.format("keep"))
        self.assertEqual((kept["recomputed_macs"], kept["read_halo_bytes"]), ("0", "0"))

    def test_weights_from_ddr_are_fetched_for_every_tile(self) -> None:
        group = "{{ops: [a], tile: {{h: 5, w: 20, c: 16}}, weights: {}}}"
        for home, reloads in (("ddr", 3), ("sram", 0), ("macros", 0)):
            row = self.first_group(group.format(home))
            self.assertEqual(int(row["read_weight_reload_bytes"]), reloads * 16 * 144, home)

    def test_one_tile_size_can_be_fixed_alone(self) -> None:
        self.assertEqual(self.first_group("{ops: [a], tile: {h: 7}}")["tile"].split("x")[2], "7")

    def test_a_group_that_overflows_runs_and_spills(self) -> None:
        words = self.words("{ops: [a, b], tile: {h: 20, w: 20, c: 16}}")
        row = self.row("verify", *words, "--set", "sram.size=4KiB")
        self.assertGreater(int(row["write_spill_bytes"]), 0)

    def test_a_result_on_chip_is_neither_written_nor_read(self) -> None:
        through_ddr = self.row(*self.words("{ops: [a]}"), "--objective", "ddr")
        kept = self.row(*self.words("{ops: [a]}", "on_chip: [a]\n"), "--objective", "ddr")
        saved = int(through_ddr["ddr_total_bytes"]) - int(kept["ddr_total_bytes"])
        self.assertEqual(saved, 2 * 20 * ROW)

    def test_faults_are_refused_with_their_reason(self) -> None:
        for groups, message in (
            ("{ops: [a, odds]}", "is outside the group, yet both needs its results and feeds it"),
            ("{ops: [b, turn]}", "'turn' is a reshape or a change of layout"),
            ("{ops: [odds], tile: {c: 4}}", "splits an axis that 'odds' needs whole"),
            ("{ops: [a], tile: {h: 0}}", "leaves the result uncomputed"),
            ("{ops: [a], tile: {h: 21}}", "the axis is 20 long"),
            ("{ops: [a]}, {ops: [a, b]}", "names 'a' again"),
            ("{ops: [odd]}", "names 'odd', which is no operator"),
            ("{ops: [a], halo: keep}", "did you mean halos"),
            ("{ops: [a], weights: resident}", "does not keep the weights of 'a' resident"),
        ):
            self.assert_refused(self.words(groups), message)


class Search(ProgramTest):
    def traffic(self, workload: str, *words: str) -> Row:
        return self.row("--workload", workload, "--objective", "ddr", *words)

    def test_resnet50_comes_near_the_floor(self) -> None:
        for size, most in (("512KiB", 1.20), ("2MiB", 1.02)):
            row = self.traffic("resnet50", "--set", f"sram.size={size}")
            self.assertLessEqual(int(row["ddr_total_bytes"]), most * int(row["ddr_floor_bytes"]))

    def test_one_macro_moves_less_than_zigzag_finds(self) -> None:
        row = self.traffic("resnet18", "--arch", "single_macro")
        self.assertLessEqual(int(row["ddr_total_bytes"]), 0.7 * 39.8e6)

    def test_attention_matrices_stay_on_chip(self) -> None:
        def activations(mode: str, seq: int) -> int:
            row = self.traffic("bert_base", "--fusion", mode, "--param", f"seq={seq}",
                               "--param", "layers=1")
            weights = int(row["read_weight_bytes"]) + int(row["read_weight_reload_bytes"])
            return int(row["ddr_total_bytes"]) - weights

        self.assertLessEqual(activations("auto", 2048), 2.5 * activations("auto", 1024))
        self.assertGreater(activations("none", 2048), 3 * activations("none", 1024))

    def test_the_estimate_is_exact_in_bytes_and_near_in_cycles(self) -> None:
        for workload in ("resnet18", "vgg16", "bert_base"):
            row = self.row("--workload", workload)
            self.assertEqual(row["estimated_ddr_bytes"], row["ddr_total_bytes"])
            self.assertAlmostEqual(int(row["estimated_cycles"]) / int(row["cycles"]), 1, delta=0.1)

    def test_auto_runs_no_worse_than_a_mode_that_does_not_spill(self) -> None:
        for workload in ("two_convs_add", "matmul_bias", "layernorm_add_relu"):
            rows = self.rows("compare", "--workload", workload)
            products = {row["fusion"]: int(row["cycles"]) * float(row["energy_uj"])
                        for row in rows if row["spill_count"] == "0"}
            self.assertEqual(products["auto"], min(products.values()), workload)

    def test_a_share_of_the_sram_is_respected(self) -> None:
        groups = self.rows("--workload", "resnet18", "--sram-share", "0.8", "--table", "groups")
        self.assertLessEqual(max(int(row["resident_bytes"]) for row in groups), 0.8 * 262_144)


class Residency(ProgramTest):
    CHIP = ("--arch", "rram_resident")

    def test_resident_weights_cost_no_traffic_and_inferences_overlap(self) -> None:
        row = self.row("--workload", "resnet18", *self.CHIP, "--inferences", "8")
        self.assertEqual(int(row["programmed_weight_bytes"]), 11_678_912)
        self.assertEqual(int(row["ddr_floor_bytes"]), 3 * 224 * 224 + 1000)
        # Only biases are read: 4,800 folded norms' and the classifier's 1,000, of 4 bytes each.
        self.assertEqual(int(row["read_weight_bytes"]), 4 * 5800)
        self.assertEqual((row["array_write_bytes"], row["lifetime_days"]), ("0", ""))
        self.assertGreater(float(row["inferences_per_s"]), 1.5e3 / float(row["latency_ms"]))

    def test_a_resident_network_verifies(self) -> None:
        self.cimsim("verify", "--workload", "resnet18", "--param", "size=32", *self.CHIP)

    def test_what_does_not_fit_wears_the_cells(self) -> None:
        # Two cores of 4 macros: a quarter stay free, so that three matrices of nine take turns.
        layers = ", ".join(f"{{name: f{i}, type: linear, input: x, out_features: 128}}"
                           for i in range(9))
        names = ", ".join(f"f{i}" for i in range(9))
        self.write("net.yaml",
                   f"inputs: [{{name: x, shape: [1, 256]}}]\nops: [{layers}]\noutputs: [{names}]")
        words = ("--workload", "net.yaml", *self.CHIP, "--set", "core.count=2",
                 "--set", "core.macros=4", "--set", "macro.endurance=1000000")
        self.assertEqual(self.row("inspect", *words)["macros_to_be_resident"], "9")
        row = self.row("verify", *words, "--fps", "1")
        self.assertEqual(int(row["programmed_weight_bytes"]), 6 * 256 * 128)
        self.assertEqual(int(row["read_weight_bytes"]), 3 * 256 * 128)
        self.assertAlmostEqual(float(row["lifetime_days"]), 1e6 * 2 / 3 / 86400, places=4)

    def test_a_network_with_nothing_to_keep_resident_runs(self) -> None:
        self.assertEqual(self.row("--workload", "softmax", *self.CHIP)["programmed_weight_bytes"],
                         "0")

    def test_an_endless_stream_is_refused_at_once(self) -> None:
        self.assert_refused(["--workload", "small.yaml", "--inferences", "1000000000"],
                            "more than 1000000000 commands")

    def test_a_stream_on_volatile_macros_runs_one_inference_at_a_time(self) -> None:
        row = self.row("--workload", "resnet18", "--param", "size=64", "--inferences", "3")
        self.assertEqual(row["inferences_in_flight"], "1")
        rate = float(row["inferences_per_s"]) * float(row["latency_ms"]) / 1e3
        self.assertAlmostEqual(rate, 1, delta=0.05)
