"""Other masters on the DDR, as a user sets them up."""

from program import ProgramTest, Row, parse_csv

# 2 MiB of weights that are each used once, so the DDR bounds it.
LAYER = """\
version: 1
inputs: [{name: x, shape: [1, 2048]}]
ops: [{name: fc, type: linear, out_features: 1024}]
"""
# 12 KiB in every 4 us.
TRACE = """\
op,address,run_bytes,runs,stride_bytes,time_ns
R,0x40000000,2048,4,4096,0
W,0x60000000,4096,1,0,2000
"""
EDGE_PEAK = 2 * 32 / (8 * 0.46875)


def others(**keys: str) -> list[str]:
    return [word for key, value in keys.items()
            for word in ("--set", f"ddr.other_traffic.{key}={value}")]


class Sweeps(ProgramTest):
    def test_a_point_that_starves_the_other_masters_is_not_feasible(self) -> None:
        self.write("layer.yaml", LAYER)
        rows = self.rows("sweep", "--workload", "layer.yaml",
                         "--vary", "ddr.other_traffic.rate=4GB/s,30GB/s")
        self.assertEqual([row["feasible"] for row in rows], ["true", "false"])


class OtherTraffic(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("layer.yaml", LAYER)
        self.write("chips/isp.csv", TRACE)
        self.write("chips/camera.yaml",
                   "version: 1\nextends: edge\nddr: {other_traffic: {trace: isp.csv}}\n")

    def layer(self, *words: str) -> Row:
        return self.row("--workload", "layer.yaml", *words)

    def test_a_layer_slows_by_the_share_taken_and_keeps_its_bytes(self) -> None:
        alone = self.layer("--set", "dma.ports=2", "--out", "alone")
        shared = self.layer("--arch", "alone/arch.yaml", "--mapping", "alone/mapping.yaml",
                            *others(rate="6GB/s", read_share="0.7"))
        self.assertEqual(alone["bound"], "ddr")
        self.assertGreaterEqual(int(shared["cycles"]), int(alone["cycles"]) / (1 - 6 / EDGE_PEAK))
        for column in alone:
            if column.startswith(("read_", "write_", "ddr_")) and column.endswith("_bytes"):
                self.assertEqual(shared[column], alone[column], column)
        self.assertAlmostEqual(float(shared["other_traffic_gb_per_s"]), 6, delta=0.12)
        asked = 6e6 * float(shared["latency_ms"])
        self.assertAlmostEqual(int(shared["other_traffic_read_bytes"]) / asked, 0.7, delta=0.02)
        self.assertAlmostEqual(int(shared["other_traffic_write_bytes"]) / asked, 0.3, delta=0.02)
        self.assertEqual((shared["other_traffic_meets_rate"], shared["warnings"]), ("true", ""))
        self.assertAlmostEqual(int(shared["estimated_cycles"]) / int(shared["cycles"]), 1,
                               delta=0.1)
        self.assertEqual((alone["other_traffic_read_bytes"], alone["other_traffic_energy_uj"],
                          alone["other_traffic_meets_rate"]), ("0", "0", "true"))

    def test_their_energy_is_their_own(self) -> None:
        port = ["--set", "ddr.preset=port", "--set", "ddr.energy.io_per_bit=3pJ"]
        shared = self.layer(*port, *others(rate="1GB/s"))
        moved = int(shared["other_traffic_read_bytes"]) + int(shared["other_traffic_write_bytes"])
        self.assertAlmostEqual(float(shared["other_traffic_energy_uj"]), moved * 8 * 3e-6, places=3)
        self.assertAlmostEqual(float(shared["other_traffic_power_at_fps_w"]), 0.024, delta=0.0003)
        parts = self.rows("--workload", "layer.yaml", "--table", "energy", *port,
                          *others(rate="1GB/s"))
        [link] = [part for part in parts if part["component"] == "ddr_io"]
        self.assertAlmostEqual(float(link["energy_uj"]), int(shared["ddr_bus_bytes"]) * 8 * 3e-6)

    def test_the_ddr_stays_awake_between_frames(self) -> None:
        slow = ["--fps", "0.01", "--set", "power.ddr_phy=10mW"]
        alone, shared = self.layer(*slow), self.layer(*slow, *others(rate="6GB/s"))
        awake = 2 * (37.05e-3 + 30400e-12 / (8341 * 0.46875e-9))
        self.assertAlmostEqual(float(shared["ddr_power_at_fps_w"]), awake, places=5)
        self.assertAlmostEqual(float(shared["idle_power_w"]) - float(alone["idle_power_w"]),
                               awake - 2 * 1.2e-3 + 0.01, places=6)

    def test_a_missed_rate_is_a_warning(self) -> None:
        for keys, remedy in [(others(rate="6GB/s", priority="low"), "priority"),
                             (others(rate="30GB/s"), "more bandwidth")]:
            result = self.cimsim("--workload", "layer.yaml", "--format", "csv", *keys)
            self.assertRegex(result.stderr, "other masters .* do not get their rate.*" + remedy)
            self.assertEqual(parse_csv(result.stdout)[0]["other_traffic_meets_rate"], "false")

    def test_streams_and_replicas_count_them_for_one_batch(self) -> None:
        for words in (["--replicas", "2"], ["--objective", "throughput"]):
            row = self.layer(*words, *others(rate="4GB/s", read_share="1"))
            self.assertAlmostEqual(
                int(row["other_traffic_read_bytes"]) * float(row["inferences_per_s"]) / 4e9, 1,
                delta=0.02)

    def test_generation_counts_them_over_all_steps(self) -> None:
        self.write("tiny/config.json", """{"model_type": "llama", "hidden_size": 128,
            "intermediate_size": 256, "num_attention_heads": 2, "num_hidden_layers": 2,
            "vocab_size": 512}""")
        row = self.row("generate", "--workload", "tiny", "--prompt", "4", "--tokens", "20",
                       *others(rate="4GB/s", read_share="1"))
        self.assertAlmostEqual(int(row["other_traffic_read_bytes"]) / float(row["total_time_ms"]),
                               4e6, delta=8e4)

    def test_they_outlast_a_change_of_the_preset(self) -> None:
        row = self.layer("--arch", "chips/camera.yaml", "--set", "ddr.preset=lpddr5-6400")
        self.assertAlmostEqual(float(row["other_traffic_gb_per_s"]), 3.072, delta=0.1)

    def test_a_trace_is_an_input(self) -> None:
        first = self.layer("--arch", "chips/camera.yaml", "--out", "saved")
        again = self.layer("--arch", "saved/arch.yaml")
        self.assertEqual(again, first)
        self.assert_refused(["--workload", "layer.yaml", "--arch", "saved/arch.yaml",
                             "--dram-trace", "chips/isp.csv"], "which this command reads")
        self.assertEqual(self.read("chips/isp.csv"), TRACE)
        self.write("chips/isp.csv", TRACE.replace("0x60000000", "0x60000800"))
        self.assertNotEqual(self.layer("--arch", "chips/camera.yaml")["run_id"], first["run_id"])
        unplugged = self.layer("--arch", "chips/camera.yaml", *others(trace="none"))
        self.assertEqual(unplugged["cycles"], self.layer()["cycles"])

    def test_a_sweep_runs_again_when_the_trace_changes(self) -> None:
        sweep = ["sweep", "--workload", "layer.yaml", "--arch", "chips/camera.yaml",
                 "--vary", "ddr.other_traffic.priority=high", "--out", "swept"]
        before = float(self.row(*sweep)["other_traffic_gb_per_s"])
        self.write("chips/isp.csv", TRACE.replace(",2000", ",4000"))
        self.assertAlmostEqual(float(self.row(*sweep)["other_traffic_gb_per_s"]) / before, 0.5,
                               delta=0.02)

    def test_a_trace_without_times_needs_a_pace(self) -> None:
        self.write("requests.trace", "".join(f"LD {32 * i}\n" for i in range(512)))
        run = ["--workload", "layer.yaml", *others(trace="requests.trace")]
        self.assert_refused(run, "has no times that give it a pace")
        for pace in (others(rate="2GB/s"), others(period="8.192us")):
            self.assertAlmostEqual(float(self.row(*run, *pace)["other_traffic_gb_per_s"]), 2,
                                   delta=0.15)

    def test_a_trace_may_start_late_and_list_one_master_after_another(self) -> None:
        head = "op,address,run_bytes,runs,stride_bytes,time_ns\n"
        lines = [("R", 0), ("W", 1000), ("R", 2000), ("W", 3000)]
        for start, order in ((0, lines), (10**9, lines), (0, sorted(lines))):
            self.write("t.csv", head + "".join(f"{op},{1 << 30},1000,1,0,{start + time}\n"
                                               for op, time in order))
            row = self.layer(*others(trace="t.csv"))
            self.assertAlmostEqual(float(row["other_traffic_gb_per_s"]), 1, delta=0.02)
            self.assertLess(float(row["other_traffic_longest_wait_us"]), 2)

    def test_their_mean_power_does_not_depend_on_whether_the_run_meets_a_burst(self) -> None:
        # 1 MB in every 10 ms, at 3 pJ a bit.
        for time in (0, 9_000_000):
            self.write("t.csv", "op,address,run_bytes,runs,stride_bytes,time_ns\n"
                                f"R,0,1000000,1,0,{time}\n")
            row = self.layer("--set", "ddr.preset=port", "--set", "ddr.rate=2GB/s", "--fps", "300",
                             "--set", "ddr.energy.io_per_bit=3pJ",
                             *others(trace="t.csv", period="10ms"))
            self.assertAlmostEqual(float(row["other_traffic_power_at_fps_w"]), 1e8 * 8 * 3e-12,
                                   delta=5e-5)

    def test_a_rate_overrides_the_times_with_a_note(self) -> None:
        result = self.cimsim("--workload", "layer.yaml", "--arch", "chips/camera.yaml",
                             "--format", "csv", *others(rate="1GB/s"))
        self.assertIn("isp.csv: ddr.other_traffic.rate sets its pace", result.stderr)
        self.assertAlmostEqual(float(parse_csv(result.stdout)[0]["other_traffic_gb_per_s"]), 1,
                               delta=0.05)

    def test_bad_traces_are_refused(self) -> None:
        self.write("bad.csv", TRACE.replace("W,", "X,"))
        for keys, message in [
                (others(trace="isp.csv"), "is 'isp.csv', which is not a file"),
                (others(trace="bad.csv"), "bad.csv:3: op is 'X'"),
                (others(trace="chips/isp.csv", period="1us"), "last line, at 2000 ns")]:
            self.assert_refused(["--workload", "layer.yaml", *keys], message)

    def test_the_summary_has_the_chip_in_brief(self) -> None:
        row = self.layer("--set", "core.count=3", "--set", "clock=400MHz")
        self.assertEqual([row["chip_" + name] for name in ("clock_mhz", "vdd_v", "cores",
                                                           "sram_bytes")],
                         ["400", "0.8", "3", "262144"])
