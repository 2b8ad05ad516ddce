"""Tables of ratings that have a column for each point of the scale, and count the votes in it."""

import re
from dataclasses import replace

import numpy as np

from antiphon.arrays import Floats
from antiphon.errors import InputError
from antiphon.formats.layout import Layout
from antiphon.formats.rating_tools import point_named
from antiphon.formats.tables import Table
from antiphon.phrases import listing

_COUNTED = re.compile(
    r"(?i)(?:(?:n|num|votes)[_.]|(?:counts?|freq)[_. ]?)(\d+)|(\d+)[_. ]?(?:counts?|votes|stars?)"
)
_BARE = re.compile(r"X?(\d+)(?:\.0)?")
"""R puts an X before a name that is a number."""
_FEWEST_POINTS, _MOST_POINTS = 3, 11


def as_counted_ratings(table: Table, layout: Layout, columns: list[str]) -> tuple[Table, Layout] | None:
    """With a row for each point and its count, if that is what these columns are."""
    named = [point_named(column) or _number(_COUNTED, column) for column in columns]
    points = [name or _number(_BARE, column) for name, column in zip(named, columns, strict=True)]
    values = sorted(int(point) for point in points if point)
    is_a_scale = _FEWEST_POINTS <= len(values) == len(points) <= _MOST_POINTS
    if not is_a_scale or (values[-1] >= _MOST_POINTS and not all(named)):
        return None
    cells = table.numbers(columns)
    if not all(named) and not _are_counts(table, columns, cells):
        return None
    counts = np.nan_to_num(cells)
    if not _COUNTED.fullmatch(columns[0]) and np.allclose(counts.sum(axis=1), 100, atol=1):
        raise InputError(
            f"{table.name}: each row of {listing(columns, 12)} sums to 100. Percentages cannot be used: "
            "give the numbers of votes. If these are numbers of votes, name the columns n_1, n_2 and so on."
        )
    count = f"{columns[0]} … {columns[-1]}"
    parts = [{"score": point, count: counts[:, at].astype(str)} for at, point in enumerate(points)]
    return table.stacked(table.frame.columns.drop(columns), parts), replace(
        layout, score="score", count=count
    )


def _number(pattern: re.Pattern[str], title: str) -> str | None:
    return found[found.lastindex or 0] if (found := pattern.fullmatch(title)) else None


def _are_counts(table: Table, columns: list[str], cells: Floats) -> bool:
    """Columns 1 to 5 may as well be five listeners, whose ratings do not sum alike and are seldom 0."""
    totals, has_zero = np.nansum(cells, axis=1), (cells == 0).any(axis=1)
    sum_alike = len(totals) > 1 and np.ptp(totals) == 0
    if sum_alike and len(totals) > 2 and has_zero.any():
        return True
    if sum_alike or has_zero.mean() > 0.5:
        raise InputError(
            f"{table.name}: if {listing(columns, 12)} count the votes for each rating, name them n_1, n_2 "
            f"and so on. If they hold ratings, add --score {','.join(columns)}."
        )
    return False
