import csv
import io
import tracemalloc

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antiphon.formats.spreadsheets import csv_chunks, guard, unguard
from antiphon.formats.tables import Upload, read_table
from antiphon.formats.writing import write_table, xlsx_chunks

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", '=HYPERLINK("x","y")']
AWKWARD = [
    *FORMULAS,
    "007",
    "NA",
    "1e5",
    "-3",
    "'=kept",
    "'Round Midnight",
    "a,b",
    "two\nlines",
    "<r>&</r>",
    "é",
]


def as_csv(header, rows):
    return b"".join(csv_chunks(header, rows, bom=True))


def as_xlsx(header, rows):
    return b"".join(xlsx_chunks({"answers": (header, rows)}))


@pytest.mark.parametrize("write", [as_csv, as_xlsx])
def test_text_survives_export_and_import(write):
    found = read_table(Upload("t", write(["item", "=n"], [(text, -1.5) for text in AWKWARD])))
    assert list(found.frame["item"]) == AWKWARD
    assert set(found.numbers(["=n"]).ravel()) == {-1.5}


def test_no_csv_cell_starts_a_formula():
    texts = [*FORMULAS, " =1", "\t=1", "a\r=1"]
    rows = list(csv.reader(io.StringIO(as_csv(["=x"], [[t] for t in texts]).decode("utf-8-sig"), newline="")))
    assert len(rows) == len(texts) + 1
    assert not [row for row in rows if row[0].lstrip()[0] in "=+-@"]


def test_xlsx_cells_are_typed_and_never_formulas():
    rows = [["=1+1", "007", np.float64(2.5), np.int64(3), True, None, np.nan, "bell\a"]]
    cells = openpyxl.load_workbook(io.BytesIO(as_xlsx(list("abcdefgh"), rows))).active[2]
    assert [cell.value for cell in cells[:7]] == ["=1+1", "007", 2.5, 3, True, None, None]
    assert cells[0].data_type == "s"


@given(st.text("'=+-@ \t1a", max_size=6))
def test_the_guard_is_reversible(text):
    assert unguard(guard(text)) == text


@pytest.mark.parametrize("chunks", [csv_chunks, lambda header, rows: xlsx_chunks({"t": (header, rows)})])
def test_memory_is_flat(chunks):
    def peak(count):
        tracemalloc.start()
        for _ in chunks(["text"], ([f"{row:01000}"] for row in range(count))):
            pass
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    # One of Python's own tables may happen to grow during a run, but not during two.
    assert any(peak(15_000) < 1.5 * peak(5000) for _ in range(2))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def rows():
        yield ["new"]
        raise RuntimeError

    (path := tmp_path / "t.csv").write_text("old")
    with pytest.raises(RuntimeError):
        write_table(path, ["x"], rows())
    assert [p.read_text() for p in tmp_path.iterdir()] == ["old"]
