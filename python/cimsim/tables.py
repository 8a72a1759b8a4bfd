"""Rows and tables, with the names and values of the program's JSON."""

import html
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, overload

if TYPE_CHECKING:
    import pandas

_ROWS_SHOWN = 30


class Row(dict[str, Any]):
    """A value for each column: a number, text, a truth value, or None for an empty cell."""

    def to_pandas(self) -> "pandas.DataFrame":
        """A frame of one row."""
        return Table([self]).to_pandas()


class Table:
    """`table[0]` is a row, and `table["latency_ms"]` a column. Iterating gives the rows."""

    def __init__(self, rows: Iterable[Mapping[str, Any]], columns: Iterable[str] = ()) -> None:
        self.rows = [Row(row) for row in rows]
        self.columns = list(self.rows[0] if self.rows else columns)

    @overload
    def __getitem__(self, key: int) -> Row: ...

    @overload
    def __getitem__(self, key: slice) -> "Table": ...

    @overload
    def __getitem__(self, key: str) -> list[Any]: ...

    def __getitem__(self, key: int | slice | str) -> "Row | Table | list[Any]":
        if isinstance(key, slice):
            return Table(self.rows[key], self.columns)
        if not isinstance(key, str):
            return self.rows[key]
        if key not in self.columns:
            raise KeyError(key)
        return [row[key] for row in self.rows]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.rows == other.rows

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows and {len(self.columns)} columns>"

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Iterable[object]) -> str:
            texts = ("" if cell is None else html.escape(str(cell)) for cell in cells)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

        shown = self.rows[:_ROWS_SHOWN]
        body = "".join(line("td", row.values()) for row in shown)
        return (f"<table><caption>{len(shown)} of {len(self)} rows</caption>"
                f"{line('th', self.columns)}{body}</table>")

    def to_pandas(self) -> "pandas.DataFrame":
        """Raises ImportError without pandas, which nothing else here needs."""
        import pandas

        return pandas.DataFrame(self.rows, columns=self.columns)
