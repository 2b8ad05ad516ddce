"""The one reader of users' tables: CSV, TSV or xlsx, as Excel, R, Windows and people save them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.arrays import Floats
from antiphon.errors import InputError, LimitError
from antiphon.formats.cells import (
    FAILED_FORMULA,
    MISSING,
    NO,
    YES,
    missing_codes,
    name_key,
    number_readings,
    odd_codes,
)
from antiphon.formats.grids import text_rows, workbook_rows
from antiphon.formats.headers import choose_sheet, framed
from antiphon.formats.layout import Columns, parts
from antiphon.formats.text import decoded
from antiphon.phrases import listing, quoted

_JSON = re.compile(r'\s*+\[?\s*+\{\s*+"[^"]*+"\s*+:')


@dataclass(frozen=True)
class Upload:
    """A file that arrived as bytes."""

    name: str
    data: bytes


Source = Path | Upload


@dataclass(frozen=True)
class Table:
    name: str
    frame: pd.DataFrame
    """Text only, with "" for an empty cell, indexed by line number. An unnamed first column is named ""."""
    separator: str = ""
    notes: tuple[str, ...] = ()
    questions: Mapping[str, str] = field(default_factory=dict)
    """The text that Qualtrics puts under each column's name."""
    rows_per_line: int = 1
    """Where each line was made into several rows, the index counts those."""

    def find(self, *names: str) -> str | None:
        """The first of these columns that the table has, whatever its case, spaces and punctuation."""
        keys = {column: name_key(column) for column in self.frame.columns}
        for name in names:
            if name in keys:
                return name
            found = [column for column, key in keys.items() if key and key == name_key(name)]
            if len(found) > 1:
                raise InputError(f"{self.name}: the columns {listing(found)} could each be {name!r}.")
            if found:
                return str(found[0])
        return None

    def require(self, name: str) -> str:
        column = self.find(name)
        if column is None:
            raise InputError(f"{self.name} has no column {name!r}. It has {listing(self.frame.columns, 12)}.")
        return column

    def error(self, line: int, text: str) -> InputError:
        return InputError(f"{self.name}, line {line // self.rows_per_line}: {text}")

    def filled(self, column: str) -> pd.Series:
        """A column in which no cell may be empty."""
        cells = self.frame[column]
        if (empty := cells.isin(["", "#N/A"])).any():
            state = cells[empty].iloc[0] or "empty"
            raise self.error(empty.idxmax(), f"{quoted(column or 'the first column')} is {state}.")
        self.refuse_failed_formulas(column)
        return cells

    def refuse_failed_formulas(self, column: str) -> None:
        cells = self.frame[column]
        if failed := next(filter(FAILED_FORMULA.fullmatch, cells.unique()), None):
            raise self.error(
                (cells == failed).idxmax(),
                f"{quoted(failed)} in column {quoted(column)} is a spreadsheet's error. Mend or empty it.",
            )

    def spanning(self, columns: Columns) -> list[str]:
        """The column of this name, or else the several that the name joins."""
        whole = isinstance(columns, str) and (columns in self.frame or len(parts(columns)) == 1)
        return [self.require(name) for name in ([str(columns)] if whole else parts(columns))]

    def names(self, columns: Sequence[str]) -> pd.Series:
        """The cells of several columns as one name, such as opus_32. Only the first must be filled."""
        names = self.filled(columns[0])
        for column in columns[1:]:
            self.refuse_failed_formulas(column)
            names = names.where(self.frame[column] == "", names + "_" + self.frame[column])
        return names

    def flags(self, column: str, also_yes: Iterable[str] = ()) -> pd.Series:
        """A column of yes and no. An empty cell is no."""
        cells, yes = self.frame[column].str.lower(), YES.union(also_yes)
        if (odd := ~cells.isin(yes | NO | MISSING)).any():
            raise self.error(odd.idxmax(), f"{quoted(column)} must be TRUE or FALSE.")
        return cells.isin(yes)

    def without(self, rows: pd.Series, what: str) -> "Table":
        """Set these rows aside, with a note."""
        if not rows.any():
            return self
        if rows.all():
            raise InputError(f"{self.name}: nothing is left to read. {what} are all that it has.")
        note = f"{what} were set aside: {rows.sum():,}."
        return replace(self, frame=self.frame[~rows], notes=(*self.notes, note))

    def stacked(self, kept: Iterable[str], parts: Sequence[Mapping[str, Any]]) -> "Table":
        """Each line as a row for each of `parts`, with that part's columns and the `kept` ones."""
        shared, places = self.frame[list(kept)], self.frame.index * len(parts)
        frame = pd.concat(shared.assign(**part).set_axis(places + at) for at, part in enumerate(parts))
        return replace(self, frame=frame.sort_index().astype(object), rows_per_line=len(parts))

    def numbers(self, columns: Sequence[str]) -> Floats:
        """These columns as finite numbers, (rows, columns), with NaN where a cell is empty or NA."""
        cells = self.frame[list(columns)].to_numpy(dtype=object)
        values = np.empty(cells.shape)
        awkward = []
        for index in range(len(columns)):
            try:
                values[:, index] = cells[:, index].astype(float)
            except ValueError:
                awkward.append(index)
        if self._decimal_marks == {","} or any("," in cell for index in awkward for cell in cells[:, index]):
            awkward = list(range(len(columns)))  # 1.234 may now be over a thousand
        if awkward:
            values[:, awkward] = self._spelled_numbers(cells[:, awkward], [columns[i] for i in awkward])
        if np.isinf(values).any():
            row, index = np.argwhere(np.isinf(values))[0]
            problem = (
                f"{quoted(cells[row, index])} in column {quoted(columns[index])} is not a finite number."
            )
            raise self.error(self.frame.index[row], problem)
        return values

    def answers(self, columns: Sequence[str], notes: list[str], ends: Sequence[float] = ()) -> Floats:
        """As `numbers`, for answers on one scale: a code such as -99 is missing too, if not within `ends`."""
        values = self.numbers(columns)

        def is_off(code: int) -> bool:
            return not (ends and min(ends) <= code <= max(ends))

        for code, is_sure in missing_codes(values).items():
            if not is_off(code):
                continue
            coded = values == code
            if is_sure:
                values[coded] = np.nan
                notes.append(
                    f"{self.name}: {code} lies off the scale of {listing(columns, 3)}, "
                    f"and was read as a missing answer: {coded.sum():,}."
                )
            elif (bare := np.argwhere(self.frame[list(columns)].to_numpy() == str(code))).size:
                raise self.error(
                    self.frame.index[bare[0, 0]],
                    f"{code} is the only negative number in column {quoted(columns[bare[0, 1]])}. If it "
                    f"stands for no answer, empty those cells. If it is an answer, write {code}.0 as text.",
                )
        notes += (
            f"{self.name}: {code} in {listing(columns, 3)} was counted as an answer. "
            "If it stands for none, empty those cells."
            for code in filter(is_off, odd_codes(values))
        )
        return values

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that the table's first cells leave no doubt about, in whichever column."""
        corner = set(self.frame.iloc[:50, :50].to_numpy(dtype=object).flat)
        return _sure_marks(number_readings(cell) for cell in corner if "," in cell or "." in cell)

    def _spelled_numbers(self, cells: np.ndarray, columns: Sequence[str]) -> Floats:
        codes, texts = pd.factorize(cells.ravel())
        readings = [number_readings(text) for text in texts]
        marks = _sure_marks(readings) or self._decimal_marks
        if marks != {","} and not any("," in text for text in texts):
            marks = {"."}
        elif not marks and self.separator == ";":
            marks = {","}
        values = np.full(len(texts), np.nan)
        for code, (text, reading) in enumerate(zip(texts, readings, strict=True)):
            candidates = set(reading.values())
            if len(candidates) == 1:
                values[code] = candidates.pop()
            elif candidates and len(marks) == 1:
                values[code] = reading[next(iter(marks))]
            elif text.lower() not in MISSING:
                row, index = divmod(int(np.argmax(codes == code)), len(columns))
                self.refuse_failed_formulas(columns[index])
                problem = "is not a number."
                if candidates:
                    problem = f"could be {reading['.']:g} or {reading[',']:g}. Write it as one of these."
                where = f"{quoted(text)} in column {quoted(columns[index])}"
                raise self.error(self.frame.index[row], f"{where} {problem}")
        spelled: Floats = values[codes].reshape(cells.shape)
        return spelled

    def holds_durations(self, column: str) -> bool:
        """As pandas writes them, and so openSMILE's Python package: `0 days 00:00:01.5`."""
        return bool(self.frame[column].str.match(r"\d+ days\b").all())

    def numeric_share(self, column: str) -> float:
        """How many of a column's first filled cells are numbers, from 0 to 1. NaN if none is filled.

        A failed formula counts, so that it is reported and does not turn its column into text.
        """
        cells = list(
            islice((cell for cell in self.frame[column].to_numpy() if cell.lower() not in MISSING), 30)
        )
        numbers = sum(bool(number_readings(cell) or FAILED_FORMULA.fullmatch(cell)) for cell in cells)
        return numbers / len(cells) if cells else math.nan


def _sure_marks(readings: Iterable[dict[str, float]]) -> set[str]:
    return {mark for reading in readings if len(reading) == 1 for mark in reading}


def read_table(source: Source, *, expect: Iterable[str] = (), sheet: str | None = None) -> Table:
    """Read a table. Column names in `expect` help to find the header, and the sheet of a workbook."""
    name, data = source.name, contents_of(source)
    expected = {name_key(column) for column in expect} - {""}
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or password-protected Excel file. Save it as xlsx or CSV.")
    notes: list[str] = []
    if data.startswith(b"PK\x03\x04"):
        with workbook_rows(data, name) as sheets:
            frame, questions = framed(choose_sheet(sheets, sheet, expected, name, notes), expected, name)
            return Table(name, frame, notes=tuple(notes), questions=questions)
    if _JSON.match(text := decoded(data, name, notes)):
        raise InputError(f"{name} is JSON, not a table. Save it as CSV, with a row for each record.")
    rows, separator = text_rows(text, name)
    frame, questions = framed(rows, expected, name)
    return Table(name, frame, separator, tuple(notes), questions)


def contents_of(source: Source) -> bytes:
    if isinstance(source, Path) and source.is_dir():
        raise InputError(f"{source} is a folder. Name a CSV, TSV or xlsx file.")
    try:
        size = len(source.data) if isinstance(source, Upload) else source.stat().st_size
        if size > limits.TABLE_BYTES:
            raise LimitError(f"{source.name} is over the limit of {limits.TABLE_BYTES // limits.MIB} MiB.")
        return source.data if isinstance(source, Upload) else source.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from None
