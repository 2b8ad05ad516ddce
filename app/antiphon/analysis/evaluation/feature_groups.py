"""Which features predict the answers: each group alone, and forward selection (the paper's section 4.1)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from antiphon.analysis.evaluation.cross_validation import Validation
from antiphon.analysis.evaluation.folds import Fold, blind_to, excerpt_folds, learnable, only
from antiphon.analysis.evaluation.learner import Learner
from antiphon.analysis.evaluation.results import (
    FeatureRanking,
    FeatureRow,
    ForwardSelection,
    UnsupportedError,
)
from antiphon.analysis.evaluation.setting import DimensionSetup
from antiphon.analysis.evaluation.significance import estimate, mean_error
from antiphon.arrays import ratio

_TABLE_SECONDS = 8
_FORWARD_SECONDS = 8
_MOST_LONE_COLUMNS = 24
_MOST_GROUPS = 6  # As many as the paper's best sets have.
_OUTER_PARTS = 5
_QUICK_SEARCH_FOLDS = 5
_LEAST_EXCERPTS = 8


@dataclass(frozen=True)
class Candidates:
    """Every feature that the dataset has, whether or not the dimension's model uses it."""

    learner: Learner
    names: tuple[str, ...]

    def groups(self) -> dict[str, list[int]]:
        """Each group's columns. In a narrow table of one group, every column stands alone."""
        if not self.names:
            raise UnsupportedError("There are no features.")
        labels = self.learner.groups
        if len(set(labels)) == 1:
            if not 1 < len(labels) <= _MOST_LONE_COLUMNS:
                raise UnsupportedError(
                    "The features form one group. Name columns GROUP.name to compare groups."
                )
            labels = self.names
        columns: dict[str, list[int]] = {}
        for column, label in enumerate(labels):
            columns.setdefault(label, []).append(column)
        return columns


def feature_table(setting: DimensionSetup, candidates: Candidates) -> FeatureRanking:
    answers, protocol, groups = setting.answers, setting.protocol, candidates.groups()
    learners: dict[str | None, Learner] = {name: candidates.learner.using(c) for name, c in groups.items()}
    learners[None] = setting.learner
    means = {name: [c for c in groups[name] if not candidates.names[c].endswith(".sd")] for name in groups}
    without_sd = {n: candidates.learner.using(c) for n, c in means.items() if 0 < len(c) < len(groups[n])}
    fractions = protocol.fractions[-1:] if protocol.quick else protocol.fractions
    repeats = 1 if answers.adaptive else protocol.repeats or 1

    costs = setting.costs([Validation(setting.learner, setting.folds, fractions[-1])])
    sample = setting.affordable(costs * (len(learners) + len(without_sd)), _TABLE_SECONDS)
    folds = setting.folds_of(sample)
    jobs = [
        Validation(learner, folds, fraction, repeats)
        for learner in learners.values()
        for fraction in fractions
    ]
    jobs += [Validation(learner, folds, fractions[-1], repeats) for learner in without_sd.values()]
    tallies = setting.run(jobs, "feature groups")
    points = {name: [next(tallies).point(answers) for _ in fractions] for name in learners}
    of_means = {name: mean_error(answers, next(tallies).loss) for name in without_sd}
    rows = [
        FeatureRow(name, len(learner.groups), points[name], of_means.get(name or ""))
        for name, learner in learners.items()
    ]
    return FeatureRanking(sorted(rows, key=lambda row: row.points[-1].error.value), len(sample))


@dataclass
class _Search:
    """One greedy search, and the folds that its choice is then tested on."""

    folds: list[Fold]
    tests: list[Fold]
    chosen: list[str] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)
    finished: bool = False


def forward_selection(setting: DimensionSetup, candidates: Candidates) -> ForwardSelection:
    """Add the group that helps most until none does; and again, blind to each fifth of the excerpts."""
    answers, groups = setting.answers, candidates.groups()
    if len(answers.items) < _LEAST_EXCERPTS:
        raise UnsupportedError(f"A nested search needs at least {_LEAST_EXCERPTS} excerpts.")
    steps = min(_MOST_GROUPS, len(groups))
    quick = setting.protocol.quick
    inner = excerpt_folds(answers, _QUICK_SEARCH_FOLDS, setting.rng(2)) if quick else setting.folds
    # Most searches end early, so about three steps of each are paid for.
    costs = (
        setting.costs([Validation(setting.learner.untuned(quick), inner)])
        * (1 + _OUTER_PARTS)
        * len(groups)
        * 3
    )
    sample = setting.affordable(costs, _FORWARD_SECONDS)
    folds, inner = setting.folds_of(sample), only(inner, answers, sample)
    searches = [_Search(inner, folds)]
    for part in filter(None, (folds[start::_OUTER_PARTS] for start in range(_OUTER_PARTS))):
        hidden = np.concatenate([fold.unseen for fold in part])
        searches.append(_Search(blind_to(inner, answers, hidden), part))
    if not all(learnable(search.folds) for search in searches):
        raise UnsupportedError("Too few comparisons are left to search on once some are set aside.")

    def model_of(names: Sequence[str]) -> Learner:
        return candidates.learner.using([column for name in names for column in groups[name]])

    for step in range(steps):

        def progress(what: str, done: int, total: int, step: int = step) -> None:
            setting.progress(what, 100 * step + (100 * done // total if total else 100), 100 * steps)

        tries = [(s, name) for s in searches if not s.finished for name in groups if name not in s.chosen]
        jobs = [
            Validation(model_of([*search.chosen, name]).untuned(quick), search.folds)
            for search, name in tries
        ]
        errors = [mean_error(answers, t.loss) for t in setting.run(jobs, "forward selection", progress)]
        for search in searches:
            _advance(search, {name: e for (s, name), e in zip(tries, errors, strict=True) if s is search})

    jobs = [Validation(model_of(search.chosen), search.tests) for search in searches]
    optimistic, *outer = setting.run(jobs, "nested estimate")
    nested = ratio(sum(tally.wrong for tally in outer), sum(tally.tests for tally in outer))
    return ForwardSelection(
        groups=searches[0].chosen,
        errors=searches[0].errors,
        optimistic=estimate(answers, optimistic.loss),
        nested=estimate(answers, nested),
        nested_groups=[search.chosen for search in searches[1:]],
        base_low=estimate(answers, optimistic.base_low_loss),
        n_participants=len(sample),
    )


def _advance(search: _Search, errors: dict[str, float]) -> None:
    best = min(errors, key=errors.__getitem__, default=None)
    if best is None or (search.errors and errors[best] >= search.errors[-1]):
        search.finished = True
    else:
        search.chosen.append(best)
        search.errors.append(errors[best])
