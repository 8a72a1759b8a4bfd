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

    def replay(self, text: str, *options: str) -> tuple[dict[str, str], str]:
        self.write("t.trace", text)
        words = ["dram", "--trace", "t.trace", "--arch", "reference/ddr4_3200", *options]
        return self.row(*words), self.cimsim(*words).stderr

    def test_other_simulators_traces_are_bursts(self) -> None:
        wanted, _ = self.replay(HEADER + "R,64,64,1,0\nW,65536,64,1,0\n")
        for text in ("0x40 READ 0\n0x10000 WRITE 9\n", "# k6\n4f\tP_FETCH 0\n10000 P_MEM_WR 1",
                     "0x40 R\n0x10000 W\n", "LD 64\nST 0x10000\n", "3 70 65536\n",
                     "3 64 R\n0 65536 W\n", "0x7ff0000000000040 R\n0x10000 W\n"):
            with self.subTest(text):
                row, notes = self.replay(text)
                self.assertEqual(row, wanted)
                self.assertIn("one burst of 64 bytes", notes)
                self.assertEqual("wrap around" in notes, "0x7ff" in text)

    def test_timed_lines_wait_for_their_time(self) -> None:
        # Cycle 1,600 is at 1,000 ns. The row is open, so the read takes 1 + CL + 4 cycles.
        for text in ("0x0 READ 0\n0x0 READ 1600\n",
                     "time_ns," + HEADER + "0,R,0,64,1,0\n1000,R,0,64,1,0\n"):
            timed, notes = self.replay(text, "--timed")
            self.assertAlmostEqual(float(timed["time_ns"]), 1000 + (1 + 22 + 4) * 0.625)
            self.assertNotIn("ignored", notes)
            at_once, notes = self.replay(text)
            self.assertLess(float(at_once["time_ns"]), 50)
            self.assertIn("times are ignored", notes)
            self.assertNotEqual(timed["run_id"], at_once["run_id"])

    def test_traces_that_cannot_be_followed_are_refused(self) -> None:
        for text, message in (("0x0 READ 0\n0x40 REED 4\n", "t:2: '0x40 REED 4' is not a line"),
                              ("0x0 READ 0\n0x40 READ\n", "t:2"),
                              ("0x0 READ 999999999999999\n", "limit of 100 s"),
                              ("0x0 R\n", "has no times"), (HEADER + "R,0,1,1,0", "time_ns"),
                              ("time_ns," + HEADER + "-1,R,0,1,1,0", "t:2: time_ns is '-1'"),
                              ("R 0,0,1,2,3\n", "address vectors")):
            self.write("t", text)
            self.assert_refused(["dram", "--trace", "t", "--timed"], message)

    def test_bad_input_is_refused(self) -> None:
        self.write("t.csv", HEADER + "R,0,64,1,0\nR,0,0,1,0\n")
        self.assert_refused(["dram", "--trace", "t.csv"], "t.csv:3: run_bytes")
        self.assert_refused(["dram", "--trace", "absent.csv"], "absent.csv")
        self.assert_refused(["dram"], "--trace")
        self.assert_refused(["dram", "--trace", "t.csv", "--set", "ddr.bank_groups=9"],
                            "at most 64 banks")
