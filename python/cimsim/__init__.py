"""Runs cimsim, the simulator of compute-in-memory accelerators, and returns its tables.

    result = cimsim.run("resnet50", arch="edge", set={"sram.size": "1 MiB"})
    result.summary["latency_ms"]
    result.groups.to_pandas()

Each function starts the program in a process of its own. A keyword is an option of the command of
the same name, with `_` for `-`.
"""

from .commands import (accuracy, compare, diff, explain, generate, inspect, run, scenario, sweep,
                       verify)
from .errors import (CimsimWarning, CrashError, Error, InputError, ProgramNotFoundError,
                     UnmappableError)
from .program import find_program
from .results import Report, Result, Results, SweepResults
from .tables import Row, Table

__version__ = "0.2.0"

__all__ = ["CimsimWarning", "CrashError", "Error", "InputError", "ProgramNotFoundError", "Report",
           "Result", "Results", "Row", "SweepResults", "Table", "UnmappableError", "accuracy",
           "compare", "diff", "explain", "find_program", "generate", "inspect", "run", "scenario",
           "sweep", "verify"]
