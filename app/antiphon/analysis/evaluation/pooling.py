"""Whether one model can stand for everyone (the paper's section 4.2)."""

from dataclasses import replace

import numpy as np

from antiphon import limits
from antiphon.analysis.evaluation.cross_validation import Marks, Validation
from antiphon.analysis.evaluation.curves import tested
from antiphon.analysis.evaluation.folds import Fold, Holdout
from antiphon.analysis.evaluation.results import Pooling, UnsupportedError
from antiphon.analysis.evaluation.setting import DimensionSetup
from antiphon.analysis.evaluation.significance import by_participant, difference, estimate
from antiphon.arrays import Integers

_SECONDS = 5
_EXCERPTS_PER_PART = 40


def pooling(setting: DimensionSetup, held_out: Marks) -> Pooling:
    answers, learner, fraction = setting.answers, setting.learner, held_out.fraction
    if len(answers.participants) < 2:
        raise UnsupportedError("There is one participant, or the file does not tell participants apart.")
    sample = tested(answers, held_out)
    folds, rng = setting.folds_of(sample), setting.rng(1)
    part = _parts(setting)
    largest = answers.take(part == np.bincount(part).argmax())
    if min(len(largest), len(largest.heard)) > limits.COMPARED_EXCERPTS:
        raise UnsupportedError(f"One model takes at most {limits.COMPARED_EXCERPTS:,} excerpts.")
    everyone, others = [], []
    for fold in folds:
        allowed = np.delete(np.arange(len(answers)), fold.held_out)
        tests = np.concatenate([split.test for split in fold.splits])
        splits = (
            Holdout(allowed[part[allowed] == p], tests[part[tests] == p]) for p in np.unique(part[tests])
        )
        everyone.append(replace(fold, splits=tuple(splits)))
        others.append(_from_others(setting, fold, allowed, rng))
    jobs = [Validation(learner, everyone, fraction), Validation(learner, others, fraction)]
    setting.require(setting.costs(jobs[:1]).sum(), _SECONDS)
    own, (pooled, matched) = held_out.loss, (tally.loss for tally in setting.run(jobs, "pooled models"))
    errors = np.array([by_participant(answers, own), by_participant(answers, pooled)]).T.tolist()
    return Pooling(
        individual=estimate(answers, own),
        pooled=estimate(answers, pooled),
        matched=estimate(answers, matched),
        pooled_against_individual=difference(answers, pooled, own),
        matched_against_individual=difference(answers, matched, own),
        by_participant={answers.participants[who]: tuple(errors[who]) for who in sample},
    )


def _parts(setting: DimensionSetup) -> Integers:
    """For each comparison, which pooled model it goes to.

    Without features, unconnected groups of excerpts say nothing of each other, and small models are faster.
    """
    answers = setting.answers
    if setting.learner.groups:
        return np.zeros(len(answers), dtype=np.intp)
    group = answers.groups()
    sizes = np.bincount(group)
    parts: Integers = ((np.cumsum(sizes) - sizes) // _EXCERPTS_PER_PART)[group[answers.a]]
    return parts


def _from_others(setting: DimensionSetup, fold: Fold, allowed: Integers, rng: np.random.Generator) -> Fold:
    """Swap each participant's training answers for as many of other people's."""
    who = setting.answers.who
    shuffled, splits = rng.permutation(allowed), []
    for split in fold.splits:
        # Twice as many are drawn, since the participant's own may make up half of them.
        start = rng.integers(max(len(shuffled), 1))
        drawn = shuffled[
            (start + np.arange(min(2 * len(split.train), len(shuffled)))) % max(len(shuffled), 1)
        ]
        splits.append(Holdout(drawn[who[drawn] != who[split.test[0]]][: len(split.train)], split.test))
    return replace(fold, splits=tuple(splits))
