"""report.html, opened in a browser."""

import json
import struct

from browser import Page
from program import ProgramTest, parse_csv

CHARTS = 12
MARKUP = '</script><img src="x.png" onerror="document.title = 1">'
FORMULA = '=SUM(1;2),"x"'
LONG_NAME = "/model" + "/a_long_path" * 25
GENERATE = ("generate", "--workload", "llama3_1b", "--param", "layers=1", "--param", "features=64",
            "--param", "vocabulary=64", "--prompt", "4", "--tokens", "2")
# The bars of a chart in the unit of its data, by the legend's names.
PARTS = """Chart.getChart('{}').data.datasets.map((set) => [set.label, set.values])"""


def chain(names: list[str], repeat: int = 0) -> str:
    """So many plain steps, and then a conv for each name."""
    steps = [{"name": "step", "type": "relu", "repeat": repeat}] if repeat else []
    convs = [{"name": name, "type": "conv", "out_channels": 64, "kernel": 1} for name in names]
    return json.dumps({"name": MARKUP, "inputs": [{"name": "x", "shape": [1, 8, 32, 32]}],
                       "ops": steps + convs})


def total(page: Page, chart: str) -> float:
    parts: list[tuple[str, list[float]]] = page.evaluate(PARTS.format(chart))
    return sum(abs(value) for _, values in parts for value in values)


class PageTest(ProgramTest):
    def report(self, *words: str) -> Page:
        self.cimsim(*words, "--out", "out")
        return Page(self.folder / "out/report.html")

    def unfused(self, names: list[str], repeat: int = 0) -> Page:
        self.write("chain.yaml", chain(names, repeat))
        return self.report("--workload", "chain.yaml", "--fusion", "none")

    def table(self, name: str) -> list[dict[str, str]]:
        return parse_csv(self.read(f"out/{name}.csv"))

    def assert_close(self, drawn: float, figure: str) -> None:
        self.assertAlmostEqual(drawn / float(figure), 1, places=6)

    def assert_drawn(self, page: Page, charts: int = CHARTS) -> None:
        pixels = page.coloured_pixels()
        self.assertEqual(len(pixels), charts)
        self.assertGreater(min(pixels), 300, pixels)
        self.assertEqual(page.complaints(), [])


class Figures(PageTest):
    def test_a_comparison_draws_the_figures_of_each_mode(self) -> None:
        with self.report("compare", "--workload", "conv_bn_relu", "--objective", "ddr") as page:
            self.assertRegex(page.evaluate("byId('verdicts').innerText"),
                             r"naive moves [\d.]+% more than no fusion")
            modes = self.table("summary")
            self.assert_close(total(page, "mode-time"),
                              str(sum(float(mode["latency_ms"]) for mode in modes)))
            for index, mode in enumerate(modes):
                page.evaluate(f"byId('choice').querySelectorAll('button')[{index}].click()")
                for chart, column in (("group-traffic", "ddr_total_bytes"), ("area", "area_mm2"),
                                      ("group-time", "latency_ms"), ("group-energy", "energy_uj"),
                                      ("energy", "energy_uj")):
                    self.assert_close(total(page, chart), mode[column])
                power = dict(page.evaluate(PARTS.format("power")))
                self.assert_close(power["die"][0] + power["DDR"][0], mode["power_w"])
                self.assert_close(power["DDR"][1], mode["ddr_power_at_fps_w"])
            self.assert_drawn(page)

    def test_a_comparison_opens_on_the_mapping_and_names_the_slow_modes(self) -> None:
        rates = {row["fusion"]: float(row["inferences_per_s"])
                 for row in self.rows("compare", "--workload", "small.yaml", "--out", "first")}
        fps = round((rates["none"] + max(rates.values())) / 2)
        with self.report("compare", "--workload", "small.yaml", "--mapping", "first/mapping.yaml",
                         "--fps", str(fps)) as page:
            buttons = "[...byId('choice').querySelectorAll('button')]"
            self.assertEqual(page.evaluate(f"{buttons}.map((button) => button.ariaPressed)"),
                             ["false"] * 5 + ["true"])
            self.assertEqual(page.evaluate(f"{buttons}.map((button) => button.textContent)")[:5],
                             [mode + (f" misses {fps} fps" if rate < fps else "")
                              for mode, rate in rates.items()])
            self.assertIn(f"Too slow for {fps} fps: none", page.evaluate("document.body.innerText"))
            page.resize(1280, 500)
            for place in (0, 2000, 100_000):
                box = page.evaluate(f"scrollTo(0, {place}); "
                                    "byId('choice').getBoundingClientRect().toJSON()")
                self.assertTrue(0 <= box["top"] < box["bottom"] <= 500, box)
            top = "Math.round(byId('bandwidth').getBoundingClientRect().top)"
            before = page.evaluate(f"byId('bandwidth').scrollIntoView(); {top}")
            self.assertAlmostEqual(page.evaluate(f"{buttons}[0].click(); {top}"), before, delta=1)

    def test_a_comparison_without_excess_opens_on_auto(self) -> None:
        with self.report("compare", "--workload", "kws_conv1d", "--set", "core.count=1") as page:
            self.assertEqual(page.evaluate("runs.map((run) => most(run.groups.map("
                                           "(group) => group.excess_bytes)))"), [0] * 5)
            self.assertEqual(page.evaluate("document.querySelector('[aria-pressed=true]')"
                                           ".textContent"), "auto")

    def test_the_area_under_the_bandwidth_is_the_traffic(self) -> None:
        with self.report("--workload", "small.yaml", "--param", "size=6") as page:
            curves = page.evaluate("Chart.getChart('bandwidth').data.datasets.map((s) => s.data)")
            page.point_at("bandwidth", 0, 0)
            self.assertRegex(page.evaluate("byId('tooltip').innerText"), r"ns\nread: \S+( GB/s)?\n")
        [row] = self.table("summary")
        self.assertLess(float(row["latency_ms"]), 1e-3)  # so the axis is in ns; GB/s x ns = B
        for points, column in zip(curves, ("ddr_read_bytes", "ddr_write_bytes"), strict=True):
            area = sum(a["y"] * (b["x"] - a["x"]) for a, b in zip(points, points[1:]))
            self.assertAlmostEqual(area, int(row[column]), places=3)

    def test_other_masters_lower_only_the_slope_of_the_roof(self) -> None:
        roof = "Chart.getChart('roofline').data.datasets.at(-1).data"
        with self.report("--workload", "small.yaml") as page:
            first, _, last = page.evaluate(roof)
            self.assertNotIn("Other masters", page.evaluate("byId('figures').innerText"))
        with self.report("--workload", "small.yaml",
                         "--set", "ddr.other_traffic.rate=4GB/s") as page:
            shared_first, _, shared_last = page.evaluate(roof)
            self.assertRegex(page.evaluate("byId('figures').innerText"),
                             r"Other masters\n[\d.]+ GB/s\nthey get their rate")
        self.assertAlmostEqual(shared_last["y"], last["y"])
        self.assertAlmostEqual(first["y"] / first["x"] - shared_first["y"] / shared_first["x"],
                               4e9 / 1e12)

    def test_the_last_window_of_a_stream_is_a_whole_one(self) -> None:
        with self.report("--workload", "ds_cnn", "--arch", "rram_resident",
                         "--objective", "throughput") as page:
            read, written = page.evaluate(
                "Chart.getChart('bandwidth').data.datasets.map((s) => s.data.map(({y}) => y))")
            cards = page.evaluate("byId('figures').innerText")
        [row] = self.table("summary")
        self.assert_close(max(a + b for a, b in zip(read, written)),
                          row["ddr_peak_window_gb_per_s"])
        self.assertIn(f"in a stream with {row['inferences_in_flight']} batches in flight", cards)

    def test_a_comparison_counts_the_transformed_convs(self) -> None:
        with self.report("compare", "--workload", "small.yaml", "--conv", "winograd") as page:
            self.assertEqual(page.evaluate("byId('modes').rows[1].cells[2].textContent"), "1")
            # 16 products give four results, in place of 36.
            self.assertIn("of which 44.4% were executed",
                          page.evaluate("byId('figures').innerText"))

    def test_a_comparison_says_when_its_modes_differ_in_their_methods(self) -> None:
        self.write("wide.yaml", "inputs: [{name: x, shape: [1, 256, 56, 56]}]\n"
                   "ops: [{name: c, type: conv, out_channels: 256, kernel: 3, pad: 1}]\n")
        with self.report("compare", "--workload", "wide.yaml", "--conv", "auto", "--set",
                         "sram.size=16MiB", "--activation-bits", "16",
                         "--weight-bits", "16") as page:
            self.assertIn("Not only the fusion", page.evaluate("byId('verdicts').innerText"))
            for index, mode in enumerate(self.table("summary")):
                page.evaluate(f"byId('choice').querySelectorAll('button')[{index}].click()")
                self.assertEqual(page.evaluate("[...byId('groups').querySelectorAll('.expander')]"
                                               ".some((name) => /winograd/.test(name.innerText))"),
                                 mode["transformed_convs"] == "1")
            self.assertEqual(page.complaints(), [])

    def test_a_generation_plots_each_token_against_its_context(self) -> None:
        with self.report(*GENERATE, "--label", MARKUP,
                         "--set", "ddr.other_traffic.rate=1GB/s") as page:
            steps = self.table("steps")
            for chart, column in (("time", "time_ms"), ("energy", "energy_mj")):
                self.assertEqual(page.evaluate(f"Chart.getChart('{chart}').data.datasets[1].data"),
                                 [{"x": 5, "y": float(steps[1][column])},
                                  {"x": 6, "y": float(steps[2][column])}])
            [summary] = self.table("summary")
            self.assert_close(total(page, "phase-time"), summary["total_time_ms"])
            self.assert_close(total(page, "phase-traffic"), summary["ddr_total_bytes"])
            self.assert_drawn(page, 5)
            printed = page.printed_text()
            for text in ("First token", "macros compute", "Simulated steps", "Other masters",
                         MARKUP):
                self.assertIn(text, printed)

    def test_an_accuracy_run_shows_each_layer_and_each_source_of_error(self) -> None:
        with self.report("accuracy", "--workload", "fashion_cnn", "--arch", "edge_analog", "--set",
                         "macro.adc_bits=6", "--samples", "2") as page:
            for chart, table, column in (("snr", "layers", "snr_db"),
                                         ("sources", "sources", "logit_error")):
                self.assertEqual(page.evaluate(PARTS.format(chart))[0][1],
                                 [float(row[column]) for row in self.table(table)])
            self.assertIn("SEEDED", page.evaluate("byId('findings').innerText"))
            self.assert_drawn(page, CHARTS + 2)


class Groups(PageTest):
    def test_a_thousand_groups_have_named_bars_and_names_stay_text(self) -> None:
        with self.unfused([MARKUP], repeat=999) as page:
            self.assert_drawn(page)
            self.assertEqual(page.evaluate("[document.title, document.images.length]"),
                             [f"{MARKUP} on edge", 0])
            self.assertEqual(page.evaluate("byId('groups').tBodies[0].rows.length"), 1000)
            self.assert_close(total(page, "group-time"), self.table("summary")[0]["latency_ms"])
            names = [group["op_names"] for group in self.table("groups")]
            labels = "Chart.getChart('group-time').scales.y.ticks.map((tick) => tick.label)"
            self.assertEqual(len(page.evaluate(labels)), 48)
            self.assertEqual(page.evaluate(labels)[1], f"21–41: {names[21]} … {names[41]}")
            page.point_at("group-time", 0, 1, click=True)
            self.assertEqual(page.evaluate(labels), [f"{i}: {names[i]}" for i in range(42)])

    def test_a_bar_opens_all_the_operators_of_its_group(self) -> None:
        self.write("chain.yaml", chain(["last"], repeat=30))
        with self.report("--workload", "chain.yaml", "--fusion", "naive") as page:
            ops = [op["op"] for op in self.table("ops") if op["group"] == "0"]
            self.assertGreater(len(ops), 20)
            listed = ("[...document.querySelectorAll('.expansion tbody tr')]"
                      ".map((row) => row.cells[0].textContent)")
            page.point_at("group-energy", 0, 0, click=True)
            self.assertEqual(page.evaluate(listed), ops)
            page.press("Enter")
            self.assertEqual(page.evaluate(listed), [])

    def test_the_keyboard_sorts_by_value_and_keeps_its_place(self) -> None:
        with self.report("--workload", "ds_cnn", "--fusion", "none") as page:
            sizes = [int(group["resident_bytes"]) for group in self.table("groups")]
            page.evaluate("byId('groups').querySelector('button').focus()")
            for _ in range(4):
                page.press("Tab")
            for key, falling in (("Enter", False), ("Space", True)):
                page.press(key)
                order = page.evaluate("[...byId('groups').tBodies[0].rows]"
                                      ".map((row) => Number(row.cells[0].textContent))")
                self.assertEqual([sizes[i] for i in order], sorted(sizes, reverse=falling))
            self.assertEqual(page.evaluate("document.activeElement.textContent"), "Footprint")

    def test_a_tooltip_is_whole_in_a_narrow_window(self) -> None:
        with self.unfused([LONG_NAME]) as page:
            page.resize(380, 700)
            page.point_at("group-energy", 0, 0)
            self.assertRegex(page.evaluate("byId('tooltip').innerText"),
                             rf"^Group 0: {LONG_NAME}\nchip: [\d.]+ [nµ]J\n")
            box = page.evaluate("byId('tooltip').getBoundingClientRect().toJSON()")
            self.assertTrue(0 <= box["left"] < box["right"] <= 380, box)
            self.assertTrue(0 <= box["top"] < box["bottom"] <= 700, box)
            self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), 380)


class LeavingTheScreen(PageTest):
    def test_paper_has_the_last_group_and_whole_charts(self) -> None:
        with self.unfused([LONG_NAME, "last_layer"], repeat=210) as page:
            page.resize(2400)
            printed = page.printed_text()
            self.assertRegex(printed, r"211 last_layer 1x64x\S+ .* [nµ]J [a-z]+")
            self.assertIn(LONG_NAME, printed.replace(" ", ""))
            # A legend, and the name of a line at its chart's right edge.
            for text in ("macros compute", "rest of the chip", "whole run", "peak", "capacity"):
                self.assertIn(text, printed)
            self.assertRegex(printed, r"210–211: .{0,60}last_layer")
            self.assertNotIn("Save CSV", printed)
            self.assertGreater(printed.count("Tile Tiles Footprint"), 2)  # on each sheet
            self.assert_drawn(page)

    def test_a_chart_is_saved_with_its_title_and_its_data_stays_text(self) -> None:
        with self.unfused([FORMULA, "plain"]) as page:
            name, content = page.saved("group-energy", "CSV")
            self.assertRegex(name, r"^[\w-]+-group-energy\.csv$")
            columns = ("group", "op_names", "energy_uj", "chip_energy_uj")
            self.assertEqual(parse_csv(content.decode()),
                             [{column: row[column] for column in columns}
                              for row in self.table("groups")])
            self.assertEqual(parse_csv(content.decode())[0]["op_names"], "'" + FORMULA)
            page.evaluate("""window.written = []; {
                const {prototype} = CanvasRenderingContext2D, {fillText} = prototype;
                prototype.fillText = function(...all) {
                  if (!this.canvas.isConnected) written.push(all[0]);
                  fillText.apply(this, all);
                };}""")
            _, picture = page.saved("group-energy", "picture")
            self.assertEqual(struct.unpack(">4s8xI", picture[4:20])[1], 2080)
            self.assertEqual(page.evaluate("written"),
                             ["Energy of each group", f"{MARKUP} on edge · fusion none"])
            # Chromium allows only ten downloads a second.
            files = page.evaluate("""{const texts = [];
                download = (blob) => texts.push(blob.text());
                document.querySelectorAll('.save :last-child').forEach((button) => button.click());
                Promise.all(texts);}""")
            self.assertEqual(len(files), CHARTS)
            for rows in map(parse_csv, files):
                self.assertTrue(all(any(row[column] for row in rows) for column in rows[0]), rows)
            self.assertEqual(page.complaints(), [])
