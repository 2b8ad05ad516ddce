"""Writing tables as CSV or xlsx, a row at a time. Text stays text in a spreadsheet."""

import datetime
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from antiphon.errors import AntiphonError, InputError, LimitError
from antiphon.files import whole_file
from antiphon.formats.spreadsheets import Rows, cell_value, csv_chunks, frame_rows
from antiphon.limits import SHEET_ROWS

__all__ = ["csv_chunks", "frame_rows", "write_file", "write_table", "xlsx_chunks"]

_NO_DATE = datetime.datetime(1980, 1, 1, tzinfo=datetime.UTC)  # so that equal data gives equal bytes
_BYTES_PER_CHUNK = 2**16
_SHEET_COLUMNS, _CELL_CHARACTERS = 16_384, 32_767


def xlsx_chunks(sheets: Mapping[str, tuple[Sequence[str], Rows]]) -> Iterator[bytes]:
    """A workbook with these sheets. It is built on disk, so the first chunk comes after the last row."""
    import xlsxwriter

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "book.xlsx"
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        try:
            with xlsxwriter.Workbook(path, options) as book:
                book.set_properties({"created": _NO_DATE})
                bold = book.add_format({"bold": True})
                for title, (header, rows) in sheets.items():
                    _fill_sheet(book.add_worksheet(title), header, rows, bold)
        except (OSError, xlsxwriter.exceptions.FileCreateError) as error:
            raise AntiphonError(
                f"Cannot build the workbook in {tempfile.gettempdir()}: {error}. TMPDIR names another folder."
            ) from None
        with path.open("rb") as file:
            while chunk := file.read(_BYTES_PER_CHUNK):
                yield chunk


def _fill_sheet(sheet: Any, header: Sequence[str], rows: Rows, bold: Any) -> None:
    sheet.freeze_panes(1, 0)
    for column, title in enumerate(header):
        sheet.set_column(column, column, min(max(len(title) + 3, 14), 40))
    for line, row in enumerate(chain([header], rows)):
        if line == SHEET_ROWS or len(row) > _SHEET_COLUMNS:
            raise LimitError(f"A sheet holds {SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns. Use CSV.")
        for column, value in enumerate(map(cell_value, row)):
            if isinstance(value, str):
                if len(value) > _CELL_CHARACTERS:
                    raise LimitError(f"A cell of a sheet holds {_CELL_CHARACTERS:,} characters. Use CSV.")
                _write_text(sheet, line, column, value, None if line else bold)
            elif isinstance(value, bool):
                sheet.write_boolean(line, column, value)
            elif value is not None:
                sheet.write_number(line, column, value)


def _write_text(sheet: Any, line: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such text for its own markup and would write it unescaped.
        sheet.write_rich_string(line, column, text[:1], text[1:2], text[2:])
    elif text:
        sheet.write_string(line, column, text, style)


def write_table(path: Path | None, header: Sequence[str], rows: Rows) -> None:
    """Write xlsx, TSV or CSV according to the path's ending, or CSV to standard output."""
    ending = path.suffix.lower() if path else ""
    if ending == ".xlsx":
        write_file(path, xlsx_chunks({"table": (header, rows)}))
    else:
        write_file(path, csv_chunks(header, rows, separator="\t" if ending == ".tsv" else ","))


def write_file(path: Path | None, chunks: Iterable[bytes]) -> None:
    """Replace a file only once all of it is written, so that a failure leaves the old one. None is stdout."""
    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
        return
    try:
        is_stream = path.exists() and not path.is_file()  # a pipe or a device cannot be replaced
        with path.open("wb") if is_stream else whole_file(path.resolve(), private=False) as file:
            file.writelines(chunks)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
