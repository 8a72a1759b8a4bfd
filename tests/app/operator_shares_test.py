"""The time, energy and DDR bytes of each operator."""

from program import ProgramTest, Row, parse_csv

SHARES = ("latency_ms", "energy_uj", "ddr_total_bytes")
# Two convs of one input, the first with nine times the MACs of the second, and their sum.
FORK = """\
inputs: [{name: x, shape: [1, 16, 8, 8]}]
ops:
  - {name: wide, type: conv, input: x, out_channels: 32, kernel: 3, pad: 1, bias: false}
  - {name: point, type: conv, input: x, out_channels: 32, kernel: 1, bias: false}
  - {name: sum, type: add, inputs: [wide, point]}
"""


class Shares(ProgramTest):
    def tables(self, *words: str) -> list[list[Row]]:
        self.cimsim(*words, "--out", "out")
        return [parse_csv(self.read(f"out/{name}.csv")) for name in ("summary", "groups", "ops")]

    def assert_sums(self, whole: Row, parts: list[Row]) -> None:
        self.assertEqual(sum(int(part["ddr_total_bytes"]) for part in parts),
                         int(whole["ddr_total_bytes"]))
        for column in SHARES:
            self.assertAlmostEqual(sum(float(part[column]) for part in parts), float(whole[column]),
                                   delta=1e-8 * float(whole[column]), msg=column)
            self.assertGreaterEqual(min(float(part[column]) for part in parts), 0)

    def test_they_sum_to_each_group_and_to_the_run(self) -> None:
        network = ("--workload", "ds_cnn")
        for words in (network, (*network, "--fusion", "none"), (*network, "--arch", "hybrid"),
                      (*network, "--replicas", "2"), (*network, "--objective", "throughput"),
                      (*network, "--set", "power.clock_gating=no", "--set", "ddr.preset=port"),
                      (*network, "--set", "core.local_sram.size=16KiB"),
                      ("--workload", "layout_conversion", "--param", "size=14"),
                      ("--workload", "depthwise_pointwise", "--param", "size=28", "--fusion=naive"),
                      ("accuracy", *network, "--samples", "2", "--diagnose", "0")):
            with self.subTest(words):
                [summary], groups, ops = self.tables(*words)
                self.assert_sums(summary, ops)
                for group in groups:
                    self.assert_sums(group, [op for op in ops if op["group"] == group["group"]])

    def test_each_operator_answers_for_its_own_tensors_and_shares_a_common_input(self) -> None:
        self.write("fork.yaml", FORK)
        self.write("one.yaml", "groups: [{ops: [wide, point, sum], tile: {c: 32, h: 8, w: 8}}]")
        wide, point, inlined = self.tables("--workload", "fork.yaml", "--mapping", "one.yaml")[2]
        image, result = 16 * 64, 32 * 64
        self.assertEqual(int(wide["ddr_total_bytes"]), image // 2 + 32 * 16 * 9)
        self.assertEqual(int(point["ddr_total_bytes"]), image // 2 + 32 * 16 + result)
        self.assertEqual([inlined[column] for column in SHARES], ["0"] * 3)
        for column in ("latency_ms", "energy_uj"):
            self.assertGreater(float(wide[column]), float(point[column]))

    def test_dearer_cells_cost_only_the_operator_that_uses_them(self) -> None:
        self.write("net.yaml", "inputs: [{name: x, shape: [1, 16, 8, 8]}]\n"
                   "ops: [{name: c, type: conv, out_channels: 32, kernel: 1},\n"
                   "      {name: p, type: maxpool, kernel: 2, stride: 2}]")
        self.write("one.yaml", "groups: [{ops: [c, p], tile: {c: 32, h: 4, w: 4}}]")
        cheap, dear = (self.tables("--workload", "net.yaml", "--mapping", "one.yaml", "--set",
                                   f"energy.cell_operation={cost}")[2] for cost in ("1fJ", "9fJ"))
        self.assertGreater(float(dear[0]["energy_uj"]), float(cheap[0]["energy_uj"]))
        self.assertAlmostEqual(float(dear[1]["energy_uj"]), float(cheap[1]["energy_uj"]))
