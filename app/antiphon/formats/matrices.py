"""Recognising a matrix of wins."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from antiphon.formats.cells import name_key, words
from antiphon.formats.tables import Table

_SUMMARIES = {"all", "sum", "total", "wins", "n", "score", "rank"}
_NONE, _COUNT = re.compile(r"0|0\.0|NA|"), re.compile(r"\d+(\.0)?|NA|")
_ORDERS: tuple[Callable[[str], str], ...] = (str, str.casefold, lambda number: number.zfill(9))


class Matrix(NamedTuple):
    names: str
    """The column that names the rows."""
    columns: dict[str, str]
    """The excerpt of each column of counts."""

    @property
    def rows_lose(self) -> bool:
        """By its corner, which may be `loser` or `loser \\ winner`."""
        return words(self.names)[:1] in (("loser",), ("losers",), ("lost",), ("rejected",))


def matrix_in(table: Table, candidates: Iterable[str]) -> Matrix | None:
    """If the table is a matrix, or a stack of them, with its rows' names in one of these columns."""
    headers = {name_key(title): title for title in table.frame.columns}

    def title_of(name: str) -> str | None:
        # R turns a header such as 1 into X1, which is the one change looked for here.
        return name if name in table.frame else headers.get(name_key(name), headers.get(name_key(f"x{name}")))

    # Beside the first, a column named by a number counts something, perhaps the votes for that rating.
    for column in (c for c in candidates if not c.isdigit() or c == table.frame.columns[0]):
        names = table.frame[column].unique()
        losers = {title: name for name in names if (title := title_of(name)) not in (None, column)}
        if len(losers) == len(names) > 1:
            return Matrix(column, _cross_tabulated(table) | losers)
    first, counted = table.frame.columns[0], _cross_tabulated(table)
    return Matrix(first, counted) if counted else None


def _cross_tabulated(table: Table) -> dict[str, str]:
    """R and pandas sort the names. What never won gets no row, and what never lost no column."""
    first, *rest = table.frame.columns
    if name_key(first) not in ("", "winner", "loser") or not table.frame[first].is_unique:
        return {}
    counts = table.frame.set_index(first)[[title for title in rest if name_key(title) not in _SUMMARIES]]
    titles, both = list(counts.columns), counts.index.intersection(counts.columns)
    is_sorted = any(titles == sorted(titles, key=key) for key in _ORDERS)
    if (
        not is_sorted
        or 2 * len(both) < max(counts.shape)
        or not all(_NONE.fullmatch(counts[n][n]) for n in both)
    ):
        return {}
    return {title: title for title in titles} if counts.map(_COUNT.fullmatch).all(axis=None) else {}
