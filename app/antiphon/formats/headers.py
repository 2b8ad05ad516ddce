"""Finding the table among a file's rows: its sheet, its header and where it ends."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from statistics import median_high

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.errors import InputError, LimitError
from antiphon.formats.cells import name_key, number_readings
from antiphon.formats.grids import Row
from antiphon.phrases import listing

_HEADER_WITHIN_ROWS = 60
_ROW_NAME_HEADERS = {"unnamed: 0", "...1"}
_QUALTRICS_LABELS = {("startdate", "startdate"), ("responseid", "responseid"), ("v1", "responseid")}
_ANSWER_SHEETS = ("comparisons", "ratings", "abx")
"""Of a study's workbook, which has the first even if it is empty."""
_GORILLAS_END = "END OF FILE"
_TOTALS = {"total", "totals", "sum", "grandtotal"}
_MARGINS = {"all", "grandtotal", "gesamt", "gesamtergebnis", "totalgénéral", "totalgeneral", "総計", "总计"}


def choose_sheet(
    sheets: dict[str, Iterator[Row]], asked: str | None, expected: set[str], name: str, notes: list[str]
) -> Iterator[Row]:
    if asked is not None:
        title = next((title for title in sheets if title.casefold() == asked.casefold()), None)
        if title is None:
            raise InputError(f"{name} has no sheet {asked!r}. It has {listing(sheets)}.")
        return sheets[title]
    tops = {title: top for title, rows in sheets.items() if (top := list(islice(rows, _HEADER_WITHIN_ROWS)))}
    if not tops:
        return iter(())
    headers = {title: top[_header_position(top, expected)][1] for title, top in tops.items()}

    def merit(title: str) -> tuple[bool, int, int]:
        return name_key(title) in expected, _hits(headers[title], expected), len(headers[title])

    best = max(tops, key=merit)
    if len(alike := [title for title in tops if merit(title) == merit(best)]) > 1:
        raise InputError(
            f"{name}: the sheets {listing(alike)} could each be the table. "
            "Name one with --sheet, or keep the table on a single sheet."
        )
    if best == _ANSWER_SHEETS[0] and best in expected:
        best, *others = [title for title in _ANSWER_SHEETS if len(tops.get(title, ())) > 1] or [best]
        notes += (f"{name} has more answers, which were not read. See --sheet {each}." for each in others)
    return chain(tops[best], sheets[best])


def framed(rows: Iterator[Row], expected: set[str], name: str) -> tuple[pd.DataFrame, dict[str, str]]:
    """The table, and each column's question if Qualtrics wrote it."""
    top = list(islice(rows, _HEADER_WITHIN_ROWS))
    if not top:
        raise InputError(f"{name} is empty.")
    top, questions = _without_qualtrics_labels(top)
    position = _header_position(top, expected)
    header = top[position][1]
    lines, body, width = [], [], len(header)
    for line, cells in chain(top[position + 1 :], rows):
        if cells == header or cells[0] == _GORILLAS_END:  # files may be joined end to end
            continue
        lines.append(line)
        body.append(cells)
        width = max(width, len(cells))
        if len(body) > limits.TABLE_ROWS or len(body) * width > limits.TABLE_CELLS:
            raise LimitError(
                f"{name} is over the limit of {limits.TABLE_ROWS:,} rows or {limits.TABLE_CELLS:,} cells."
            )
    if not body:
        raise InputError(f"{name} has a header but no rows.")
    margins = _margins(header, body[-1]) if len(body) > 2 else []
    if margins or _ends_in_totals(body):
        del lines[-1], body[-1]
    for cells in body:
        cells.extend([""] * (width - len(cells)))
    grid = np.array(body, dtype=object)
    used = (grid != "").any(axis=0)
    if used[len(header) :].any():
        if used[len(header) + 1 :].any() or not _are_row_names(grid, header, expected):
            line = lines[int((grid[:, len(header) :] != "").any(axis=1).argmax())]
            raise InputError(
                f"{name}, line {line}: there are more cells than the header's {len(header)}. "
                "Name every column, and put quotation marks around a cell that holds the separator."
            )
        header = ["", *header]
    kept = [index for index, title in enumerate(header) if title not in margins and (title or used[index])]
    titles = [header[index] or (f"column {index + 1}" if index != kept[0] else "") for index in kept]
    if titles[0].lower() in _ROW_NAME_HEADERS:
        titles[0] = ""
    if repeated := [title for title, count in Counter(titles).items() if count > 1]:
        raise InputError(
            f"{name}, line {top[position][0]}: more than one column is named {listing(repeated)}."
        )
    return pd.DataFrame(grid[:, kept], index=lines, columns=titles, dtype=object), questions


def _without_qualtrics_labels(top: list[Row]) -> tuple[list[Row], dict[str, str]]:
    """Under its header Qualtrics puts each question's text and, except in xlsx, a row of import ids."""
    labels = set()
    for at, ((_, above), (_, cells)) in enumerate(pairwise(top[:6]), 1):
        if any(cell.startswith('{"ImportId"') for cell in cells):
            labels |= {at, at - 1} - {0}
        elif _QUALTRICS_LABELS.intersection(zip(map(name_key, above), map(name_key, cells), strict=False)):
            labels.add(at)
    first = min(labels, default=0)
    questions = dict(zip(top[first - 1][1], top[first][1], strict=False)) if labels else {}
    return [row for at, row in enumerate(top) if at not in labels], questions


def _hits(cells: list[str], expected: set[str]) -> int:
    return len(expected.intersection(map(name_key, cells)))


def _header_position(top: list[Row], expected: set[str]) -> int:
    """The header is the first row as full as the data, unless another holds more of the expected names."""
    rows = [cells for _, cells in top]
    filled = [sum(map(bool, cells)) for cells in rows]
    usual = median_high(filled[len(rows) // 2 :])

    def is_full(position: int) -> bool:
        cells = rows[position]
        line, below = top[min(position + 1, len(rows) - 1)]
        one_short = 1 < len(cells) == len(below) - 1 and line == top[position][0] + 1
        # A title with a separator in it is one short too, but what follows that has no numbers.
        lacks_row_names = not cells[0] or (one_short and any(map(number_readings, below)))
        return filled[position] + lacks_row_names >= usual and not cells[0].startswith("# ")

    first = next(filter(is_full, range(len(rows))), 0)
    hits = [
        _hits(cells, expected) if count >= min(usual, 2) else 0
        for cells, count in zip(rows, filled, strict=True)
    ]
    best = hits.index(max(hits))
    is_header = best < first or _hits(_said_once(rows[best], rows[first:]), expected) > 1
    return best if hits[best] > hits[first] and is_header else first


def _said_once(cells: list[str], rows: list[list[str]]) -> list[str]:
    """An answer such as Clip A looks like a column's name, but comes again in its row or its column."""
    others = {placed for row in rows if row != cells for placed in enumerate(row)}
    times = Counter(cells)
    return [cell for at, cell in enumerate(cells) if times[cell] == 1 and (at, cell) not in others]


def _are_row_names(grid: np.ndarray, header: list[str], expected: set[str]) -> bool:
    """R's write.table gives its row names no header cell."""
    names = grid[:, 0]
    if len(set(names)) < len(names) or (grid[:, len(header)] == "").any():
        return False
    return all(map(str.isdigit, names)) or name_key(header[0]) not in expected


def _margins(header: list[str], last: list[str]) -> list[str]:
    """A pivot table gives its last row and a column one name. In a matrix of wins, they meet in 0 or 0.5."""
    if (name := name_key(next(filter(None, last), ""))) not in _MARGINS:
        return []
    numbers = {
        title: _number(cell) for title, cell in zip(header, last, strict=False) if number_readings(cell)
    }
    if len(numbers) < 3:
        return []
    return [title for title, number in numbers.items() if name_key(title) == name and number not in (0, 0.5)]


def _number(cell: str) -> float:
    return next(iter(number_readings(cell).values()), 0.0)


def _ends_in_totals(body: list[list[str]]) -> bool:
    """Whether the last row is labelled as a total, and is one. An excerpt may be called Total."""
    label, *sums = [(index, cell) for index, cell in enumerate(body[-1]) if cell]
    if len(body) < 3 or not sums or name_key(label[1]) not in _TOTALS:
        return False
    return any(
        _number(cell) != 0
        and math.isclose(
            _number(cell), sum(_number(row[i]) for row in body[:-1] if i < len(row)), rel_tol=1e-3
        )
        for i, cell in sums
    )
