"""cimsim generate: a prompt, and then tokens one by one."""

from program import ProgramTest, Row, parse_csv, reference_data


def model(layers: int = 1, features: int = 64, hidden: int = 128) -> list[str]:
    sizes = {"layers": layers, "features": features, "hidden": hidden, "heads": 4, "kv_heads": 2,
             "head_size": 16, "vocabulary": 128}
    return ["--workload", "llama3_1b",
            *(word for name, size in sizes.items() for word in ("--param", f"{name}={size}"))]


WEIGHTS = 2 * 64 * 16 * (4 + 2) + 3 * 64 * 128 + 128 * 64  # of the default model
CACHE_BYTES = 2 * 2 * 16  # of a token in a layer
TOTALS = ("ttft_ms", "total_time_ms", "total_energy_mj", "ddr_total_bytes")
EXPERTS = """\
{"model_type": "mixtral", "hidden_size": 256, "intermediate_size": 512, "num_hidden_layers": 1,
 "num_attention_heads": 4, "num_key_value_heads": 2, "vocab_size": 1000, "num_local_experts": 16,
 "num_experts_per_tok": 2}
"""
EXPERT_BYTES = 3 * 256 * 512


class Generate(ProgramTest):
    def phases(self, *words: str) -> dict[str, Row]:
        return {row["phase"]: row for row in self.rows("generate", *words, "--table", "phases")}

    def assert_close(self, found: Row, exact: Row, share: float) -> None:
        for column in TOTALS:
            self.assertAlmostEqual(float(found[column]) / float(exact[column]), 1, delta=share,
                                   msg=column)

    def test_the_steps_are_the_runs_that_a_user_would_make(self) -> None:
        steps = self.rows("generate", *model(), "--prompt", "10", "--chunk", "6", "--tokens", "2",
                          "--exact", "--table", "steps")
        self.assertEqual([(step["phase"], step["past"], step["tokens"]) for step in steps],
                         [("prefill", "0", "6"), ("prefill", "6", "4"), ("decode", "10", "1"),
                          ("decode", "11", "1")])
        run = self.row(*model(), "--param", "past=11")
        self.assertEqual(steps[-1]["ddr_total_bytes"], run["ddr_total_bytes"])
        self.assertAlmostEqual(float(steps[-1]["energy_mj"]), float(run["energy_uj"]) / 1e3)

    def test_each_token_reads_the_weights_once_and_every_sequence_its_own_cache(self) -> None:
        decode = self.phases(*model(), "--prompt", "20", "--tokens", "30", "--batch", "3")["decode"]
        self.assertEqual(int(decode["read_state_bytes"]), 3 * CACHE_BYTES * sum(range(20, 50)))
        self.assertEqual(int(decode["write_state_bytes"]), 3 * CACHE_BYTES * 30)
        self.assertEqual(int(decode["macs"]),
                         3 * (30 * WEIGHTS + 2 * 4 * 16 * sum(range(21, 51))))

    def test_interpolation_follows_a_cache_that_outgrows_the_sram(self) -> None:
        run = [*model(), "--set", "sram.size=8KiB"]
        first, last = (self.rows(*run, "--param", f"past={past}", "--table", "groups")
                       for past in (16, 175))
        # The plan changes on the way: other operators are fused, and the cache is cut into tiles.
        self.assertNotEqual(*([group["op_names"] for group in plan] for plan in (first, last)))
        self.assertLess(*(max(int(group["tile_count"]) for group in plan
                              if "scores" in group["op_names"]) for plan in (first, last)))

        words = ["generate", *run, "--prompt", "16", "--tokens", "160"]
        sampled, exact = self.row(*words), self.row(*words, "--exact")
        self.assertLess(int(sampled["simulated_steps"]), 50)
        self.assertEqual(exact["simulated_steps"], "161")
        self.assert_close(sampled, exact, 0.02)
        self.assertIn("interpolated", self.cimsim(*words).stdout)

    def test_layers_that_are_alike_need_not_all_be_simulated(self) -> None:
        words = ["generate", *model(12, 256, 1024), "--prompt", "32", "--tokens", "1"]
        steps = self.rows(*words, "--table", "steps")
        self.assertEqual([step["repeats_layers"] for step in steps], ["true", "true"])
        self.assert_close(self.row(*words), self.row(*words, "--exact"), 0.01)

    def test_a_decode_that_waits_for_the_ddr_takes_as_long_as_its_bytes(self) -> None:
        slow = ["--set", "ddr.channels=1"]
        decode = self.phases(*model(2, 1024, 4096), *slow, "--prompt", "4", "--tokens", "2")
        self.write("copy.yaml", "{inputs: [{name: x, shape: [1, 8000000]}], "
                                "ops: [{type: reduce_max, axes: [1]}]}")
        stream = self.row("--workload", "copy.yaml", *slow)
        rate = int(stream["ddr_total_bytes"]) / float(stream["latency_ms"])
        self.assertEqual(decode["decode"]["bound"], "ddr")
        self.assertAlmostEqual(float(decode["decode"]["time_ms"]) * rate
                               / int(decode["decode"]["ddr_total_bytes"]), 1, delta=0.05)

    def test_resident_weights_serve_both_phases(self) -> None:
        phases = self.phases(*model(), "--arch", "rram_resident", "--prompt", "8", "--tokens", "4")
        self.assertEqual([phase["read_weight_reload_bytes"] for phase in phases.values()],
                         ["0", "0"])
        self.assertLess(int(phases["decode"]["read_weight_bytes"]), WEIGHTS / 10)

    def test_steps_whose_experts_vary_by_chance_are_all_simulated(self) -> None:
        self.write("experts.json", EXPERTS)
        words = ["generate", "--workload", "experts.json", "--prompt", "1", "--tokens", "20"]
        self.assertEqual(self.row(*words, "--batch", "2")["simulated_steps"], "21")
        self.assertLess(int(self.row(*words)["simulated_steps"]), 21)

    def test_experts_can_stay_on_chip_whichever_of_them_a_step_chooses(self) -> None:
        self.write("experts.json", EXPERTS)
        words = ["--workload", "experts.json", "--prompt", "16", "--tokens", "4"]
        cold, warm, resident = (
            int(self.phases(*words, *chip.split())["decode"]["read_weight_bytes"])
            for chip in ("--set sram.size=8MiB", "--set sram.size=8MiB --warm yes",
                         "--arch rram_resident"))
        self.assertGreater(cold, 4 * 2 * EXPERT_BYTES)
        self.assertLess(max(warm, resident), EXPERT_BYTES)

    def test_experts_that_do_not_all_fit_are_chosen_for_both_phases(self) -> None:
        self.write("experts.json", EXPERTS)
        words = ["--workload", "experts.json", "--warm", "yes", "--tokens", "100"]
        # A third of them fit, and the others must be read.
        part = self.phases(*words, "--prompt", "16", "--set", "sram.size=2560KiB")["decode"]
        self.assertTrue(100 < int(part["read_weight_bytes"]) / EXPERT_BYTES < 190, part)
        # All fit, unless a long chunk's activations take their room.
        whole = self.phases(*words, "--prompt", "1024", "--set", "sram.size=7MiB")["decode"]
        self.assertLess(int(whole["read_weight_bytes"]), EXPERT_BYTES)

    def test_a_table_of_positions_takes_the_room_of_each_step(self) -> None:
        self.write("experts.json", EXPERTS)
        decode = self.phases("--workload", "experts.json", "--warm", "yes", "--prompt", "128",
                             "--tokens", "12", "--set", "sram.size=1MiB")["decode"]
        # At most two experts fit, so most of the 24 that are chosen must be read.
        self.assertGreater(int(decode["read_weight_bytes"]), 12 * EXPERT_BYTES)

    def test_layers_that_are_not_simulated_need_the_ddr_too(self) -> None:
        words = ["generate", *model(6, 256, 512), "--prompt", "512", "--tokens", "1",
                 "--set", "sram.size=64KiB"]
        self.assertEqual(self.rows(*words, "--table", "steps")[0]["repeats_layers"], "true")
        for more in ("--batch=1", "--exact"):
            result = self.cimsim(*words, more, "--set", "ddr.rows=95", status=3)
            self.assertIn("what this plan stores is larger than the DDR", result.stderr)

    def test_an_onnx_decoder_generates(self) -> None:
        path = reference_data("imports/real/genai_gpt2_past.onnx")
        decode = self.phases("--workload", str(path), "--param", "batch_size=3", "--prompt", "5",
                             "--tokens", "3")["decode"]
        self.assertEqual(int(decode["write_state_bytes"]), 3 * 960)

    def test_a_sweep_runs_it(self) -> None:
        words = [*model(), "--prompt", "8", "--tokens", "2"]
        alone = self.row("generate", *words)
        self.cimsim("sweep", "--command", "generate", *words, "--vary", "batch=1,2", "--out", "all")
        points = parse_csv(self.read("all/sweep.csv"))
        self.assertEqual(points[0]["tokens_per_s"], alone["tokens_per_s"])
        self.assertGreater(float(points[1]["tokens_per_s"]), float(alone["tokens_per_s"]))

    def test_what_it_cannot_do_is_refused(self) -> None:
        lengths = ["--prompt", "8", "--tokens", "2"]
        self.assert_refused(["generate", *model(), "--tokens", "2"], "--prompt")
        self.assert_refused(["generate", "--workload", "small.yaml", *lengths], "past")
        self.assert_refused(["generate", *model(), *lengths, "--param", "past=3"], "past")
