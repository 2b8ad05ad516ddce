"""A ranking in a paper's words: its table and its methods."""

from collections.abc import Iterator
from math import floor, isfinite, log10

import numpy as np
import pandas as pd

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


def unit_of(ranking: Ranking) -> str:
    return "Mean rating" if ranking.answers.form == "ratings" else "Score"


def figures_of(table: pd.DataFrame, column: str) -> dict[str, list[str]]:
    """A column and its interval as text, to the second digit of a usual half-width."""
    reach = float((table["high_95"] - table["low_95"]).median()) / 2
    places = int(np.clip(1 - floor(log10(reach)), 0, 4)) if reach > 1e-9 else 2

    def text(value: float) -> str:
        return f"{value:z.{places}f}".replace("-", "−")

    limits = zip(table["low_95"], table["high_95"], strict=True)
    intervals = [f"[{text(low)}, {text(high)}]" if isfinite(low) else "–" for low, high in limits]
    return {column: list(map(text, table[column])), "95% interval": intervals}


def p_text(p: float) -> str:
    return "–" if not isfinite(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"


def _record(table: pd.DataFrame) -> dict[str, list[str]]:
    counts = table[["wins", "ties", "losses"]].to_numpy()
    return {"Win / tie / loss": [" / ".join(map(str, row)) for row in counts]} if counts.any() else {}


def _medians(table: pd.DataFrame) -> dict[str, list[str]]:
    """BS.1534-3 asks for them."""
    rows = table[["median", "quartile_1", "quartile_3"]].to_numpy()
    return {"Median (IQR)": [f"{median:.0f} ({low:.0f}–{high:.0f})" for median, low, high in rows]}


def systems_table(ranking: Ranking, *, narrow: bool = False) -> tuple[pd.DataFrame, str]:
    """As text, with its caption. To fit a paper, `narrow` leaves out the wins of ratings."""
    table, rated = ranking.systems, ranking.answers.form == "ratings"
    record = {} if narrow and rated else _record(table)
    ranks = zip(table["rank_low"], table["rank_high"], strict=True)
    columns = {
        "System": table["system"],
        **({"Group": table["group"].astype(str)} if ranking.group.any() else {}),
        **figures_of(table.rename(columns={"mean": unit_of(ranking)}), unit_of(ranking)),
        **(_medians(table) if ranking.answers.is_mushra else {}),
        "Rank": [str(low) if low == high else f"{low}–{high}" for low, high in ranks],
        "Ratings" if rated else "Answers": table["n"].astype(str),
        **record,
    }
    caption = f"Systems on {ranking.answers.title}. Ranks are those that Holm-corrected tests leave open."
    if not rated:
        caption += " Scores are in standard deviations of a listener's noise, and 0 is the average system."
    elif record:
        caption += (
            " Wins compare ratings of one source" + " by one listener" * bool(ranking.answers.listeners) + "."
        )
    if ranking.group.any():
        caption += " Scores and ranks compare only within a group."
    return pd.DataFrame(columns), caption


def pairs_table(ranking: Ranking) -> pd.DataFrame:
    table = ranking.pairs.rename(columns={"difference": "Difference"})
    named = {"System": table["system_a"], "Against": table["system_b"], **figures_of(table, "Difference")}
    return pd.DataFrame(named | {"p (Holm)": table["p_holm"].map(p_text)} | _record(table))


def abx_table(found: Discrimination, *, by_source: bool = False) -> tuple[pd.DataFrame, str]:
    table = found.group[(found.group["source"] != "") == by_source].rename(columns={"proportion": "Correct"})
    columns = {
        "Systems": table["system_a"] + " and " + table["system_b"],
        **({"Source": table["source"]} if by_source else {}),
        **figures_of(table, "Correct"),
        "p (Holm)": table["p_holm"].map(p_text),
        "Trials": table["n"].astype(str),
    }
    which = f" ({found.answers.title})" * (found.answers.title != "ABX")
    caption = f"Proportion of correct ABX trials{which}. Guessing gives 0.5, and p is one-sided."
    return pd.DataFrame(columns), caption


def listeners_table(found: Discrimination) -> tuple[pd.DataFrame, str]:
    table = found.listeners
    columns = {
        "Participant": table["participant"],
        "Systems": table["system_a"] + " and " + table["system_b"],
        "Correct": table["correct"].astype(str) + " of " + table["n"].astype(str),
        "p": table["p"].map(p_text),
        "p (Holm)": table["p_holm"].map(p_text),
    }
    return pd.DataFrame(columns), "Each listener's one-sided binomial test, over all sources."


def screening_table(found: Rankings) -> tuple[pd.DataFrame, str]:
    """Those who failed come first."""
    rows = [(name, "Failed" if own.failed else "Passed", own.text) for name, own in found.screenings.items()]
    table = pd.DataFrame(
        sorted(rows, key=lambda row: row[1]), columns=["Participant", "Screening", "Evidence"]
    )
    return table, "ITU-R BS.1534-3 excludes a listener who misses in more than 15% of trials."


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
    who = counted(answers.listeners, listener) if answers.listeners else f"{listener}s"
    sources = f" on {counted(len(answers.sources), 'source')}" if any(answers.sources) else ""
    yield (
        f"We analysed {counted(len(table), answers.form[:-1])} of {counted(len(answers.systems), 'system')}"
        f"{sources} by {who} ({answers.title})."
    )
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
    if ranking.group.any():
        yield f"The systems fell into {ranking.group.max() + 1} unconnected groups, which were ranked apart."


def _abx(found: Discrimination) -> Iterator[str]:
    if found.answers.listeners:
        tests = found.listeners
        plain, corrected = (tests[["p", "p_holm"]] < ALPHA).sum()
        yield (
            f"Each listener had an exact one-sided binomial test for each pair of systems: {plain} of "
            f"{len(tests)} gave p < 0.05, and {corrected} after Holm's correction over listeners."
        )
    yield (
        "The group's proportion correct has a 95% Clopper–Pearson interval for the effective number of "
        "trials (Korn and Graubard 1998), from a mixed model in which listeners and sources vary."
    )
