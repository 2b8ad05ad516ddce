import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from antiphon.analysis.evaluation import Protocol
from antiphon.engine.paper.model import PreferenceModel
from antiphon.errors import InputError
from antiphon.workflows.evaluate import evaluate
from tests.analysis.evaluation.listeners import simulated, typed
from tests.analysis.made_up import with_rows


def run(dataset, *analyses, **options):
    protocol = Protocol(**{"fractions": (1.0,), "analyses": analyses, **options})
    evaluation = evaluate(dataset, protocol)
    json.dumps(evaluation.as_json(), allow_nan=False)
    return evaluation.dimensions["arousal"]


def test_the_error_and_baselines_match_a_plain_loop():
    dataset = simulated(people=2, excerpts=6, strength=2)
    raw, errors, base_low = dataset.features.to_numpy(), [], []
    for winners, losers in dataset.answers("arousal").values():
        for unseen in range(6):
            test = (winners == unseen) | (losers == unseen)
            seen = np.delete(raw, unseen, axis=0)
            model = PreferenceModel((raw - seen.mean(0)) / seen.std(0) / np.sqrt(6))
            training = winners[~test], losers[~test]
            scores = model.tuned(*training).posterior(*training).mean
            wins = np.array([(training[0] == item).sum() if item != unseen else 2 for item in range(6)])
            errors += list((1 - np.sign((scores[winners[test]] - scores[losers[test]]).round(9))) / 2)
            base_low += list((1 - np.sign(wins[winners[test]] - wins[losers[test]])) / 2)
    found = run(dataset, method="paper").as_json()
    rows = dataset.comparisons
    assert found["error"] == pytest.approx(np.mean(errors))
    assert found["base_low"] == pytest.approx(np.mean(base_low))
    assert found["base_a"] == pytest.approx((rows["chosen"] != rows["item_a"]).mean())
    assert found["base_b"] == pytest.approx((rows["chosen"] != rows["item_b"]).mean())


def test_always_a_means_nothing_for_a_file_of_winners_and_losers():
    unsided = simulated(people=1, excerpts=4)
    assert run(with_rows(unsided, unsided.comparisons.assign(sides_known=False))).headline.base_a is None


def test_curves_fall_to_the_headline_and_repeat_exactly():
    first, again = (run(simulated(people=6), "curves", fractions=(1, 0.1), repeats=3) for _ in range(2))
    few, full = first.curves.points
    assert (few.comparisons, full.comparisons) == (2, 21)
    assert few.error.value > full.error.value + 0.05
    assert full == first.headline.point
    assert first == again


def test_the_group_that_drives_the_answers_wins_the_table_and_the_search():
    found = run(simulated(people=2, excerpts=12), "features", "forward", folds=6)
    assert found.features.rows[0].group == "signal"
    assert found.forward.groups[0] == "signal"
    assert found.forward.nested.value < found.forward.base_low.value


def test_a_group_is_also_tried_without_its_standard_deviations():
    dataset = simulated(people=1, excerpts=10)
    features = dataset.features.set_axis(["g.x.sd", "g.x.mean", "other.x.mean"], axis=1)
    rows = {row.group: row for row in run(replace(dataset, features=features), "features").features.rows}
    assert rows["g"].error_of_means < rows["g"].points[-1].error.value
    assert rows["other"].error_of_means is None


def test_evoi_learns_faster_than_random_pairs():
    dataset = simulated(people=4, excerpts=12)
    found = run(dataset, "selection", folds=4, effort=10).selection
    evoi, random = found.strategies["evoi"], found.strategies["random"]
    assert np.mean(evoi.errors[:12]) < np.mean(random.errors[:12])
    assert found.threshold == pytest.approx(1 - 0.95 * (1 - found.full_error))
    assert random.errors[random.needed - 1] <= found.threshold < random.errors[0]
    assert stats.spearmanr(list(found.positions.values()), dataset.features["signal.x"]).statistic > 0.95


def test_pooling_fails_people_who_disagree_and_not_people_who_agree():
    agreeing = run(simulated(people=4), "pooling").pooling
    split = run(simulated(people=4, signs=[1, 1, 1, -1]), "pooling").pooling
    assert agreeing.pooled.value < agreeing.individual.value + 0.02
    own, pooled = split.by_participant["p03"]
    assert own < 0.35 < 0.65 < pooled
    assert split.matched.value > split.individual.value + 0.1


def test_error_is_set_against_the_questionnaire():
    signs = [1, 1, 1, 0.1, 0, 0]
    answers = {"understood": [5, 4, 5, 2, 1, 1], "hand": list("lrlrlr"), "remark": list("abcdef"), "same": 1}
    questionnaire = pd.DataFrame(answers, index=[f"p{n:02}" for n in range(6)]).iloc[::-1]
    found = run(replace(simulated(people=6, signs=signs), questionnaire=questionnaire), "questionnaire")
    understood, hand = found.questionnaire
    oracle = stats.pearsonr(answers["understood"], list(found.headline.by_participant.values()))
    assert (understood.r, understood.p) == pytest.approx(tuple(oracle))
    assert understood.r < -0.5
    assert understood.p_adjusted == pytest.approx(2 * understood.p)
    assert (hand.r, hand.answers) == (None, "l (3), r (3)")


def adaptive(reasons):
    dataset = simulated(people=3, excerpts=12)
    rows = dataset.comparisons.groupby("participant").head(30)
    return with_rows(dataset, rows.assign(reason=np.resize(reasons, len(rows))))


def test_adaptive_data_says_what_it_cannot_support():
    found = run(adaptive(["evoi"] * 5 + ["random"]), "curves", "selection", fractions=(0.5, 1), repeats=9)
    assert found.headline.n_tested == 15
    assert "Only random pairs" in found.notes[0]
    assert found.curves.repeats == 1
    assert "near-full design" in found.unsupported["selection"]


def test_adaptive_data_without_random_pairs_is_called_biased():
    found = run(adaptive(["evoi"]))
    assert found.biased
    assert "biased" in found.notes[0]


def test_a_first_look_at_much_data_takes_a_sample_and_says_so():
    found = run(simulated(people=20, excerpts=5), effort=0.0002)
    assert 0 < len(found.headline.by_participant) < 20
    assert "of 20 participants" in found.notes[0]


@pytest.mark.parametrize("with_features", [False, True])
@pytest.mark.parametrize(
    "rows",
    [
        [("p", "x", "y", "x")],
        [("p", "x", "y", "x"), ("q", "y", "z", "z")],
        [("p", "x", "y", "x"), ("p", "v", "w", "w")],
        [("p", "x", "y", "x"), ("p", "y", "z", "y"), ("p", "x", "z", "x"), ("q", "x", "y", "y")],
    ],
)
def test_scraps_of_data_give_reasons_and_no_failure(rows, with_features):
    dataset = typed(*rows)
    if with_features:
        columns = {"a.x": np.arange(len(dataset.items)), "b.x": np.nan, "c.x": 1.0}
        dataset = replace(dataset, features=pd.DataFrame(columns, index=dataset.items))
    evaluation = evaluate(dataset, Protocol(repeats=1))
    found = json.loads(json.dumps(evaluation.as_json(), allow_nan=False))["arousal"]
    assert found["unsupported"]
    assert (found["error"] is None) == ("error" in found["unsupported"])


def test_no_comparisons_is_an_error():
    with pytest.raises(InputError, match="no comparisons"):
        evaluate(typed())


def test_unconnected_groups_are_pooled_apart_and_all_tested():
    triplets = [[f"{letter}{number}" for letter in "xyz"] for number in range(30)]
    rows = [(who, a, b, a) for who in "pq" for x, y, z in triplets for a, b in ((x, y), (y, z), (x, z))]
    found = run(typed(*rows), "pooling", folds=90)
    # Of x > y > z, the outer pair follows from the other two, and each inner pair is a toss of a coin.
    assert found.pooling.pooled.value == pytest.approx(1 / 3)
    assert found.pooling.individual.value == pytest.approx(1 / 3)


def test_two_folds_leave_the_nested_search_nothing_to_learn_from():
    found = run(simulated(people=1), "forward", folds=2, effort=None)
    assert "Too few comparisons" in found.unsupported["forward"]
