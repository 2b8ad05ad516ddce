"""The belief and the dealer of a live study of systems."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from antiphon.analysis.rehearsal import Rehearsal
from antiphon.analysis.simulation import listeners_of_systems
from antiphon.engine.ladder.belief import Ladder, Leads
from antiphon.engine.ladder.cells import Cells
from antiphon.engine.ladder.dealing import Dealer
from antiphon.engine.observations import Observations
from antiphon.engine.selection.pairs import all_pairs

NOTHING = np.empty((0, 2), np.intp)


def rehearsed(scores, people, cells=None, scale="binary", seed=0, reason="ranking", refit_every=None):
    rng, cells = np.random.default_rng(seed), cells or Cells.complete(len(scores), 10)
    run, listeners = (
        Rehearsal(cells, scale, rng),
        listeners_of_systems(cells, np.array(scores), 0.3, 0.3, rng),
    )
    for count in range(1, people + 1):
        run.take_part(partial(next(listeners).grade, rng=rng, scale=scale), [reason] * 20)
        if count % (refit_every or people) == 0:
            run.refit()
    return run


@pytest.mark.parametrize("scale", ["binary", "ties", "graded"])
def test_the_cheap_update_comes_close_to_a_full_fit(scale):
    run = rehearsed([0, 0.5, 1, 2, 2.5], 16, scale=scale)
    updated = run.ladder.fitted(run.people[:12])[0].after(Observations.joined(run.people[12:]))
    pairs = run.ladder.cells.index[[[0, 1, 2, 3], [1, 2, 3, 4]], 0]
    (mean, variance), (full_mean, full_variance) = (
        each.differences(*pairs) for each in (updated, run.ladder)
    )
    assert np.abs(mean - full_mean).max() < full_variance.max() ** 0.5
    assert variance == pytest.approx(full_variance, rel=0.4)
    assert (updated.heard == run.ladder.heard).all()


def test_answers_go_where_the_order_is_in_doubt_and_sources_stay_even():
    run = rehearsed([-6, -3, 0, 0.1, 3, 6], 15)
    heard = run.ladder.heard
    assert set(heard.sum(1).argsort()[-2:]) == {2, 3}
    assert np.ptp(heard.sum(0)) == 0 and np.ptp(heard[2]) <= 5
    answers = run.ladder.cells.of_systems(Observations.joined(run.people))
    assert np.abs(np.bincount(answers.a) - np.bincount(answers.b)).max() <= 8


def test_gaps_are_never_dealt_and_nobody_gets_a_pair_twice():
    index = Cells.complete(5, 6).index
    index[1, 1:] = index[3, :3] = -1
    cells = Cells(index)
    for theirs in rehearsed([0, 1, 2, 3, 4], 4, cells).people:
        assert len(cells.usable(theirs).a) == len({frozenset(pair) for pair in theirs.pairs.tolist()}) == 20
        assert theirs.pairs.min() >= 0


def test_pairs_dealt_elsewhere_count_as_those_dealt_here():
    ladder, rng = rehearsed([0, 0.3, 0.6, 0.9, 1.2], 4).ladder, np.random.default_rng(0)
    here = Dealer(ladder, NOTHING)
    dealt = np.array([here.deal(NOTHING, "ranking", rng)[:2] for _ in range(40)])
    assert len({frozenset(pair) for pair in ladder.cells.system_of[dealt].tolist()}) > 3
    assert Dealer(ladder, dealt)._gains() == pytest.approx(here._gains())


def test_certainty_grows_with_answers_as_forecast():
    scores = np.linspace(0, 3, 8)
    early, late = ([rehearsed(scores, people, seed=seed).ladder for seed in range(24)] for people in (4, 16))
    now, later = (np.mean([each.certainty() for each in ladders]) for ladders in (early, late))
    assert now + 0.03 < later
    assert np.mean([each.certainty(240) for each in early]) == pytest.approx(later, abs=0.03)
    assert Ladder.unfitted(Cells.complete(3, 2), "binary").certainty() == pytest.approx(0.5)


def test_a_barely_significant_lead_of_two_systems_does_not_reach_the_usual_target():
    ladder = rehearsed([0, 0], 10, Cells.complete(2, 20)).ladder
    sd = np.sqrt(ladder.differences(*ladder.cells.index[:, :1])[1] + 2 * ladder.by_source / 20).item()
    barely, plainly = (replace(ladder, mean=np.array([0, z * sd])).certainty() for z in (2, 4))
    assert barely < 0.9 < 0.99 < plainly


@pytest.mark.parametrize("systems", [8, 30])
@pytest.mark.parametrize("spread", [0.15, 0.3, 0.6, 2.5])
def test_certainty_is_the_share_of_pairs_in_order_however_alike_the_systems_are(systems, spread):
    rng, (i, j), found = np.random.default_rng(7), all_pairs(systems), []
    for truth in rng.normal(0, spread, (200, systems)):
        seen = truth + rng.normal(0, 0.4, systems)
        leads = Leads(seen[i] - seen[j], np.full(len(i), 2 * 0.4**2), np.zeros(len(i)), 100)
        found.append((leads.shrunk().certainty(), np.mean(leads.mean * (truth[i] - truth[j]) > 0)))
    stated, right = np.mean(found, 0)
    assert stated == pytest.approx(right, abs=0.05)


@pytest.mark.parametrize("scale", ["binary", "graded"])
def test_luck_makes_no_ranking_of_many_equal_systems_and_the_one_that_stands_out_keeps_its_lead(scale):
    truth, (i, j), unit, found = np.append(np.zeros(15), 3), all_pairs(15), np.eye(16), []
    for seed in range(8):
        fit = rehearsed(truth, 20, scale=scale, seed=seed, refit_every=5).refit()
        equal, lead = fit.contrasts(unit[i] - unit[j], cautious=True), fit.contrasts(unit[15:] - 1 / 16)
        found.append((np.mean(equal.p < 0.05), lead.p[0] < 0.05, lead.interval()[1][0] > 3 * 15 / 16))
    called_different, stands_out, is_covered = np.mean(found, 0)
    assert called_different < 0.08
    assert stands_out == 1 and is_covered >= 0.75


def test_an_early_look_at_forty_equal_systems_finds_no_ranking():
    (i, j), unit = all_pairs(40), np.eye(40)
    fits = (rehearsed(np.zeros(40), 10, seed=seed).refit() for seed in range(12))
    assert np.mean([fit.contrasts(unit[i] - unit[j], cautious=True).p < 0.05 for fit in fits]) < 0.07
