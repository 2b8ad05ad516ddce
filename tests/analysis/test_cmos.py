"""Each pair's mean grade."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import antiphon
from antiphon.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::antiphon.Remark")


def graded(people=24, sources=24):
    """Of `ours` over `base`, which change sides, by everybody on every source."""
    rng = np.random.default_rng(0)
    lead = 0.8 + 0.5 * rng.normal(size=(people, 1)) + 0.5 * rng.normal(size=sources)
    grades = np.clip(lead + rng.normal(size=(people, sources)), -3, 3).round()
    (who, source), swapped = np.indices(grades.shape).reshape(2, -1), rng.random(grades.size) < 0.5
    sides = {"system_a": np.where(swapped, "ours", "base"), "system_b": np.where(swapped, "base", "ours")}
    table = {"participant": who, "source": source, "grade": grades.ravel() * np.where(swapped, -1, 1)}
    return grades, pd.DataFrame(table | sides)


def test_it_is_the_plain_mean_with_the_interval_of_an_analysis_of_variance():
    grades, table = graded()
    found = antiphon.rank(table)
    [row] = found.table("cmos").itertuples()
    assert (row.system_a, row.system_b, row.n) == ("ours", "base", 576)
    assert row.cmos == pytest.approx(grades.mean(), abs=1e-6)
    rest = grades - grades.mean(0) - grades.mean(1, keepdims=True) + grades.mean()
    variance = (grades.mean(0).var(ddof=1) + grades.mean(1).var(ddof=1)) / 24 - (rest**2).sum() / 23**2 / 576
    assert row.high_95 - row.cmos == pytest.approx(stats.t.ppf(0.975, 40) * variance**0.5, rel=0.05)
    assert f"ours & base & {row.cmos:.2f}" in found.latex() and "CMOS is its mean grade" in found.methods()


def test_a_pair_that_hardly_met_has_no_interval_and_one_that_never_did_no_row():
    few = pd.DataFrame({"participant": 0, "source": [0, 1], "grade": [-3, -2]})
    table = pd.concat([graded(6, 6)[1], few.assign(system_a="base", system_b="worst")])
    found = antiphon.rank(table).table("cmos").set_index("system_b")
    assert found["cmos"]["worst"] == 2.5 and found["low_95"].isna().to_dict() == {
        "base": False,
        "worst": True,
    }


def test_a_column_may_be_called_cmos():
    table = graded(6, 6)[1]
    with pytest.warns(antiphon.Remark, match="A positive 'CMOS' favours 'system_b'"):
        found = antiphon.rank(table.rename(columns={"grade": "CMOS"}))
    assert found.table("cmos").equals(antiphon.rank(table).table("cmos"))


def test_a_column_cmos_never_overrules_the_choices():
    table = graded(6, 6)[1].query("grade != 0")
    choices = table.assign(preference=np.where(table["grade"] > 0, "B", "A")).drop(columns="grade")
    with pytest.warns(antiphon.Remark, match="'cmos' was not used"):
        assert antiphon.rank(choices.assign(cmos=-table["grade"])).table()["system"][0] == "ours"


def test_choices_have_none():
    table = graded(6, 6)[1]
    with pytest.raises(InputError, match="not 'cmos'"):
        antiphon.rank(table.assign(grade=np.sign(table["grade"]))).table("cmos")
