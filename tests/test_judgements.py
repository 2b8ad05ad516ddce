import numpy as np
import pytest

from antiphon.errors import InputError
from antiphon.judgements.facets import Facet, facets_named
from antiphon.judgements.table import Judgement, Judgements
from antiphon.judgements.tasks import TASKS

ROWS = [
    Judgement("q", "warmth", "y", "x", 2),
    Judgement("p", "warmth", "x", "y", 0),
    Judgement("p", "warmth", None, None, -1, "catch", correct=True),
    Judgement("r", "depth", "x", "z", -1),
]


def test_the_table_knows_its_scale_and_who_won():
    table = Judgements.of(ROWS).on("warmth")
    assert (table.scale, table.participants) == ("graded", ("p", "q"))
    assert table.frame()["chosen"].fillna("tie").tolist() == ["x", "tie"]
    assert table.lean.tolist() == [1, 0]
    assert [Judgements.of(rows).scale for rows in (ROWS[1:], ROWS[2:])] == ["ties", "binary"]


def test_renumbering_keeps_every_answer():
    table = Judgements.of(ROWS)
    assert table.over(["z", "unheard", "y", "x"]).frame().equals(table.frame())
    with pytest.raises(InputError, match="not among"):
        table.over(["x", "y"])


def test_a_slash_in_a_name_is_no_split():
    facets = [Facet("happy/sad"), Facet("preference", "Sting")]
    assert facets_named("sting", facets, "The file") == ["preference/Sting"]
    with pytest.raises(InputError, match="no comparisons on 'sad'"):
        facets_named("sad", facets, "The file")


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_a_simulated_listener_uses_the_whole_scale_in_order(task):
    grades = task.simulate(np.linspace(-5, 5, 100), np.random.default_rng(0), noise=0)
    assert tuple(dict.fromkeys(grades)) == task.grades
