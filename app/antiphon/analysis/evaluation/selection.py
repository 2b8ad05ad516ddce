"""Random against VOI against EVOI, replayed on a finished design (the paper's section 4.3)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from antiphon.analysis.av_space import reference_values
from antiphon.analysis.evaluation.baselines import CHANCE, leads_of, mistakes
from antiphon.analysis.evaluation.cross_validation import Validation
from antiphon.analysis.evaluation.folds import Holdout
from antiphon.analysis.evaluation.learner import Inference, Learner
from antiphon.analysis.evaluation.results import SelectionCurves, Strategy, UnsupportedError
from antiphon.analysis.evaluation.setting import DimensionSetup
from antiphon.analysis.evaluation.significance import difference, mcnemar, mean_error
from antiphon.arrays import Floats, Integers, ratio
from antiphon.judgements.table import Judgements
from antiphon.parallel import fan_out

STRATEGIES = ("random", "voi", "evoi")
PERFORMANCE = 0.95
NEAR_FULL = 0.8
_SECONDS = 8
_STEP_COST = 0.8
_QUICK_SHARE, _QUICK_LEAST_COMPARISONS = 0.35, 25  # Further on, the curves have met.
_QUICK_RANDOM_REPEATS = 5
_MOST_GREEDY_REPEATS = 5  # VOI and EVOI vary only in how ties fall, so they need few repeats.


class _Run(NamedTuple):
    answers: Judgements
    learner: Learner
    unseen: Integers
    split: Holdout
    strategy: str
    counts: Sequence[int]
    repeats: int
    seed: int


def selection_curves(setting: DimensionSetup) -> SelectionCurves:
    answers, protocol = setting.answers, setting.protocol
    learner = setting.learner.untuned(protocol.quick and setting.learner.method == "paper")
    coverage = coverage_of(answers)
    if not (coverage >= NEAR_FULL).any():
        raise UnsupportedError(
            f"It needs a near-full design, in which a participant answered at least {NEAR_FULL:.0%} of all "
            f"pairs. The most here is {100 * coverage.max():.2g}%."
        )
    if answers.adaptive:
        raise UnsupportedError(
            "It replays a design whose pairs were asked in random order, and these were chosen."
        )
    folds = setting.folds_of(np.flatnonzero(coverage >= NEAR_FULL))
    sizes = [len(split.train) for fold in folds for split in fold.splits]
    if not sizes or np.median(sizes) < 2:
        raise UnsupportedError("There are too few pairs to choose among.")
    most = int(np.median(sizes))
    counts = _counts(
        min(most, max(_QUICK_LEAST_COMPARISONS, round(_QUICK_SHARE * most))) if protocol.quick else most
    )
    drawn = protocol.repeats or _QUICK_RANDOM_REPEATS
    greedy = 1 if protocol.quick else min(drawn, _MOST_GREEDY_REPEATS)
    repeats = {"random": drawn, "voi": greedy, "evoi": greedy}

    # VOI and EVOI take one step at a time, so their fits cannot be batched.
    size = learner.cost(counts[-1] // 2)
    n_folds = np.bincount([answers.who[s.test[0]] for f in folds for s in f.splits], minlength=len(coverage))
    costs = n_folds.astype(float) * (2 * counts[-1] * (size + _STEP_COST) + drawn * len(counts) * size)
    sample = setting.affordable(costs, _SECONDS)
    folds = setting.folds_of(sample)
    (full,) = setting.run([Validation(learner, folds)], "selection, all answers")
    runs = [
        _Run(answers, learner, fold.unseen, split, name, counts, repeats[name], protocol.seed)
        for fold in folds
        for split in fold.splits
        for name in STRATEGIES
    ]
    marks = fan_out(_mark, runs, what=f"{setting.dimension}: selection curves", progress=setting.progress)
    wrong = {name: np.zeros((len(counts), len(answers))) for name in STRATEGIES}
    for run, mark in zip(runs, marks, strict=True):
        wrong[run.strategy][:, run.split.test] += mark
    losses = {name: ratio(total, full.tests) for name, total in wrong.items()}

    full_error = mean_error(answers, full.loss)
    threshold = 1 - PERFORMANCE * (1 - full_error)
    strategies = {}
    for name, own in losses.items():
        errors = [mean_error(answers, loss) for loss in own]
        # A lucky dip must not count, so the threshold is read off the closest curve that only falls.
        falling = isotonic_regression(errors, increasing=False).x
        reached = (count for count, error in zip(counts, falling, strict=True) if error <= threshold)
        # When chance itself is within 95% of the best, any count would pass.
        needed = next(reached, None) if threshold < CHANCE else None
        paired = [] if name == "random" else list(zip(own, losses["random"], strict=True))
        weights = full.tests * repeats[name]
        strategies[name] = Strategy(
            errors=errors,
            needed=needed,
            against_random=[difference(answers, x, y) for x, y in paired] or None,
            mcnemar=[
                mcnemar(np.nansum(weights * x * (1 - y)), np.nansum(weights * y * (1 - x))) for x, y in paired
            ]
            or None,
            positions=_positions(setting, learner, sample, name, needed) if needed else None,
        )
    return SelectionCurves(
        counts=counts,
        available=float(full.trained_on.sum() / full.tests.sum()),
        full_error=full_error,
        threshold=threshold,
        strategies=strategies,
        positions=_positions(setting, learner, sample, "random", len(answers)),
        n_participants=len(sample),
    )


def coverage_of(answers: Judgements) -> Floats:
    """For each participant, the share of all possible pairs that they answered."""
    n = len(answers.items)
    distinct = np.unique(answers.who * n * n + answers.pair) // (n * n)
    return np.bincount(distinct, minlength=len(answers.participants)) / (n * (n - 1) / 2)


def _counts(most: int) -> list[int]:
    """Every count at first, where curves are steep, then steps of about a twentieth."""
    counts = [1]
    while counts[-1] < most:
        counts.append(min(counts[-1] + max(counts[-1] // 20, 1), most))
    return counts


def _mark(run: _Run) -> Floats:
    """The share of repeats in which each test comparison was wrong, (counts, tests)."""
    answers, pool, rng = run.answers, run.split.train, run.split.rng(run.seed)
    test = answers.observations(run.split.test)
    if run.strategy == "random":  # No choice waits for a model, so all can be fitted together.
        orders = [rng.permutation(pool) for _ in range(run.repeats)]
        trainings = [answers.observations(order[:count]) for order in orders for count in run.counts]
        leads = np.array(run.learner.leads(run.unseen, trainings, [test] * len(trainings)))
    else:
        model = run.learner.model(run.unseen)
        runs = (_ask(answers, model, pool, run.strategy, run.counts, rng) for _ in range(run.repeats))
        leads = leads_of(np.array([scores for one in runs for scores in one]), *test.wins())
    marks: Floats = mistakes(leads).reshape(run.repeats, len(run.counts), -1).mean(axis=0)
    return marks


def _ask(
    answers: Judgements,
    model: Inference,
    pool: Integers,
    strategy: str,
    counts: Sequence[int],
    rng: np.random.Generator,
) -> Iterator[Floats]:
    """The scores after each count of answers. The model sees an answer only once it has asked for it."""
    order = rng.permutation(pool)
    if strategy == "random":
        yield from (model(answers.observations(order[:count])).mean for count in counts)
        return
    asked, posterior = 0, model(answers.observations(order[:0]))
    for count in counts:
        while asked < min(count, len(order)):
            a, b = answers.a[order[asked:]], answers.b[order[asked:]]
            first, second = posterior.next_pair(strategy, candidates=np.column_stack([a, b]), rng=rng)
            found = asked + int(np.argmax(((a == first) & (b == second)) | ((a == second) & (b == first))))
            order[[asked, found]] = order[[found, asked]]
            asked += 1
            posterior = model(answers.observations(order[:asked]))
        yield posterior.mean


def _positions(
    setting: DimensionSetup, learner: Learner, sample: Integers, strategy: str, count: int
) -> dict[str, float]:
    """Where participants' models put each excerpt after `count` answers, with nothing held out."""
    answers, rng = setting.answers, setting.rng(3)
    model = learner.model(np.empty(0, dtype=np.intp))
    pools = (np.flatnonzero(answers.who == who) for who in sample)
    places = [reference_values(next(_ask(answers, model, pool, strategy, [count], rng))) for pool in pools]
    return dict(zip(answers.items, np.mean(places, axis=0).tolist(), strict=True))
