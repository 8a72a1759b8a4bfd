"""The figures by which the manual compares macros with conventional arrays."""

import re
import statistics

from program import ROOT, ProgramTest

PAGE = (ROOT / "docs/why.md").read_text()
FULL_CONV = """\
inputs: [{name: x, shape: [1, 128, 56, 56]}]
ops: [{type: conv, out_channels: 128, kernel: 3, pad: 1}]
"""


def table_rows(start: str) -> list[list[str]]:
    lines = re.findall(rf"^\| ({start}.*) \|$", PAGE, re.MULTILINE)
    return [line.replace("`", "").split(" | ") for line in lines]


def number(cell: str) -> float:
    return float(cell.split()[0].replace(",", ""))


class Why(ProgramTest):
    def assert_shown(self, cell: str, figure: str) -> None:
        self.assertAlmostEqual(number(cell) / float(figure), 1, delta=0.006, msg=(cell, figure))

    def test_the_comparison_is_what_the_program_gives(self) -> None:
        shown = table_rows(r"`\w+` \| `edge")
        self.assertEqual(len(shown), 8)
        for workload, arch, *cells in shown:
            row = self.row("--workload", workload, "--arch", arch)
            for cell, column in zip(cells, ("latency_ms", "energy_uj", "chip_tops_per_w",
                                            "system_tops_per_w")):
                self.assert_shown(cell, row[column])

    def test_the_distance_from_published_chips_is_the_one_that_reports_quote(self) -> None:
        self.write("conv.yaml", FULL_CONV)
        ratios = []
        for _, node, supply, bits, published, shown, _ in table_rows(r"\w+ et al"):
            words = ["--workload", "conv.yaml", "--arch", "edge_npu", "--weight-bits", bits,
                     "--activation-bits", bits, "--set", f"technology.node={node}",
                     "--set", f"technology.vdd={supply}"]
            self.assert_shown(shown, self.row(*words)["chip_tops_per_w"])
            ratios.append(number(shown) / number(published))
        self.assertEqual(len(ratios), 8)
        self.assertLess(statistics.median(ratios), 3.5)
        self.assertIn(f"about {statistics.median(ratios):.0f}x", self.cimsim(*words).stdout)
