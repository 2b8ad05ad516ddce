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
        ("response,vote", ["B,A", "A,B"] * 2, "vote"),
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
    dataset = read(f"a,b,response,key.keys / {ROWS.format(*cells * 2)}")
    assert wins(dataset) == {("x", "y"): 2, ("x", "z"): 2} and "different" not in str(dataset.notes)


@pytest.mark.parametrize(
    ("columns", "named"),
    [("a,b,choice,preference", "'preference'"), ("Input.a,Input.b,Answer.preference,Answer.q", "'Answer.q'")],
)
def test_a_second_question_is_named(columns, named):
    dataset = read(f"{columns} / {ROWS.format(*['A,B', 'B,A'] * 2)}")
    assert wins(dataset) == {("x", "y"): 2, ("x", "z"): 2} and named in str(dataset.notes)
