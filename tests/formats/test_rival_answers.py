"""Several columns that could hold the answers."""

import pytest

from antiphon.errors import InputError
from tests.formats.support import read, wins

ROWS = "x,y,{} / y,x,{} / x,z,{} / z,x,{}"


@pytest.mark.parametrize(
    ("columns", "cells", "own"),
    [
        ("answer,key.keys", ["right,left", "left,right"] * 2, "key.keys"),
        ("answer,key.keys", ["left,f", "left,j", "right,f", "right,j"], "key.keys"),
        ("selected,trial_type,response", ["A,html,a", "A,html,b"] * 2, "response"),
        ("answer,vote", ["B,A", "A,B"] * 2, "vote"),
    ],
)
def test_antiphon_asks_which_of_two_that_disagree(columns, cells, own):
    text = f"a,b,{columns} / {ROWS.format(*cells)}"
    with pytest.raises(InputError, match=f"and '{own}' give different answers"):
        read(text)
    choice = "a=f,b=j" if cells[0].endswith("f") else "auto"
    assert wins(read(text, chosen=own, choice=choice)) == {("x", "y"): 2, ("x", "z"): 2}


@pytest.mark.parametrize("cells", [["A,f", "B,j"], ["A,left", "B,right"], ["A,space", "B,space"]])
def test_a_key_that_says_the_same_or_nothing_is_no_rival(cells):
    dataset = read(f"a,b,answer,key.keys / {ROWS.format(*cells * 2)}")
    assert wins(dataset) == {("x", "y"): 2, ("x", "z"): 2} and "different" not in str(dataset.notes)


@pytest.mark.parametrize(
    ("columns", "named"),
    [
        ("a,b,choice,preference", "'preference'"),
        ("a,b,response,answer", "'answer'"),
        ("Input.a,Input.b,Answer.preference,Answer.q", "'Answer.q'"),
    ],
)
def test_a_second_question_is_named(columns, named):
    dataset = read(f"{columns} / {ROWS.format(*['A,B', 'B,A'] * 2)}")
    assert wins(dataset) == {("x", "y"): 2, ("x", "z"): 2} and named in str(dataset.notes)


@pytest.mark.parametrize(
    "rows",
    [
        "p,x,y,A,f / p,y,x,B,j / q,x,y,A,j / q,y,x,B,f",
        "p,x,y,x,f / p,y,x,x,f / p,x,y,x,j / p,y,x,x,j",
        "p,x,y,A,3 / p,y,x,B,3 / p,x,y,A,4 / p,y,x,B,5 / p,x,y,A,6",
    ],
    ids=["counterbalanced", "shuffled", "confidence"],
)
def test_keys_that_cannot_be_compared_are_no_reason_to_ask(rows):
    assert set(wins(read(f"subject,a,b,answer,key.keys / {rows}"))) == {("x", "y")}
