"""Whether `rank`'s intervals hold where its assumptions fail, beside errors clustered both ways."""

import argparse
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr, stdtrit

from antiphon.analysis.dataset import Dataset
from antiphon.analysis.ranking.results import rank_dataset
from antiphon.judgements.origins import Origin
from antiphon.judgements.table import Judgements

TRUTH = np.array([0, 0, 0.8, 0, -0.8, -1.6])
"""The first two are equal, and a world does its harm to them. The next two differ."""
N, PAIRS_EACH, RUNS = len(TRUTH), 40, 200


@dataclass(frozen=True)
class World:
    listeners: int = 16
    sources: int = 12
    camps: float = 0
    erratic: float = 1
    """A factor on how much the first system varies with the source."""
    noise_spread: float = 0
    tails: float = 1e6
    ceiling: float = np.inf


WORLDS = {
    "As assumed": World(),
    "4 listeners": World(listeners=4),
    "3 sources": World(sources=3),
    "Two camps": World(camps=1),
    "One system varies 3 times as much": World(erratic=3),
    "Unequal noise": World(noise_spread=0.7),
    "Heavy tails": World(tails=3),
    "A ceiling": World(ceiling=0.5),
}


def heard(world, rng):
    """(listeners, sources, systems), without noise; and a function that draws each listener's."""

    def draw(*shape):
        return rng.standard_t(world.tails, shape) * np.sqrt(1 - 2 / world.tails)

    people, sources = world.listeners, world.sources
    by_source = 0.5 * draw(1, sources, N) * np.append(world.erratic, np.ones(N - 1))
    by_person = 0.4 * draw(people, 1, N) + world.camps * rng.choice([-1, 1], (people, 1, 1)) * (
        [1, -1] + [0] * (N - 2)
    )
    noise = np.exp(world.noise_spread * rng.normal(size=people))
    scores = TRUTH + by_source + by_person + 0.5 * draw(people, 1, 1) + 0.4 * draw(1, sources, 1)
    return scores, lambda who: noise[who] * draw(len(who))


def ranked(who, source, a, b=None, **answers):
    items = {f"{s}/{q}": Origin(str(s), str(q)) for s in range(N) for q in range(source.max() + 1)}
    names = np.array(list(items), object).reshape(N, -1)
    columns = {"participant": who.astype(str), "dimension": "d", "item_a": names[a, source], "grade": 0}
    table = pd.DataFrame(columns | {"item_b": None if b is None else names[b, source]} | answers)
    return rank_dataset(Dataset("simulated", Judgements.from_columns(table), origins=items))


def clustered(design, residual, weight, who, source):
    """The usual estimator of the covariance, and its degrees of freedom."""
    bread, parts = np.linalg.pinv(design.T * weight @ design), []
    for groups in (who, source, who * (source.max() + 1) + source):
        sums = pd.DataFrame(design * residual[:, None]).groupby(groups).sum().to_numpy()
        parts.append(bread @ sums.T @ sums @ bread * len(sums) / (len(sums) - 1))
    return parts[0] + parts[1] - parts[2], min(len(set(who)), len(set(source))) - 1


def outcomes(ranking, truth, plain, covariance, freedom):
    """For `rank` and for the plain method: each score covered, the equal pair and the unequal one found."""
    rows = np.vstack([np.eye(N)[[0, 2]] - np.eye(N)[[1, 3]], np.eye(N)])
    low, high = ranking.scores.interval()
    reach = stdtrit(freedom, 0.975) * np.sqrt(np.maximum((rows @ covariance * rows).sum(1), 0))
    missed = np.abs(rows @ plain - np.append([0, 0], truth)) > reach
    return [*(ranking.contrasts(rows[:2], cautious=True).p < 0.05), *(low < truth) & (truth < high)], [
        *missed[:2],
        *~missed[2:],
    ]


def rated(world, truth, rng):
    scores, noise = heard(world, rng)
    who, source, system = np.indices(scores.shape).reshape(3, -1)
    ratings = np.minimum(scores.ravel() + noise(who), world.ceiling)
    means = ratings.reshape(-1, N).mean(0)
    plain = clustered(np.eye(N)[system], ratings - means[system], 1, who, source)
    return outcomes(ranked(who, source, system, score=ratings).rankings[0], truth, means, *plain)


def compared(world, truth, rng):
    scores, noise = heard(world, rng)
    who = np.arange(world.listeners).repeat(PAIRS_EACH)
    source, a = rng.integers(world.sources, size=len(who)), rng.integers(N, size=len(who))
    b = (a + rng.integers(1, N, len(who))) % N
    won = scores[who, source, b] + noise(who) > scores[who, source, a] + noise(who)
    design, worth = np.eye(N)[b] - np.eye(N)[a], np.zeros(N)
    for _ in range(8):  # Bradley and Terry's model, by Newton's method
        chance = expit(design @ worth)
        worth += np.linalg.pinv(design.T * (chance * (1 - chance)) @ design) @ (design.T @ (won - chance))
    plain = clustered(design, won - chance, chance * (1 - chance), who, source)
    return outcomes(ranked(who, source, a, b, grade=2 * won - 1).rankings[0], truth, worth, *plain)


def grades_of(world, count, rng):
    """Of the first system over the third, by random listeners on random sources."""
    scores, noise = heard(world, rng)
    who, source = rng.integers(world.listeners, size=count), rng.integers(world.sources, size=count)
    lead = scores[who, source, 0] + noise(who) - scores[who, source, 2] - noise(who)
    return who, source, np.clip(lead, -3, 3).round().astype(int)


def cmos(world, truth, rng):
    """Whether the interval of a pair's 30 grades covers."""
    who, source, grade = grades_of(world, 30, rng)
    row = ranked(who, source, 0 * who + 2, 0 * who, grade=grade).table("cmos").iloc[0]
    return row["low_95"] <= (truth if row["system_a"] == "0" else -truth) <= row["high_95"]


def abx(hearing, truth, rng):
    """Whether the group's interval covers. `hearing` draws the chances of some listeners on some sources."""
    chance = hearing(rng, 12, 5)
    who, source, _ = np.indices((12, 5, 10)).reshape(3, -1)
    found = ranked(who, source, 0 * who, 0 * who + 1, correct=rng.random(len(who)) < chance[who, source])
    row = found.table().iloc[0]
    return row["low_95"] <= truth <= row["high_95"]


HEARING = {
    "Guessing": lambda _, people, sources: np.full((people, sources), 0.5),
    "Listeners and sources vary": lambda rng, people, sources: np.maximum(
        ndtr(0.6 + 0.5 * rng.normal(size=(people, 1)) + 0.5 * rng.normal(size=sources)), 0.5
    ),
    "A quarter of the listeners hear it": lambda rng, people, sources: (
        0.5 + 0.45 * (rng.random((people, 1)) < 0.25) * np.ones(sources)
    ),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--effort", type=float, default=1)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + max(round(RUNS * options.effort), 2))
    print(
        "rank (clustered both ways): equal pair called different, true one found, coverage, least of a system"
    )
    for name, world in WORLDS.items():
        truth = TRUTH
        if np.isfinite(world.ceiling):
            spread = np.linalg.norm([0.5, 0.4, 0.5, 0.4, 1]) * np.random.default_rng(0).normal(
                size=(10**6, 1)
            )
            truth = np.minimum(TRUTH + spread, world.ceiling).mean(0)
        # A ceiling is the ratings' own, and Bradley–Terry scores have another unit, so no coverage.
        for run, target in ((rated, truth), (compared, TRUTH - TRUTH.mean()))[: 1 + np.isinf(world.ceiling)]:
            ours, plain = np.mean([run(world, target, np.random.default_rng(seed)) for seed in seeds], 0)
            cells = [(*each[:2], each[2:].mean(), each[2:].min()) for each in (ours, plain)]
            shown = [
                f"{mine:7.1%}" + (f" ({theirs:5.1%})" if run is rated or at < 2 else " " * 8)
                for at, (mine, theirs) in enumerate(zip(*cells, strict=True))
            ]
            print(f"{name:35}{run.__name__:9}", *shown, flush=True)
        if np.isinf(world.ceiling):
            truth = np.mean([grades_of(world, 30, np.random.default_rng(k))[2] for k in range(10**4)])
            covered = np.mean([cmos(world, truth, np.random.default_rng(seed)) for seed in seeds])
            print(f"{name:35}CMOS     {covered:7.1%} covered", flush=True)
    for name, hearing in HEARING.items():
        truth = hearing(np.random.default_rng(0), 4000, 4000).mean()
        covered = np.mean([abx(hearing, truth, np.random.default_rng(seed)) for seed in seeds])
        print(f"ABX, {name:39}{covered:7.1%} covered", flush=True)


if __name__ == "__main__":
    main()
