"""Kinds of core, local SRAM, warm runs and replicas, as a user meets them."""

import json

from program import ProgramTest, Row, parse_csv

CHAIN = """\
inputs: [{name: x, shape: [1, 16, 32, 32]}]
ops:
  - {name: a, type: conv, out_channels: 16, kernel: 1, bias: false}
  - {name: b, type: conv, out_channels: 16, kernel: 3, pad: 1, bias: false}
  - {name: c, type: conv, out_channels: 16, kernel: 3, pad: 1, bias: false}
  - {name: d, type: conv, out_channels: 16, kernel: 3, pad: 1, bias: false}
"""
TENSOR_BYTES = 16 * 32 * 32
CHAIN_WEIGHT_BYTES = 16 * 16 * (1 + 3 * 9)
PIPELINE = "groups: [{ops: [a, b, c, d], cores: pipelined, tile: {h: 4, w: 32}, halos: keep}]\n"
LOCAL = ("--set", "core.local_sram.size=32KiB")


def decoder_layer(kv_heads: int) -> list[str]:
    parameters = ("layers=1", "lm_head=0", f"kv_heads={kv_heads}", "head_size=64", "hidden=8192",
                  "past=2175")
    return ["--workload", "llama7b_decode", "--weight-bits", "4",
            *(word for parameter in parameters for word in ("--param", parameter))]


def figures(row: Row) -> Row:
    return {name: cell for name, cell in row.items() if name not in ("run_id", "overrides")}


class MachineTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("chain.yaml", CHAIN)

    def chain(self, *words: str) -> Row:
        return self.row("verify", "--workload", "chain.yaml", *words)

    def table(self, name: str) -> list[Row]:
        return parse_csv(self.read(f"out/{name}.csv"))

    def assert_replays(self, row: Row, *workload: str) -> None:
        """The folder `out` alone must give the same run."""
        again = self.row(*workload, "--arch", "out/arch.yaml", "--mapping", "out/mapping.yaml")
        for column in ("cycles", "ddr_total_bytes", "energy_uj", "warm", "replicas"):
            self.assertEqual(again[column], row[column], column)


class KindsOfCore(MachineTest):
    def test_naming_the_only_kind_changes_nothing(self) -> None:
        for arch, count in (("edge", 4), ("rram_resident", 96)):
            self.write(f"{arch}_named.yaml",
                       f"{{extends: {arch}, name: {arch}, cores: {{main: {{count: {count}}}}}}}")
            named, plain = (figures(self.row("--workload", "ds_cnn", "--arch", chip))
                            for chip in (f"{arch}_named.yaml", arch))
            self.assertEqual(named, plain)

    def test_a_kind_that_is_of_no_use_costs_no_time_and_only_its_share_of_the_die(self) -> None:
        # With four queries for each key, the RRAM cores' vector units attend best.
        both, alone = (self.row(*decoder_layer(8), "--arch", "hybrid", "--warm", "yes", *words)
                       for words in (list[str](), ["--set", "cores.dynamic.count=0"]))
        self.assertLessEqual(int(both["cycles"]), 1.001 * int(alone["cycles"]))
        self.assertLess(float(both["energy_uj"]) / float(alone["energy_uj"]),
                        float(both["area_mm2"]) / float(alone["area_mm2"]))

    def test_a_decoder_layer_is_faster_and_cheaper_on_both_kinds_than_on_either(self) -> None:
        def run(*words: str) -> Row:
            return self.row(*decoder_layer(4), "--arch", "hybrid", "--warm", "yes", *words)

        both = run("--out", "out")
        for kind in ("static", "dynamic"):
            alone = run("--set", f"cores.{kind}.count=0")
            for column in ("energy_uj", "latency_ms"):
                self.assertLess(float(both[column]), float(alone[column]))
        [summary] = self.table("summary")
        # The token's embedding is looked up anew: 2,048 elements of 4 bits.
        self.assertEqual((summary["read_weight_bytes"], summary["lifetime_days"]), ("1024", ""))
        self.assertEqual([(kind["core_kind"], kind["cell_writes"] == "0")
                          for kind in self.table("cores")], [("static", True), ("dynamic", False)])
        self.assert_replays(summary, *decoder_layer(4))

    def test_both_of_diana_s_cores_work_at_once(self) -> None:
        self.write("map.yaml", "groups: [{ops: ['*'], cores: by-kind, core_kind: {stem: digital, "
                               "pool: digital, '[ab][12]': analog, skip: analog}}]")
        row = self.row("--workload", "diana_segment", "--arch", "reference/diana", "--out", "out",
                       "--mapping", "map.yaml", "--timeline", "t.json")
        # The stem is a fifth of the network's MACs.
        self.assertTrue(all(float(kind["mac_fraction"]) > 0.1 for kind in self.table("cores")))
        events = json.loads(self.read("t.json"))["traceEvents"]
        tracks = {event["args"]["name"]: event["tid"] for event in events
                  if event["name"] == "thread_name"}
        digital, analog = ([(event["ts"], event["ts"] + event["dur"]) for event in events
                            if event["ph"] == "X" and event["tid"] == tracks[name]]
                           for name in ("core 0 (digital) compute", "core 1 (analog) compute"))
        self.assertTrue(any(a < d and c < b for a, b in digital for c, d in analog))
        self.assert_replays(row, "--workload", "diana_segment")

    def test_a_mapping_file_chooses_the_kinds(self) -> None:
        self.write("map.yaml", "groups: [{ops: [a, b], core_kind: {a: digital, b: analog}},\n"
                               "         {ops: [c, d], core_kind: digital}]\n")
        self.chain("--arch", "diana", "--mapping", "map.yaml", "--out", "out")
        self.assertEqual([op["core_kind"] for op in self.table("ops")],
                         ["digital", "analog", "digital", "digital"])

    def test_the_kinds_and_the_shared_parts_make_up_the_chip(self) -> None:
        self.chain("--arch", "diana", "--out", "out")
        for table, column in (("energy", "energy_uj"), ("area", "area_mm2")):
            in_cores = [float(part[column]) for part in self.table(table)
                        if part["component"].startswith(("macro_", "core_", "input_buffer",
                                                         "local_sram", "accumulator",
                                                         "vector_unit"))]
            self.assertAlmostEqual(sum(float(kind[column]) for kind in self.table("cores")),
                                   sum(in_cores), places=5)

    def test_another_kind_of_core_never_slows_a_chip(self) -> None:
        words = ["--workload", "ds_cnn", "--arch", "diana", "--objective", "latency"]
        both = int(self.row(*words)["estimated_cycles"])
        for kind in ("digital", "analog"):
            alone = int(self.row(*words, "--set", f"cores.{kind}.count=0")["estimated_cycles"])
            self.assertLessEqual(both, alone * 1.02)

    def test_a_sweep_varies_a_kind(self) -> None:
        rows = self.rows("sweep", "--workload", "chain.yaml", "--arch", "diana", "--vary",
                         "cores.digital.count=0..2", "--vary", "warm=no,yes")
        self.assertEqual([(row["cores_digital_count"], row["warm"]) for row in rows],
                         [(count, warm) for count in "012" for warm in ("false", "true")])
        areas = [float(row["area_mm2"]) for row in rows[::2]]
        # The ring of pads grows more slowly than what it surrounds.
        self.assertAlmostEqual(areas[2] - areas[1], areas[1] - areas[0], delta=0.01)
        self.assertGreater(areas[1], areas[0])

    def test_what_makes_no_sense_is_refused(self) -> None:
        words = ["--workload", "chain.yaml", "--arch", "diana"]
        self.assert_refused([*words, "--replicas", "2"], "2 replicas need a core each")
        self.assert_refused([*words, "--replicas", "0"], "auto or a whole number above 0")
        cases: list[tuple[str, list[str], str]] = [
            ("groups: [{ops: [a], core_kind: analogue}]", [], "no such kind of core; did you mean"),
            ("groups: [{ops: [a], weights: resident}]", [], "or --warm yes"),
            ("warm_in_sram: [a]", [], "the run is not warm"),
            ("replicas: 2", [], "map.yaml:1: replicas is 2, but each needs a core"),
            ("warm: true", ["--warm", "no"], "contradicts --warm"),
            ("replicas: 1", ["--replicas", "2"], "contradicts --replicas"),
            ("{warm: true, warm_in_sram: [b]}", ["--set", "sram.size=2KiB"], "take 2304 B of"),
        ]
        for text, more, message in cases:
            self.write("map.yaml", text)
            self.assert_refused([*words, "--mapping", "map.yaml", *more], message)


class LocalSram(MachineTest):
    def pipeline(self, *words: str) -> Row:
        self.write("map.yaml", PIPELINE)
        return self.chain("--mapping", "map.yaml", *words)

    def test_a_pipeline_moves_only_its_input_and_output_through_the_shared_sram(self) -> None:
        # With cores to spare the search would rather use them, so there the file insists.
        for cores, text in ((4, PIPELINE), (9, PIPELINE.replace("keep", "keep, local_sram: true"))):
            self.write("map.yaml", text)
            row = self.chain("--mapping", "map.yaml", *LOCAL, "--set", f"core.count={cores}")
            # Each is written once and read once. The weights go straight into the macros.
            self.assertEqual(int(row["sram_traffic_bytes"]), 4 * TENSOR_BYTES)
            self.assertEqual(int(row["core_to_core_bytes"]), 3 * TENSOR_BYTES)
            self.assertEqual(int(row["ddr_total_bytes"]), 2 * TENSOR_BYTES + CHAIN_WEIGHT_BYTES)

    def test_what_finds_no_room_in_a_core_goes_to_the_shared_sram(self) -> None:
        without = self.pipeline()
        small = self.pipeline("--set", "core.local_sram.size=1KiB")
        self.assertGreater(int(without["sram_traffic_bytes"]), 10 * TENSOR_BYTES - 1)
        self.assertEqual(small["sram_traffic_bytes"], without["sram_traffic_bytes"])
        self.assertEqual((small["core_to_core_bytes"], small["local_sram_peak_bytes"]), ("0", "0"))
        self.assertGreater(float(small["area_mm2"]), float(without["area_mm2"]))

    def test_local_sram_never_slows_a_chip(self) -> None:
        words = ["--workload", "ds_cnn", "--objective", "latency", "--set", "noc.width=4B"]
        self.assertLessEqual(int(self.row(*words, *LOCAL)["cycles"]),
                             int(self.row(*words)["cycles"]))


class Warm(MachineTest):
    def test_resnet18_on_a_large_server_reads_no_weight(self) -> None:
        row = self.row("--workload", "resnet18", "--arch", "server", "--set", "sram.size=16MiB",
                       "--warm", "yes")
        self.assertEqual(int(row["ddr_read_bytes"]), 3 * 224 * 224)
        self.assertEqual(row["ddr_floor_bytes"], row["ddr_total_bytes"])

    def test_with_little_room_it_keeps_the_weights_that_are_read_most(self) -> None:
        # The file makes c's weights come from DDR for each of eight tiles, and the others' once.
        self.write("map.yaml", "groups:\n" + "".join(
            f"- {{ops: [{op}], tile: {{h: 4, w: 32, c: 16, reduction: 16}}, weights: {home}, "
            "double_buffer: false}\n"
            for op, home in (("a", "macros"), ("b", "macros"), ("c", "ddr"), ("d", "macros"))))
        words = ["--mapping", "map.yaml", "--set", "sram.size=7500B"]
        cold = self.chain(*words)
        warm = self.chain(*words, "--warm", "yes", "--out", "out")
        self.assertIn("warm_in_sram: [c]", self.read("out/mapping.yaml"))
        self.assertEqual(int(cold["ddr_read_bytes"]) - int(warm["ddr_read_bytes"]), 8 * 2304)
        self.assert_replays(warm, "--workload", "chain.yaml")

    def test_weights_stay_where_the_file_puts_them(self) -> None:
        self.write("map.yaml", "{warm: true, warm_in_sram: [c], warm_in_local_sram: [b]}")
        row = self.chain("--mapping", "map.yaml", *LOCAL, "--set", "core.count=1", "--set",
                         "core.macros=16", "--out", "out")
        self.assertEqual(int(row["programmed_weight_bytes"]), CHAIN_WEIGHT_BYTES - 2 * 2304)
        self.assertEqual(int(row["warm_sram_bytes"]), 2 * 2304)
        for group in self.table("groups"):
            self.assertGreaterEqual(int(group["local_sram_peak_bytes"]), 2304)

    def test_a_run_says_when_it_leaves_local_sram_unused(self) -> None:
        words = ["--workload", "ds_cnn", "--arch", "edge_npu", "--warm", "yes", *LOCAL, "--set",
                 "sram.size=8KiB", "--fusion", "none"]
        self.assertIn("keeps no weights in the local SRAM", self.cimsim(*words).stderr)
        self.assertNotIn("local SRAM", self.cimsim(*words, "--set", "core.count=1").stderr)

    def test_more_room_keeps_more(self) -> None:
        reads = [int(self.row("--workload", "ds_cnn", "--arch", "edge_npu", "--warm", "yes",
                              "--objective", "ddr", "--set", f"sram.size={size}KiB")
                     ["ddr_read_bytes"]) for size in (8, 16, 32, 64)]
        self.assertEqual(reads, sorted(reads, reverse=True))
        self.assertLess(reads[-1], reads[0] / 10)

    def test_state_stays_too(self) -> None:
        words = [*decoder_layer(8), "--arch", "hybrid"]
        self.assertEqual(int(self.row(*words)["read_state_bytes"]), 2 * 8 * 64 * 2175)
        self.assertEqual(int(self.row(*words, "--warm", "yes")["read_state_bytes"]), 0)


class Replicas(MachineTest):
    def test_each_replica_moves_one_batch_s_bytes_and_all_count_towards_the_rates(self) -> None:
        alone = self.chain("--set", "core.count=1", "--set", "sram.size=64KiB", "--out", "one")
        self.write("map.yaml", self.read("one/mapping.yaml"))
        four = self.chain("--replicas", "4", "--mapping", "map.yaml", "--out", "out")
        for column in ("ddr_read_bytes", "ddr_write_bytes", "sram_traffic_bytes", "macs"):
            self.assertEqual(four[column], alone[column], column)
        seconds = float(four["latency_ms"]) / 1e3
        self.assertGreater(seconds, float(alone["latency_ms"]) / 1e3)
        for column, each in (("inferences_per_s", 1), ("power_w", float(four["energy_uj"]) / 1e6),
                             ("ddr_total_gb_per_s", int(four["ddr_total_bytes"]) / 1e9)):
            self.assertAlmostEqual(float(four[column]) / (4 * each / seconds), 1, places=6)
        self.assert_replays(four, "--workload", "chain.yaml")

    def test_replicas_share_the_memory_s_rate(self) -> None:
        port = ["--set", "ddr.preset=port", "--set", "ddr.rate=100MB/s"]
        for replicas in ("1", "2", "4"):
            row = self.chain(*port, "--replicas", replicas)
            self.assertAlmostEqual(float(row["ddr_total_gb_per_s"]), 0.095, delta=0.005)
            self.assertAlmostEqual(float(row["ddr_peak_window_gb_per_s"]), 0.1, delta=0.003)

    def test_a_plan_that_overflows_does_not_win_with_the_start_of_its_run(self) -> None:
        for replicas, size in (("2", "16KiB"), ("4", "16KiB"), ("4", "32KiB")):
            row = self.row("verify", "--workload", "ds_cnn", "--replicas", replicas, "--set",
                           f"sram.size={size}")
            self.assertEqual(int(row["ddr_total_bytes"]),
                             int(row["estimated_ddr_bytes"]) + int(row["eviction_bytes"]))

    def test_all_modes_are_compared_on_one_number_of_replicas(self) -> None:
        words = ["--workload", "chain.yaml", "--arch", "server"]
        best = self.row(*words, "--replicas", "auto", "--warm", "yes")["replicas"]
        self.assertGreater(int(best), 1)
        rows = self.rows("compare", *words, "--replicas", "auto", "--warm", "yes")
        self.assertEqual({row["replicas"] for row in rows}, {best})
        self.write("map.yaml", "{warm: true, replicas: 2}")
        rows = self.rows("compare", *words, "--mapping", "map.yaml")
        self.assertEqual({(row["warm"], row["replicas"]) for row in rows}, {("true", "2")})

    def test_auto_takes_replicas_where_one_copy_leaves_cores_idle(self) -> None:
        words = ["--workload", "ds_cnn", "--arch", "server"]
        best = self.row(*words, "--replicas", "auto")
        self.assertGreater(int(best["replicas"]), 1)
        self.assertGreater(float(best["inferences_per_s"]),
                           1.5 * float(self.row(*words)["inferences_per_s"]))


class RunOverhead(MachineTest):
    def test_it_is_paid_once_for_each_inference(self) -> None:
        words = ["--fusion", "none", "--objective", "latency", "--set", "ddr.preset=port"]
        plain = self.chain(*words)
        slower = self.chain(*words, "--set", "run_overhead=10us")
        for column in ("cycles", "launch_cycles", "estimated_cycles"):
            self.assertEqual(int(slower[column]) - int(plain[column]), 5000, column)
        stream = self.chain(*words, "--set", "run_overhead=1ms", "--inferences", "4")
        self.assertTrue(900 < float(stream["inferences_per_s"]) < 1000)
