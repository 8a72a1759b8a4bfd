"""Reads a sweep, whose rows come on standard output and not in report.json."""

import csv
import json
import re
from pathlib import Path
from typing import Any

from .program import Outcome
from .results import SweepResults
from .tables import Table

_TEXT_COLUMNS = ("run_id", "op_names", "tile")


def _cell(column: str, text: str) -> Any:
    if column not in _TEXT_COLUMNS and re.fullmatch(r"-?[\d.]+|true|false", text):
        return json.loads(text)
    # The quote keeps a spreadsheet from running the text.
    return re.sub(r"^'(?=[=+\-@])", "", text) or None


def _groups(path: Path) -> Table:
    with path.open(encoding="utf-8", newline="") as file:
        reader = csv.DictReader(file)
        return Table(({column: _cell(column, text) for column, text in row.items()}
                      for row in reader), reader.fieldnames or ())


def _warnings(outcome: Outcome, points: Table) -> list[str]:
    counted = [line.strip() for line in outcome.messages if re.match(r"  \d+ like point ", line)]
    failed = sum(row["status"] == "failed" for row in points)
    return [*outcome.told("warning"), *counted,
            *(f"{failed} of {len(points)} points failed, the first because {message}"
              for message in outcome.told("first failure"))]


def read_sweep(outcome: Outcome, out: Path) -> SweepResults:
    if not outcome.told("first failure"):
        outcome.raise_failure()
    points = Table(json.loads(outcome.output))
    tables = {"summary": points}
    if (out / "sweep_groups.csv").exists():
        tables["groups"] = _groups(out / "sweep_groups.csv")
    text = (f"{len(points)} points: {sum(points['feasible'])} feasible, "
            f"{sum(points['pareto'])} on the front")
    results = SweepResults(tables, text, outcome.told("note"), _warnings(outcome, points))
    if (out / "best.yaml").exists():
        # It begins "# Point 7 of sweep.csv".
        results.best = points[int((out / "best.yaml").read_text(encoding="utf-8").split()[2])]
    return results
