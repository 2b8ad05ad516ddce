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
from tests.formats.support import read, scores, wins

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


@pytest.mark.parametrize("corner", ["loser", "Loser \\ Winner"])
def test_the_corner_of_a_matrix_may_say_that_its_rows_lost(corner):
    assert wins(read(f"{corner},x,y / x,0,1 / y,4,0")) == {("x", "y"): 4, ("y", "x"): 1}


@pytest.mark.parametrize("name", ["All", "Grand Total", "Gesamt"])
def test_the_margins_of_a_pivot_table_are_neither_excerpts_nor_people(name):
    counted = read(f",winner,x,y,{name} / ,x,0,4,4 / ,y,1,0,1 / ,{name},1,4,5")
    assert wins(counted) == {("x", "y"): 4, ("y", "x"): 1}
    pivot = read(f"participant,{name.upper()},x,y, / p,2.5,1,4, / q,3.5,2,5, / {name},3,1.5,4.5,")
    assert pivot.judgements.score.tolist() == [1, 4, 2, 5]


@pytest.mark.parametrize("diagonal", [0, 0.5])
def test_an_excerpt_of_a_matrix_may_be_called_all(diagonal):
    dataset = read(f",x,y,all / x,{diagonal},0,1 / y,0,{diagonal},0 / all,0,2,{diagonal}")
    assert wins(dataset) == {("x", "all"): 1, ("all", "y"): 2}


def means(dataset):
    return scores(dataset).groupby(level=0).agg(["mean", "size"]).to_numpy().tolist()


@pytest.mark.parametrize("points", ["Bad,Poor,Fair", "1 - Bad,2 - Poor,3 - Fair", "n_1,n_2,n_3", "1,2,3"])
def test_a_column_for_each_point_of_the_scale_counts_its_votes(points):
    dataset = read(f"system,{points} / x,3,1,0 / y,0,2,2 / z,1,2,1")
    assert means(dataset) == [[1.25, 4], [2.5, 4], [2, 4]]


def test_percentages_of_votes_are_no_counts():
    text = "system,{} / x,50,25,25 / y,33,33,33"
    with pytest.raises(InputError, match="Percentages cannot be used"):
        read(text.format("Bad,Poor,Fair"))
    assert means(read(text.format("n_1,n_2,n_3"))) == [[1.75, 100], [2, 99]]


def test_numbered_listeners_are_no_points_of_the_scale():
    assert means(read("system,1,2,3 / x,3,1,2 / y,4,4,4 / z,5,5,5")) == [[2, 3], [4, 3], [5, 3]]
    assert means(read("system,3,4,5 / x,2,0,2 / y,0,4,0 / z,4,0,0")) == [[4, 4], [4, 4], [3, 4]]
    assert means(read("system,101,102,103 / x,3,0,0 / y,0,3,3")) == [[1, 3], [2, 3]]
    assert means(read("system,n_0,n_50,n_100 / x,1,1,0 / y,0,1,3")) == [[25, 2], [87.5, 4]]
    with pytest.raises(InputError, match="name them n_1, n_2"):
        read("system,1,2,3 / x,1,2,3 / y,3,2,1")
    doubtful = "system,1,2,3 / x,3,0,0 / y,0,3,3 / z,1,1,1"
    with pytest.raises(InputError, match="name them n_1, n_2"):
        read(doubtful)
    assert means(read(doubtful, score="1,2,3")) == [[1, 3], [2, 3], [1, 3]]


@pytest.mark.parametrize(("who", "name"), [("", "size"), ("", "Anzahl"), ("p,", "count"), ("p,", "weight")])
def test_counts_beside_ratings_are_not_passed_over(who, name):
    text = f"{who and 'subject,'}system,score,{name} / {who}x,1,3 / {who}x,5,1 / {who}y,4,2"
    with pytest.raises(InputError, match=f"add --count {name}"):
        read(text)
    assert means(read(text, count=name)) == [[2, 4], [4, 2]]


@pytest.mark.parametrize("titles", ["vote1,vote2,vote3", "N1,N2,N3"])
def test_numbered_votes_are_ratings(titles):
    assert means(read(f"system,{titles} / x,5,5,2 / y,1,1,4")) == [[4, 3], [2, 3]]


def test_votes_that_look_like_their_columns_names_make_no_matrix():
    assert means(read("system,1,2,3 / x,0,1,3 / y,1,3,0 / z,1,3,0")) == [[2.75, 4], [1.75, 4], [1.75, 4]]


def test_a_weight_among_other_scales_is_rated_too():
    text = "subject,stimulus,warmth,weight,clarity / p,x,1,3,2 / p,y,4,2,5"
    assert means(read(text, score="warmth")) == [[1, 1], [4, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "winner,loser,total / x,y,4 / y,x,1 / Total,,5",
        ",x,y,Total / x,0,4,4 / y,1,0,1 / Total,1,4,",
        ",x,y,Total / x,0,4,4 / y,1,0,1 / Total,1,4,5",
    ],
)
def test_a_row_of_totals_beside_a_column_of_that_name(text):
    assert wins(read(text)) == {("x", "y"): 4, ("y", "x"): 1}
