"""sweep.html, opened in a browser."""

from browser import Page
from program import ProgramTest, parse_csv

SIZES = ("--vary", "sram.size=64KiB..4MiB:x4")
# Where each label of an axis begins and ends along it.
LABELS = """((scale) => scale.ticks.map(({{label}}, i) => {{
  chart.ctx.font = '13px system-ui, sans-serif';
  const size = scale.isHorizontal() ? chart.ctx.measureText(label).width : 13;
  return [scale.getPixelForTick(i) - size / 2, scale.getPixelForTick(i) + size / 2, label];
}}))(chart.scales.{})"""


def choose(page: Page, choices: dict[str, str | bool]) -> None:
    for control, choice in choices.items():
        state = f"checked = {int(choice)}" if isinstance(choice, bool) else f"value = '{choice}'"
        page.evaluate(f"byId('{control}').{state}; "
                      f"byId('{control}').dispatchEvent(new Event('change'))")


def cells(page: Page, table: str) -> list[list[str]]:
    return list(page.evaluate(f"[...byId('{table}').tBodies[0].rows]"
                              ".map((row) => [...row.cells].map((cell) => cell.textContent))"))


class SweepPage(ProgramTest):
    def sweep(self, *words: str, status: int = 0) -> Page:
        self.cimsim("sweep", *words, status=status)
        self.points = parse_csv(self.read("sweep/sweep.csv"))
        return Page(self.folder / "sweep/sweep.html")

    def small(self, *words: str, status: int = 0) -> Page:
        return self.sweep("--workload", "small.yaml", *words, status=status)

    def test_it_says_what_was_asked_and_what_each_point_misses(self) -> None:
        with self.small("--set", "ddr.channels=4", *SIZES, "--vary", "batch=1,2",
                        "--require", "sram_size_bytes > 100000", "--require", "batch == 2",
                        "--best", "min:area_mm2") as page:
            setup = page.evaluate("byId('setup').innerText")
            for text in ("edge: 4 cores", "256 KiB of SRAM", "ddr.channels = 4",
                         "sram.size = 64 KiB, 256 KiB, 1 MiB, 4 MiB"):
                self.assertIn(text, setup)
            self.assertEqual(cells(page, "requirements")[:2],
                             [["sram_size_bytes > 100000", "6", "2"], ["batch == 2", "4", "4"]])
            size, batch = "sram_size_bytes > 100000 (has 64 KiB)", "batch == 2 (has 1)"
            self.assertEqual([(row[0], row[-1]) for row in cells(page, "missing")],
                             [("0", f"{size}; {batch}"), ("1", size), ("2", batch), ("4", batch),
                              ("6", batch)])
            self.assertIn("Among the feasible points, point 3 has the smallest area_mm2",
                          page.evaluate("byId('verdict').innerText"))
            self.assertEqual(set(page.evaluate("[...byId('best').querySelectorAll('dt')]"
                                               ".map((name) => name.textContent)")),
                             {name for name, value in self.points[3].items() if value})
            self.assertIn(["ddr.channels", "2", "4", "fixed"], cells(page, "chips"))
            choose(page, {"x": "sram_size_bytes", "y": "batch", "colour": "batch"})
            page.point_at("plot", 1, 0)
            self.assertIn(f"Misses {size}", page.evaluate("byId('tooltip').innerText"))
            # Each series begins with an infeasible point.
            self.assertEqual(page.evaluate("chart.legend.legendItems.map((i) => i.fillStyle)")[:2],
                             ["#0072b2", "#e69f00"])
            self.assertEqual(page.complaints(), [])

    def test_the_labels_of_log_axes_keep_apart(self) -> None:
        with self.small("--vary", "sram.size=16KiB,17KiB,18KiB,1MiB,64MiB",
                        "--vary", "batch=1,7,8,9,40") as page:
            for width in (1280, 400):
                page.resize(width)
                for name in ("sram_size_bytes", "batch", "area_mm2", "macs", "energy_uj", "fps"):
                    choose(page, {"x": name, "y": name, "log-x": True, "log-y": True})
                    for axis in "xy":
                        with self.subTest(width=width, name=name, axis=axis):
                            self.assertEqual(page.evaluate(f"chart.scales.{axis}.type"),
                                             "logarithmic")
                            labels = sorted(page.evaluate(LABELS.format(axis)))
                            self.assertGreater(len({label[2] for label in labels}), 1)
                            for before, after in zip(labels, labels[1:]):
                                self.assertLess(before[1], after[0], labels)

    def test_back_returns_to_the_chosen_chart(self) -> None:
        state = """[byId('x').value, chart.options.scales.x.title.text, byId('log-x').checked,
                    chart.scales.x.type, byId('colour').value, chart.data.datasets[0].label]"""
        with self.small(*SIZES, "--vary", "fusion=none,auto") as page:
            choose(page, {"x": "macs", "log-x": True, "colour": "sram_size_bytes"})
            page.leave_and_go_back()
            self.assertEqual(page.evaluate(state),
                             ["macs", "macs", True, "logarithmic", "sram_size_bytes", "64 KiB"])
            self.assertEqual(page.complaints(), [])

    def test_the_bands_are_those_of_the_energy(self) -> None:
        with self.small(*SIZES, "--label", "=1+1") as page:
            choose(page, {"x": "energy_uj", "colour": "label"})
            drawn = page.evaluate("chart.data.datasets[0].data.map((point) => point.bands)")
            saved = parse_csv(page.saved("plot", "CSV")[1].decode())
        for point, row, (across, up) in zip(self.points, saved, drawn, strict=True):
            low, high = float(point["energy_low_uj"]), float(point["energy_high_uj"])
            operations = 2 * 12 * 12 * 16 * 144
            for found, expected in zip([*across, *up, float(row["low_energy_uj"])],
                                       [low, high, operations / high / 1e6, operations / low / 1e6,
                                        low], strict=True):
                self.assertAlmostEqual(found / expected, 1, places=6)
            self.assertEqual(row["label"], "'=1+1")

    def test_paper_has_the_legend_and_the_last_rows(self) -> None:
        with self.sweep("--vary", "workload=small.yaml,kws_conv1d", "--vary", "batch=1..20",
                        "--fusion", "none", "--require", "batch < 3") as page:
            page.resize(2400)
            printed = page.printed_text()
            last_setting = cells(page, "chips")[-1][0]
        for text in ("Colour: workload", "hollow: misses a requirement", "Pareto front best",
                     "For each workload, the feasible points", last_setting,
                     "39 kws_conv1d 20 batch < 3 (has 20)"):
            self.assertIn(text, printed)

    def test_a_sample_on_one_chip_is_named_and_spread_over_the_chart(self) -> None:
        with self.small("--vary", "batch=1..9", "--vary", "run_overhead=1ns,2us",
                        "--vary", "launch_overhead=1cycles,2cycles", "--sample", "3") as page:
            self.assertIn("1 ns, 2 µs\nlaunch_overhead = 1 cycles, 2 cycles",
                          page.evaluate("byId('setup').innerText"))
            self.assertIn("Not every combination", page.evaluate("byId('counts').innerText"))
            self.assertEqual(page.evaluate("byId('heading').innerText"),
                             "inferences_per_s against system_tops_per_w")

    def test_a_near_miss_shows_enough_digits(self) -> None:
        with self.small("--vary", "fps=30,30.001", "--require", "fps <= 30") as page:
            self.assertEqual(cells(page, "missing")[0][-1], "fps <= 30 (has 30.001)")
            self.assertNotIn("Not every", page.evaluate("byId('counts').innerText"))

    def test_a_scenario_s_own_settings_are_fixed_ones(self) -> None:
        self.write("s.yaml", "set: {sram.size: 1MiB, core.count: 8}\n"
                   "tasks: [{workload: small.yaml, fps: 10000}]\n")
        with self.sweep("--command", "scenario", "--scenario", "s.yaml",
                        "--vary", "core.count=1,2") as page:
            self.assertIn("s.yaml · sram.size = 1MiB\n", page.evaluate("byId('setup').innerText"))
            self.assertIn(["sram.size", "256 KiB", "1 MiB", "fixed"], cells(page, "chips"))
            self.assertEqual(page.complaints(), [])

    def test_other_commands_and_several_chips(self) -> None:
        with self.sweep("--command", "generate", "--workload", "llama3_1b", "--param", "layers=1",
                        "--param", "features=64", "--param", "vocabulary=64", "--prompt", "2",
                        "--tokens", "1", "--vary", "arch=edge,hybrid") as page:
            self.assertRegex(page.evaluate("byId('setup').innerText"),
                             r"edge: 4 cores.*\nhybrid: 96 cores, each with 16 rram macros")
            choose(page, {"y": "total_energy_mj"})
            self.assertIn("80% band", page.evaluate("byId('meanings').innerText"))
            self.assertEqual(page.complaints(), [])

    def test_without_a_feasible_point_it_says_so(self) -> None:
        with self.sweep("--vary", "workload=small.yaml,kws_conv1d",
                        "--require", "workload == small") as page:
            self.assertIn("No point is feasible for kws_conv1d.",
                          page.evaluate("byId('verdict').innerText"))
        with self.small(*SIZES, "--require", "area_mm2 < 0") as page:
            self.assertIn("No point is feasible", page.evaluate("byId('verdict').innerText"))
            self.assertEqual(page.complaints(), [])
        with self.small(*SIZES, "--max-commands", "1", status=1) as page:
            self.assertEqual(page.evaluate("byId('verdict').innerText"), "Every point failed.")
            self.assertEqual(len(cells(page, "failed")), 4)
            self.assertEqual(page.complaints(), [])
