"""A scenario's page, opened in a browser."""

import json

from browser import Page
from program import ProgramTest, parse_csv

MARKUP = '</script><img src="x.png" onerror="document.title = 1">'


class ScenarioPage(ProgramTest):
    def test_the_timeline_draws_each_turn_and_names_stay_text(self) -> None:
        self.write("s.yaml", "tasks:\n  - {workload: ds_cnn, fusion: none, fps: 10000}\n"
                   f"  - {{name: {json.dumps(MARKUP)}, workload: small.yaml, "
                   "fps: 80000, priority: 1}\n")
        self.cimsim("scenario", "s.yaml", "--out", "out")
        turns = parse_csv(self.read("out/timeline.csv"))
        with Page(self.folder / "out/report.html") as page:
            drawn = page.evaluate("""Chart.getChart('timeline').data.datasets
                .filter((set) => /^(runs|switch)/.test(set.label))
                .flatMap((set) => set.data.map(({x, y}) => [Math.round(x[0] * 1000), y]))""")
            self.assertEqual(sorted(drawn), sorted(
                [round(float(turn["start_ms"]) * 1e6), turn["task"]] for turn in turns))
            self.assertGreater(min(page.coloured_pixels()), 1000)
            self.assertIn(MARKUP, page.evaluate("byId('tasks').textContent"))
            self.assertEqual(page.evaluate("document.images.length"), 0)
            self.assertEqual(page.complaints(), [])
