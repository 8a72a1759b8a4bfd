"""A sweep through a real Slurm, started here in a network namespace of its own."""

import ctypes
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from program import ProgramTest, skip

CLONE_NEWNET = 0x40000000
CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={state}/munge.socket
StateSaveLocation={state}
SlurmdSpoolDir={state}/spool
SlurmctldPidFile={state}/slurmctld.pid
SlurmdPidFile={state}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=3
NodeName={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES
"""


def output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def wait_until(what: str, happened: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 300
    while not happened():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.2)


class Slurm(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.isolate()
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.addCleanup(scratch.cleanup)
        state = Path(scratch.name)
        (state / "spool").mkdir()
        (state / "munge.key").write_bytes(os.urandom(128))
        (state / "munge.key").chmod(0o600)
        (state / "slurm.conf").write_text(
            CONFIGURATION.format(host=socket.gethostname().split(".")[0], state=state))
        os.environ["SLURM_CONF"] = str(state / "slurm.conf")
        self.serve("munged", "--foreground", "--force", f"--socket={state}/munge.socket",
                   *(f"--{kind}-file={state}/munge.{kind}" for kind in ("key", "pid", "seed")))
        wait_until("munged listens", (state / "munge.socket").exists)
        self.serve("slurmctld", "-D")
        self.serve("slurmd", "-D")
        wait_until("the node is idle", lambda: output("sinfo", "-h", "-o", "%t") == "idle")

    def isolate(self) -> None:
        """Moves this process, and so all that it starts, off the machine's network."""
        obstacle = None
        if not all(map(shutil.which, ("munged", "slurmctld", "slurmd", "sbatch", "ip"))):
            obstacle = "Slurm is not installed"
        elif os.geteuid() != 0 or ctypes.CDLL(None).unshare(CLONE_NEWNET) != 0:
            obstacle = "a network namespace needs root's privileges"
        if obstacle:
            self.assertNotIn("CIMSIM_REQUIRE_SLURM", os.environ, obstacle)
            skip(f"no sweep through Slurm: {obstacle}")
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        # With only 127.0.0.1, getaddrinfo finds no configured address.
        subprocess.run(["ip", "address", "add", "127.0.0.2/8", "dev", "lo"], check=True)

    def serve(self, *command: str) -> None:
        daemon = subprocess.Popen(command)
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.terminate)

    def drain(self) -> None:
        wait_until("the queue is empty", lambda: output("squeue", "-h") == "")

    def test_an_array_and_its_merge_give_the_local_file(self) -> None:
        sweep = ("sweep", "--workload", "small.yaml", "--label", "it's $HOME", "--groups",
                 "--vary", "batch=1..7", "--require", "batch > 1")
        self.cimsim(*sweep, "--out", "local")
        on_cluster = (*sweep, "--out", "100% remote")
        self.cimsim(*on_cluster, "--shard", "1/3")

        submission = (*on_cluster, "--slurm", "--sbatch=--hold", "--sbatch=--time=7",
                      "--sbatch=--array=0-9%1", "--sbatch=--quiet")
        self.assertIn("shards 0,2 of 3", self.cimsim(*submission).stdout)
        self.assertEqual(set(output("squeue", "-h", "-o", "%l").split()), {"7:00"})
        for name, value in (("ARRAY", "1"), ("STATES", "R"), ("USERS", "nobody"),
                            ("NAMES", "other"), ("PARTITION", "other")):
            again = self.cimsim(*submission, env=os.environ | {f"SQUEUE_{name}": value})
            self.assertIn("nothing was submitted", again.stdout)

        array, merge = sorted(output("squeue", "-h", "-o", "%F").split(), key=int)
        self.assertCountEqual(output("squeue", "-h", "-o", "%i").split(),
                              [f"{array}_[0,2%1]", merge])
        subprocess.run(["scancel", f"{array}_2"], check=True)
        subprocess.run(["scontrol", "release", f"{array}_0,{merge}"], check=True)
        self.drain()
        self.assertFalse((self.folder / "100% remote/sweep.csv").exists())

        self.assertIn("shards 2 of 3", self.cimsim(*on_cluster, "--slurm").stdout)
        self.drain()
        for name in ("sweep.csv", "sweep_groups.csv", "best.yaml"):
            self.assertEqual(self.read(f"100% remote/{name}"), self.read(f"local/{name}"))
