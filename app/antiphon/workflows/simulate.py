"""Planning a study: how many participants, comparisons and minutes a given accuracy needs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.analysis.dataset import Dataset, Procedure
from antiphon.analysis.figures.base import Chart
from antiphon.analysis.figures.page import DataTable
from antiphon.analysis.figures.planning import GOALS, plan_charts
from antiphon.analysis.ranking.answers import system_answers
from antiphon.analysis.simulation_runs import (
    POWER,
    SECONDS_TO_DECIDE,
    PlanSettings,
    pilot_tastes,
    run_study,
)
from antiphon.analysis.system_runs import (
    cells_of,
    like_pilot,
    most_trials,
    rating_noise,
    rating_range,
    run_abx,
    run_systems,
)
from antiphon.arrays import Floats
from antiphon.engine.ladder.cells import Cells
from antiphon.engine.panel import Panel
from antiphon.errors import InputError, LimitError
from antiphon.judgements.facets import Facet, facets_named
from antiphon.judgements.origins import Origin
from antiphon.judgements.table import Judgements
from antiphon.parallel import fan_out
from antiphon.phrases import counted, roughly
from antiphon.planned_tests import COMPARE, TRIALS, PlannedTest
from antiphon.progress import Progress, silent
from antiphon.workflows.load import load_dataset

# Unless a pilot says otherwise, listeners agree more on systems than on music, and systems lie closer.
_AMONG_SYSTEMS = PlanSettings(agreement=0.9, signal=1.2, random_share=0.0)


@dataclass(frozen=True, eq=False)
class StudyPlan:
    settings: PlanSettings
    """With every default resolved."""
    curves: pd.DataFrame
    """goal, participants, comparisons, minutes_each, hours_in_all, accuracy, standard_error.

    Plans of ratings add `detectable`, which is NaN where a size is too small to tell.
    """
    needs: pd.DataFrame
    """A row of `curves` per goal, with `reached`: the cheapest that meets the target, or else the best."""

    notes: tuple[str, ...] = ()

    def charts(self) -> list[Chart]:
        return plan_charts(self.curves, self.settings.target, TRIALS[self.settings.test])

    def tables(self) -> list[DataTable]:
        if "detectable" not in self.curves:
            return []
        sizes = self.curves.drop_duplicates(["participants", "comparisons"])
        each = f"{TRIALS[self.settings.test]}s"
        columns = {"Participants": "participants", each[0].upper() + each[1:]: "comparisons"}
        table = pd.DataFrame({title: sizes[name].astype(str) for title, name in columns.items()})
        table["Detectable"] = sizes["detectable"].map(roughly, na_action="ignore")
        caption = f"The detectable difference in {_units(self.settings)}, by participants and {each} each"
        return [DataTable(table, caption)]

    def sentences(self) -> list[str]:
        needs = [
            f"{GOALS[str(need.goal)].title}: "
            f"{'' if need.reached else 'the target was not reached. At best, '}"
            f"{need.accuracy:.0%} of pairs {GOALS[str(need.goal)].how} "
            f"with {need.participants} × {need.comparisons} "
            f"(participants × {TRIALS[self.settings.test]}s), "
            f"{counted(round(need.minutes_each), 'minute')} each, {need.hours_in_all:.1f} hours in all."
            for need in self.needs.itertuples()
        ]
        return [*needs, *self.notes]


_DEFAULTS = PlanSettings()


def plan_study(
    n_items: int,
    features: Floats | None = None,
    groups: Sequence[str] | None = None,
    *,
    settings: PlanSettings = _DEFAULTS,
    progress: Progress = silent,
) -> StudyPlan:
    """Run the study on simulated listeners. `features` are the excerpts' raw ones, as `Panel` takes them."""
    Panel(n_items, features, settings.method, groups)  # refuses bad input before any work starts
    if settings.test != COMPARE:
        raise InputError(
            "Ratings and ABX are planned only among systems. Give --systems, or a study of them."
        )
    small, pairs = n_items <= 100, n_items * (n_items - 1) // 2
    usual = _Sizes(
        (10, 20, 30, 45, 60) if small else (15, 30, 60),
        int(np.clip(n_items // 2, 24, 200)),
        int(np.clip(80 // n_items, 6, 20)) if small else 1,
        pairs,
        f"{n_items} excerpts make only {counted(pairs, 'pair')}",
    )
    run = partial(run_study, n_items, features, groups)
    return _plan(run, ("participant", "consensus"), settings, usual, progress)


def plan_systems(cells: Cells, settings: PlanSettings, progress: Progress = silent) -> StudyPlan:
    if settings.test == "abx":
        return _plan_abx(len(cells.pairs), settings, progress)
    n, most, is_mushra = len(cells.index), most_trials(cells, settings.test), settings.test == "mushra"
    if n < 2:
        raise InputError("A ranking takes at least two systems.")
    if not most:
        raise InputError("No two systems share a source, so there is no pair to compare.")
    usual = _Sizes(
        (4, 8, 12) if is_mushra else (15, 30, 60),
        40 if is_mushra else int(np.clip(4 * n, 40, 200)),
        int(np.clip(80 // n, 2, 16)),
        most,
        f"These systems and sources make only {counted(most, TRIALS[settings.test])}",
        n if is_mushra else 1,
    )
    plan = _plan(partial(run_systems, cells), ("ranking", "significance"), settings, usual, progress)
    for rows in (plan.curves, plan.needs) if "detectable" in plan.curves else ():
        # One listener shows nothing of how listeners differ.
        is_blank = (rows["participants"] < 2) | (rows["detectable"] > rating_range(settings))
        rows["detectable"] = rows["detectable"].mask(is_blank)
    return replace(plan, notes=(*plan.notes, *_notes_on_systems(plan, cells)))


def _notes_on_systems(plan: StudyPlan, cells: Cells) -> Iterator[str]:
    n, sources = cells.index.shape
    yield (
        "The systems' true scores are drawn at random, as widely spread as the signal says. A pilot sets "
        "only that spread, so your own systems may be easier or harder to tell apart."
    )
    if "detectable" in plan.curves:
        yield (
            f"The detectable difference is the smallest between two systems that is found {POWER:.0%} of the "
            f"time, in {_units(plan.settings)}. It is for one pair's test at 5%, without Holm's correction, "
            f"where a listener's noise is {roughly(rating_noise(plan.settings))}. It is left blank for one "
            "listener, or where it exceeds the scale. If more listeners hardly lower it, use more than "
            f"{counted(sources, 'source')}."
        )
    if plan.settings.test == "mushra" and n + 2 > limits.MUSHRA_SIGNALS:
        yield (
            f"With both anchors, these {n} systems (the hidden reference among them) make {n + 2} signals, "
            f"and a study refuses over {limits.MUSHRA_SIGNALS} on a page. This plan has them all on one. "
            "A study needs fewer, or several mushra steps, which take longer."
        )


def _units(settings: PlanSettings) -> str:
    scale = "0 to 100" if settings.test == "mushra" else "1 to 5"
    return "the pilot's units" if settings.rating_noise else f"points from {scale}"


def _plan_abx(n_sources: int, settings: PlanSettings, progress: Progress) -> StudyPlan:
    most = limits.COMPARISONS
    usual = _Sizes((8, 16, 32), 24, 50, most, f"A listener takes up to {most:,} trials")
    plan = _plan(partial(run_abx, n_sources), ("audible", "alike"), settings, usual, progress)
    scope = (
        f"This is for one pair of systems, on which listeners are right {settings.correct:.0%} of the time "
        "or else guess. Each further pair takes as long again, and Holm's correction then asks for more."
    )
    return replace(plan, notes=(*plan.notes, scope))


def plan_dataset(dataset: Dataset, dimension: str, settings: PlanSettings, progress: Progress) -> StudyPlan:
    dataset = as_newcomers_get_it(dataset)
    if dataset.origins:
        return plan_systems(cells_of(dataset), settings, progress)
    features, groups = dataset.feature_matrix(dimension), dataset.feature_groups(dimension)
    return plan_study(len(dataset.items), features, groups, settings=settings, progress=progress)


def as_newcomers_get_it(dataset: Dataset) -> Dataset:
    """Of a study, only the excerpts that it still plays, and no answers."""
    if not (dataset.design and (items := dataset.design.items)):
        return dataset
    origins = {item: dataset.origins[item] for item in items if item in dataset.origins}
    return replace(dataset, judgements=Judgements.of([], dataset.scale).over(items), origins=origins)


class _Sizes(NamedTuple):
    """What suits a study, where the settings leave it open."""

    trials: Sequence[int]
    people: int
    repeats: int
    most: int
    """The trials after which a real block ends."""
    why: str
    answers_a_trial: int = 1


def _plan(
    run: Callable[[PlanSettings], Sequence[tuple[float, ...]]],
    goals: tuple[str, str],
    asked: PlanSettings,
    usual: _Sizes,
    progress: Progress,
) -> StudyPlan:
    repeats = asked.repeats or usual.repeats
    settings = replace(
        asked,
        comparisons=tuple(sorted({min(count, usual.most) for count in asked.comparisons or usual.trials})),
        participants=tuple(
            sorted(set(asked.participants or [usual.people // part for part in (8, 4, 2, 1)]))
        ),
        repeats=repeats,
    )
    answers = repeats * max(settings.participants) * sum(settings.comparisons) * usual.answers_a_trial
    if answers > limits.SIMULATED_ANSWERS:
        raise LimitError(
            f"This plan would simulate {answers:,} answers. The most is {limits.SIMULATED_ANSWERS:,}."
        )
    studies = [
        replace(settings, comparisons=[count], seed=settings.seed * repeats + repeat)
        for repeat in range(repeats)
        for count in settings.comparisons
    ]
    results = fan_out(run, studies, what="Simulating studies", progress=progress)
    rows = [
        (goal, people, *study.comparisons, accuracy, *detectable)
        for study, result in zip(studies, results, strict=True)
        for people, first, second, *detectable in result
        for goal, accuracy in zip(goals, (first, second), strict=True)
    ]
    keys = ["goal", "participants", "comparisons"]
    columns = [*keys, "accuracy", "detectable"][: len(rows[0])]
    runs = pd.DataFrame(rows, columns=columns).groupby(keys)
    curves = runs.mean()
    curves.insert(1, "standard_error", runs["accuracy"].sem())
    curves = curves.round(4).reset_index()
    minutes = curves["comparisons"] * settings.dimensions * settings.seconds_per_comparison / 60
    curves.insert(3, "minutes_each", minutes.round(1))
    curves.insert(4, "hours_in_all", (minutes * curves["participants"] / 60).round(2))
    return StudyPlan(
        settings,
        curves,
        pd.concat([_need(curves, goal, settings.target) for goal in goals], ignore_index=True),
        (f"{usual.why}, so nobody is asked more than that.",)
        if max(asked.comparisons, default=0) > usual.most
        else (),
    )


def _need(curves: pd.DataFrame, goal: str, target: float) -> pd.DataFrame:
    """A participant's own scores are cheapest in the shortest sitting; all else, in the fewest hours."""
    rows = curves[curves["goal"] == goal]
    enough = rows[rows["accuracy"] >= target]
    if enough.empty:
        return rows.nlargest(1, "accuracy").assign(reached=False)
    cost = ["comparisons", "participants"] if goal == "participant" else ["hours_in_all", "comparisons"]
    return enough.sort_values(cost).head(1).assign(reached=True)


def settings_like(dataset: Dataset, dimension: str | None, test: PlannedTest | None = None) -> PlanSettings:
    """A study's own settings. With three or more participants on `dimension`, listeners resemble them."""
    usual = _AMONG_SYSTEMS if dataset.origins else _DEFAULTS
    design = dataset.design or Procedure(usual.selection, random_share=usual.random_share)
    length = design.excerpt_seconds or (dataset.recipe or {}).get("seconds") or (5 if dataset.origins else 15)
    seconds = length if design.listening == "full" else min(length, design.listening)
    settings = replace(
        usual,
        test=test or usual.test,
        method=dataset.method,
        answers=dataset.scale,
        selection=design.selection,
        random_share=design.random_share,
        dimensions=max(_blocks_each(dataset), 1),
        seconds_per_comparison=2 * seconds + SECONDS_TO_DECIDE,
    )
    if dataset.origins:
        return _among_systems(settings, dataset, dimension, test, seconds)
    if dimension not in dataset.dimensions or len(answers := dataset.observations(dimension)) < 3:
        return settings
    panel = Panel(
        len(dataset.items),
        dataset.feature_matrix(dimension),
        groups=dataset.feature_groups(dimension),
        answers=dataset.scale,
    )
    agreement, signal = pilot_tastes(panel.fitted(answers.values()))
    return replace(settings, agreement=round(agreement, 2), signal=round(signal, 2))


def _blocks_each(dataset: Dataset) -> int:
    """On how many dimensions one participant compares. Nobody meets another condition or wording."""
    if dataset.design and dataset.design.compared_on:
        return len({facet.dimension for facet in dataset.design.compared_on})
    table = dataset.judgements.take(dataset.judgements.compared)
    blocks = np.unique([table.who, table.facet], axis=1)
    return int(np.bincount(blocks[0]).max(initial=0))


def _among_systems(
    settings: PlanSettings, dataset: Dataset, dimension: str | None, test: PlannedTest | None, clip: float
) -> PlanSettings:
    """For the test asked for, or else the study's first or the file's."""
    given = sorted(system_answers(dataset), key=lambda each: each.dimension != dimension)
    tests: dict[str, PlannedTest] = {"comparisons": COMPARE, "ratings": "rating", "ABX trials": "abx"}
    pilots = [("mushra" if each.is_mushra else tests[each.form], each) for each in given]
    had = (*(dataset.design.steps if dataset.design else ()), *(kind for kind, _ in pilots))
    test = test or next((kind for name in had for kind in TRIALS if kind == name), COMPARE)
    settings = replace(settings, test=test)
    if test != COMPARE:
        # A page also plays the reference and both anchors.
        systems = len(cells_of(as_newcomers_get_it(dataset)).index)
        clips = {"rating": 1, "abx": 3, "mushra": systems + 3}[test]
        settings = replace(settings, dimensions=1, seconds_per_comparison=clips * (clip + SECONDS_TO_DECIDE))
    pilot = next((each for kind, each in pilots if kind == test and (each.listeners or 0) >= 3), None)
    return like_pilot(settings, pilot) if pilot and test != "abx" else settings


def dimension_to_plan(dataset: Dataset, wanted: Sequence[str] | None = None) -> str:
    """The one wanted, or else the first that is still compared on, with answers if any has. Or empty."""
    design = dataset.design or Procedure()
    known = [*dataset.judgements.facets, *design.compared_on, *map(Facet, design.questions)]
    known.sort(key=lambda facet: facet not in design.compared_on)
    found = [name for one in wanted or () for name in facets_named(one, known, dataset.name)]
    return next(iter(found or [facet.name for facet in known]), "")


def unheard_excerpts(excerpts: str, progress: Progress = silent) -> Dataset:
    """A dataset without answers, from a number of excerpts or the path of their features or audio."""
    answers = Judgements.of([])
    if not excerpts.lstrip("-").isdecimal():
        path = Path(excerpts).expanduser()
        return load_dataset(Dataset(path.name, answers), path, progress=progress)
    Panel(int(excerpts))  # refuses too few or too many
    return Dataset(f"{excerpts} excerpts", answers.over([str(n) for n in range(int(excerpts))]))


def unheard_systems(systems: int, sources: int) -> Dataset:
    """A dataset without answers, in which every system has every source."""
    if systems < 2 or sources < 1:
        raise InputError("Give at least two systems and one source.")
    if systems > limits.RANKED_SYSTEMS or systems * sources > limits.EXCERPTS:
        raise LimitError(
            f"A plan takes up to {limits.RANKED_SYSTEMS} systems, and {limits.EXCERPTS:,} excerpts in all."
        )
    origins = {f"{a}/{b}": Origin(str(a), str(b)) for a in range(systems) for b in range(sources)}
    return Dataset(f"{systems} systems", Judgements.of([]).over(list(origins)), origins=origins)
