"""Sweeps: their points, their answers, and that nothing is lost."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

from browser import Page
from program import CIMSIM, ProgramTest, Row, parse_csv, skip

SMALL = ("sweep", "--workload", "small.yaml")
GRID = (*SMALL, "--vary", "sram.size=16KiB..128KiB:x2", "--vary", "fusion=none,auto")


def column(rows: list[Row], name: str) -> list[str]:
    return [row[name] for row in rows]


class Points(ProgramTest):
    def test_each_row_is_the_single_run(self) -> None:
        rows = self.rows(*GRID, "--groups")
        self.assertEqual(rows, parse_csv(self.read("sweep/sweep.csv")))
        self.assertEqual(column(rows, "sram_size_bytes")[::2], [str(16384 << n) for n in range(4)])
        single = ("--workload", "small.yaml", "--set", "sram.size=32KiB", "--fusion", "none")
        self.assertLessEqual(self.row(*single).items(), rows[2].items())
        groups = parse_csv(self.read("sweep/sweep_groups.csv"))
        self.assertEqual([group for group in groups if group["run_id"] == rows[2]["run_id"]],
                         self.rows(*single, "--table", "groups"))

    def test_points_that_share_work_have_the_rows_of_single_runs_in_any_order(self) -> None:
        # At this clock the lowest voltage slows the macros down, and the others only cost more.
        run = ("--workload", "ds_cnn", "--set", "clock=700MHz")
        axes = ["sram.size=16KiB,64KiB", "technology.vdd=0.6V,0.9V,0.95V", "core.count=2,4"]
        singles: dict[str, Row] = {}
        for jobs, order in (("1", axes), ("3", axes[::-1])):
            varied = [word for axis in order for word in ("--vary", axis)]
            rows = self.rows("sweep", *run, *varied, "--jobs", jobs, "--out", jobs)
            self.assertEqual(len(rows), 12)
            self.assertEqual(len(set(column(rows, "macro_clock_mhz"))), 2)
            for row in rows:
                if row["run_id"] not in singles:
                    settings = [word for setting in row["overrides"].split(";")
                                for word in ("--set", setting)]
                    singles[row["run_id"]] = self.row("--workload", "ds_cnn", *settings)
                    del singles[row["run_id"]]["overrides"]  # they are in the order of the axes
                self.assertLessEqual(singles[row["run_id"]].items(), row.items())

    def test_a_file_has_ranges_globs_and_keys_that_move_together(self) -> None:
        for cores in (1, 2):
            self.write(f"study/chip{cores}.yaml", f"extends: edge\ncore: {{count: {cores}}}\n")
        self.write("study/plan.yaml", """\
version: 1
workload: ../small.yaml
weight_bits: 4
set: {sram: {banks: 2}}
vary:
  arch: chip*.yaml
  technology.vdd: 0.7V..0.9V:0.1V
  param.size: [4, 5..6]
together: [technology.vdd, param.size]
""")
        rows = self.rows("sweep", "study/plan.yaml", "--weight-bits", "2")
        self.assertEqual(column(rows, "arch_file")[::3], ["study/chip1.yaml", "study/chip2.yaml"])
        self.assertEqual(column(rows, "technology_vdd_v"), ["0.7", "0.8", "0.9"] * 2)
        self.assertEqual(column(rows, "macs"), [str(n * n * 16 * 144) for n in (4, 5, 6)] * 2)
        self.assertEqual(set(column(rows, "weight_bits")), {"2"})
        self.assertIn("sram.banks=2", rows[0]["overrides"])

    def test_a_range_may_mix_units(self) -> None:
        rows = self.rows(*SMALL, "--vary", "sram.size=1MiB..1026KiB:1KiB")
        self.assertEqual(column(rows, "sram_size_bytes"), ["1048576", "1049600", "1050624"])

    def test_a_sample_is_seeded_distinct_and_can_grow(self) -> None:
        space = (*SMALL, "--vary", "fps=1..1000000", "--vary", "core.vector_lanes=1..100")
        few, more = (column(self.rows(*space, "--sample", n), "run_id") for n in ("3", "6"))
        self.assertEqual(few, more[:3])
        reseeded = self.rows(*space, "--sample", "3", "--seed", "2")
        self.assertNotEqual(few, column(reseeded, "run_id"))
        nearly_all = self.rows(*SMALL, "--vary", "fps=1..12", "--sample", "11")
        self.assertEqual(len(set(column(nearly_all, "fps"))), 11)

    def test_everything_is_checked_before_the_first_run(self) -> None:
        for words, message in (
                (["--vary", "sram.siz=1KiB"], "did you mean sram.size?"),
                (["--vary", "sram.size=1MiB,512"], "sram.size"),
                (["--vary", "fusion=none,fast"], "cannot be 'fast'"),
                (["--vary", "arch=edge,egde"], "did you mean edge?"),
                (["--vary", "arch=absent/*.yaml"], "matches no file"),
                (["--vary", "param.seq=1,2"], "seq"),
                (["--vary", "batch=8..1"], "never reaches its end"),
                (["--vary", "sram.size=1KiB..8KiB"], "must look like"),
                (["--vary", "batch=1..4000", "--vary", "fps=1..4000"], "ten million"),
                (["--vary", "batch=1,2", "--batch", "3"], "twice"),
                (["--vary", "batch=1,2", "--vary", "fps=1", "--together", "batch,fps"], "length"),
                (["--vary", "batch=1", "--require", "area <= 1"], "did you mean area_mm2?"),
                (["--vary", "batch=1", "--pareto", "tops"], "min:COLUMN"),
                (["--vary", "batch=1", "--shard", "3/2"], "I/N")):
            self.assert_refused([*SMALL, *words], message)
        self.assert_refused([*SMALL], "nothing is varied")
        self.assertEqual(self.cimsim(*GRID, "--dry-run").stdout, "8 points\n")
        self.assertFalse((self.folder / "sweep").exists())

    def test_the_bundled_sweeps_are_sound(self) -> None:
        for name, points in (("pitfall_vs_sram", 24), ("adc_bits_vs_rows", 24),
                             ("area_vs_tops_per_w", 60)):
            self.assertEqual(self.cimsim("sweep", name, "--dry-run").stdout, f"{points} points\n")

    def test_a_failed_point_is_a_row_and_the_rest_go_on(self) -> None:
        self.write("net.yaml", "inputs: [{name: x, shape: [1, 1, 50000]}]\n"
                               "ops: [{name: wide, type: softmax}]\n")
        rows = self.rows("sweep", "--workload", "net.yaml", "--vary", "macro.rows_active=512,64",
                         "--vary", "sram.size=16KiB,1MiB", status=1)
        self.assertEqual(column(rows, "status"), ["failed", "failed", "failed", "ok"])
        self.assertIn("rows_active", rows[0]["message"])
        self.assertIn("wide", rows[2]["message"])
        self.assertEqual((rows[2]["sram_size_bytes"], rows[2]["cycles"]), ("16384", ""))


class Answers(ProgramTest):
    def test_the_front_and_the_best_point_agree_with_a_plain_search(self) -> None:
        rows = self.rows(*GRID, "--vary", "core.count=1,2,4", "--require", "sram_size_bytes>16384",
                         "--pareto", "min:area_mm2,max:tops", "--best", "min:cycles")
        feasible = [row for row in rows if row["sram_size_bytes"] != "16384"]
        costs = {row["point"]: (float(row["area_mm2"]), -float(row["tops"])) for row in feasible}
        front = [point for point, a in costs.items()
                 if not any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in costs.values())]
        self.assertEqual([row for row in rows if row["feasible"] == "true"], feasible)
        self.assertEqual([row["point"] for row in rows if row["pareto"] == "true"], front)
        best = min(feasible, key=lambda row: int(row["cycles"]))
        again = self.row(*SMALL[1:], "--arch", "sweep/best.yaml", "--fusion", best["fusion"])
        self.assertEqual(again["run_id"], best["run_id"])
        self.cimsim(*GRID, "--require", "fusion == naive")
        self.assertFalse((self.folder / "sweep/best.yaml").exists())

    def test_pandas_reads_numbers_as_numbers(self) -> None:
        try:
            import pandas
        except ImportError:
            skip("no pandas, so it does not read sweep.csv")
        self.cimsim(*GRID, "--vary", "macro.rows_active=64,512", status=1)
        table = pandas.read_csv(self.folder / "sweep/sweep.csv")
        self.assertEqual(
            set(table.select_dtypes(exclude=["number", "bool"]).columns),
            {"run_id", "cimsim_version", "workload", "arch", "overrides", "fusion", "tiling",
             "objective", "warm", "meets_fps", "meets_deadline", "macro_cost_basis", "bound",
             "buildable", "other_traffic_meets_rate", "status", "message"})

    def test_the_page_draws_offline_and_keeps_names_as_text(self) -> None:
        name = "</script><b id=bold>"
        self.cimsim(*GRID, "--vary", f"label={name},plain")
        with Page(self.folder / "sweep/sweep.html") as page:
            self.assertGreater(page.coloured_pixels()[0], 200)
            page.evaluate("byId('x').value = 'fusion'; byId('y').value = 'ddr_write_bytes';"
                          "byId('x').dispatchEvent(new Event('change'))")
            self.assertEqual(page.evaluate("chart.data.datasets[0].data.map((p) => [p.x, p.y])"),
                             [["none", 6912], ["auto", 2304]] * 4)
            self.assertIn(name, page.evaluate("byId('front').textContent"))
            self.assertIsNone(page.evaluate("byId('bold')"))
            self.assertEqual(page.complaints(), [])
            page.evaluate("console.error('noticed')")
            self.assertEqual(len(page.complaints()), 1)


class NothingIsLost(ProgramTest):
    LONG = (*GRID, "--vary", "batch=1..12")

    def table(self, folder: str, *words: str) -> str:
        self.cimsim(*words, "--out", folder)
        return self.read(f"{folder}/sweep.csv")

    def start(self, *words: str) -> subprocess.Popen[bytes]:
        process = subprocess.Popen([CIMSIM, *words], cwd=self.folder, stdout=subprocess.DEVNULL,
                                   stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def finished(self, folder: str) -> list[Path]:
        return list((self.folder / folder).glob("points/*/[0-9a-f]*"))

    def test_every_way_of_running_gives_the_same_bytes(self) -> None:
        expected = self.table("one", *self.LONG, "--jobs", "1")
        self.assertEqual(self.table("two", *self.LONG, "--jobs", "2"), expected)

        for shard in ("1/3", "2/3", "3/3"):
            self.cimsim(*self.LONG, "--out", "shards", "--merge", status=1)
            self.cimsim(*self.LONG, "--out", "shards", "--shard", shard)
        self.assertEqual(self.table("shards", *self.LONG, "--merge"), expected)

        both = [self.start(*self.LONG, "--out", "both") for _ in range(2)]
        self.assertEqual([process.wait() for process in both], [0, 0])
        self.assertEqual(self.read("both/sweep.csv"), expected)

        killed = self.start(*self.LONG, "--out", "killed", "--jobs", "1")
        while len(self.finished("killed")) < 2 and killed.poll() is None:
            time.sleep(0.002)
        killed.kill()
        self.assertEqual(killed.wait(), -signal.SIGKILL)
        damaged = self.finished("killed")[0]
        damaged.write_bytes(damaged.read_bytes()[:-9])
        self.assertEqual(self.table("killed", *self.LONG), expected)

    def test_a_range_converts_units_and_may_step_by_less_than_the_least_value(self) -> None:
        rows = self.rows(*SMALL, "--vary", "technology.vdd=0.7V..900mV:100mV")
        self.assertEqual([row["technology_vdd_v"] for row in rows], ["0.7", "0.8", "0.9"])
        self.assert_refused([*SMALL, "--vary", "clock=1MHz..1KiB:x2"], "units that do not convert")

    def test_a_full_disk_leaves_the_earlier_table(self) -> None:
        earlier = self.table("out", *GRID)
        wider = (*GRID, "--vary", "batch=1,2")
        for limit in ((100, 100), (10_000, 10_000)):
            self.cimsim(*wider, "--out", "out", status=1,
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
            self.assertEqual(self.read("out/sweep.csv"), earlier)
        self.assertEqual(self.table("out", *wider), self.table("fresh", *wider))

    def test_only_new_or_changed_points_run(self) -> None:
        def work(batches: str) -> str:
            return self.cimsim(*SMALL, "--arch", "chip.yaml", "--vary", f"batch={batches}").stderr

        self.write("chip.yaml", "extends: edge\n")
        self.assertIn("2 points run, 0 finished earlier", work("1,2"))
        self.assertIn("1 points run, 2 finished earlier", work("1..3"))
        self.write("chip.yaml", "extends: edge\nclock: 400 MHz\n")
        self.assertIn("3 points run, 0 finished earlier", work("1..3"))

    def test_a_point_that_timed_out_is_tried_again(self) -> None:
        [row] = self.rows(*SMALL, "--vary", "batch=2", "--timeout", "0.000001", status=1)
        self.assertIn("timed out", row["message"])
        self.assertEqual(self.row(*SMALL, "--vary", "batch=2")["status"], "ok")

    def test_a_worker_runs_many_points_so_that_they_can_share_work(self) -> None:
        sweep = self.start("sweep", "--workload", "ds_cnn", "--jobs", "1",
                           "--vary", "technology.vdd=0.7V..0.9V:+0.02V")
        children = Path(f"/proc/{sweep.pid}/task/{sweep.pid}/children")
        if not children.exists():
            skip("this kernel does not list a process's children")
        workers = set()
        while sweep.poll() is None:
            workers.update(children.read_text().split())
            time.sleep(0.002)
        self.assertEqual((sweep.returncode, len(workers)), (0, 1))

    def test_a_worker_that_dies_costs_one_point(self) -> None:
        self.write("small.yaml", self.read("small.yaml").replace("size: 12", "size: 64"))
        sweep = self.start(*SMALL, "--vary", "batch=4096,1", "--jobs", "1")
        children = Path(f"/proc/{sweep.pid}/task/{sweep.pid}/children")
        if not children.exists():
            skip("this kernel does not list a process's children")
        while not (workers := children.read_text().split()) and sweep.poll() is None:
            time.sleep(0.002)
        os.kill(int(workers[0]), signal.SIGKILL)
        self.assertEqual(sweep.wait(), 1)
        rows = parse_csv(self.read("sweep/sweep.csv"))
        self.assertEqual(column(rows, "message"), ["the worker died: Killed", ""])
