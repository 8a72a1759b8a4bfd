"""The commands, their options, their files and their errors."""

import json
import subprocess
import sys

from program import ROOT, SMALL_NETWORK, ProgramTest, parse_csv

SMALL = ("--workload", "small.yaml")
TABLES = ("summary", "groups", "ops", "energy", "area")


class Reports(ProgramTest):
    def test_run_is_the_default_command_and_repeats_its_bytes(self) -> None:
        self.assertEqual(self.cimsim(*SMALL).stdout, self.cimsim("run", *SMALL).stdout)

    def test_traffic_is_what_arithmetic_gives(self) -> None:
        for fusion, tensors in (("none", 3), ("pattern", 1)):
            row = self.row(*SMALL, "--fusion", fusion, "--fps", "1000")
            self.assertEqual(int(row["macs"]), 12 * 12 * 16 * 144)
            self.assertEqual(int(row["ddr_write_bytes"]), tensors * 2304)
            self.assertEqual(int(row["ddr_floor_bytes"]), 2 * 2304 + 16 * 144)
            self.assertAlmostEqual(float(row["required_write_gb_per_s"]), tensors * 2304e3 / 1e9)

    def test_the_tables_of_a_folder_join_and_add_up(self) -> None:
        self.cimsim(*SMALL, "--fusion", "none", "--out", "a/b")
        tables = {name: parse_csv(self.read(f"a/b/{name}.csv")) for name in TABLES}
        [summary] = tables["summary"]
        report = json.loads(self.read("a/b/report.json"))
        for name, rows in tables.items():
            self.assertEqual({row["run_id"] for row in rows}, {summary["run_id"]})
            self.assertEqual([list(row) for row in report[name]], [list(row) for row in rows])
        for table, column in (("groups", "cycles"), ("groups", "ddr_total_bytes"),
                              ("groups", "energy_uj"), ("ops", "macs"), ("energy", "energy_uj"),
                              ("area", "area_mm2")):
            total = sum(float(row[column]) for row in tables[table])
            self.assertAlmostEqual(total / float(summary[column]), 1, 6, (table, column))

    def test_the_saved_chip_and_mapping_replay_the_run(self) -> None:
        first = self.row(*SMALL, "--set", "core.count=2", "--out", "first")
        again = self.row(*SMALL, "--arch", "first/arch.yaml", "--mapping", "first/mapping.yaml")
        self.assertEqual({name for name in first if first[name] != again[name]},
                         {"run_id", "overrides", "fusion", "keep_on_chip"})
        compared = self.rows("compare", *SMALL, "--mapping", "first/mapping.yaml")
        self.assertEqual([row["fusion"] for row in compared],
                         ["none", "pairs", "pattern", "naive", "auto", "mapping"])

    def test_the_run_id_follows_meaning_not_spelling(self) -> None:
        self.write("respelt.yaml", "# a comment\n" + SMALL_NETWORK.replace("relu", "ReLU"))
        plain = self.row(*SMALL)["run_id"]
        respelt = self.row("--workload", "respelt.yaml", "--set", "sram.size=262144B")
        self.assertEqual(respelt["run_id"], plain)
        for change in (["--set", "sram.banks=4"], ["--param", "size=13"], ["--prefetch", "no"]):
            self.assertNotEqual(self.row(*SMALL, *change)["run_id"], plain)

    def test_a_label_stays_text(self) -> None:
        label = '=1+1, "é"\n'
        self.assertEqual(self.row(*SMALL, "--label", label)["label"], "'" + label)
        [row] = json.loads(self.cimsim(*SMALL, "--label", label, "--format", "json").stdout)
        self.assertEqual(row["label"], label)

    def test_the_dram_trace_has_the_reported_bytes(self) -> None:
        row = self.row(*SMALL, "--dram-trace", "t.csv", "--timeline", "t.json", "--vcd", "t.vcd")
        moved = sum(int(t["run_bytes"]) * int(t["runs"]) for t in parse_csv(self.read("t.csv")))
        self.assertEqual(moved, int(row["ddr_total_bytes"]))
        self.assertTrue(json.loads(self.read("t.json")))
        self.assertIn("$enddefinitions", self.read("t.vcd"))

    def test_verify_compares_every_output(self) -> None:
        row = self.row("verify", *SMALL, "--fusion", "none", "--table", "verification")
        self.assertEqual((row["compared_values"], row["ddr_write_bytes"]), ("2304", "6912"))

    def test_an_imported_workload_has_the_same_figures(self) -> None:
        self.cimsim("import", "small.yaml", "--batch", "2", "-o", "copy.yaml")
        self.assertEqual(self.row("--workload", "copy.yaml")["cycles"],
                         self.row(*SMALL, "--batch", "2")["cycles"])


class Inspection(ProgramTest):
    def test_a_bundled_network_is_found_from_any_folder(self) -> None:
        for name in ("resnet50", "resnet50.yaml"):
            row = self.row("inspect", "--workload", name)
            self.assertEqual((row["macs"], row["weight_elements"], row["output_shapes"]),
                             ("4089184256", "25502912", "1x1000"))

    def test_a_chip_in_a_sub_folder_is_found_by_its_bare_name(self) -> None:
        self.assertEqual(self.row("inspect", "--arch", "single_macro"),
                         self.row("inspect", "--arch", "reference/single_macro.yaml"))

    def test_an_operator_has_its_bytes_and_intensity(self) -> None:
        conv = self.rows("inspect", *SMALL, "--table", "ops")[0]
        self.assertEqual([conv[name] for name in ("input_bytes", "weight_bytes", "macs_per_byte")],
                         ["2304", "2304", "48"])
        self.assertEqual(conv["bound"], "ddr")

    def test_the_peak_follows_the_precision(self) -> None:
        self.assertEqual(self.row("inspect")["peak_tops"], "8.192")
        self.assertEqual(self.row("inspect", "--weight-bits", "4")["peak_tops"], "16.384")
        self.assertEqual(self.row("inspect", "--set", "sram.size=6GiB")["sram_bytes"], "6442450944")

    def test_list_names_what_is_bundled(self) -> None:
        listed = {(row["kind"], row["name"]) for row in self.rows("list")}
        self.assertLessEqual(
            {("workload", "resnet50"), ("chip", "edge"), ("ddr.preset", "hbm2")}, listed)

    def test_help_and_version(self) -> None:
        self.assertIn("compare", self.cimsim("--help").stdout)
        self.assertIn("--seed", self.cimsim("verify", "--help").stdout)
        self.assertEqual(self.cimsim("--version").stdout.split(),
                         ["cimsim", self.row("inspect")["cimsim_version"]])

    def test_the_manual_has_the_current_columns(self) -> None:
        subprocess.run([sys.executable, ROOT / "scripts/document-columns", "--check"], check=True)


class Errors(ProgramTest):
    def test_bad_options_get_one_line(self) -> None:
        self.assert_refused([], "nothing to do")
        for words, message in (
                (["compar"], "did you mean compare?"),
                (["--worklod", "x"], "did you mean --workload?"),
                (["--workload", "resnet5"], "did you mean resnet50?"),
                (["--workload"], "--workload needs one value"),
                (["--batch", "2"], "--workload is missing"),
                ([*SMALL, "--fusion", "niave"], "did you mean naive?"),
                ([*SMALL, "--batch", "0"], "--batch must be at least 1"),
                ([*SMALL, "--batch", "1", "--batch", "2"], "--batch is given twice"),
                ([*SMALL, "--fps", "nan"], "--fps must be a number"),
                ([*SMALL, "--sram-share", "80"], "at most 1"),
                ([*SMALL, "--input", "x=1x0"], "positive sizes"),
                ([*SMALL, "--param", "siz=3"], "siz"),
                ([*SMALL, "--table", "group"], "did you mean groups?"),
                ([*SMALL, "--max-commands", "2"], "--max-commands"),
                ([*SMALL, "--mapping", "m.yaml", "--fusion", "none"], "keep one"),
                (["inspect", "--batch", "2"], "add --workload"),
                (["import", "small.yaml", "-o", "./small.yaml"], "would overwrite")):
            self.assert_refused(words, message)

    def test_bad_files_are_named_with_their_line(self) -> None:
        self.write("chip.yaml", "extends: edge\nmacro:\n  adc_bit: 4\n")
        self.assert_refused([*SMALL, "--arch", "chip.yaml"], "chip.yaml:3: macro.adc_bit is not")
        self.assert_refused([*SMALL, "--set", "sram.size=512"], "sram.size")
        self.write("net.yaml", SMALL_NETWORK.replace("pad: 1", "stride: 0"))
        self.assert_refused(["--workload", "net.yaml"], "net.yaml:7")

    def test_an_unmappable_network_names_its_operator(self) -> None:
        self.write("net.yaml", "inputs: [{name: x, shape: [1, 1, 500000]}]\n"
                               "ops: [{name: wide, type: softmax}]\n")
        self.assert_refused(["--workload", "net.yaml"], "wide", status=3)
