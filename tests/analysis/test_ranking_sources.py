"""Finding the sources in a table that does not call them so."""

import numpy as np
import pandas as pd
import pytest

import antiphon
from antiphon.errors import InputError
from tests.analysis.test_ranking import choices, ratings

pytestmark = pytest.mark.filterwarnings("ignore::antiphon.Remark")


@pytest.mark.parametrize(("name", "mark"), [("utt", ""), ("Text ID", ""), ("Satz", "s"), ("prompt", "Say ")])
def test_sources_are_found_under_any_name(name, mark):
    for table in (ratings(), choices(0.5)):
        beside = {"trial_no": np.arange(len(table)) % 7, "confidence": np.arange(len(table)) % 5, "sex": "f"}
        renamed = table.assign(source=mark + table["source"].astype(str), **beside).rename(
            columns={"source": name}
        )
        assert antiphon.rank(renamed).table().equals(antiphon.rank(table).table())


def test_of_several_columns_that_name_the_sources_the_coarsest_is_read():
    table = ratings().rename(columns={"source": "text_id"})
    table.insert(0, "wav", table["system"] + table["text_id"].astype(str))
    table.insert(
        0, "audio_issue", np.random.default_rng(0).choice(["none at all", "noise", "clicks"], len(table))
    )
    table.insert(0, "slot_id", (table["text_id"] + table["participant"]) % 10)
    assert antiphon.rank(table).table().equals(antiphon.rank(ratings()).table())


def test_a_counter_is_no_source_where_each_clip_was_rated_twice():
    table = pd.concat([ratings(), ratings(seed=1)], ignore_index=True)
    named = table.rename(columns={"source": "ref_text_id"}).assign(
        step_id=table.groupby("participant").cumcount()
    )
    assert antiphon.rank(named).table().equals(antiphon.rank(table).table())


def test_where_everybody_hears_a_system_once_the_name_of_a_column_decides():
    table = ratings(people=30)
    table = table[(table["participant"] + table["system"].map(ord)) % 10 == table["source"]]
    table = table.assign(source="s" + table["source"].astype(str))
    found = antiphon.rank(table.rename(columns={"source": "phrase_label"}))
    assert found.table().equals(antiphon.rank(table).table())
    with pytest.warns(antiphon.Remark, match="Not used: 'Satz'"):
        antiphon.rank(table.rename(columns={"source": "Satz"}))


@pytest.mark.parametrize("sources", [1, 2, 10])
def test_a_column_about_the_answer_is_no_source(sources):
    table = ratings(sources=sources).drop(columns="source")
    words = pd.qcut(table["score"], 5, ["one", "two", "three", "four", "five"])
    sure = np.random.default_rng(0).choice(["low", "medium", "high"], len(table))
    assert antiphon.rank(table.assign(verdict=words, sure=sure)).table().equals(antiphon.rank(table).table())


@pytest.mark.parametrize("between", ["/", "_"])
def test_a_pattern_splits_the_names_of_files(between):
    table, pattern = ratings(), f"{{system}}{between}{{source}}"
    table = table.assign(system="x_" + table["system"])
    files = table.assign(file=table["system"] + between + table["source"].astype(str) + ".wav")
    long = files.drop(columns=["system", "source"])
    wide = long.pivot(index="participant", columns="file", values="score").reset_index()
    for given in (long, wide):
        with pytest.warns(antiphon.Remark, match=f'on 10 sources, add --system "{pattern}"'):
            antiphon.load_comparisons(given)
        assert antiphon.rank(given, system=pattern).table().equals(antiphon.rank(table).table())


def test_a_pattern_splits_both_sides_of_a_comparison():
    table = choices(0.5)
    named = {
        side: table[side] + "/" + table["source"].astype(str) for side in ("system_a", "system_b", "chosen")
    }
    files = table.assign(**named).drop(columns="source")
    assert antiphon.rank(files, system="{system}/{source}").table().equals(antiphon.rank(table).table())
    for pattern, problem in (("{source}/{system}", "share no source"), ("{system}-{source}", "does not fit")):
        with pytest.raises(InputError, match=problem):
            antiphon.rank(files, system=pattern)
