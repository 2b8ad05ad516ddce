"""A file's bytes as numbered rows of text, before anything is known about its header."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from antiphon import limits
from antiphon.errors import InputError, LimitError
from antiphon.formats.spreadsheets import unguard

Row = tuple[int, list[str]]
"""A line number and that line's cells."""

_SEPARATORS = "\t;,|"
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[ \t;,]*(?=[\r\n])', re.IGNORECASE)
_INVISIBLE = re.compile("[\0\ufeff\u200b]")
_END = "\0"
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):\1(\d+)"')


def text_rows(text: str, name: str) -> tuple[Iterator[Row], str]:
    """The rows of a CSV or TSV file that hold anything, and its separator."""
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    if text.count("\n") > limits.TABLE_ROWS:
        raise LimitError(f"{name} is over the limit of {limits.TABLE_ROWS:,} rows.")
    if hint := _SEPARATOR_HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        separator = _likeliest_separator(text)
    return _split(text, separator, name), separator


def _likeliest_separator(text: str) -> str:
    lines = (line for line in io.StringIO(text[: 4 * limits.MIB], newline=None) if line.strip())
    sample = [line.rstrip(" \n") for line in islice(lines, 60) if not line.startswith("# ")]

    def widths(separator: str) -> list[int]:
        try:
            return [len(row) for row in csv.reader(sample, delimiter=separator, skipinitialspace=True)]
        except csv.Error:
            return []

    def evenness(separator: str) -> int:
        split = Counter(width for width in widths(separator) if width > 1)
        return split.total() + max(split.values(), default=0)

    best = max(_SEPARATORS, key=evenness)
    if evenness(best) >= min(len(sample), 4):
        return best
    # R's write.table. A lone column of titles holds spaces too, but not the same number on every line.
    spaced = widths(" ")
    even = len(set(spaced[1:])) == 1 and spaced[1] - spaced[0] in (0, 1)
    return " " if even and (spaced[1] > 2 or sample[0].startswith('"')) else best if evenness(best) else ","


def _split(text: str, separator: str, name: str) -> Iterator[Row]:
    # The cache lets equal cells share one string, which is most of the memory of a long table.
    clean = lru_cache(2**16)((lambda cell: unguard(cell.strip())) if "'" in text else str.strip)
    lines = chain(io.StringIO(text, newline=""), [_END])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                break
            cells = list(map(clean, row))
            if any(cells) and not cells[0].startswith("```"):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {line}: a quotation mark is never closed, or a cell is far too long."
        ) from None
    raise InputError(f"{name}, line {line}: a quotation mark is never closed.")


@contextmanager
def workbook_rows(data: bytes, name: str) -> Iterator[dict[str, Iterator[Row]]]:
    """The rows of each visible sheet of an xlsx file, read as they are asked for."""
    import openpyxl

    with _as_input_error(name), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # openpyxl remarks on styles and extensions that it leaves out
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.namelist()
            if "[Content_Types].xml" not in members and any(each.endswith(".csv") for each in members):
                raise InputError(f"{name} is a zip of tables. Unpack it, and name one of its CSV files.")
            if sum(member.file_size for member in archive.infolist()) > 4 * limits.TABLE_BYTES:
                raise LimitError(f"{name} unpacks to over {4 * limits.TABLE_BYTES // limits.GIB} GiB.")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    try:
        yield {s.title: _sheet_rows(s, name) for s in book.worksheets if s.sheet_state == "visible"}
    finally:
        book.close()


@contextmanager
def _as_input_error(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # a damaged workbook surfaces as any of a dozen zip, zlib and XML errors
        raise InputError(f"{name} is not an xlsx workbook, or is damaged. Save it as CSV or xlsx.") from error


def _sheet_rows(sheet: Any, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size
    with _as_input_error(name):
        merged, held, has_header = _merged_downward(sheet), dict[int, tuple[str, int]](), False
        for line, row in enumerate(sheet.iter_rows(), 1):
            cells = [_as_shown(cell) for cell in row]
            starting = merged.get(line, {}) if has_header else {}  # a merged header is no value
            held |= {at: (cells[at], last) for at, last in starting.items() if at < len(cells)}
            has_header = has_header or sum(map(bool, cells)) > 1
            if any(cells):
                for at, (text, last) in held.items():
                    if line <= last and at < len(cells):
                        cells[at] = text
                yield line, cells


def _merged_downward(sheet: Any) -> dict[int, dict[int, int]]:
    """By first line and column, the last line of each such cell. openpyxl skips them when it streams."""
    from openpyxl.utils import column_index_from_string

    merged, text = defaultdict[int, dict[int, int]](dict), b""
    with sheet._get_source() as xml:
        while more := xml.read(limits.MIB):
            text = text[-100:] + more
            for column, first, last in _MERGED.findall(text):
                merged[int(first)][column_index_from_string(column.decode()) - 1] = int(last)
    return merged


def _as_shown(cell: Any) -> str:
    """A cell's text, following its format where that carries meaning: 007, or 1:30."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", _INVISIBLE.sub("", value)).strip()
    if isinstance(value, datetime.time) and "s" not in cell.number_format:
        return f"{value.hour}:{value.minute:02}"
    if type(value) in (int, float) and float(value).is_integer() and abs(value) < 1e15:
        padded = not cell.number_format.strip("0")
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    return str(value)
