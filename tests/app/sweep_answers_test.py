"""A sweep's rows belong to the files that they ran on, and its questions suit their columns."""

import os
import threading

from program import ProgramTest, Row

SWEEP = ("sweep", "--workload", "small.yaml")
FUSED = "groups: [{ops: [conv, norm, act]}]\n"
UNFUSED = "groups: [{ops: [conv]}]\n"


class EditedMapping(ProgramTest):
    def test_a_mapping_that_changes_during_a_sweep_leaves_no_wrong_row(self) -> None:
        words = (*SWEEP, "--mapping", "map.yaml", "--vary", "core.count=1..10")
        self.write("map.yaml", FUSED)
        expected = self.rows(*words, "--out", "undisturbed")
        done = threading.Event()

        def keep_editing() -> None:
            while not done.is_set():
                for text in (UNFUSED, FUSED):
                    self.write("next.yaml", text)
                    os.replace(self.folder / "next.yaml", self.folder / "map.yaml")

        editor = threading.Thread(target=keep_editing)
        editor.start()
        try:
            self.cimsim(*words, "--shard", "0/1")
        finally:
            done.set()
            editor.join()
        self.assertEqual(self.rows(*words), expected)

    def test_a_mapping_is_read_once_so_it_can_come_through_a_pipe(self) -> None:
        self.write("map.yaml", FUSED)
        words = ("--workload", "small.yaml", "--format", "csv", "--mapping")
        self.assertEqual(self.cimsim(*words, "/dev/stdin", input=FUSED).stdout,
                         self.cimsim(*words, "map.yaml").stdout)
        self.cimsim(*SWEEP, "--mapping", "/dev/stdin", "--vary", "core.count=1,2", input=FUSED)

    def test_a_mended_mapping_does_not_get_the_failure_of_the_broken_one(self) -> None:
        words = (*SWEEP, "--mapping", "map.yaml", "--vary", "core.count=1,2")
        self.write("map.yaml", "on_chip:\n")
        self.cimsim(*words, status=1)
        self.write("map.yaml", "on_chip: []\n")
        self.cimsim(*words)


class Questions(ProgramTest):
    def feasible(self, *words: str) -> list[bool]:
        return [row["feasible"] == "true" for row in self.rows(*SWEEP, *words)]

    def lifetimes(self, *words: str) -> list[Row]:
        """With one slot nothing is resident and the cells wear; with 16 nothing is written."""
        return self.rows(*SWEEP, "--arch", "rram_resident", "--set", "core.count=1", "--set",
                         "macro.rows=64", "--vary", "core.macros=1,16", *words)

    def test_a_lifetime_is_a_number_and_no_wear_is_the_longest(self) -> None:
        wearing, lasting = self.lifetimes()
        days = float(wearing["lifetime_days"])
        self.assertEqual(lasting["lifetime_days"], "")
        for bound, expected in ((f">={days / 2}", ["true", "true"]),
                                (f">={days * 2}", ["false", "true"]),
                                (f"<{days * 2}", ["true", "false"])):
            rows = self.lifetimes("--require", "lifetime_days" + bound)
            self.assertEqual([row["feasible"] for row in rows], expected, bound)
        self.lifetimes("--best", "max:lifetime_days")
        self.assertIn("# Point 1 ", self.read("sweep/best.yaml"))

    def test_a_word_must_be_one_that_the_column_can_hold(self) -> None:
        words = [*SWEEP, "--vary", "noc.topology=mesh,bus", "--require"]
        for bound, choices in (("bound==dram", "compute, vector, ddr, sram, noc"),
                               ("fusion!=fused", "none, pairs, pattern, naive, auto, mapping"),
                               ("tiling==best", "fit, io-only"),
                               ("objective==speed", "edp, energy, latency, ddr"),
                               ("macro_cost_basis==measured", "blind, calibrated, overridden"),
                               ("noc_topology==ring", "mesh, bus")):
            self.assert_refused([*words, bound], "use one of " + choices)
        self.assertEqual(self.feasible(*words[3:], "noc_topology==BUS"), [False, True])

    def test_a_setting_with_numbers_and_a_word_takes_both(self) -> None:
        words = ("--arch", "edge_analog", "--vary", "macro.adc_count=8,32,auto", "--require")
        for bound, expected in (("<=8", [True, False, False]), ("==auto", [False, False, True]),
                                ("!=8", [False, True, True])):
            self.assertEqual(self.feasible(*words, "macro_adc_count" + bound), expected, bound)
