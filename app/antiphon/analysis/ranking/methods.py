"""A ranking's methods, in a paper's words."""

from collections.abc import Iterator

import numpy as np

from antiphon import __version__
from antiphon.analysis.ranking.abx import Discrimination
from antiphon.analysis.ranking.answers import SystemAnswers
from antiphon.analysis.ranking.results import Rankings, reach_of
from antiphon.analysis.ranking.scores import ALPHA, Ranking
from antiphon.analysis.ranking.screening import EXCUSED
from antiphon.engine.crossed.systems import SYSTEM
from antiphon.engine.crossed.tails import FREEDOM
from antiphon.judgements.tasks import TASKS
from antiphon.phrases import counted, joined


def methods(found: Rankings) -> Iterator[str]:
    """A paragraph for each scale."""
    for each in found.rankings:
        told = [*_collected(found, each.answers), *_model(each), *reach_of(each.answers), _SOFTWARE]
        yield " ".join(told)
    for abx in found.discriminations:
        yield " ".join([*_collected(found, abx.answers), *_abx(abx), *reach_of(abx.answers), _SOFTWARE])


_SOFTWARE = f"The analysis used Antiphon {__version__}."


def _collected(found: Rankings, answers: SystemAnswers) -> Iterator[str]:
    dataset, table, design = found.dataset, answers.table, found.dataset.design
    listener = "simulated listener" if dataset.cohort.simulated else "listener"
    who = counted(answers.listeners, listener) if answers.listeners else f"unidentified {listener}s"
    sources = f" on {counted(len(answers.sources), 'source')}" if any(answers.sources) else ""
    we = f"For {answers.title}, we" if answers.is_named else "We"
    yield (
        f"{we} analysed {counted(len(table), answers.form[:-1])} of {counted(len(answers.systems), 'system')}"
        f"{sources} by {who}."
    )
    if np.ptp(each := answers.distinct(table.who)):
        yield f"A system was heard by {each.min()} to {each.max()} of them."
    heard_here = design and design.imported < len(dataset.participants)
    if design and design.sound and heard_here:
        yield design.sound
    if answers.form == "comparisons":
        if design and (question := design.questions.get(answers.dimension)):
            yield f"Listeners were asked: “{question}”"
        if design and heard_here and answers.asked_as in design.aids:
            yield design.aids[answers.asked_as]
        ties = "" if table.scale == "binary" else f", and {np.mean(table.grade == 0):.0%} were ties"
        yield f"Each answer was {TASKS[table.scale].description}{ties}."
        if table.adaptive:
            yield "Pairs were chosen adaptively, from earlier answers."
    elif design and answers.asked_as in design.trials:
        yield design.trials[answers.asked_as]
    elif answers.is_mushra:
        yield "Ratings were from 0 to 100, with a hidden reference."
    elif answers.form == "ratings":
        yield f"Ratings ranged from {table.score.min():g} to {table.score.max():g}."
    if answers.is_mushra and found.screenings:
        yield from _screening(found)
    if design and design.sure_enough:
        yield f"The study was set to stop when the ranking's certainty reached {design.sure_enough:g}."
    if design and design.excluded:
        yield f"The experimenters excluded {counted(design.excluded, 'other participant')}."
    if design and design.imported:
        yield f"The answers of {counted(design.imported, 'participant')} were collected elsewhere."


def _screening(found: Rankings) -> Iterator[str]:
    every = found.screenings.values()
    rules = ["the hidden reference under 90"] * any(own.references for own in every)
    rules += ["the 7 kHz anchor over 90"] * any(own.anchors for own in every)
    outcome = f"; their ratings were {'left out' if found.is_screened else 'kept'}" if found.failed else ""
    yield (
        "By the post-screening of ITU-R BS.1534-3, "
        f"{len(found.failed) or 'none'} of {counted(len(every), 'listener')} "
        f"rated {', or '.join(rules)}{',' * (len(rules) > 1)} in more than 15% of trials{outcome}."
    )
    if excused := sum(own.anchors_excused for own in every):
        yield f"That does not count {counted(excused, 'rating')} of the anchor over 90, {EXCUSED}."


def _model(ranking: Ranking) -> Iterator[str]:
    answers, fit = ranking.answers, ranking.fits[0][1]
    if not fit.variances:
        yield "No system's ratings varied, so the scores are those ratings."
        return
    spreads = [
        f"{name} (SD {variance**0.5:.3g})" for name, variance in fit.variances.items() if name != SYSTEM
    ]
    random = f" and random effects of {joined(spreads)}" if spreads else ""
    if answers.form == "ratings":
        yield f"We fitted a linear{' mixed' * bool(spreads)} model with a fixed effect of system{random}."
    else:
        link = "probit" if answers.table.scale == "binary" else "cumulative probit"
        sd = fit.variances[SYSTEM] ** 0.5
        pooled = f"Student t prior, {FREEDOM} degrees of freedom, learnt scale {sd:.3g}"
        yield (
            f"We fitted a Thurstonian ({link}) model by expectation propagation, with an effect of system "
            f"({pooled if ranking.is_pooled else f'normal prior, SD {sd:g}'}){random}. Scores are centred, "
            "in standard deviations of the noise on one excerpt."
        )
    if spreads or ranking.is_pooled:
        yield "Variances maximised the marginal likelihood under weak log-normal priors."
    if ranking.apart:
        yield f"Ratings of {joined(ranking.apart)} hardly left one end of the scale, and were fitted apart."
    yield "The 95% intervals and two-sided tests use Student's t with Satterthwaite's degrees of freedom."
    if answers.form == "comparisons":
        yield "No estimate had more degrees of freedom than any of its systems had answers."
    if fit.clustered and len(ranking.pairs):
        yield "Each difference took the larger of the model's standard error and a cluster-robust one."
    if widened := int(ranking.systems["widened"].sum()):
        yield (
            f"For {counted(widened, 'score')}, the cluster-robust standard error was significantly larger "
            "than the model's, and replaced it."
        )
    if len(ranking.pairs) > 1:
        yield f"Rank ranges follow from the Holm-corrected tests of all {len(ranking.pairs):,} pairs."
    if answers.is_graded:
        yield "A pair's CMOS is its mean grade, with an interval from a linear mixed model of those grades."
    if ranking.group.any():
        yield f"The systems fell into {ranking.group.max() + 1} unconnected groups, which were ranked apart."


def _abx(found: Discrimination) -> Iterator[str]:
    if found.answers.listeners:
        tests = found.listeners
        plain, corrected = (tests[["p", "p_holm"]] < ALPHA).sum()
        yield (
            f"Each listener had an exact one-sided binomial test for each pair of systems: {plain} of "
            f"the {counted(len(tests), 'test')} gave p < 0.05, and {corrected} after Holm's correction over "
            "listeners."
        )
    yield (
        "The group's proportion correct has a 95% Clopper–Pearson interval for the effective number of "
        "trials (Korn and Graubard 1998), from a mixed model in which listeners and sources vary."
    )
