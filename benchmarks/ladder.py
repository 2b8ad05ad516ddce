"""Choosing pairs among systems.

    python -m benchmarks.ladder PART [SET ...] [--effort 1] [--first-seed 1000]

`errors` runs live studies of simulated listeners, with and without a target, and counts wrong and missed
differences. `answers` replays simulated answers from real ratings, and `http` does so through the server;
both need ANTIPHON_TEST_DATA. `speed` times the next pair. `--effort` multiplies the seeds.
"""

import argparse
import os
import tempfile
import time
from functools import partial
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
from fastapi.testclient import TestClient
from scipy.special import expit, stdtr
from sqlalchemy import select

from antiphon.analysis.many_tests import holm
from antiphon.analysis.rehearsal import Rehearsal
from antiphon.analysis.simulation import listeners_of_systems, simulate_listeners
from antiphon.engine.ladder.belief import LEAST_PEOPLE, Ladder
from antiphon.engine.ladder.cells import Cells
from antiphon.engine.ladder.dealing import Dealer
from antiphon.engine.observations import Observations
from antiphon.engine.panel import Panel
from antiphon.jobs.worker import run_pending
from antiphon.judgements.tasks import TASKS
from antiphon.storage.site import open_site
from antiphon.storage.tables import participants
from antiphon.studies.design.grid import Grid
from antiphon.studies.design.sections import Target
from antiphon.studies.running.erasure import erase
from antiphon.studies.running.runs import step_in_hand
from antiphon.studies.study_file import parse_design
from antiphon.studies.trials.among_systems import deal_trial
from antiphon.studies.trials.blocks import Block, BlockPlan, next_trial, successors
from benchmarks.listeners import data
from tests.studies.support import Run, app_for, create_test_study, write_systems

BLOCK, PEOPLE = 20, 16
BUDGETS = {"separation": (120, 240, 480), "codecs": (80, 160, 320), "vcc2020": (400, 800, 1600)}
SEEDS = {"separation": 100, "codecs": 100, "vcc2020": 30}
WORLDS = {
    "pairs": np.repeat([0, 0.5, 1, 2], 2),
    "two": np.zeros(2),
    "eight": np.zeros(8),
    "twenty": np.append(np.zeros(19), 3),
    "forty": np.zeros(40),
}
"""The true scores. Choosing pairs misleads most where many systems are alike."""


def seeds(count, options):
    return range(options.first_seed, options.first_seed + max(round(count * options.effort), 2))


def clustered_bradley_terry(cells, people):
    """Logistic scores and their covariance, clustered by listener and by source."""
    answers, n = Observations.joined(people), len(cells.index)
    who = np.repeat(np.arange(len(people)), [len(each.a) for each in people])
    source = cells.source_of[answers.a]
    winners, losers = cells.of_systems(answers).oriented()
    design, scores = np.eye(n)[winners] - np.eye(n)[losers], np.zeros(n)
    for _ in range(30):
        chance = expit(design @ scores)
        bread = np.linalg.inv(design.T * (chance * (1 - chance)) @ design + 1e-2 * np.eye(n))
        scores += bread @ (design.T @ (1 - chance) - 1e-2 * scores)

    def clustered(groups):
        sums = pd.DataFrame(design * (1 - chance)[:, None]).groupby(groups).sum().to_numpy() @ bread
        return sums.T @ sums * len(sums) / (len(sums) - 1)

    covariance = clustered(who) + clustered(source) - clustered(who * len(cells.pairs) + source)
    return scores, covariance, min(len(people), len(set(source))) - 1


def verdicts(run, fit, truth):
    """By each method, the shares of equal pairs called different, and of unequal ones rightly so.

    Then whether any equal pair survives Holm's correction, and the share of the scores that are covered.
    """
    rows = np.array(
        [np.eye(len(truth))[i] - np.eye(len(truth))[j] for i, j in combinations(range(len(truth)), 2)]
    )
    scores, covariance, freedom = clustered_bradley_terry(run.ladder.cells, run.people)
    sd, ours, true = (
        np.sqrt(np.maximum((rows @ covariance * rows).sum(1), 1e-12)),
        fit.contrasts(rows, cautious=True),
        rows @ truth,
    )
    found = []
    for mean, p in ((ours.mean, ours.p), (rows @ scores, 2 * stdtr(freedom, -np.abs(rows @ scores) / sd))):
        right = (p < 0.05) & (mean * true > 0)
        found += [np.mean(p[true == 0] < 0.05), right[true != 0].mean() if true.any() else np.nan]
    low, high = fit.contrasts(np.eye(len(truth)) - 1 / len(truth)).interval()
    centred = truth - truth.mean()
    return [*found, (holm(ours.p)[true == 0] < 0.05).any(), np.mean((low < centred) & (centred < high))]


def errors(options):
    """20 sources, and 30 choices a listener."""
    for world, spread in product(options.sets or WORLDS, (0, 0.5, 1)):
        truth = WORLDS[world]
        results = {"first look": [], "without target": [], "with target": []}
        for seed in seeds(200, options):
            rng, cells = np.random.default_rng(seed), Cells.complete(len(truth), 20)
            run, stopped = Rehearsal(cells, "binary", rng), None
            listeners = listeners_of_systems(cells, truth, spread, 0.3, rng)
            # A target changes nothing until it stops the study, so one run serves both.
            for people in range(1, PEOPLE + 1):
                run.take_part(
                    partial(next(listeners).grade, rng=rng), ["ranking"] * min(30, cells.pairs.sum())
                )
                if people == PEOPLE or (people >= LEAST_PEOPLE and not stopped):
                    fit = run.refit()
                    if people == LEAST_PEOPLE:
                        results["first look"].append([people, *verdicts(run, fit, truth)])
                    if not stopped and (people == PEOPLE or run.ladder.certainty() >= Target().certainty):
                        stopped = [people, *verdicts(run, fit, truth)]
            results["without target"].append([PEOPLE, *verdicts(run, fit, truth)])
            results["with target"].append(stopped)
        for name, rows in results.items():
            people, wrong, found, peer_wrong, peer_found, corrected, covered = np.mean(rows, 0)
            print(
                f"{world}, sd {spread}, {name}, {people:.0f} listeners: equal called different "
                f"{wrong:.1%}, unequal {found:.1%}; Bradley–Terry {peer_wrong:.1%}, {peer_found:.1%}; "
                f"any after Holm {corrected:.1%}, scores covered {covered:.1%}",
                flush=True,
            )


class Ratings:
    """An answer is the difference between two real ratings of one source: its sign, or its grade."""

    def __init__(self, name):
        table, self.one_page = pd.read_csv(data() / name / "ratings.csv"), name != "vcc2020"
        if name == "vcc2020":
            wanted = "panel == 'en' and dimension == 'naturalness' and task == 'intra'"
            table = table.query(f"{wanted} and system not in ('SOU', 'TAR')")
        self.truth = table.groupby("system").score.mean().to_numpy()
        if not self.one_page:
            table = table.assign(score=table.score - table.groupby("participant").score.transform("mean"))
        self.cells = Cells.complete(table.system.nunique(), table.source.nunique())
        by_cell = table.sort_values("participant").groupby(["system", "source"]).score
        self.ratings = [each.to_numpy() for _, each in by_cell]
        self.cuts = (5, 20, 40) if self.one_page else (0.5, 1.5, 2.5)

    def grade(self, a, b, rng, scale):
        first = rng.integers(len(self.ratings[a]))
        second = first if self.one_page else rng.integers(len(self.ratings[b]))
        lead = self.ratings[b][second] - self.ratings[a][first] + 1e-6 * rng.normal()
        return int(np.sign(lead)) * (1 if scale == "binary" else int(np.searchsorted(self.cuts, abs(lead))))

    def misordered(self, people, scale):
        scores = Ladder.unfitted(self.cells, scale).fitted(people)[0].mean
        i, j = np.triu_indices(len(scores), 1)
        return np.mean((scores[i] - scores[j]) * (self.truth[i] - self.truth[j]) < 0)


class Greedy(Dealer):
    """The pair whose answer holds most information, on any source."""

    def _gains(self):
        mean = self.ladder.mean
        return self.ladder.likelihood.rough_information(
            mean[self._i] - mean[self._j], self._spread(self._covariance)
        )

    def _source(self, a, b, offered, rng):
        return rng.choice(np.flatnonzero(offered))


def random_errors(ratings, budgets, seed):
    rng, (n, sources) = np.random.default_rng(seed), ratings.cells.index.shape
    pairs = (
        ratings.cells.index[rng.choice(n, 2, replace=False), rng.integers(sources)]
        for _ in range(budgets[-1])
    )
    rows = [(a, b, ratings.grade(a, b, rng, "binary")) for a, b in pairs]
    people = [Observations.of(rows[first : first + BLOCK]) for first in range(0, len(rows), BLOCK)]
    return [ratings.misordered(people[: budget // BLOCK], "binary") for budget in budgets]


def live_errors(ratings, budgets, seed, scale="binary", dealer=Dealer):
    """Full fits come whenever the answers have grown by a quarter, which a server does more often."""
    rng, found, due = np.random.default_rng(seed), [], LEAST_PEOPLE
    run = Rehearsal(ratings.cells, scale, rng, dealer)
    for before, budget in zip((0, *budgets), budgets, strict=False):
        for first in range(before, budget, BLOCK):
            run.take_part(
                partial(ratings.grade, rng=rng, scale=scale), ["ranking"] * min(BLOCK, budget - first)
            )
            if len(run.people) >= due:
                run.refit()
                due = 1.25 * len(run.people)
        found.append(ratings.misordered(run.people, scale))
    return found


def share_needed(ours, theirs):
    """Of the answers, for the same errors. Each curve is a power law, and the two have one exponent."""
    (x, y), (u, v) = (np.log([list(curve), list(curve.values())]) for curve in (ours, theirs))
    slope = np.polyfit(np.append(x - x.mean(), u - u.mean()), np.append(y - y.mean(), v - v.mean()), 1)[0]
    return np.exp(x.mean() - u.mean() + (v.mean() - y.mean()) / slope)


def show(name, arm, budgets, rows):
    mean, error = np.mean(rows, 0), np.std(rows, 0, ddof=1).max() / len(rows) ** 0.5
    print(
        f"{name}, {arm}:",
        *(f"{n}: {e:.3f}" for n, e in zip(budgets, mean, strict=True)),
        f"(± {error:.3f})",
        flush=True,
    )
    return dict(zip(budgets, mean, strict=True))


def answers(options):
    for name in options.sets or BUDGETS:
        ratings, full = Ratings(name), BUDGETS[name]
        half, third = ([round(n / part) for n in full] for part in (2, 3))
        arms = {
            "random": (random_errors, full),
            "greedy": (partial(live_errors, dealer=Greedy), [2 * n for n in third]),
            "choices": (live_errors, half),
            "grades": (partial(live_errors, scale="graded"), third),
        }
        curves = {
            arm: show(
                name, arm, budgets, [run(ratings, budgets, seed) for seed in seeds(SEEDS[name], options)]
            )
            for arm, (run, budgets) in arms.items()
        }
        for ours, theirs in (("choices", "random"), ("grades", "random"), ("grades", "greedy")):
            print(
                f"  {ours} need {share_needed(curves[ours], curves[theirs]):.2f} of the answers of {theirs}"
            )


def served(site, client, ratings, rng):
    """One participant's answers, by the ratings' numbers of excerpts."""
    run, rows = Run(client), []
    while run.step["kind"] == "compare":
        context, step = step_in_hand(site, run.token)
        grid, pair = context.version.grid, step.content.pair
        a, b = ratings.cells.index[grid.system_of[pair], grid.source_of[pair]]
        rows.append((a, b, ratings.grade(a, b, rng, context.design.answers)))
        run.answer(dict(TASKS[context.design.answers].answer(rows[-1][2])))
    run_pending(site)
    return Observations.of(rows)


def http(options):
    """With the study file's defaults, but for the block's length and the check of listening time."""
    for name in options.sets or ["codecs"]:
        ratings, budgets, rows = Ratings(name), [n // 2 for n in BUDGETS[name]], []
        with tempfile.TemporaryDirectory() as folder:
            os.environ["ANTIPHON_HOME"] = folder
            site = open_site()
            write_systems(Path(folder, "audio", "test"), *ratings.cells.index.shape, 0.5, rate=8000)
            settings = {"systems": "{system}/{source}", "excerpt": {}, "comparisons": BLOCK}
            create_test_study(site, Path(folder, "audio"), 0, **settings)
            with TestClient(app_for(site), base_url="http://localhost") as client:
                for seed in seeds(40, options):
                    rng = np.random.default_rng(seed)
                    people = [served(site, client, ratings, rng) for _ in range(budgets[-1] // BLOCK)]
                    rows.append([ratings.misordered(people[: n // BLOCK], "binary") for n in budgets])
                    for who in site.database.scalars(
                        select(participants.c.id).filter_by(outcome="completed")
                    ):
                        erase(site, who)  # which spares the next seed from cutting the audio again
        show(name, "choices over HTTP", budgets, rows)


def speed(options):
    """The engine's work for an answer, after 2,000 others. It includes renewing the dealer."""
    rng, cells = np.random.default_rng(options.first_seed), Cells.complete(50, 200)
    grid = Grid(("",) * 50, ("",) * 200, cells.system_of, cells.source_of, cells.index, None, {})
    for scale in ("binary", "graded"):
        settings = {"slug": "speed", "answers": scale}
        people = simulate_listeners(77, rng=rng, n_items=200)
        given = [each.answer(rng.permutation(200)[:60].reshape(-1, 2), rng, scale) for each in people[10:]]
        panel = Panel(200, answers=scale).fitted(given)
        design, began = parse_design(settings).resolved(), time.process_time()
        for arrival, listener in enumerate(people[:10]):
            plan, block = BlockPlan(design, 200, 0, arrival, (arrival,)), Block(0, "", None)
            trial = next_trial(plan, block, panel)
            while trial:
                grade = listener.grade(trial.a, trial.b, rng, scale)
                block, trial = block.after(trial, grade), successors(plan, block, trial, panel)[grade]
        excerpts = (time.process_time() - began) / 300

        run, listeners = (
            Rehearsal(cells, scale, rng),
            listeners_of_systems(cells, rng.normal(size=50), 0.5, 0.3, rng),
        )
        for _ in range(67):
            run.take_part(partial(next(listeners).grade, rng=rng, scale=scale), ["ranking"] * 30)
        run.refit()
        design, since, dealer = parse_design(settings | {"systems": "details"}).resolved(), [], None
        began = time.process_time()
        for arrival, listener in zip(range(10), listeners, strict=False):
            plan, block = BlockPlan(design, 10_000, 0, arrival, (arrival,), grid), Block(0, "", None)
            for _ in range(30):
                if dealer is None or dealer.is_spent:
                    dealer = Dealer(run.ladder.after(Observations.of(since)), block.observations().pairs[-1:])
                trial = deal_trial(plan, block, dealer, None)
                since.append((trial.a, trial.b, listener.grade(trial.a, trial.b, rng, scale)))
                block = block.after(trial, since[-1][2])
        systems = (time.process_time() - began) / 300
        print(f"{scale}: 50 × 200 take {1000 * systems:.2f} ms, and 200 excerpts {1000 * excerpts:.2f} ms")


def main():
    parts = {part.__name__: part for part in (errors, answers, http, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--first-seed", type=int, default=1000)
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
