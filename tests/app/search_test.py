"""What the search decides beyond groups and tiles, and what more hardware or a deadline gives."""

from program import ProgramTest, Row, parse_csv, reference_data

RRAM = ("--arch", "rram_resident")
FASTEST = ("--objective", "latency")
GROUPED_QUERIES = ["--workload", "llama7b_decode", "--weight-bits", "4"] + [
    word for parameter in ("layers=1", "lm_head=0", "kv_heads=8", "head_size=64", "hidden=8192",
                           "past=2175") for word in ("--param", parameter)]


class MoreHardware(ProgramTest):
    def assert_no_slower(self, key: str, values: tuple[object, ...], *words: str) -> list[Row]:
        rows = [self.row(*words, *FASTEST, "--set", f"{key}={value}") for value in values]
        for less, more in zip(rows, rows[1:]):
            self.assertLessEqual(int(more["cycles"]), 1.03 * int(less["cycles"]), more["overrides"])
        return rows

    def test_more_cores_for_resident_weights(self) -> None:
        self.assert_no_slower("core.count", (24, 28), "--workload", "resnet18", *RRAM)
        self.assert_no_slower("core.count", (64, 72, 80), "--workload", "resnet50", *RRAM)
        self.assert_no_slower("core.count", (4, 8), "--workload", "unet", *RRAM)

    def test_a_plan_that_runs_worse_than_estimated_meets_more_rivals(self) -> None:
        self.assert_no_slower("core.count", (32, 48), "--workload", "resnet18", *RRAM)

    def test_more_sram_for_resident_weights(self) -> None:
        rows = self.assert_no_slower("sram.size", ("1MiB", "8MiB"), "--workload", "unet", *RRAM)
        for row in rows:
            self.assertAlmostEqual(int(row["estimated_cycles"]) / int(row["cycles"]), 1, delta=0.1)

    def test_fewer_adcs_that_keep_up_with_the_array(self) -> None:
        plain = self.row("--workload", "ds_cnn", "--arch", "edge_analog", *FASTEST)
        shared = self.row("--workload", "ds_cnn", "--arch", "edge_analog", *FASTEST,
                          "--set", "macro.adc_count=1", "--set", "macro.adc_time=1ps")
        self.assertLessEqual(int(shared["cycles"]), 1.03 * int(plain["cycles"]))

    def test_more_cores_on_a_bus(self) -> None:
        self.assert_no_slower("core.count", (4, 16), "--workload", "ds_cnn",
                              "--set", "noc.topology=bus")


class Estimate(ProgramTest):
    def test_power_gating_saves_what_it_saves_in_the_simulation(self) -> None:
        # A macro or two of the 1,536 work.
        self.write("one.yaml", "inputs: [{name: x, shape: [1, 64]}]\n"
                               "ops: [{name: fc, type: linear, out_features: 32}]")
        on, off = (self.row("--workload", "one.yaml", *RRAM, "--set", "ddr.preset=port",
                            "--set", f"power.gating={gating}") for gating in ("false", "true"))
        simulated, estimated = (float(off[column]) / float(on[column])
                                for column in ("energy_uj", "estimated_energy_uj"))
        self.assertLess(simulated, 0.9)
        self.assertAlmostEqual(estimated, simulated, delta=0.02)

    def test_weights_from_the_sram_hold_up_the_short_commands_before_them(self) -> None:
        model = str(reference_data("imports/lstm_weights_reread.onnx"))
        row = self.row("--workload", model)
        self.assertAlmostEqual(int(row["estimated_cycles"]) / int(row["cycles"]), 1, delta=0.1)

    def test_a_store_holds_up_weights_that_rotate_through_one_set(self) -> None:
        row = self.row("--workload", "siblings", "--arch", "edge_npu", *FASTEST,
                       "--set", "core.count=6", "--set", "core.macros=1",
                       "--set", "macro.weight_sets=1", "--set", "sram.size=64KiB")
        self.assertAlmostEqual(int(row["estimated_cycles"]) / int(row["cycles"]), 1, delta=0.1)

    def test_early_loads_slow_the_groups_beside_them(self) -> None:
        row = self.row("--workload", "resnet50", "--arch", "server", *FASTEST, "--out", "out")
        self.assertIn("staged:\n", self.read("out/mapping.yaml"))
        self.assertAlmostEqual(int(row["estimated_cycles"]) / int(row["cycles"]), 1, delta=0.05)


class Rivals(ProgramTest):
    def test_one_with_too_many_commands_loses_and_does_not_end_the_run(self) -> None:
        # Each limit has room for the winner, but not for some other objective's plan.
        for workload, limit in (("conv_chain", "833"), ("siblings", "408")):
            tight = self.row("--workload", workload, "--max-commands", limit)
            self.assertEqual(tight["cycles"], self.row("--workload", workload)["cycles"])


class LongWaits(ProgramTest):
    def test_no_activation_goes_to_ddr_from_an_sram_that_holds_them_all(self) -> None:
        for network in ("unet", "googlenet", "densenet121", "yolov8n"):
            row = self.row("verify", "--workload", network, "--param", "size=64",
                           "--set", "sram.size=16MiB", "--objective", "ddr")
            self.assertEqual((row["write_activation_bytes"], row["read_activation_bytes"]),
                             ("0", "0"), network)

    def test_an_unrolled_lstm_moves_little_more_than_its_weights(self) -> None:
        model = reference_data("imports/real/tract_bidi_lstm.onnx")
        row = self.row("--workload", str(model), "--param", "length=150", "--arch", "server")
        self.assertLessEqual(int(row["ddr_total_bytes"]), 1.2 * int(row["ddr_floor_bytes"]))


class ThinLayers(ProgramTest):
    def test_four_pixels_side_by_side_take_a_quarter_of_the_vectors(self) -> None:
        # One macro has 32 columns of weights, and takes 8 cycles for each of 64 x 64 / 4 vectors.
        self.write("thin.yaml", "inputs: [{name: x, shape: [1, 4, 64, 64]}]\n"
                                "ops: [{name: c, type: conv, out_channels: 8, kernel: 3, pad: 1}]")
        row = self.row("verify", "--workload", "thin.yaml", *FASTEST, "--set", "core.count=1",
                       "--set", "core.macros=1")
        self.assertEqual((row["compute_cycles"], row["read_weight_bytes"]),
                         (str(8 * 1024), str(8 * 4 * 9)))


class Footprint(ProgramTest):
    def test_a_long_chain_with_halos_needs_what_it_says(self) -> None:
        [group] = self.rows("--workload", "fsrcnn", "--set", "sram.size=1MiB", "--table", "groups")
        peak = int(group["sram_peak_bytes"])
        self.assertLessEqual(peak, int(group["resident_bytes"]))
        self.assertLessEqual(int(group["resident_bytes"]), 1.1 * peak)


class Attention(ProgramTest):
    def test_a_cache_is_not_programmed_into_rram(self) -> None:
        # The layer's 27 MiB of weights need more than three quarters of 64 cores.
        row = self.row(*GROUPED_QUERIES, *RRAM, "--set", "core.count=64")
        self.assertEqual((row["array_write_bytes"], row["lifetime_days"]), ("0", ""))

    def test_the_search_is_no_worse_than_attention_on_the_vector_units(self) -> None:
        parts = ", ".join(f"layer.0.attention.{part}"
                          for part in ("scores", "scale", "softmax", "context"))
        self.write("map.yaml", f"unlisted: search\ngroups: [{{ops: [{parts}], weights: vector}}]")
        found = self.row(*GROUPED_QUERIES, *RRAM)
        given = self.row(*GROUPED_QUERIES, *RRAM, "--mapping", "map.yaml")
        self.assertEqual(found["array_write_bytes"], "0")
        for figure in ("energy_uj", "cycles"):
            self.assertLessEqual(float(found[figure]), 1.01 * float(given[figure]))


class UseOfCores(ProgramTest):
    # Nine matrices of one macro each, on two cores of four macros.
    NINE = ("--workload", "nine.yaml", *RRAM, "--set", "core.count=2", "--set", "core.macros=4")

    def setUp(self) -> None:
        super().setUp()
        names = [f"f{index}" for index in range(9)]
        layers = [f"{{name: {name}, type: linear, input: x, out_features: 128}}" for name in names]
        self.write("nine.yaml", "inputs: [{name: x, shape: [1, 256]}]\n"
                                f"ops: [{', '.join(layers)}]\noutputs: [{', '.join(names)}]")

    def mapping(self, text: str) -> list[str]:
        self.write("map.yaml", text + "\ngroups: []\n")
        return ["--mapping", "map.yaml"]

    def test_each_writable_slot_takes_a_resident_matrix_from_each_core(self) -> None:
        for slots in (1, 2, 3, 4):
            row = self.row("verify", *self.NINE, *self.mapping(f"writable_slots: {slots}"))
            self.assertEqual(int(row["programmed_weight_bytes"]), 2 * (4 - slots) * 256 * 128)

    def test_a_matrix_that_is_not_resident_needs_a_writable_slot(self) -> None:
        self.assert_refused([*self.NINE, *self.mapping("writable_slots: 0")],
                            "map.yaml:1: with these writable_slots")

    def test_idle_cores_hold_nothing_and_still_leak(self) -> None:
        def leakage_power(*words: str) -> tuple[float, Row]:
            row = self.row(*self.NINE, *words, "--out", "out")
            [leakage] = [part["energy_uj"] for part in parse_csv(self.read("out/energy.csv"))
                         if part["component"] == "macro_leakage"]
            return float(leakage) / float(row["latency_ms"]), row

        both, _ = leakage_power(*self.mapping("cores_used: 2"))
        one, row = leakage_power(*self.mapping("cores_used: 1"))
        self.assertAlmostEqual(one / both, 1, places=6)
        self.assertEqual(int(row["programmed_weight_bytes"]), 3 * 256 * 128)

    def test_a_saved_plan_keeps_its_uses(self) -> None:
        uses = "cores_used: {static: 7, dynamic: 2}\nresident_cores: shared\nwritable_slots: 3"
        words = ("--workload", "ds_cnn", "--arch", "hybrid")
        row = self.row(*words, *self.mapping(uses), "--out", "out")
        for line in ("cores_used: {static: 7, dynamic: 2}", "resident_cores: {static: shared}",
                     "writable_slots: {static: 3}"):
            self.assertIn(line, self.read("out/mapping.yaml").splitlines())
        again = self.row(*words, "--mapping", "out/mapping.yaml")
        self.assertEqual((again["cycles"], again["energy_uj"]), (row["cycles"], row["energy_uj"]))

    def test_uses_that_the_chip_cannot_have_are_refused(self) -> None:
        for chip, text, message in (
                ("edge", "cores_used: 5", "must be from 1 to 4"),
                ("edge", "cores_used: 0", "must be from 1 to 4"),
                ("edge", "writable_slots: 1", "volatile macros keep no weights resident"),
                ("hybrid", "cores_used: {statik: 1}", "static"),
                ("hybrid", "resident_cores: {dynamic: own}", "volatile macros"),
                ("rram_resident", "resident_cores: all", "shared"),
                ("rram_resident", "writable_slots: 17", "must be from 0 to 16")):
            self.assert_refused(["--workload", "resnet18", "--arch", chip, *self.mapping(text)],
                                message)


class Deadline(ProgramTest):
    RUN = ("--workload", "unet")

    def within(self, milliseconds: float) -> Row:
        return self.row(*self.RUN, "--objective", "energy", "--deadline", f"{milliseconds}ms")

    def test_less_time_costs_more_energy(self) -> None:
        thrifty, fast = (self.row(*self.RUN, "--objective", goal) for goal in ("energy", "latency"))
        slowest, fastest = float(thrifty["latency_ms"]), float(fast["latency_ms"])
        self.assertLess(fastest, 0.99 * slowest)
        self.assertEqual(self.within(slowest)["energy_uj"], thrifty["energy_uj"])
        for deadline in (fastest, (slowest + fastest) / 2):
            row = self.within(deadline)
            self.assertEqual(row["meets_deadline"], "true")
            self.assertLessEqual(float(row["latency_ms"]), deadline)
            self.assertLessEqual(float(row["energy_uj"]), float(fast["energy_uj"]))
        # The last of those is a plan between the two, not merely the fastest.
        self.assertLess(float(row["energy_uj"]), 0.97 * float(fast["energy_uj"]))

    def test_a_time_that_one_deadline_gave_is_met_as_a_deadline(self) -> None:
        words = ("--workload", "resnet18", "--objective", "energy")
        fastest = self.row("--workload", "resnet18", *FASTEST)["latency_ms"]
        found = self.row(*words, "--deadline", f"{fastest}ms")["latency_ms"]
        self.assertLess(float(found), float(fastest))
        for share, verdict in ((1, "true"), (0.999, "false")):
            row = self.row(*words, "--deadline", f"{share * float(found)}ms")
            self.assertEqual((row["latency_ms"], row["meets_deadline"]), (found, verdict))

    def test_a_deadline_out_of_reach_gives_the_fastest_plan_and_a_warning(self) -> None:
        row = self.within(0.001)
        self.assertEqual((row["meets_deadline"], row["cycles"]),
                         ("false", self.row(*self.RUN, *FASTEST)["cycles"]))
        self.assertIn("misses the deadline of 1",
                      self.cimsim("--workload", "small.yaml", "--deadline", "1ns").stderr)

    def test_other_commands_show_a_missed_deadline(self) -> None:
        points = self.rows("sweep", "--workload", "small.yaml", "--vary", "deadline=1ns,1s")
        self.assertEqual([point["feasible"] for point in points], ["false", "true"])
        compared = self.cimsim("compare", "--workload", "small.yaml", "--deadline", "1ns")
        self.assertIn("fusion none misses the deadline", compared.stderr)

    def test_a_deadline_is_a_time_above_zero(self) -> None:
        for text, message in (("0ms", "above 0"), ("5", "unit"), ("30Hz", "ns, us, ms")):
            self.assert_refused(["--workload", "small.yaml", "--deadline", text], message)
