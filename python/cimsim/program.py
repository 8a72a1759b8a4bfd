"""Finds the program, runs it, and reads its messages."""

import logging
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import CrashError, Error, InputError, ProgramNotFoundError, UnmappableError

_LOG = logging.getLogger("cimsim")
_ERRORS = {2: InputError, 3: UnmappableError}


def find_program() -> Path:
    """The program that $CIMSIM names, else the one installed with this package, else on PATH."""
    named = os.environ.get("CIMSIM")
    if named:
        found = shutil.which(os.path.expanduser(named))
        problem = f"$CIMSIM is {named!r}, which is no program"
    else:
        # This file is PREFIX/lib/PYTHON/PACKAGES/cimsim/program.py.
        beside = [str(prefix / "bin") for prefix in Path(__file__).resolve().parents[4:5]]
        found = shutil.which("cimsim", path=os.pathsep.join([*beside, *os.get_exec_path()]))
        problem = "the program cimsim is not on PATH; install it, or name it in $CIMSIM"
    if found is None:
        raise ProgramNotFoundError(problem)
    return Path(found).absolute()


@dataclass(frozen=True)
class Outcome:
    status: int
    output: str
    messages: list[str]

    def told(self, kind: str) -> list[str]:
        """The messages of one kind, such as "note"."""
        return [line.partition(": ")[2] for line in self.messages if line.startswith(f"{kind}: ")]

    def raise_failure(self) -> None:
        if self.status == 0:
            return
        said = "\n".join(self.told("cimsim") or self.messages)
        if self.status < 0:
            raise CrashError(f"cimsim died: {signal.strsignal(-self.status)}\n{said}".strip())
        raise _ERRORS.get(self.status, Error)(said or f"cimsim ended with status {self.status}")


def execute(words: Sequence[str], scratch: Path) -> Outcome:
    """What it prints names a file in `scratch` after the argument that it was written from."""
    scratch_file = re.compile(re.escape(f"{scratch}/") + r"\d+/([\w-]+)(\.\w+(:\d+)*)?")
    messages = []
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output, \
            subprocess.Popen([find_program(), *words], stdin=subprocess.DEVNULL, stdout=output,
                             stderr=subprocess.PIPE, encoding="utf-8", errors="replace") as process:
        try:
            for line in process.stderr or ():
                messages.append(scratch_file.sub(r"<\1>", line.rstrip("\n")))
                _LOG.info("%s", messages[-1])
            status = process.wait()
        except BaseException:
            # A notebook interrupts only Python. A sweep's workers end with their parent.
            process.kill()
            process.wait()
            raise
        output.seek(0)
        return Outcome(status, scratch_file.sub(r"<\1>", output.read()), messages)
