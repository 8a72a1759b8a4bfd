"""cimsim scenario: several networks on one chip."""

from program import ProgramTest, Row, parse_csv

# A link of one byte a nanosecond makes the time of a transfer easy to work out.
LINK = "extends: edge\nddr: {preset: port, rate: 1 GB/s, latency: 100 ns}\nsram: {size: 64 KiB}\n"
# Its first result, of 36,864 bytes, waits in the SRAM for the second group.
PAIR = """\
name: pair
inputs: [{name: x, shape: [1, 16, 48, 48]}]
ops:
  - {name: a, type: conv, out_channels: 16, kernel: 3, pad: 1}
  - {name: b, type: conv, out_channels: 16, kernel: 3, pad: 1}
"""
PAIR_PLAN = """\
on_chip: [a]
groups:
  - {ops: [a], tile: {h: 4}, weights: macros}
  - {ops: [b], tile: {h: 4}, weights: macros}
"""
# It takes `size` bytes of SRAM, and no macro.
RELU = ("name: relu\nparams: {size: 48000}\ninputs: [{name: x, shape: [1, size]}]\n"
        "ops: [{name: act, type: relu}]\n")
WHOLE = "groups: [{ops: [act], tile: {features: 48000}, double_buffer: false}]\n"
# At `size` 512, its matrix is as large as all the macros of edge.
LINEAR = ("name: linear\nparams: {size: 512}\ninputs: [{name: x, shape: [1, size]}]\n"
          "ops: [{name: fc, type: linear, out_features: size}]\n")


class ScenarioTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        for name, text in {"link": LINK, "pair": PAIR, "pair_plan": PAIR_PLAN, "relu": RELU,
                           "whole": WHOLE, "linear": LINEAR}.items():
            self.write(f"{name}.yaml", text)

    def scenario(self, *tasks: str, head: str = "") -> str:
        self.write("s.yaml", head + "\ntasks:\n" + "".join(f"  - {{{task}}}\n" for task in tasks))
        return "s.yaml"

    def play(self, *tasks: str, head: str = "") -> tuple[Row, list[Row]]:
        """The summary and the tasks. The other tables are in out/."""
        summary = self.row("scenario", self.scenario(*tasks, head=head), "--out", "out")
        return summary, self.table("tasks")

    def table(self, name: str) -> list[Row]:
        return parse_csv(self.read(f"out/{name}.csv"))

    def latency(self, *words: str) -> float:
        return float(self.row("--workload", *words)["latency_ms"])

    def assert_near(self, value: str | float, wanted: str | float, share: float = 1e-6) -> None:
        self.assertAlmostEqual(float(value), float(wanted), delta=share * float(wanted))


class OneTask(ScenarioTest):
    def test_it_equals_its_run(self) -> None:
        for head, chip, keys, words in (
                ("", "", "", ""),
                ("arch: rram_resident", "--arch rram_resident", "fps: 500", "--fps 500"),
                ("", "", "warm: yes, batch: 2, weight_bits: 4",
                 "--warm yes --batch 2 --weight-bits 4"),
                ("", "", "fusion: none, deadline: 60 us", "--fusion none --deadline 60us"),
                ("set: {ddr.other_traffic.rate: 6 GB/s}",
                 "--set ddr.other_traffic.rate=6GB/s", "", "")):
            with self.subTest(head=head, keys=keys):
                run = self.row("--workload", "ds_cnn", *chip.split(), *words.split())
                summary, [task] = self.play(f"workload: ds_cnn, {keys}", head=head)
                for column in ("latency_ms", "energy_uj", "ddr_total_bytes"):
                    self.assert_near(task[column], run[column], 1e-9)
                self.assert_near(summary["power_w"], run["power_at_fps_w"])
                self.assert_near(summary["die_power_w"], run["die_power_at_fps_w"])
                self.assert_near(summary["ddr_total_gb_per_s"], run["required_total_gb_per_s"])
                self.assertEqual([summary[name] for name in ("area_mm2", "meets_deadlines")],
                                 [run["area_mm2"], run["meets_deadline"]])

    def test_without_gaps_its_band_is_that_of_the_run(self) -> None:
        run = self.row("--workload", "small.yaml")
        summary, _ = self.play("workload: small.yaml", head="duration: 1 ns")
        for column in ("energy_uj", "energy_low_uj", "energy_high_uj"):
            self.assert_near(summary[column], run[column])

    def test_a_stated_time_holds_its_frames_however_far_apart(self) -> None:
        run = self.row("--workload", "small.yaml", "--fps", "0.001")
        summary, [task] = self.play("workload: small.yaml, fps: 0.001", head="duration: 5000 s")
        self.assertEqual([frame["arrival_ms"] for frame in self.table("frames")],
                         [str(1_000_000 * frame) for frame in range(5)])
        self.assertEqual(int(summary["ddr_total_bytes"]), 5 * int(run["ddr_total_bytes"]))
        self.assert_near(summary["power_w"], run["power_at_fps_w"])

    def test_other_masters_get_their_rate_through_frames_and_gaps(self) -> None:
        summary, _ = self.play("workload: ds_cnn", "workload: small.yaml, fps: 60",
                               head="set: {ddr.other_traffic: {rate: 6 GB/s, read_share: 0.7}}")
        self.assert_near(summary["other_traffic_read_bytes"], 0.7 * 6e9 / 30, 0.02)
        self.assert_near(summary["other_traffic_gb_per_s"], 6, 0.02)
        self.assert_near(summary["total_power_w"],
                         float(summary["power_w"]) + float(summary["other_traffic_power_w"]))

    def test_a_burst_of_a_trace_slows_only_the_frame_that_it_meets(self) -> None:
        # 100,000 bytes take the link for 0.1 ms, just as the third frame arrives.
        self.write("burst.csv",
                   "time_ns,op,address,run_bytes,runs,stride_bytes\n1999990,R,0,100000,1,0\n")
        summary, _ = self.play("workload: linear.yaml, fps: 1000", head=(
            "arch: link.yaml\nduration: 4 ms\n"
            "set: {ddr.other_traffic: {trace: burst.csv, period: 4 ms}}"))
        first, *later = (float(frame["latency_ms"]) for frame in self.table("frames"))
        self.assertEqual([round(latency - first, 2) for latency in later], [0, 0.1, 0])
        self.assertEqual(summary["other_traffic_read_bytes"], "100000")

    def test_a_time_that_ends_within_a_period_or_a_trace_is_a_warning(self) -> None:
        summary, _ = self.play("workload: small.yaml", head="duration: 40 ms")
        self.assertIn("runs at 50.0 fps and not 30", summary["warnings"])
        summary, _ = self.play("workload: small.yaml, fps: 29.97", head="duration: 200 ms")
        self.assertEqual(summary["warnings"], "")
        self.write("t.csv", "op,address,run_bytes,runs,stride_bytes\nR,0,1000,1,0\n")
        summary, _ = self.play("workload: small.yaml",
                               head="set: {ddr.other_traffic: {trace: t.csv, period: 1 s}}")
        self.assertIn("only the first 33.3 ms", summary["warnings"])

    def test_other_masters_starve_as_in_its_run_and_catch_up_in_the_gaps(self) -> None:
        self.write("busy.yaml",
                   "extends: link.yaml\nddr: {other_traffic: {rate: 0.5 GB/s, priority: low}}\n")
        run = self.row("--workload", "linear.yaml", "--arch", "busy.yaml")
        summary, _ = self.play("workload: linear.yaml", head="arch: busy.yaml\nduration: 200 ms")
        self.assertEqual([row["other_traffic_meets_rate"] for row in (run, summary)], 2 * ["false"])
        self.assertIn("of 500 MB/s while the chip has work", summary["warnings"])
        self.assert_near(summary["other_traffic_longest_wait_us"],
                         run["other_traffic_longest_wait_us"], 0.1)
        self.assert_near(summary["busy_fraction"], float(run["latency_ms"]) * 30 / 1000, 0.05)

    def test_gaps_are_skipped_if_other_masters_can_never_catch_up(self) -> None:
        summary, _ = self.play("workload: linear.yaml, fps: 0.001", head=(
            "arch: link.yaml\nduration: 3000 s\nset: {ddr.other_traffic.rate: 2 GB/s}"))
        self.assert_near(summary["other_traffic_gb_per_s"], 1, 0.1)
        self.assertEqual(summary["other_traffic_meets_rate"], "false")


class Deadlines(ScenarioTest):
    def test_the_pattern_ends_when_all_frames_arrive_together_again(self) -> None:
        summary, tasks = self.play("workload: small.yaml, fps: 30", "workload: relu.yaml, fps: 25")
        self.assertEqual([summary["duration_ms"], *(task["frames"] for task in tasks)],
                         ["200", "6", "5"])

    def test_two_tasks_that_do_not_both_fit_miss_the_lower_priority_first(self) -> None:
        alone = self.latency("ds_cnn", "--fusion", "none")
        for first, second in ((1, 0), (0, 1)):
            for load, missing in ((0.45, []), (0.6, ["low"]), (1.2, ["high", "low"])):
                with self.subTest(first=first, load=load):
                    common = f"workload: ds_cnn, fusion: none, fps: {1000 * load / alone}"
                    summary, tasks = self.play(*(
                        f"name: {['low', 'high'][rank]}, priority: {rank}, {common}"
                        for rank in (first, second)))
                    self.assertEqual(sorted(task["task"] for task in tasks
                                            if task["missed_deadlines"] != "0"), missing)
                    self.assertEqual(summary["meets_deadlines"], "false" if missing else "true")

    def test_the_second_of_two_tasks_waits_for_the_first(self) -> None:
        _, [late, early] = self.play("workload: pair.yaml", "workload: relu.yaml, deadline: 1 ms",
                                     head="arch: link.yaml")
        self.assertEqual(early["latency_ms"], early["alone_latency_ms"])
        self.assert_near(late["latency_ms"],
                         float(early["latency_ms"]) + float(late["alone_latency_ms"]), 0.01)

    def test_an_urgent_frame_waits_for_the_group_that_runs(self) -> None:
        for priority in (0, 1):
            summary, [long, urgent] = self.play(
                "workload: linear.yaml, fps: 1000",
                f"workload: small.yaml, fps: 10000, priority: {priority}", head="arch: link.yaml")
            self.assertEqual([long["preemptions"], long["missed_deadlines"]], ["0", "0"])
            self.assertNotEqual(urgent["missed_deadlines"], "0")
            self.assertIn("cannot interrupt a group of task linear", summary["warnings"])

    def test_a_backlog_that_grows_fails_before_any_deadline_does(self) -> None:
        fps = 1100 / self.latency("small.yaml")
        summary, _ = self.play(f"workload: small.yaml, fps: {fps}, deadline: 1 s")
        self.assertEqual(summary["missed_deadlines"], "0")
        self.assertEqual([summary["keeps_up"], summary["meets_deadlines"]], ["false", "false"])
        self.assertIn("does not keep up", summary["warnings"])

    def test_a_stated_time_shorter_than_the_pattern_still_shows_an_overload(self) -> None:
        alone = self.latency("small.yaml")
        for load, keeps_up in ((0.45, "true"), (0.55, "false")):
            summary, _ = self.play(*(
                f"name: {name}, workload: small.yaml, fps: {rate * load / alone}, deadline: 1 s"
                for name, rate in (("a", 1000), ("b", 999))), head=f"duration: {10 * alone} ms")
            self.assertEqual([summary["missed_deadlines"], summary["keeps_up"]], ["0", keeps_up])

    def test_an_overdue_frame_is_dropped_for_a_newer_one(self) -> None:
        fps = 2500 / self.latency("small.yaml", "--arch", "link.yaml")
        summary, _ = self.play(f"workload: small.yaml, fps: {fps}", head="arch: link.yaml")
        self.assertIn("it drops 1;", summary["warnings"])
        # The first ends after 2.5 periods, and the third after 5.
        self.assertEqual([frame["outcome"] for frame in self.table("frames")],
                         ["late", "dropped", "late", "late"])


class Switches(ScenarioTest):
    def interrupt(self, urgent: str, alone: float, more: str = "") -> tuple[Row, list[Row]]:
        """The urgent task's second frame arrives 10 us into the first group of the pair."""
        period = alone + 0.01
        return self.play("workload: pair.yaml, mapping: pair_plan.yaml",
                         f"{urgent}, priority: 1, fps: {1000 / period}, deadline: 1 s",
                         head=f"arch: link.yaml\nduration: {1.5 * period} ms\n{more}")

    def test_a_waiting_result_is_saved_and_restored_as_far_as_room_is_short(self) -> None:
        urgent = self.row("--workload", "relu.yaml", "--arch", "link.yaml",
                          "--mapping", "whole.yaml")
        self.assertEqual(urgent["sram_peak_bytes"], "48000")
        summary, [pair, _] = self.interrupt("workload: relu.yaml, mapping: whole.yaml",
                                            float(urgent["latency_ms"]))
        evicted = 36864 + 48000 - 65536
        self.assertEqual([int(summary[name]) for name in (
            "write_spill_bytes", "read_spill_bytes", "switch_bytes", "preemptions")],
            [evicted, evicted, 2 * evicted, 1])
        turns = self.table("timeline")
        self.assertEqual([(turn["task"], turn["work"]) for turn in turns],
                         [("relu", "run"), ("pair", "run"), ("pair", "save"), ("relu", "run"),
                          ("pair", "restore"), ("pair", "run")])
        for turn in (turns[2], turns[4]):
            self.assert_near(float(turn["end_ms"]) - float(turn["start_ms"]),
                             (evicted + 100) * 1e-6, 0.005)
        alone = self.row("--workload", "pair.yaml", "--arch", "link.yaml",
                         "--mapping", "pair_plan.yaml")
        self.assertEqual(int(pair["ddr_total_bytes"]), int(alone["ddr_total_bytes"]) + 2 * evicted)
        self.assertGreater(float(pair["energy_uj"]), float(alone["energy_uj"]))

    def test_a_switch_is_free_where_the_sram_holds_both(self) -> None:
        alone = self.latency("relu.yaml", "--arch", "link.yaml", "--mapping", "whole.yaml")
        summary, _ = self.interrupt("workload: relu.yaml, mapping: whole.yaml", alone,
                                    f"set: {{sram.size: {36864 + 48000} B}}")
        self.assertEqual([summary["preemptions"], summary["switch_bytes"]], ["1", "0"])

    def test_weights_that_were_written_early_are_written_again_if_overwritten(self) -> None:
        summary, _ = self.interrupt("workload: linear.yaml",
                                    self.latency("linear.yaml", "--arch", "link.yaml"),
                                    "set: {sram.size: 1 MiB}")
        self.assertEqual([summary["preemptions"], summary["switch_bytes"]], ["1", str(16 * 16 * 9)])

    def test_warm_weights_stay_only_if_the_macros_hold_those_of_both(self) -> None:
        self.write("resident.yaml", "warm: yes\ngroups: [{ops: [fc], weights: resident}]\n")
        for size, fetched in ((256, 0), (512, 512 * 512)):
            keys = f"workload: linear.yaml, mapping: resident.yaml, param: {{size: {size}}}"
            summary, tasks = self.play(f"name: a, {keys}", f"name: b, {keys}")
            self.assertEqual([int(task["switch_bytes"]) for task in tasks], [fetched, fetched])
            self.assertEqual(int(summary["read_weight_reload_bytes"]), 2 * fetched)
            self.assertEqual("does not stay warm" in summary["warnings"], fetched > 0)

    def test_non_volatile_macros_hold_no_more_than_they_have_cells_for(self) -> None:
        # Two cores of rram_resident hold 1 MiB: either matrix, but not both.
        head = "arch: rram_resident\nset: {core.count: 2}"
        keys = "workload: linear.yaml, param: {size: 1024}"
        _, [alone] = self.play(keys, head=head)
        self.assertEqual(int(alone["programmed_weight_bytes"]), 1 << 20)
        summary, tasks = self.play(f"name: a, {keys}", f"name: b, {keys}", head=head)
        self.assertEqual([task["cores"] for task in tasks], ["1", "1"])
        self.assertEqual(int(summary["read_weight_bytes"]), 2 << 20)


class SideBySide(ScenarioTest):
    def test_tasks_on_their_own_cores_run_at_once_and_share_the_ddr(self) -> None:
        alone = self.latency("linear.yaml", "--arch", "link.yaml", "--set", "core.count=2",
                             "--set", "sram.size=32KiB")
        summary, [low, high] = self.play(
            "name: low, workload: linear.yaml, cores: 2",
            "name: high, workload: linear.yaml, cores: 50%, priority: 1", head="arch: link.yaml")
        self.assertEqual([frame["start_ms"] for frame in self.table("frames")], ["0", "0"])
        self.assert_near(low["alone_latency_ms"], alone)
        self.assert_near(high["latency_ms"], alone, 0.05)
        self.assert_near(low["latency_ms"], 2 * (512 * 512 + 1024) * 1e-6, 0.02)
        self.assertEqual(summary["switch_bytes"], "0")

    def test_the_others_take_turns_on_what_is_left(self) -> None:
        _, tasks = self.play("workload: small.yaml, cores: 1, sram: 56 KiB", "workload: pair.yaml",
                             "workload: relu.yaml")
        self.assertEqual([(task["cores"], task["sram_bytes"], task["takes_turns"])
                          for task in tasks],
                         [("1", "57344", "false"), *2 * [("3", "204800", "true")]])

    def test_the_tasks_and_the_gaps_make_up_the_energy(self) -> None:
        summary, tasks = self.play("workload: ds_cnn, cores: 2", "workload: pair.yaml",
                                   "workload: relu.yaml, fps: 60")
        gaps = float(summary["idle_power_w"]) * (1 - float(summary["busy_fraction"]))
        self.assert_near(summary["power_w"],
                         gaps + sum(float(task["power_w"]) for task in tasks), 0.01)


class Files(ScenarioTest):
    def test_paths_start_from_the_file_and_options_override_it(self) -> None:
        self.write("in/chip.yaml", LINK)
        self.write("in/net.yaml", RELU)
        self.write("in/s.yaml", "arch: chip.yaml\nset: {core.count: 2}\n"
                                "tasks: [{name: a.b, workload: net.yaml, param: {size: 100}}]\n")
        [task] = self.rows("scenario", "in/s.yaml", "--table", "tasks", "--set", "core.count=3",
                           "--task", "a.b.param.size=500", "--task", "a.b.fps=60")
        self.assertEqual([task[name] for name in ("ddr_total_bytes", "fps", "cores", "sram_bytes")],
                         ["1000", "60", "3", "65536"])

    def test_a_note_says_if_the_file_changes_a_given_chip(self) -> None:
        file = self.scenario("workload: small.yaml", head="set: {sram.size: 64 KiB}")
        self.assertEqual(self.cimsim("scenario", file, "--arch", "link.yaml").stderr, "")
        self.assertIn("sram.size=64 KiB", self.cimsim("scenario", file, "--arch", "edge").stderr)

    def test_no_output_replaces_an_input(self) -> None:
        self.write("out/report.json", "tasks: [{workload: ds_cnn}]\n")
        self.assert_refused(["scenario", "out/report.json", "--out", "out"], "report.json")
        self.assertEqual(self.read("out/report.json"), "tasks: [{workload: ds_cnn}]\n")

    def test_faults_are_named_with_their_place(self) -> None:
        for keys, message, status in (
                ("fsp: 30", "s.yaml:3: 'fsp' is no key of a task; did you mean fps?", 2),
                ("arch: server", "a task takes no arch: all tasks have one chip", 2),
                ("replicas: 2", "a task takes no replicas", 2),
                ("inferences: 2", "a task takes no inferences", 2),
                ("objective: throughput", "s.yaml:3: task small: its frames run one at a time", 2),
                ("fps: 0", "fps must be above 0", 2), ("fps: 1e-9", "must be at most 1000000 s", 2),
                ("fps: 29.97", "repeat only after more than 1000 frames", 2),
                ("name: relu", "two tasks are called 'relu'", 2),
                ("param: {sise: 3}", "task small: ", 2), ("sram: 50%", "sram needs cores", 2),
                ("cores: 120%", "at most 100%", 2), ("cores: {big: 1}", "no cores of kind", 2),
                ("cores: 10%", "is less than one core", 3),
                ("cores: 5", "only 4 of the chip's 4 are left", 3),
                ("cores: 4", "task relu: no core is left for it", 3),
                ("cores: 1, sram: 100%", "task relu: no SRAM is left for it", 3)):
            self.assert_refused(["scenario", self.scenario(f"workload: small.yaml, {keys}",
                                                           "workload: relu.yaml")], message, status)
        file = self.scenario("workload: small.yaml")
        self.assert_refused(["scenario", file, "--task", "smal.fps=1"], "did you mean small?")
        self.assert_refused(["scenario", file, "--task", "small"], "NAME.KEY=VALUE")
