"""`cimsim diff`, on folders of this release and of the first."""

import json
import math
import shutil

from program import ROOT, SMALL_NETWORK, ProgramTest, Row

RELEASED = ROOT / "tests/released/bb247d4"
NETWORK = ("--workload", "small.yaml")


class Diff(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.first = self.row(*NETWORK, "--out", "a")

    def table(self, name: str, a: str = "a", b: str = "b") -> list[Row]:
        return self.rows("diff", a, b, "--table", name)

    def inputs(self) -> set[tuple[str, ...]]:
        return {tuple(row.values()) for row in self.table("inputs")}

    def test_a_run_does_not_differ_from_itself(self) -> None:
        self.assertEqual(self.cimsim("diff", "a", "a").stdout.splitlines()[2:],
                         ["", "The inputs are the same.", "", "The figures are the same."])

    def test_figures_come_with_the_largest_factor_first(self) -> None:
        second = self.row(*NETWORK, "--fusion", "none", "--out", "b")
        rows = self.table("summary")
        self.assertEqual(list(rows[0]), ["column", "a", "b", "ratio"])
        self.assertEqual({row["column"]: (row["a"], row["b"]) for row in rows},
                         {column: (self.first[column], second[column])
                          for column in second if column != "run_id"})
        ratios = {row["column"]: row["ratio"] for row in rows}
        # Three results are written in place of one, and nothing was read back before.
        self.assertEqual((ratios["ddr_write_bytes"], ratios["read_activation_bytes"]), ("3", ""))
        sizes = [abs(math.log(float(ratio))) for ratio in ratios.values() if ratio not in ("", "0")]
        for larger, smaller in zip(sizes, sizes[1:]):
            self.assertGreater(larger, smaller - 1e-8)
        self.assertRegex(self.cimsim("diff", "a", "b").stdout,
                         r"(?s)Inputs.*fusion +auto +none.*Main figures.*Energy.*Operators")

    def test_inputs_of_each_kind_are_named(self) -> None:
        self.write("wider.yaml", SMALL_NETWORK.replace("relu", "sigmoid"))
        self.write("chip.yaml", "extends: edge\nname: edge\nsram: {size: 1024 KiB}")
        self.cimsim("--workload", "wider.yaml", "--arch", "chip.yaml", "--fps", "60", "--out", "b")
        self.assertEqual(self.inputs(), {
            ("option", "fps", "30", "60"), ("chip", "sram.size", "256 KiB", "1 MiB"),
            ("network", "act", *(f"{kind} 1x16x12x12, 0 MACs, 0 + 2304 B"
                                 for kind in ("relu", "sigmoid")))})

    def test_two_mapping_files_are_compared_group_by_group(self) -> None:
        for folder, rows in (("a", 12), ("b", 6)):
            self.write("plan.yaml", f"groups: [{{ops: [conv, norm, act], tile: {{h: {rows}}}}}]")
            self.cimsim(*NETWORK, "--mapping", "plan.yaml", "--out", folder)
        self.assertIn(("mapping", "groups.conv.tile.h", "12", "6"), self.inputs())

    def test_an_input_that_no_folder_records_is_not_called_the_same(self) -> None:
        self.write("padded.yaml", SMALL_NETWORK.replace("kernel: 3, pad: 1", "kernel: [1, 9], "
                                                        "pad: [0, 4]"))
        self.cimsim("--workload", "padded.yaml", "--out", "b")
        self.assertIn("what the folders do not record", self.cimsim("diff", "a", "b").stdout)

    def test_options_without_a_column_are_named_beside_another_change(self) -> None:
        self.cimsim(*NETWORK, "--deadline", "5000us", "--fps", "60", "--out", "b")
        self.assertEqual(self.inputs(), {("option", "fps", "30", "60"),
                                         ("option", "other_options", "", "deadline=5 ms")})
        accuracy = ("accuracy", *NETWORK, "--samples", "1")
        self.cimsim(*accuracy, "--noise-seed", "1", "--out", "a")
        self.cimsim(*accuracy, "--ideal", "read,adc", "--age", "48h", "--out", "b")
        self.assertEqual(self.inputs(),
                         {("option", "other_options", "", "age=2 d;ideal=adc+read")})

    def test_the_component_and_the_operator_that_changed_most_come_first(self) -> None:
        for folder, cost in (("a", "1pJ"), ("b", "100pJ")):
            self.cimsim(*NETWORK, "--fusion", "none", "--objective", "latency", "--set",
                        f"energy.cell_write={cost}", "--out", folder)
        most, other, *_ = self.table("energy")
        self.assertEqual((most["component"], other["change_fraction"]), ("macro_write", "0"))
        self.assertAlmostEqual(float(most["b_energy_uj"]) / float(most["a_energy_uj"]), 100)
        conv, *rest = self.table("ops")
        self.assertEqual((conv["op"], conv["change_fraction"]), ("conv", most["change_fraction"]))
        self.assertEqual([op["change_fraction"] for op in rest], ["0", "0"])

    def test_operators_are_ranked_by_the_figures_that_are_shown(self) -> None:
        self.cimsim(*NETWORK, "--fusion", "none", "--out", "a")
        self.cimsim(*NETWORK, "--fusion", "none", "--set", "core.vector_lanes=4", "--out", "b")
        ops = self.table("ops")

        def change(op: Row, figure: str) -> float:
            total = max(sum(float(each[f"{run}_{figure}"]) for each in ops) for run in "ab")
            return (float(op[f"b_{figure}"]) - float(op[f"a_{figure}"])) / total

        for op in ops:
            shown = [change(op, name) for name in ("latency_ms", "energy_uj", "ddr_total_bytes")]
            self.assertAlmostEqual(float(op["change_fraction"]), max(shown, key=abs))
        self.assertGreater(change(ops[0], "busy_cycles"), float(ops[0]["change_fraction"]))

    def test_a_chip_is_compared_when_the_trace_that_it_names_is_gone(self) -> None:
        self.write("isp.csv", "op,address,run_bytes,runs,stride_bytes,time_ns\n"
                   "R,0,64,1,0,0\nR,64,64,1,0,900\n")
        self.cimsim(*NETWORK, "--set", "ddr.other_traffic.trace=isp.csv", "--out", "b")
        before = self.inputs()
        self.assertIn("ddr.other_traffic.trace", [key for _, key, *_ in before])
        (self.folder / "isp.csv").unlink()
        self.assertEqual(self.inputs(), before)
        self.assertRegex(self.cimsim("diff", "a", "b").stderr, "as its file spells it.*isp.csv")

    def test_a_task_s_cores_and_options_are_named(self) -> None:
        self.write("one.yaml", "tasks: [{name: t, workload: small.yaml, fps: 1000}]")
        self.cimsim("scenario", "one.yaml", "--out", "a")
        self.write("one.yaml", "tasks: [{name: t, workload: small.yaml, fps: 1000, cores: 1,\n"
                   "         fusion: none}]")
        self.cimsim("scenario", "one.yaml", "--out", "b")
        self.assertLess({("task", "t.cores", "4", "1"), ("task", "t.fusion", "auto", "none")},
                        self.inputs())

    def test_a_folder_with_the_first_release_s_columns_and_chip_opens(self) -> None:
        chip = RELEASED / "mappings/auto/arch.yaml"
        self.cimsim(*NETWORK, "--arch", str(chip), "--out", "a")
        report = json.loads(self.read("a/report.json"))
        old = {}
        for line in (RELEASED / "reports.txt").read_text().splitlines():
            command, name, *header = line.split()
            table = name.removesuffix(".csv")
            if command == "run" and table in report:
                old[table] = [{column: row[column] for column in header[0].split(",")}
                              for row in report[table]]
        self.write("b/report.json", json.dumps(old))
        shutil.copy(chip, self.folder / "b")
        self.assertEqual(self.inputs(), set())
        [newer] = [row for row in self.table("summary") if row["column"] == "chip_energy_uj"]
        self.assertEqual((newer["b"], newer["ratio"]), ("", ""))
        conv = self.table("ops")[0]
        self.assertEqual((conv["b_latency_ms"], conv["change_fraction"]), ("", "0"))
        self.assertIn("The figures are the same", self.cimsim("diff", "b", "a").stdout)

    def test_of_a_comparison_auto_is_taken(self) -> None:
        self.cimsim("compare", *NETWORK, "--out", "b")
        self.assertIn("auto is taken", self.cimsim("diff", "a", "b").stderr)
        self.assertEqual([op["change_fraction"] for op in self.table("ops")], ["0"] * 3)

    def test_chips_alone_can_be_compared(self) -> None:
        self.cimsim("inspect", "--out", "a")
        self.cimsim("inspect", "--set", "core.count=8", "--out", "b")
        self.assertRegex(self.cimsim("diff", "a", "b").stdout, r"peak_tops .* \+100.0%")

    def test_what_is_no_run_is_refused_with_the_cause(self) -> None:
        self.write("study/sweep.csv", "")
        for words, message in ((["a"], "needs two --out folders"), (["a", "c"], "c: is no folder"),
                               (["a", "."], "has no report.json"), (["study", "a"], "a sweep"),
                               (["a", "a", "--out", "a"], "report.json")):
            self.assert_refused(["diff", *words], message)
        for text, message in (("", "is not JSON"), ("[]", "is no report"), ("{}", "no summary"),
                              ('{"summary": [{"run_id": "r", "schema_version": "1"}]}', "as text"),
                              ('{"summary": [1]}', "'summary' is no table"),
                              ('{"summary": [{"a": 1e999}]}', "is not JSON")):
            self.write("b/report.json", text)
            self.assert_refused(["diff", "a", "b"], message)
