"""Reading excerpts' details: any columns, and perhaps where in its recording each excerpt starts."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from antiphon.errors import InputError
from antiphon.formats.cells import MISSING, words
from antiphon.formats.identifiers import ITEM_COLUMNS, categories, row_names
from antiphon.formats.tables import Source, Table, read_table
from antiphon.phrases import listing, quoted

_START_WORDS = {"start", "starts", "starttime", "offset", "onset", "begin", "starting", "beginning"}
_FILLER_WORDS = {"of", "the", "in", "at", "time", "segment", "excerpt", "clip", "h", "hh", "m", "mm", "ss"}
_FILLER_WORDS |= {"position", "pos", "point"}
_SECONDS_PER_UNIT = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 0.001),
    **dict.fromkeys(("min", "mins", "minutes"), 60.0),
}
_FRACTION = re.compile(r"(?i)(?<=ss)\.(ms|msec)\b")
"""Of a second, as in ELAN's `Begin Time - ss.msec`, where it is not the unit."""
_CLOCK = re.compile(r"(?:0 days )?(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]\d(?:[.,]\d+)?)")
_MINUTES_POINT_SECONDS = re.compile(r"(\d+)(?:[.,]([0-5]\d?))?")


@dataclass(frozen=True)
class Details:
    columns: pd.DataFrame
    """Text, indexed by excerpt: every column but the id and the start."""
    starts: dict[str, float]
    """In seconds, for the excerpts that have one."""
    notes: tuple[str, ...] = ()
    separator: str = ""
    """The file's, which may tell what 1,234 is."""


def read_details(source: Source, items: Collection[str] = (), *, to_cut: bool = True) -> Details:
    """Read details. Given the known `items`, rows about anything else are left out and noted.

    Unless they are `to_cut` audio by, a column such as `onset` is a detail like any other.
    """
    table = read_table(source, expect=[*ITEM_COLUMNS, "start", "title", "artist", "details", "excerpts"])
    id_column, names = row_names(table, ITEM_COLUMNS, items)
    start_column = _start_column(table) if to_cut else None
    seconds = np.full(len(names), np.nan) if start_column is None else _seconds(table, start_column)
    wanted = names.isin(list(items)) if items else np.ones(len(names), bool)
    if not wanted.any():
        raise InputError(
            f"{table.name} names none of the excerpts. It has {listing(names, 3)} in column "
            f"{quoted(id_column)}; the excerpts are {listing(items, 3)}."
        )
    notes = [] if wanted.all() else [f"{table.name}: no excerpt is named {listing(names[~wanted])}."]
    if to_cut and not start_column and (unused := [c for c in table.frame if _START_WORDS & {*words(c)}]):
        notes.append(
            f"{table.name}: no excerpt is cut by {listing(unused)}. To start there, name the column start."
        )
    others = [column for column in table.frame.columns if column not in (id_column, start_column, "")]
    for column in others:
        if table.numeric_share(column) > 0.5:
            table.refuse_failed_formulas(column)
    timed = wanted & ~np.isnan(seconds)
    return Details(
        columns=table.frame[others].set_axis(names.rename("item"))[wanted],
        starts=dict(zip(names[timed], seconds[timed].tolist(), strict=True)),
        notes=(*table.notes, *notes),
        separator=table.separator,
    )


def typed_details(columns: pd.DataFrame, separator: str = "") -> pd.DataFrame:
    """For analysis: a column of nothing but numbers becomes numeric, and the rest are spelt alike."""
    table = Table("The details", columns.fillna("").astype(object).reset_index(drop=True), separator)

    def typed(name: str) -> object:
        if table.numeric_share(name) == 1:
            with suppress(InputError):  # A stray word matters only once the column is tested.
                return table.numbers([name])[:, 0]
        return categories(table.frame[name]).to_numpy()

    return pd.DataFrame({name: typed(name) for name in columns}, columns.index)


def read_shared_details(table: Source, items: Collection[str], sources: Mapping[str, str]) -> Details:
    """Details in which a row may name a source, and is then about all its versions. `sources` is by item."""
    details = read_details(table, [*items, *set(sources.values()).difference(items)])
    named = set(details.columns.index)
    row_of = {item: sources[item] if sources.get(item) in named else item for item in items}
    row_of = {item: row for item, row in row_of.items() if row in named}
    columns = details.columns.loc[list(row_of.values())].set_axis(pd.Index(list(row_of), name="item"))
    starts = {item: details.starts[row] for item, row in row_of.items() if row in details.starts}
    return Details(columns, starts, details.notes)


def _start_column(table: Table) -> str | None:
    found = [
        str(title)
        for title in table.frame.columns
        if (rest := set(words(title)) - _FILLER_WORDS - set(_SECONDS_PER_UNIT)) and rest <= _START_WORDS
    ]
    if len(found) > 1:
        raise InputError(f"{table.name}: the columns {listing(found)} could each be the start. Keep one.")
    return found[0] if found else None


def _seconds(table: Table, column: str) -> np.ndarray:
    """Starts in seconds, as m:ss or h:mm:ss, or in the unit that the column's name gives."""
    cells = table.frame[column].str.replace(r"(?i)\s*(s|secs?|seconds)$", "", regex=True)
    is_typed_with_points = cells.str.fullmatch(r"\d+[.,]\d\d").any() and not cells.str.contains(":").any()
    parted = re.search(r"(?i)(?:min|m)([.:])(?:sec|ss)(?!\.m)", column)
    pointed = parted and (parted[1] == "." or is_typed_with_points)
    in_seconds = (cells != table.frame[column]).to_numpy()
    timed = np.full(len(cells), np.nan)
    for row, (line, cell) in enumerate(cells.items()):
        if clock := _CLOCK.fullmatch(cell):
            timed[row] = 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3].replace(",", "."))
        elif pointed and (clock := _MINUTES_POINT_SECONDS.fullmatch(cell)):
            # A spreadsheet drops the last zero of 2.10.
            timed[row] = 60 * int(clock[1]) + int((clock[2] or "").ljust(2, "0"))
        elif (pointed or ":" in cell) and cell.lower() not in MISSING:
            raise table.error(line, f"the start {quoted(cell)} is not a time such as 1:30.")
    untimed = table.frame.assign(**{column: cells.where(np.isnan(timed), "")})
    plain = replace(table, frame=untimed).numbers([column])[:, 0]
    units = _SECONDS_PER_UNIT.keys() & words(_FRACTION.sub("", column))
    unit = min((_SECONDS_PER_UNIT[word] for word in units), default=1.0)
    seconds = np.where(np.isnan(timed), plain * np.where(in_seconds, 1.0, unit), timed)
    if (seconds < 0).any():
        raise table.error(cells.index[(seconds < 0).argmax()], "the start is negative.")
    return seconds
