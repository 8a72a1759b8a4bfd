"""Whole networks on the edge chip: the fusion pitfall, and timing that follows the hardware."""

from program import ProgramTest

Figures = dict[str, float]


class Pitfall(ProgramTest):
    def figures(self, *words: str) -> dict[str, Figures]:
        return {row["fusion"]: {name: float(text) for name, text in row.items() if text.isdigit()}
                for row in self.rows(*words, "--workload", "resnet50.yaml")}

    def test_naive_fusion_moves_more_than_none_and_auto_far_less(self) -> None:
        modes = self.figures("compare")
        none, naive, auto = modes["none"], modes["naive"], modes["auto"]
        self.assertGreater(naive["ddr_read_bytes"], none["ddr_read_bytes"])
        self.assertLess(naive["ddr_write_bytes"], none["ddr_write_bytes"])
        self.assertGreater(naive["ddr_total_bytes"], none["ddr_total_bytes"])
        self.assertGreater(naive["spill_count"], 0)
        self.assertLessEqual(auto["ddr_total_bytes"], 0.65 * none["ddr_total_bytes"])
        self.assertEqual(auto["spill_count"], 0)
        for mode in modes.values():
            seconds = mode["cycles"] / 500e6
            self.assertEqual(mode["macs"], 4_089_184_256)
            self.assertGreaterEqual(mode["ddr_total_bytes"], mode["ddr_floor_bytes"])
            self.assertLess(mode["ddr_bus_bytes"] / seconds, 2 * 2 * 4266e6)
            self.assertLess(2 * mode["macs"] / seconds, 8.192e12)

    def test_capacity_alone_cures_naive_fusion(self) -> None:
        none, naive = (self.figures("--fusion", mode, "--set", "sram.size=16MiB")[mode]
                       for mode in ("none", "naive"))
        self.assertEqual(naive["spill_count"], 0)
        self.assertLess(naive["ddr_total_bytes"], none["ddr_total_bytes"])

    def test_the_summary_fits_one_screen(self) -> None:
        lines = self.cimsim("--workload", "resnet18").stdout.splitlines()
        self.assertLessEqual(len(lines), 24)
        self.assertLessEqual(max(map(len, lines)), 100)


class Timing(ProgramTest):
    def slowdown(self, operator: str, setting: str) -> float:
        self.write("net.yaml", f"inputs: [{{name: x, shape: [1, 128, 56, 56]}}]\nops: [{operator}]")
        slow = self.row("--workload", "net.yaml", "--set", setting)
        return int(slow["cycles"]) / int(self.row("--workload", "net.yaml")["cycles"])

    def test_half_the_channels_nearly_halve_a_memory_bound_layer(self) -> None:
        self.assertGreater(self.slowdown("{name: a, type: relu}", "ddr.channels=1"), 1.7)

    def test_fewer_macros_slow_a_compute_bound_layer(self) -> None:
        conv = "{name: c, type: conv, out_channels: 128, kernel: 3, pad: 1}"
        self.assertGreater(self.slowdown(conv, "core.macros=1"), 2)
