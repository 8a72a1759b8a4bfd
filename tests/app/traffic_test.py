"""Small networks whose traffic, counts and limits are worked out by hand."""

from program import ProgramTest, Row

T = 64 * 56 * 56
IMAGE = "{name: x, shape: [1, 64, 56, 56]}"
AMPLE = ("--set", "sram.size=64MiB", "--objective", "ddr")
MODES = ("none", "pairs", "pattern", "naive", "auto")


def conv(name: str, extra: str = "") -> str:
    return f"{{name: {name}, type: conv, out_channels: 64, kernel: 3, pad: 1{extra}}}"


class Case(ProgramTest):
    def network(self, inputs: str, *ops: str, outputs: str = "") -> None:
        text = f"inputs: [{inputs}]\nops: [{', '.join(ops)}]\n"
        self.write("net.yaml", text + (f"outputs: [{outputs}]\n" if outputs else ""))

    def figures(self, *words: str) -> Row:
        return self.row("--workload", "net.yaml", *words)

    def count(self, column: str, *words: str) -> int:
        return int(self.figures(*words)[column])


class Estimate(Case):
    def test_each_block_of_weights_waits_for_a_slow_link_if_it_has_no_spare_slot(self) -> None:
        self.network("{name: x, shape: [1, 1280]}", "{name: fc, type: linear, out_features: 32}")
        self.write("chip.yaml", "ddr: {preset: port, rate: 16 GB/s, latency: 4 us}\n"
                                "clock: 500 MHz\ncore: {count: 1, macros: 1}\n"
                                "macro: {rows: 128, cols: 256, weight_sets: 1}\n")
        self.write("map.yaml", "groups: [{ops: [fc], weights: ddr}]")
        row = self.figures("--arch", "chip.yaml", "--mapping", "map.yaml")
        blocks, latency = 10, 2000
        for column in ("cycles", "estimated_cycles"):
            self.assertGreater(int(row[column]), blocks * latency)
            self.assertLess(int(row[column]), (blocks + 4) * latency)


class GroupedConvs(Case):
    def test_a_tile_within_one_group_can_split_its_reduction(self) -> None:
        self.network(IMAGE, conv("c", ", groups: 2"))
        for channels, passes in ((32, 1), (16, 2)):
            tile = f"{{n: 1, c: {channels}, h: 56, w: 56, reduction: 12}}"
            self.write("map.yaml", f"groups: [{{ops: [c], tile: {tile}}}]")
            row = self.row("verify", "--workload", "net.yaml", "--mapping", "map.yaml", *AMPLE)
            read = [int(row[f"read_{cause}_bytes"]) for cause in ("input", "reread", "halo")]
            self.assertEqual(read, [T, (passes - 1) * T, 0])
        self.write("map.yaml", "groups: [{ops: [c], tile: {c: 64, reduction: 12}}]")
        self.assert_refused(["--workload", "net.yaml", "--mapping", "map.yaml"],
                            "spans several groups of channels")

    def test_a_depthwise_conv_in_place_lets_a_block_read_its_weights_once(self) -> None:
        self.network("{name: x, shape: [1, 160, 7, 7]}",
                     "{name: a, type: conv, out_channels: 960, kernel: 1, bias: true}",
                     "{name: b, type: conv, out_channels: 960, groups: 960, kernel: 3, pad: 1}",
                     "{name: c, type: conv, out_channels: 320, kernel: 1, bias: true}")
        self.write("map.yaml", "groups: [{ops: [a, b, c]}]")
        row = self.row("verify", "--workload", "net.yaml", "--mapping", "map.yaml",
                       "--set", "sram.size=64KiB")
        weights = 960 * (160 + 9 + 320) + 4 * (960 + 320)
        self.assertEqual(int(row["ddr_total_bytes"]), weights + 49 * (160 + 320))
        self.assertEqual((row["spill_count"], row["sram_peak_bytes"]), ("0", "64000"))

    def test_in_place_needs_an_input_buffer_for_the_rows_that_a_window_spans(self) -> None:
        self.network("{name: x, shape: [1, 32, 64, 64]}", "{name: a, type: relu}",
                     "{name: b, type: conv, out_channels: 32, groups: 32, kernel: 3, dilation: 8, "
                     "pad: same}")
        self.write("map.yaml", "groups: [{ops: [a, b], tile: {n: 1, c: 32, h: 64, w: 64}, "
                               "weights: {b: vector}}]")
        for buffer, images in ((17 * 64, 1), (17 * 64 - 1, 2)):
            peak = self.count("sram_peak_bytes", "--mapping", "map.yaml", *AMPLE,
                              "--set", f"core.input_buffer={buffer}B")
            self.assertEqual(peak, images * 32 * 64 * 64 + 32 * 9)

    def test_two_groups_move_what_two_plain_convs_do(self) -> None:
        moved = []
        for groups in (1, 2):
            self.network(f"{{name: x, shape: [4, {192 * groups}, 13, 13], bits: 16}}",
                         f"{{type: conv, out_channels: {192 * groups}, kernel: 3, pad: 1, "
                         f"groups: {groups}, bits: 16, weight_bits: 16}}")
            moved.append(self.count("ddr_total_bytes", "--arch", "eyeriss", "--objective", "ddr"))
        self.assertEqual(moved[1], 2 * moved[0])


class Traffic(Case):
    def assert_traffic(self, mode: str, written: int, data_read: int) -> None:
        row = self.figures("--fusion", mode, *AMPLE)
        causes = ("input", "activation", "halo", "reread")
        read = sum(int(row[f"read_{cause}_bytes"]) for cause in causes)
        self.assertEqual((int(row["ddr_write_bytes"]), read), (written, data_read), mode)

    def test_conv_batchnorm_relu(self) -> None:
        self.network(IMAGE, conv("c"), "{name: b, type: batchnorm}", "{name: r, type: relu}")
        self.assert_traffic("none", 3 * T, 3 * T)
        self.assert_traffic("pairs", 2 * T, 2 * T)
        self.assert_traffic("pattern", T, T)
        # Unfused, the norm has a 32-bit scale and shift for each channel; folded, only a bias.
        self.assertEqual(self.count("read_weight_bytes", "--fusion", "none"), 64 * (576 + 8))
        self.assertEqual(self.count("read_weight_bytes", "--fusion", "pattern"), 64 * (576 + 4))

    def test_conv_add_relu(self) -> None:
        self.network(f"{IMAGE}, {IMAGE.replace('x', 'y')}", conv("c", ", input: x"),
                     "{name: s, type: add, inputs: [c, y]}", "{name: r, type: relu}")
        self.assert_traffic("none", 3 * T, 4 * T)
        self.assert_traffic("pattern", T, 2 * T)

    def test_linear_bias(self) -> None:
        self.network("{name: x, shape: [1, 512, 512]}",
                     "{name: f, type: linear, out_features: 512}", "{name: b, type: bias_add}")
        self.assert_traffic("none", 524_288, 524_288)
        self.assert_traffic("pattern", 262_144, 262_144)

    def test_siblings_read_their_input_once(self) -> None:
        self.network(IMAGE, *(conv(name, ", input: x") for name in "abcd"), outputs="a, b, c, d")
        self.assert_traffic("none", 4 * T, 4 * T)
        self.assert_traffic("auto", 4 * T, T)

    def test_a_result_that_is_also_an_output_is_still_written(self) -> None:
        self.network(IMAGE, conv("a"), "{name: r, type: relu}", conv("b"), outputs="r, b")
        self.assert_traffic("auto", 2 * T, T)


class Counting(Case):
    def test_macs_survive_every_mode(self) -> None:
        cases = [
            ("[2, 5, 8]", "type: linear, out_features: 3", 240),
            ("[1, 2, 6, 20]", "type: conv, out_channels: 4, kernel: [1, 5], stride: [1, 3]", 1440),
            ("[1, 8, 6, 6]", "type: conv, out_channels: 8, groups: 8, kernel: 3", 1152),
            ("[1, 512, 2, 2]", "type: conv, out_channels: 512, kernel: 3, pad: 1", 9_437_184),
            ("[1, 1, 3600]", "type: conv, out_channels: 8, kernel: 7, stride: 2, pad: 5", 100_912),
        ]
        for shape, operator, macs in cases:
            self.network(f"{{name: x, shape: {shape}}}", f"{{name: a, {operator}}}")
            for row in self.rows("compare", "--workload", "net.yaml"):
                self.assertEqual(int(row["macs"]), macs)
                self.assertGreater(float(row["latency_ms"]), 0)
                self.assertTrue(0 <= float(row["array_utilization"]) <= 1)

    def test_a_product_of_activations_on_the_macros_writes_one_into_them(self) -> None:
        self.network("{name: a, shape: [2, 4, 5, 8]}, {name: b, shape: [2, 4, 8, 5]}",
                     "{name: m, type: matmul, inputs: [a, b]}")
        for home, least, most in (("macros", 2 * 4 * 8 * 5, 4 * 2 * 4 * 8 * 5), ("vector", 0, 0)):
            self.write("map.yaml", f"groups: [{{ops: [m], weights: {home}}}]")
            row = self.figures("--mapping", "map.yaml")
            self.assertEqual((row["macs"], row["read_weight_bytes"]), ("1600", "0"))
            # At most a copy for each of the four cores.
            self.assertTrue(least <= int(row["array_write_bytes"]) <= most, home)

    def test_padding_and_skipped_pixels_are_not_fetched(self) -> None:
        self.network("{name: x, shape: [1, 1, 4, 4]}",
                     "{name: c, type: conv, out_channels: 1, kernel: 3, pad: 1}")
        self.assertEqual((self.count("macs"), self.count("read_input_bytes")), (144, 16))
        self.network("{name: x, shape: [1, 1, 8, 8]}",
                     "{name: c, type: conv, out_channels: 1, kernel: 1, stride: 2}")
        self.assertEqual(self.count("ddr_floor_bytes"), 16 + 1 + 16)
        self.assertEqual(self.count("ddr_total_bytes"), 16 + 1 + 16)

    def test_a_ragged_last_tile_is_charged_at_its_size(self) -> None:
        self.network("{name: x, shape: [1, 67, 53, 53]}",
                     "{name: c, type: conv, out_channels: 37, kernel: 1}")
        row = self.figures("--set", "sram.size=16KiB", "--objective", "ddr")
        self.assertEqual(int(row["ddr_total_bytes"]), 53 * 53 * (67 + 37) + 67 * 37)

    def test_large_counts_do_not_wrap(self) -> None:
        self.network("{name: x, shape: [1, 32, 1080, 1920]}",
                     "{name: c, type: conv, out_channels: 8, kernel: 3}")
        row = self.figures("--set", "sram.size=6GiB", "--objective", "ddr")
        self.assertEqual(int(row["macs"]), 4_763_759_616)
        self.assertEqual(row["ddr_total_bytes"], row["ddr_floor_bytes"])

    def test_macros_behind_one_port_are_written_one_after_another(self) -> None:
        self.network("{name: x, shape: [1, 16]}", "{name: f, type: linear, out_features: 64}")
        chip = ("core.count=1", "macro.rows=16", "macro.cols=128", "noc.width=16B")
        row = self.figures(*(word for setting in chip for word in ("--set", setting)))
        self.assertEqual(int(row["array_write_bytes"]), 4 * 256)
        self.assertGreaterEqual(int(row["cycles"]) - int(row["launch_cycles"]), 64)

    def test_idle_cores_still_leak(self) -> None:
        self.network("{name: x, shape: [1, 8]}", "{name: f, type: linear, out_features: 4}")
        one, many = (self.figures("--set", f"core.count={cores}") for cores in (1, 16))
        self.assertEqual(many["macs"], "32")
        self.assertGreater(float(many["power_w"]), float(one["power_w"]))


class Limits(Case):
    def test_partial_sums_count_at_their_own_width(self) -> None:
        # 18 x 16 sums of 16 bits, beside a part of the reduction: 18 x 8 inputs and 8 x 16 weights.
        self.network("{name: x, shape: [18, 16]}", "{name: f, type: linear, out_features: 16}")
        self.write("map.yaml", "version: 1\ngroups:\n  - {ops: [f], weights: sram, "
                   "double_buffer: false, tile: {n: 18, features: 16, reduction: 8}}")
        words = ("--mapping", "map.yaml", "--set", "core.accumulator.size=none",
                 "--set", "core.accumulator.bits=16", "--table", "groups")
        need = 18 * 8 + 8 * 16 + 288 * 2 + 288
        self.assertEqual(self.count("resident_bytes", *words), need)
        self.assertEqual(self.count("spill_count", *words, "--set", f"sram.size={need}B"), 0)
        tight = self.figures(*words, "--set", "sram.size=1024B")
        self.assertGreater(int(tight["resident_bytes"]), 1024)
        self.assertLessEqual(int(tight["sram_peak_bytes"]), 1024)

    def test_a_row_that_exceeds_the_sram_cannot_be_mapped(self) -> None:
        self.network("{name: x, shape: [2, 5000]}", "{name: odds, type: softmax}")
        self.assert_refused(["--workload", "net.yaml", "--set", "sram.size=4KiB"],
                            "operator 'odds' needs at least 5000 B", status=3)

    def test_the_ddr_must_hold_only_what_is_alive_at_once(self) -> None:
        # Two channels of 16 rows in 8 banks, each 2 KiB, hold 512 KiB: input, output and two more.
        small = ["--workload", "net.yaml", "--set", "ddr.rows=16", "--fusion", "none"]
        self.network(IMAGE.replace("64", "40"), *(f"{{name: {n}, type: relu}}" for n in "abcdef"))
        self.cimsim(*small)
        self.network(IMAGE.replace("64", "96"), "{name: a, type: relu}")
        self.assert_refused(small, "is larger than the DDR", status=3)
