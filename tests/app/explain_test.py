"""The traps of fusion on the edge chip, and what `cimsim explain` makes of them."""

from program import ROOT, ProgramTest, Row, parse_csv

DDR = ("--objective", "ddr")
NAIVE = ("--fusion", "naive", *DDR)
# A quarter of the bundled network's tiles, with the same overflow in each.
SPILLING = ("--workload", "depthwise_pointwise", "--param", "size=28")
TENSOR = 64 * 56 * 56


def count(row: Row, *columns: str) -> int:
    return sum(int(row[column]) for column in columns)


class Traps(ProgramTest):
    def modes(self, workload: str) -> tuple[Row, Row]:
        """none and naive, after checking that auto is no worse than none."""
        rows = {row["fusion"]: row for row in self.rows("compare", "--workload", workload, *DDR)}
        self.assertLessEqual(count(rows["auto"], "ddr_total_bytes"),
                             count(rows["none"], "ddr_total_bytes"))
        return rows["none"], rows["naive"]

    def test_naive_conv_bn_relu_reads_more_than_it_saves_until_its_tiles_fit(self) -> None:
        none, naive = self.modes("conv_bn_relu")
        self.assertGreater(count(naive, "ddr_read_bytes"), count(none, "ddr_read_bytes"))
        self.assertEqual(3 * count(naive, "ddr_write_bytes"), count(none, "ddr_write_bytes"))
        self.assertGreater(count(naive, "ddr_total_bytes"), count(none, "ddr_total_bytes"))
        cured = self.row("--workload", "conv_bn_relu", *NAIVE, "--tiling", "fit")
        self.assertLess(count(cured, "ddr_read_bytes"), count(none, "ddr_read_bytes"))
        self.assertLess(count(cured, "ddr_total_bytes"), count(none, "ddr_total_bytes"))

    def test_two_convs_that_take_turns_read_their_weights_at_least_twice(self) -> None:
        none, naive = (count(row, "read_weight_bytes", "read_weight_reload_bytes")
                       for row in self.modes("two_convs_add"))
        self.assertEqual(none, 2 * 128 * 128 * 9)
        self.assertGreaterEqual(naive, 2 * none)

    def test_a_swollen_intermediate_spills_and_costs_more_than_no_fusion(self) -> None:
        none, naive = self.modes("depthwise_pointwise")
        self.assertGreater(count(naive, "write_spill_bytes"), 0)
        self.assertGreater(count(naive, "ddr_total_bytes"), count(none, "ddr_total_bytes"))

    def test_a_layout_conversion_copies_its_tensor_and_slows_the_network(self) -> None:
        _, naive = self.modes("layout_conversion")
        plain = self.row("--workload", "layout_conversion", "--param", "convert=0", *NAIVE)
        self.assertEqual(count(naive, "read_layout_bytes", "write_layout_bytes"), 2 * TENSOR)
        self.assertEqual(count(plain, "read_layout_bytes", "write_layout_bytes"), 0)
        self.assertGreaterEqual(count(naive, "cycles"), 1.15 * count(plain, "cycles"))

    def test_resnet50_shows_the_pitfall_under_either_eviction_policy(self) -> None:
        none = self.row("--workload", "resnet50", "--fusion", "none", *DDR)
        self.assertEqual(count(none, "spill_count"), 0)  # so the policy cannot matter to it
        for policy in ("lru", "farthest"):
            naive = self.row("--workload", "resnet50", *NAIVE, "--set", f"sram.eviction={policy}")
            self.assertLess(count(naive, "ddr_write_bytes"), count(none, "ddr_write_bytes"))
            self.assertGreater(count(naive, "ddr_total_bytes"), count(none, "ddr_total_bytes"))

    def test_each_trap_is_named_whatever_the_network_is_called(self) -> None:
        for workload, trap in {"conv_bn_relu": "weight_reload",
                               "two_convs_add": "competing_weights",
                               "depthwise_pointwise": "intermediate_spill",
                               "layout_conversion": "layout_conversion"}.items():
            text = (ROOT / f"workloads/pitfalls/{workload}.yaml").read_text()
            self.write("net.yaml", text.replace(workload, "net"))
            worst = self.rows("explain", "--workload", "net.yaml", *NAIVE, "--top", "1")[0]
            self.assertEqual(worst["trap"], trap)

    def test_with_room_for_the_weights_the_same_network_is_in_no_trap(self) -> None:
        group = self.row("explain", "--workload", "conv_bn_relu", *NAIVE, "--set", "sram.size=4MiB")
        self.assertEqual((group["trap"], group["excess_bytes"]), ("none", "0"))


class Patterns(ProgramTest):
    def test_each_pattern_saves_the_tensors_that_it_keeps_on_chip(self) -> None:
        savings = {
            # The norm's 64 scales, of 4 bytes each, vanish into the weights.
            "conv_batchnorm_relu": 4 * TENSOR + 64 * 4,
            "conv_add_relu": 4 * TENSOR,
            "matmul_bias": 2 * 512 * 256,
            "elementwise_chain": 6 * TENSOR,
            "layernorm_add_relu": 4 * 256 * 768,
            # Four reads and two writes of the scores less; each row's maximum and sum, both ways.
            "softmax": 6 * 512 * 512 + 4 * 512,
            "siblings": 2 * 2048 * 192,
            "conv_chain": 4 * 32 * 112 * 112,
        }
        self.assertCountEqual(savings, [path.stem for path in ROOT.glob("workloads/patterns/*")])
        for pattern, saving in savings.items():
            none, fused = (self.row("--workload", f"patterns/{pattern}", "--fusion", mode, *DDR,
                                    "--keep-on-chip", "no") for mode in ("none", "auto"))
            self.assertEqual(count(none, "ddr_total_bytes") - count(fused, "ddr_total_bytes"),
                             saving, pattern)


class Remedies(ProgramTest):
    def remedies(self, *words: str) -> dict[str, Row]:
        rows = self.rows("explain", *words, "--top", "1", "--table", "remedies", "--out", "out")
        return {row["remedy"]: row for row in rows}

    def apply(self, network: tuple[str, ...], remedy: Row, smaller_by: int = 0) -> Row:
        size = count(remedy, "sram_size_bytes") - smaller_by
        return self.row(*network, "--mapping", f"out/{remedy['mapping_file']}",
                        "--set", f"sram.size={size}B")

    def assert_as_promised(self, outcome: Row, remedy: Row) -> None:
        for column in ("ddr_total_bytes", "cycles", "energy_uj"):
            self.assertEqual(outcome[column], remedy[column], f"{remedy['remedy']}: {column}")

    def test_each_remedy_for_a_spill_ends_it_with_the_promised_figures(self) -> None:
        remedies = self.remedies(*SPILLING, *NAIVE)
        self.assertCountEqual(remedies, ["sram", "tile", "schedule", "cut"])
        for remedy in remedies.values():
            outcome = self.apply(SPILLING, remedy)
            self.assert_as_promised(outcome, remedy)
            self.assertEqual(outcome["spill_count"], "0")
        self.assertGreater(count(self.apply(SPILLING, remedies["sram"], 1024), "spill_count"), 0)

    def test_a_tile_one_pixel_larger_than_the_largest_does_not_fit(self) -> None:
        remedy = self.remedies(*SPILLING, *NAIVE)["tile"]
        words = (*SPILLING, "--table", "groups", "--mapping")
        group = self.row(*words, f"out/{remedy['mapping_file']}")
        side = int(group["tile"].split("x")[-1])
        self.write("larger.yaml", self.read(f"out/{remedy['mapping_file']}").replace(
            f"h: {side}, w: {side}", f"h: {side + 1}, w: {side + 1}"))
        self.assertLessEqual(count(group, "resident_bytes"), 256 * 1024)
        self.assertGreater(count(self.row(*words, "larger.yaml"), "resident_bytes"), 256 * 1024)

    def test_joining_two_groups_saves_the_tensor_between_them(self) -> None:
        network = ("--workload", "small.yaml")
        [remedy] = self.rows("explain", *network, "--fusion", "none", "--group", "norm",
                             "--table", "remedies", "--out", "out")
        self.assertEqual((remedy["remedy"], count(remedy, "saved_ddr_bytes")), ("join", 2 * 2304))
        self.assert_as_promised(self.apply(network, remedy), remedy)

    def test_keeping_one_layout_is_the_network_without_its_conversion(self) -> None:
        words = ("--workload", "layout_conversion", *NAIVE)
        self.assert_as_promised(self.row(*words, "--param", "convert=0"),
                                self.remedies(*words)["layout"])


class Command(ProgramTest):
    def test_a_span_is_fused_and_set_against_the_same_operators_unfused(self) -> None:
        for mode in ("none", "auto"):
            span = self.row("explain", "--workload", "small.yaml", "--fusion", mode,
                            "--from", "norm", "--to", "act")
            self.assertEqual(span["op_names"], "norm;act")
            self.assertEqual(count(span, "ddr_write_bytes"), 2304)
            self.assertEqual(count(span, "unfused_ddr_write_bytes"), 2 * 2304)

    def test_a_group_is_set_against_the_groups_that_pattern_makes_of_it(self) -> None:
        words = ("--workload", "two_convs_add", "--param", "size=14")
        pattern = self.row(*words, "--fusion", "pattern")
        self.assertGreater(count(pattern, "group_count"), 1)
        group = self.row("explain", *words, "--fusion", "naive")
        self.assertEqual(group["pattern_compared_groups"], "0")
        for column in ("cycles", "ddr_read_bytes", "ddr_write_bytes", "ddr_total_bytes"):
            self.assertEqual(group[f"pattern_{column}"], pattern[column])
        ratio = count(group, "ddr_total_bytes") / count(pattern, "ddr_total_bytes")
        self.assertAlmostEqual(float(group["pattern_ddr_total_ratio"]), ratio)
        text = self.cimsim("explain", *words, "--fusion", "naive").stdout
        self.assertRegex(text, r"this group +unfused +pattern\n")
        self.assertRegex(text, rf"total .*% .* \{100 * (ratio - 1):+.1f}%\n")

    def test_a_group_that_pattern_extends_is_compared_together_with_its_neighbours(self) -> None:
        words = ("explain", "--workload", "small.yaml", "--fusion", "none", "--group", "norm")
        group = self.row(*words)
        self.assertEqual(group["pattern_compared_groups"], "0;1;2")
        fused = 3 * 2304 + 16 * 4  # the input, the weights, the output and the folded bias
        self.assertEqual(count(group, "pattern_ddr_total_bytes"), fused)
        # Two more tensors go out and come back, and the norm has its 16 scales.
        self.assertAlmostEqual(float(group["pattern_ddr_total_ratio"]),
                               (fused + 4 * 2304 + 16 * 4) / fused)
        self.assertIn("Groups 0, 1, 2 together", self.cimsim(*words).stdout)

    def test_groups_come_worst_first_and_only_the_top_are_simulated(self) -> None:
        rows = self.rows("explain", "--workload", "layout_conversion", *NAIVE, "--top", "2")
        self.assertEqual([row["op_names"] for row in rows], ["to_nchw", "first;relu", "second"])
        self.assertEqual([bool(row["not_fused_because"]) for row in rows], [True, True, False])

    def test_each_obstacle_to_fusion_is_named(self) -> None:
        for workload, group, reason in (
                ("layout_conversion", "relu", "to_nchw is a reshape or change of layout"),
                ("patterns/softmax", "exp", "The result of exp is also needed elsewhere"),
                ("layernorm_add_relu", "norm", "norm needs a whole axis"),
                ("siblings", "v", "It is the last group")):
            row = self.row("explain", "--workload", workload, "--fusion", "none", "--group", group)
            self.assertIn(reason, row["not_fused_because"])

    def test_a_join_that_cannot_be_mapped_is_a_reason_and_no_error(self) -> None:
        # The softmax alone needs two rows of 24 bytes; with the sum inlined, it needs four.
        self.write("net.yaml", """\
inputs: [{name: x, shape: [1, 24]}, {name: y, shape: [1, 24]}, {name: z, shape: [1, 24]}]
ops: [{name: m, type: softmax, input: x}, {name: a, type: add, inputs: [m, y, z]}]
""")
        row = self.row("explain", "--workload", "net.yaml", "--fusion", "none", "--group", "m",
                       "--set", "sram.size=48B")
        self.assertIn("its smallest step would exceed the SRAM", row["not_fused_because"])
        self.assertEqual(row["pattern_cycles"], "")

    def test_the_budget_sets_bytes_times_frame_rate_against_the_ddr(self) -> None:
        words = ("explain", "--workload", "small.yaml", "--fps", "4e6", "--out", "out")
        self.assertIn("OVER the budget", self.cimsim(*words).stdout.splitlines()[-1])
        [budget] = parse_csv(self.read("out/budget.csv"))
        moved = 3 * 2304 + 16 * 4  # the input, the weights, the output and the folded bias
        self.assertAlmostEqual(float(budget["required_total_gb_per_s"]), moved * 4e6 / 1e9)
        delivered = float(budget["ddr_sustained_gb_per_s"]) / (2 * 2 * 4.2667)
        self.assertTrue(0.85 < delivered < 1, delivered)

    def test_a_wrong_choice_of_groups_is_refused(self) -> None:
        small = ["explain", "--workload", "small.yaml"]
        self.assert_refused([*small, "--group", "7"], "groups run from 0 to 0")
        self.assert_refused([*small, "--group", "nrom"], "did you mean norm?")
        self.assert_refused([*small, "--from", "conv"], "--to")
        self.assert_refused([*small, "--top", "0"], "--top")
        self.assert_refused([*small, "--top", "1", "--group", "0"], "keep one")
        self.assert_refused(["explain", "--workload", "layout_conversion", "--from", "first",
                             "--to", "second"], "'to_nchw' is a copy")
