"""What a sweep asks of Slurm, with stand-ins that keep to the manual pages of its commands."""

import json
import os
import sys
from typing import Any

from program import ProgramTest, Result

SWEEP = ("sweep", "--workload", "small.yaml", "--vary", "batch=1..6", "--slurm")
# Of several clusters, it takes the last. Only the cluster that took a job lists it.
STAND_IN = """\
import argparse, json, os, sys
name = os.path.basename(sys.argv[0])
parser = argparse.ArgumentParser()
parser.add_argument("-M", "--clusters", default=os.environ.get("SLURM_CLUSTERS"))
if name == "sbatch":
    parser.set_defaults(clusters=os.environ.get("SBATCH_CLUSTERS", parser.get_default("clusters")))
    parser.add_argument("-a", "--array", default=os.environ.get("SBATCH_ARRAY_INX"))
    parser.add_argument("-W", "--wait", action="store_true", default="SBATCH_WAIT" in os.environ)
    parser.add_argument("-Q", "--quiet", action="store_true")
    parser.add_argument("-H", "--hold", action="store_true")
    parser.add_argument("--dependency")
asked, _ = parser.parse_known_args()
cluster = (asked.clusters or "").split(",")[-1]
jobs = json.load(open("jobs.json"))
if name == "scontrol":
    assert "," not in (asked.clusters or "")
    print("MaxArraySize =", {"": 1001, "north": 4, "south": 5}[cluster])
elif name == "squeue":
    print(*(number for number, job in enumerate(jobs, 1) if job["cluster"] == cluster), sep="\\n")
else:
    json.dump([*jobs, {**vars(asked), "cluster": cluster}], open("jobs.json", "w"))
    if not asked.quiet:
        print(f"{len(jobs) + 1};{cluster}".rstrip(";"))
"""


class Submission(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("jobs.json", "[]")
        for name in ("sbatch", "squeue", "scontrol"):
            self.write(f"bin/{name}", f"#!{sys.executable}\n{STAND_IN}")
            (self.folder / "bin" / name).chmod(0o755)

    def submit(self, *options: str, status: int = 0, **variables: str) -> Result:
        path = f"{self.folder}/bin:{os.environ['PATH']}"
        return self.cimsim(*SWEEP, *(f"--sbatch={option}" for option in options), status=status,
                           env={"PATH": path, **variables})

    def jobs(self, key: str) -> list[Any]:
        return [job[key] for job in json.loads(self.read("jobs.json"))]

    def test_a_job_on_another_cluster_is_found_there_however_the_command_is_repeated(self) -> None:
        self.assertIn("as job 1 on south", self.submit("--clusters=south").stdout)
        for again in (self.submit("--clusters=south"), self.submit(),
                      self.submit(SLURM_CLUSTERS="north")):
            self.assertIn("Job 1 on south of this sweep is still in the queue", again.stdout)
        self.assertEqual(self.jobs("array"), ["0-4", None])

    def test_a_local_job_is_found_whatever_cluster_is_named_later(self) -> None:
        self.submit()
        self.assertIn("nothing was submitted", self.submit(SLURM_CLUSTERS="north").stdout)

    def test_the_array_fits_each_cluster_and_the_merge_follows_it(self) -> None:
        self.submit(SBATCH_CLUSTERS="north,south")
        self.assertEqual(self.jobs("array"), ["0-3", None])
        self.assertEqual(self.jobs("clusters"), ["north,south", "south"])
        self.assertEqual(self.jobs("dependency"), [None, "afterany:1"])

    def test_a_throttle_holds_for_the_array_and_the_merge_is_one_job(self) -> None:
        for options, variable in (("--array=0-99%2", ""), ("--arr=%2", ""), ("-a1-3%2", ""),
                                  ("-Ha%2", ""), ("--hold", "0-9%2"), ("--array=%2", "0-9%7")):
            variables = {"SBATCH_ARRAY_INX": variable} if variable else {}
            with self.subTest(options=options, variables=variables):
                self.write("jobs.json", "[]")
                self.submit(options, status=0, **variables)
                self.assertEqual(self.jobs("array"), ["0-5%2", None])

    def test_indices_that_are_passed_over_get_a_note(self) -> None:
        self.assertIn("not '0-99'; --shards", self.submit("--array=0-99").stderr)

    def test_quiet_loses_no_merge(self) -> None:
        for option in ("--quiet", "--qui", "-Q", "-QH"):
            with self.subTest(option):
                self.write("jobs.json", "[]")
                self.submit(option)
                self.assertEqual(self.jobs("dependency"), [None, "afterany:1"])
                self.assertEqual(self.jobs("hold"), [option == "-QH"] * 2)

    def test_only_the_merge_is_waited_for_so_that_it_is_queued_at_once(self) -> None:
        self.submit("--wait")
        self.assertEqual(self.jobs("wait"), [False, True])

    def test_an_option_without_its_value_submits_nothing(self) -> None:
        self.assertIn("needs its value in the same word", self.submit("-M", status=2).stderr)
        self.assertEqual(self.jobs("array"), [])
