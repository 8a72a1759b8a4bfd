"""`cimsim dram`, as a user runs it."""

import re

from program import ROOT, ProgramTest

HEADER = "op,address,run_bytes,runs,stride_bytes\n"


class Dram(ProgramTest):
    def test_one_read_has_its_worked_out_time_and_energy(self) -> None:
        self.write("t.csv", HEADER + "R,8,16,1,0\n")
        row = self.row("dram", "--trace", "t.csv", "--arch", "reference/ddr4_3200",
                       "--set", "ddr.energy.io_per_bit=2pJ")
        self.assertEqual((row["useful_bytes"], row["bus_bytes"], row["activates"]),
                         ("16", "64", "1"))
        self.assertAlmostEqual(float(row["time_ns"]), (1 + 22 + 22 + 4) * 0.625)
        core = 4200 + 2784 + 222 + 48 * 312
        self.assertAlmostEqual(float(row["core_energy_pj"]), core, places=3)
        self.assertAlmostEqual(float(row["energy_pj"]), core + 64 * 8 * 2, places=3)

    def test_the_trace_of_a_run_can_be_replayed(self) -> None:
        run = self.row("--workload", "small.yaml", "--dram-trace", "t.csv")
        replay = self.row("dram", "--trace", "t.csv")
        self.assertEqual(replay["useful_bytes"], run["ddr_total_bytes"])
        self.assertLess(float(replay["time_ns"]), float(run["latency_ms"]) * 1e6)

    def test_the_trace_in_the_manual_runs(self) -> None:
        [trace] = re.findall(r"```csv\n(.*?)```", (ROOT / "docs/timing.md").read_text(), re.S)
        self.write("tile.csv", trace)
        row = self.row("dram", "--trace", "tile.csv", "--arch", "reference/ddr4_3200")
        self.assertEqual(int(row["useful_bytes"]), 1920 * 15 + 1792 * 14)

    def test_bad_input_is_refused(self) -> None:
        self.write("t.csv", HEADER + "R,0,64,1,0\nR,0,0,1,0\n")
        self.assert_refused(["dram", "--trace", "t.csv"], "t.csv:3: run_bytes")
        self.assert_refused(["dram", "--trace", "absent.csv"], "absent.csv")
        self.assert_refused(["dram"], "--trace")
        self.assert_refused(["dram", "--trace", "t.csv", "--set", "ddr.bank_groups=9"],
                            "at most 64 banks")
