"""Counts as R and pandas write them."""

import io
from collections import Counter
from itertools import product

import openpyxl
import pandas as pd
import pytest

from antiphon.errors import InputError
from antiphon.formats.comparisons import read_comparisons
from antiphon.formats.tables import Upload
from tests.formats.support import read, wins

WINS = Counter({("x", "y"): 3, ("y", "x"): 1, ("x", "z"): 4, ("z", "x"): 2, ("y", "z"): 5, ("z", "y"): 1})


def answers(counts=WINS):
    rows = [(who, *sorted(pair), *pair) for who in "pq" for pair in counts.elements()]
    return pd.DataFrame(rows, columns=["subject", "left", "right", "winner", "loser"])


@pytest.mark.parametrize("name", ["size", "0", "Anzahl", "Count of winner"])
def test_a_tally_for_each_participant_is_not_read_as_single_answers(name):
    text = (
        answers()
        .groupby(["subject", "left", "right", "winner"])
        .size()
        .rename(name)
        .to_frame()
        .assign(group="g")
        .to_csv()
    )
    with pytest.raises(InputError, match=f"add --count '?{name}'?\\."):
        read(text)
    assert wins(read(text, count=name)) == WINS + WINS


@pytest.mark.parametrize("name", ["proportion", "p"])
def test_shares_are_not_read_as_single_answers(name):
    text = answers().groupby(["left", "right"]).winner.value_counts(normalize=True).rename(name).to_csv()
    with pytest.raises(InputError, match=f"--count {name}"):
        read(text)


def test_merged_cells_hold_for_all_their_rows():
    answers()[["left", "right", "winner"]].value_counts().sort_index().to_excel(file := io.BytesIO())
    assert wins(read_comparisons(Upload("t.xlsx", file.getvalue()))) == WINS + WINS


def test_the_impossible_rows_of_an_r_table_count_for_nothing():
    rows = [
        f"{a},{b},{w},{WINS[w, b if w == a else a] * (a < b and w in (a, b))}"
        for a, b, w in product("xyz", repeat=3)
    ]
    assert wins(read(" / ".join(["left,right,winner,Freq", *rows]))) == WINS


@pytest.mark.parametrize("margins", [False, True])
@pytest.mark.parametrize("without", [["zx", "zy"], ["yx", "zx"], ["yx", "zx", "zy"]])
def test_a_cross_table_keeps_what_never_won_or_never_lost(without, margins):
    counts = Counter({pair: n for pair, n in WINS.items() if "".join(pair) not in without})
    rows = answers(counts)
    table = pd.crosstab(rows.winner, rows.loser)
    table = table.assign(All=table.sum(axis=1)) if margins else table
    assert wins(read(table.to_csv())) == counts + counts
    assert wins(read(table.where(table > 0).to_csv())) == counts + counts


@pytest.mark.parametrize("others", ["age", "room_size", "plays,evoi_bits"])
def test_a_few_repeats_that_differ_make_no_tally(others):
    pairs = [("x", "y", 1), ("x", "y", -2), ("x", "z", 3), ("y", "z", 0), ("w", "z", -1)]
    rows = [
        f"p{who},{a},{b},{grade}"
        + f",{20 + who * (1 if others == 'age' else grade**2)}" * len(others.split(","))
        for who in range(4)
        for a, b, grade in pairs
    ]
    assert len(read(" / ".join([f"participant,a,b,grade,{others}", *rows])).judgements) == 20


def test_a_header_that_is_merged_over_two_rows_is_no_answer():
    sheet = (book := openpyxl.Workbook()).active
    for row in (
        ["a", "b", "chosen", "time"],
        [None, None, None, "ms"],
        ["x", "y", "x", 5],
        ["y", "z", "y", 6],
    ):
        sheet.append(row)
    for column in "ABC":
        sheet.merge_cells(f"{column}1:{column}2")
    book.save(file := io.BytesIO())
    assert wins(read_comparisons(Upload("t.xlsx", file.getvalue()))) == {("x", "y"): 1, ("y", "z"): 1}
