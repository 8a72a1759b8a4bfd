"""What the commands return. It is all in memory, and can be pickled."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .tables import Row, Table

if TYPE_CHECKING:
    import pandas


@dataclass(repr=False)
class Report:
    """A command's tables, each of which is also an attribute, as in `result.groups`."""

    tables: dict[str, Table]
    #: What the command shows a person.
    text: str
    notes: list[str]
    warnings: list[str]
    #: The bytes of report.json, arch.yaml and mapping.yaml, for `diff`.
    files: dict[str, bytes] = field(default_factory=dict)

    def __getattr__(self, name: str) -> Table:
        tables: dict[str, Table] = vars(self).get("tables", {})
        if name not in tables:
            raise AttributeError(f"there is no table {name!r}, only {', '.join(tables)}")
        return tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        return self.text.rstrip("\n")


class Result(Report):
    """Of a command whose summary is one row."""

    @property
    def summary(self) -> Row:
        return self.tables["summary"][0]


class Results(Report):
    """Of a command whose summary has many rows."""

    @property
    def summary(self) -> Table:
        return self.tables["summary"]

    def to_pandas(self) -> "pandas.DataFrame":
        """The summary."""
        return self.summary.to_pandas()


@dataclass(repr=False)
class SweepResults(Results):
    """The summary has a row for each point."""

    #: The best feasible point, if there is one.
    best: Row | None = None
