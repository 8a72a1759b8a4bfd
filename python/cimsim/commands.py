"""A function for each command of the program."""

import csv
import json
import os
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeAlias, TypeVar

from .errors import CimsimWarning, InputError
from .input_files import InputFiles
from .options import option_words
from .program import Outcome, execute
from .results import Report, Result, Results, SweepResults
from .sweep_results import read_sweep
from .tables import Table


class TorchModule(Protocol):
    def modules(self) -> Iterator[Any]: ...


#: A bundled name, or a path.
Name: TypeAlias = str | os.PathLike[str]
#: That, or what the file would hold.
Document: TypeAlias = Name | Mapping[str, Any]
#: A module needs the keyword `example`: a tensor, or a tuple of its arguments.
Workload: TypeAlias = Document | TorchModule

_Kind = TypeVar("_Kind", bound=Report)


@contextmanager
def _input_files() -> Iterator[InputFiles]:
    with tempfile.TemporaryDirectory(prefix="cimsim-") as scratch:
        yield InputFiles(Path(scratch))


def _operand(name: Name) -> str:
    text = os.path.expanduser(name)
    return os.path.join(os.curdir, text) if text.startswith("-") else text


def _start(words: list[str], options: Mapping[str, Any], files: InputFiles) -> tuple[Outcome, Path]:
    """Runs a command, and gives the folder of its results too."""
    out = files.scratch / "out" if options.get("out") is None else options["out"]
    outcome = execute([*words, *option_words({**options, "out": out}, files)], files.scratch)
    return outcome, Path(os.path.expanduser(out))


def _columns(path: Path) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        return next(csv.reader(file))


def _report(kind: type[_Kind], words: list[str], options: Mapping[str, Any],
            files: InputFiles) -> _Kind:
    outcome, out = _start(words, options, files)
    outcome.raise_failure()
    report = (out / "report.json").read_text(encoding="utf-8")
    tables = {name: Table(rows, () if rows else _columns(out / f"{name}.csv"))
              for name, rows in json.loads(report).items()}
    kept = {path.name: path.read_bytes() for path in (out / "arch.yaml", out / "mapping.yaml")
            if path.is_file()}
    return kind(tables, outcome.output, outcome.told("note"), outcome.told("warning"),
                {"report.json": report.encode(), **kept})


def _on_network(kind: type[_Kind], command: str, workload: Workload | None, arch: Document | None,
                options: Mapping[str, Any]) -> _Kind:
    with _input_files() as files:
        return _report(kind, [command], {"workload": workload, "arch": arch, **options}, files)


def _warned(report: _Kind) -> _Kind:
    """For the public functions to call, so that a warning names their caller's line."""
    for message in report.warnings:
        warnings.warn(message, CimsimWarning, stacklevel=3)
    return report


def run(workload: Workload, arch: Document | None = None, **options: Any) -> Result:
    """Maps and simulates a network. Tables: summary, groups, ops, energy, area, cores."""
    return _warned(_on_network(Result, "run", workload, arch, options))


def compare(workload: Workload, arch: Document | None = None, **options: Any) -> Results:
    """Runs every fusion mode. Tables: those of `run` with the rows of all modes, and verdict."""
    return _warned(_on_network(Results, "compare", workload, arch, options))


def explain(workload: Workload, arch: Document | None = None, **options: Any) -> Report:
    """Says why each group moves the bytes that it does. Tables: diagnosis, remedies, budget."""
    return _warned(_on_network(Report, "explain", workload, arch, options))


def verify(workload: Workload, arch: Document | None = None, **options: Any) -> Result:
    """Also executes the program on numbers, and raises Error if they come out wrong."""
    return _warned(_on_network(Result, "verify", workload, arch, options))


def generate(workload: Workload, arch: Document | None = None, **options: Any) -> Result:
    """Reads `prompt` tokens and decodes `tokens` more. Tables: summary, phases, steps."""
    return _warned(_on_network(Result, "generate", workload, arch, options))


def accuracy(workload: Workload, arch: Document | None = None, **options: Any) -> Result:
    """Runs on the macros' arithmetic. `data`, `labels` and `calibration` may be arrays."""
    return _warned(_on_network(Result, "accuracy", workload, arch, options))


def inspect(workload: Workload | None = None, arch: Document | None = None,
            **options: Any) -> Result:
    """A network's figures or, without one, the chip's. Nothing is simulated."""
    return _warned(_on_network(Result, "inspect", workload, arch, options))


def scenario(scenario: Document, **options: Any) -> Result:
    """Runs several networks on one chip. A dict may hold dicts and modules in place of names."""
    with _input_files() as files:
        name = _operand(files.name_for("scenario", scenario))
        report = _report(Result, ["scenario", name], options, files)
    return _warned(report)


def sweep(workload: Workload | None = None, arch: Document | None = None, *,
          file: Name | None = None, **options: Any) -> SweepResults:
    """Runs every combination of `vary={key: values}`, or the sweep in `file`.

    A point that fails is a row and a warning. With `out`, finished points are kept for next time.
    """
    words = ["sweep", *([] if file is None else [_operand(file)]), "--format=json"]
    with _input_files() as files:
        report = read_sweep(*_start(words, {"workload": workload, "arch": arch, **options}, files))
    return _warned(report)


def _folder_of(letter: str, run: Report | Name, files: InputFiles) -> str:
    if isinstance(run, (str, os.PathLike)):
        return _operand(run)
    if not isinstance(run, Report) or isinstance(run, SweepResults):
        raise InputError(f"{letter} must be the result or the folder of one run, "
                         f"not {type(run).__name__}")
    folder = files.new_folder() / letter
    folder.mkdir()
    for name, content in run.files.items():
        (folder / name).write_bytes(content)
    return str(folder)


def diff(a: Report | Name, b: Report | Name, **options: Any) -> Results:
    """What differs between two results or `out` folders. Tables: summary, inputs, energy, ops..."""
    with _input_files() as files:
        folders = [_folder_of("a", a, files), _folder_of("b", b, files)]
        report = _report(Results, ["diff", *folders], options, files)
    return _warned(report)
