"""Rankings of systems, from made-up tables whose answer is known and from real listeners."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import antiphon
from antiphon.analysis.many_tests import holm
from antiphon.errors import InputError
from antiphon.formats.latex import as_latex

pytestmark = pytest.mark.filterwarnings("ignore::antiphon.Remark")


def ratings(means=(60, 60, 30), people=12, sources=10, by_source=6, seed=0):
    rng, n = np.random.default_rng(seed), len(means)
    who, source, system = np.indices((people, sources, n)).reshape(3, -1)
    score = np.take(means, system) + (rng.normal(size=(sources, n)) * by_source)[source, system]
    score += 8 * rng.normal(size=people)[who] + 4 * rng.normal(size=(people, n))[who, system]
    names = np.array(list("abcdefgh"))[system]
    score += 7 * rng.normal(size=len(who))
    return pd.DataFrame({"participant": who, "system": names, "source": source, "score": score.round()})


def choices(lead, sources=6, by_source=1.0, seed=0):
    """Of b over a, by 20 listeners on every source."""
    rng = np.random.default_rng(seed)
    who, source = np.indices((20, sources)).reshape(2, -1)
    heard = lead + 2**0.5 * (by_source * rng.normal(size=sources)[source] + rng.normal(size=len(who)))
    table = {"participant": who, "source": source, "system_a": "a", "system_b": "b"}
    return pd.DataFrame(table | {"chosen": np.where(heard > 0, "b", "a")})


def test_a_complete_design_gives_the_means_and_the_errors_of_its_analysis_of_variance():
    table = ratings(people=30, sources=30)
    found = antiphon.rank(table)
    systems, pairs = found.table().set_index("system"), found.pairs()
    assert systems["mean"].to_dict() == pytest.approx(
        table.groupby("system")["score"].mean().to_dict(), abs=0.01
    )
    assert systems[["rank_low", "rank_high"]].loc[["a", "b", "c"]].to_numpy().tolist() == [
        [1, 2],
        [1, 2],
        [3, 3],
    ]
    cube = table["score"].to_numpy().reshape(30, 30, 3)
    cube = cube - cube.mean(2, keepdims=True) - cube.mean((0, 1)) + cube.mean()
    person, source = cube.mean(1, keepdims=True), cube.mean(0, keepdims=True)
    squares = 30 * ((person**2).sum() + (source**2).sum()) / 58 - ((cube - person - source) ** 2).sum() / 1682
    assert pairs["se"].min() == pytest.approx(np.sqrt(2 * squares / 900), rel=0.03)
    a, b = (
        table[table["system"] == name]["score"].to_numpy() for name in pairs.iloc[0][["system_a", "system_b"]]
    )
    assert pairs.iloc[0][["wins", "ties", "losses"]].tolist() == [sum(a > b), sum(a == b), sum(a < b)]


@pytest.mark.parametrize("n", range(3, 9))
def test_a_few_unanimous_choices_are_a_difference_only_where_the_sign_test_finds_one(n):
    table = pd.DataFrame({"participant": range(n), "system_a": "a", "system_b": "b", "chosen": "a"})
    found = antiphon.rank(table)
    differ = stats.binomtest(n, n).pvalue < 0.05
    assert (found.pairs()["p"][0] < 0.05) == (found.table()["low_95"][0] > 0) == differ
    assert "No estimate had more degrees of freedom" in found.methods()


def test_sources_are_not_taken_for_repeats():
    tables = [choices(0, seed=seed) for seed in range(20)]
    assert sum(antiphon.rank(table).pairs()["p"][0] < 0.05 for table in tables) <= 2
    assert sum(antiphon.rank(table, source="none").pairs()["p"][0] < 0.05 for table in tables) >= 6
    found = antiphon.rank(choices(2, sources=20)).pairs().iloc[0]
    assert (found["system_a"], found["p"] < 0.001, found["low_95"] < 2 < found["high_95"]) == (
        "b",
        True,
        True,
    )


def test_fit_gives_the_ranking_of_systems_and_refuses_what_is_about_excerpts(tmp_path):
    dataset = antiphon.load_comparisons(choices(1))
    fit, ranked = antiphon.fit(dataset), antiphon.rank(dataset)
    assert (
        fit.consensus().set_index("item")["sd"].to_dict()
        == ranked.table().set_index("system")["se"].to_dict()
    )
    assert fit.pairs()["p_a_higher"][0] == pytest.approx(1 - ranked.pairs()["p"][0] / 2, abs=1e-3)
    assert fit.pairs()["p_a_chosen"][0] == pytest.approx(ranked.pairs()["wins"][0] / 120, abs=0.05)
    rated = antiphon.load_comparisons(ratings())
    refused = (
        fit.summary,
        lambda: fit.save(tmp_path / "m"),
        lambda: antiphon.evaluate(dataset),
        lambda: antiphon.fit(rated),
    )
    for call in refused:
        with pytest.raises(InputError, match="antiphon rank"):
            call()
    assert len(antiphon.fit(antiphon.load_comparisons(choices(1), split="source")).consensus()) == 12


def test_only_a_system_that_varies_more_gets_a_wider_interval():
    found = antiphon.rank(ratings((50,) * 6, sources=20, by_source=np.array([25, 4, 4, 4, 4, 4]))).table()
    assert found[found["widened"]]["system"].tolist() == ["a"]


@pytest.mark.parametrize("seed", range(3))
def test_no_pair_has_a_smaller_error_than_one_clustered_both_ways(seed):
    table = ratings((50,) * 6, by_source=np.array([14, 6, 6, 6, 6, 6]), seed=seed)
    pages = table.pivot_table("score", ["participant", "source"], "system")
    for pair in antiphon.rank(table).pairs().itertuples():
        lead = pages[pair.system_a] - pages[pair.system_b]
        by_person, by_source = (lead.groupby(each).mean().sem() for each in ("participant", "source"))
        assert pair.se**2 > 0.99 * (by_person**2 + by_source**2 - lead.sem() ** 2)


def test_a_constant_reference_leaves_the_others_as_they_are_without_it():
    others = ratings((50, 40), by_source=4)
    hidden = others[others["system"] == "a"].assign(system="reference", score=100)
    found = antiphon.rank(pd.concat([others, hidden]))
    assert found.table().iloc[0][["mean", "low_95", "high_95"]].tolist() == [100, 100, 100]
    assert found.table()["se"][1:].tolist() == antiphon.rank(others).table()["se"].tolist()
    assert "Ratings of reference hardly left" in found.methods()


def test_ratings_without_noise_are_ranked():
    table = ratings().assign(score=lambda table: table["source"] % 3 + 2 * (table["system"] == "a"))
    assert antiphon.rank(table).table()["mean"].tolist() == pytest.approx([2.9, 0.9, 0.9], abs=0.01)
    once = antiphon.rank(ratings(people=1, sources=1)).table()
    assert once["low_95"].isna().all() and once["rank_high"].tolist() == [3, 3, 3]


def test_intervals_of_few_ratings_stay_on_the_five_point_scale():
    table = ratings(means=(0, 0), people=2, sources=2).assign(score=[5, 1, 5, 3, 3, 1, 5, 2])
    found = antiphon.rank(table)
    assert (found.table()["high_95"][0], found.table()["low_95"][1], found.pairs()["high_95"][0]) == (5, 1, 4)
    assert antiphon.rank(table.assign(score=table["score"] + 1)).table()["high_95"][0] > 6


def test_unconnected_systems_are_ranked_apart():
    other = choices(3, by_source=0).replace({"a": "x", "b": "y"})
    with pytest.warns(antiphon.Remark, match="no comparison connects"):
        found = antiphon.rank(pd.concat([choices(3, by_source=0), other]))
    assert found.table()["rank_high"].tolist() == [1, 2, 1, 2]
    assert found.table().groupby("group")["mean"].sum().tolist() == [0, 0]
    assert found.pairs()[["system_a", "system_b"]].to_numpy().tolist() == [["b", "a"], ["y", "x"]]


def test_the_methods_say_what_the_data_lacked():
    whole = antiphon.rank(choices(1)).methods()
    assert "120 comparisons of 2 systems on 6 sources by 20 listeners" in whole
    assert "system × source" in whole and "system × participant" in whole and "adaptively" not in whole
    bare = antiphon.rank(choices(1).drop(columns=["participant", "source"])).methods()
    assert "×" not in bare and "not identified" in bare and "not for new material" in bare


def test_the_methods_name_the_prior_and_a_remark_says_when_it_alone_sizes_the_scores():
    a, b = (np.tile(side, 8).astype(str) for side in np.triu_indices(4, 1))
    table = pd.DataFrame({"system_a": a, "system_b": b, "chosen": a})
    unanimous = antiphon.rank(table)
    assert "Student t prior" in unanimous.methods() and "normal prior" in antiphon.rank(choices(1)).methods()
    table.loc[0, "chosen"] = b[0]
    said = [
        "no answer goes against" in " ".join(each.found.remarks())
        for each in (unanimous, antiphon.rank(table))
    ]
    assert said == [True, False]
    graded = antiphon.rank(
        table.drop(columns="chosen").assign(grade=np.resize([-1, -2, -3, -2, -1], len(a))), scale="-3..3"
    )
    assert "no answer goes against" not in " ".join(graded.found.remarks())


def test_ratings_of_equal_systems_are_not_taken_to_be_in_order():
    rankings = (antiphon.rank(ratings([50] * 8, seed=seed)).found.rankings[0] for seed in range(10))
    assert np.mean([each.leads(dict.fromkeys("abcdefgh", 10)).certainty() for each in rankings]) < 0.68


def test_screening_follows_the_standard():
    table = ratings((100, 50, 30), people=8).replace({"a": "reference", "b": "anchor70"})
    table["score"] = table["score"].clip(0, 85).mask(table["system"] == "reference", 100)
    for who, system, sources, score in (
        (0, "reference", [0, 1], 89),
        (1, "reference", [0], 0),
        (1, "reference", [1], 90),
        (2, "anchor70", [0, 1], 91),
        *((who, "anchor70", [8, 9], 95) for who in (3, 4, 5)),  # These sources fool over a quarter.
    ):
        own = (table["participant"] == who) & (table["system"] == system)
        table.loc[own & table["source"].isin(sources), "score"] = score
    found = antiphon.rank(table)
    assert found.table("screening")["kept"].tolist() == [False, True, False, *[True] * 5]
    assert found.table()["n"][0] == 80 and "were kept" in found.methods()
    assert antiphon.rank(table, screen=True).table()["n"][0] == 60
    assert found.table("screening")["anchors_excused"].tolist() == [0, 0, 0, 2, 2, 2, 0, 0]
    assert "does not count 6 ratings of the anchor over 90" in found.methods()


def test_a_screening_without_its_reference_says_so():
    table = ratings((95, 50, 30)).replace({"a": "natural", "b": "anchor70"}).assign(reason="mushra")
    with pytest.warns(antiphon.Remark, match="hidden reference is not known"):
        found = antiphon.rank(table)
    assert "listeners rated the 7 kHz anchor over 90 in more" in found.methods()
    assert "rated the hidden reference" in antiphon.rank(table, reference="natural").methods()


def test_abx_has_exact_tests_and_an_interval_that_allows_for_listeners():
    rows = [(who, "x", "y", trial < (20 if who < 3 else 10)) for who in range(10) for trial in range(20)]
    table = pd.DataFrame(rows, columns=["participant", "system_a", "system_b", "correct"])
    found = antiphon.rank(table)
    assert found.table("listeners")["p"].tolist() == pytest.approx(
        stats.binom.sf([19] * 3 + [9] * 7, 20, 0.5)
    )
    limits = found.table().iloc[0][["low_95", "high_95"]].tolist()
    assert limits == pytest.approx(
        stats.ttest_1samp([1] * 3 + [0.5] * 7, 0.5).confidence_interval(), abs=0.04
    )
    alone = antiphon.rank(table[table["participant"] == 9]).table().iloc[0][["low_95", "high_95"]].tolist()
    assert alone == pytest.approx(stats.binomtest(10, 20).proportion_ci(), abs=1e-5)
    with pytest.raises(InputError, match="gives the tables 'abx', 'listeners'"):
        found.pairs()


def test_holm_keeps_the_order_of_the_tests():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_the_command_writes_what_a_paper_needs(antiphon, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ratings().replace({"a": r"[x]_1 & \input{y} 5%"}).to_csv("mos.csv", index=False)
    run = antiphon("rank", "mos.csv", "--latex", "t.tex", "--methods", "m.txt")
    assert run.out.startswith("dimension,system,mean,low_95,high_95,rank_low,rank_high,n,")
    assert r"{[}x{]}\_1 \& \textbackslash{}input\{y\} 5\% & " in (tmp_path / "t.tex").read_text("utf-8")
    assert "360 ratings of 3 systems" in (tmp_path / "m.txt").read_text("utf-8")
    run = antiphon("rank", "mos.csv", "--table", "pairs")
    assert run.out.startswith("dimension,system_a,system_b,difference,low_95,high_95,p,p_holm,")
    assert as_latex("a--b\n\nc") == "a-{}-b c"


def test_real_ratings_agree_with_lme4_and_with_their_authors_screening(real_data):
    table = pd.read_csv(real_data / "codecs/ratings.csv")
    found = antiphon.rank(table)
    assert found.table("screening")["kept"].tolist() == table.groupby("participant")["kept"].all().tolist()
    usual = found.table().query("not widened and system != 'Reference'")
    assert (usual["high_95"] - usual["mean"]).tolist() == pytest.approx([8.2] * 7, rel=0.05)  # lmerTest's


def test_systems_that_one_listener_judged_are_told():
    table = ratings(means=(60, 50, 30), people=6)
    own = table["participant"] == table["system"].map({"a": 0, "b": 1, "c": 2})
    assert "Each system has a single listener" in antiphon.rank(table[own]).methods()
    late = antiphon.rank(table[own | (table["system"] != "c")]).methods()
    assert "For c there is a single listener" in late and "heard by 1 to 6 of them" in late
    assert "single" not in antiphon.rank(table).methods()
