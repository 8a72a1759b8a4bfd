"""Sweeps whose points are scenarios."""

from program import ProgramTest, parse_csv

SCENARIO = """\
set: {sram.size: 128 KiB, core.count: 2}
tasks:
  - {name: big, workload: small.yaml, param: {size: 48}, fps: 2000, fusion: none}
  - {name: little, workload: small.yaml, fps: 4000, priority: 1}
"""
SWEEP = ("sweep", "--command", "scenario", "--scenario", "s.yaml")


class ScenarioSweep(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("s.yaml", SCENARIO)

    def test_each_row_is_that_of_the_command(self) -> None:
        rows = self.rows(*SWEEP, "--vary", "core.count=1,4", "--vary", "task.big.fps=1000,4000",
                         "--fusion", "pattern")
        self.assertEqual(len(rows), 4)
        for row in rows:
            alone = self.row("scenario", "s.yaml", "--set", f"core.count={row['core_count']}",
                             "--task", "*.fusion=pattern",
                             "--task", f"big.fps={row['task_big_fps']}")
            self.assertEqual({name: row[name] for name in alone}, alone)

    def test_one_sweep_compares_taking_turns_with_cores_of_its_own(self) -> None:
        turns, own = self.rows(*SWEEP, "--vary", "task.little.cores=none,1")
        self.assertEqual(turns["energy_uj"], self.row("scenario", "s.yaml")["energy_uj"])
        self.assertNotEqual(own["energy_uj"], turns["energy_uj"])

    def test_the_best_chip_meets_the_deadlines_and_the_requirements(self) -> None:
        vary = ("--vary", "clock=10MHz,500MHz", "--vary", "core.count=1,2,8",
                "--best", "min:area_mm2")
        rows = self.rows(*SWEEP, *vary)
        self.assertEqual([row["feasible"] for row in rows],
                         [row["meets_deadlines"] for row in rows])
        self.assertEqual([rows[0]["feasible"], rows[3]["feasible"]], ["false", "true"])
        for column in ("area_mm2", "power_w"):
            limit = (float(rows[3][column]) + float(rows[5][column])) / 2
            limited = self.rows(*SWEEP, *vary, "--require", f"{column} < {limit}",
                                "--require", "meets_deadlines == true")
            self.assertEqual([limited[3]["feasible"], limited[5]["feasible"]], ["true", "false"])
        best = self.row("scenario", "s.yaml", "--arch", "sweep/best.yaml")
        self.assertEqual(best["meets_deadlines"], "true")

    def test_points_run_again_when_any_file_means_something_else(self) -> None:
        def points_run() -> str:
            return self.cimsim(*SWEEP, "--vary", "core.count=1,2").stderr.split("sweep: ")[-1][0]

        self.assertEqual(points_run(), "2")
        self.write("s.yaml", "# a comment\n" + SCENARIO)
        self.assertEqual(points_run(), "0")
        for name, old, new in (("s.yaml", "priority: 1", "priority: -1"), ("s.yaml", "128", "64"),
                               ("s.yaml", "fps: 4000", "fps: 4000, deadline: 1 ms"),
                               ("s.yaml", "tasks:", "duration: 1 ms\ntasks:"),
                               ("small.yaml", "kernel: 3", "kernel: 1")):
            self.write(name, self.read(name).replace(old, new))
            self.assertEqual(points_run(), "2", new)

    def test_a_sweep_file_names_scenarios_beside_it_and_a_point_may_fail(self) -> None:
        self.write("in/one.yaml", "tasks: [{name: a, workload: ../small.yaml}]\n")
        self.write("in/two.yaml", "tasks: [{name: a, workload: ../small.yaml, cores: 2}]\n")
        self.write("in/sweep.yaml", "task: {a: {fps: 60}}\n"
                                    "vary: {scenario: [one.yaml, two.yaml], core.count: [1, 2]}\n")
        self.cimsim("sweep", "in/sweep.yaml", status=1)
        rows = parse_csv(self.read("sweep/sweep.csv"))
        self.assertEqual([(row["scenario"], row["status"]) for row in rows],
                         [("one", "ok"), ("one", "ok"), ("two", "failed"), ("two", "ok")])
        self.assertIn("asks for 2 cores", rows[2]["message"])
        self.assertAlmostEqual(float(rows[0]["duration_ms"]), 1000 / 60, places=4)

    def test_keys_without_a_meaning_are_refused_before_any_point_runs(self) -> None:
        vary = ["--vary", "core.count=1,2"]
        for words, message in ((["--workload", "ds_cnn"], "use task.NAME.workload"),
                               (["--replicas", "2"], "a task takes no replicas"),
                               (["--vary", "task.bog.fps=1,2"], "did you mean big?"),
                               (["--vary", "task.big.fps=1,fast"], "fps"),
                               (["--groups"], "--groups")):
            self.assert_refused([*SWEEP, *vary, *words], message)
        self.assert_refused(["sweep", "--command", "scenario", *vary], "--scenario is missing")
        self.assert_refused(["sweep", "--workload", "ds_cnn", "--task", "a.fps=1", *vary],
                            "is for --command scenario")
