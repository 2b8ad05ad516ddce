"""Planning a test: the power of studies of several sizes for an effect of a given size."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.analysis.dataset import Dataset
from antiphon.analysis.effects.power import (
    BY_GROUP,
    LEAST_PEOPLE,
    SLOPE,
    SoughtEffect,
    power_of,
    run_for_power,
)
from antiphon.analysis.figures.base import Chart
from antiphon.analysis.figures.effects import power_chart
from antiphon.analysis.simulation_runs import POWER, PlanSettings
from antiphon.errors import InputError, LimitError
from antiphon.parallel import fan_out
from antiphon.progress import Progress, silent
from antiphon.workflows.simulate import as_newcomers_get_it


@dataclass(frozen=True, eq=False)
class PowerPlan:
    sought: SoughtEffect
    settings: PlanSettings
    excerpts: int
    curves: pd.DataFrame
    """participants, comparisons, hours_in_all, power."""

    def charts(self) -> list[Chart]:
        return [power_chart(self.curves, POWER)]

    def sentences(self) -> list[str]:
        points, signal = self.sought.points, self.settings.signal
        effect = f"a property that is chosen {50 + points:g}% of the time"
        assumed = f"people's own effects vary with an sd of {SLOPE * signal:.2g}"
        if self.sought.between_groups:
            effect = f"two equal groups that differ by {points:g} points in how often a property is chosen"
            assumed += f", and groups' scores for an excerpt with one of {BY_GROUP * signal:.2g}"
        enough = self.curves[self.curves["power"] >= POWER]
        best = (
            enough.nsmallest(1, "hours_in_all") if len(enough) else self.curves.nlargest(1, "power")
        ).iloc[0]
        more = "" if len(enough) else f" That is short of {POWER:.0%}: try more people, or more excerpts."
        size = f"{best['participants']:.0f} × {best['comparisons']:.0f} (participants × comparisons)"
        return [
            f"For {effect}, the power is {best['power']:.0%} with {size}, "
            f"{best['hours_in_all']:.1f} hours in all.{more}",
            f"This assumes that half of the {self.excerpts:,} excerpts have the property, "
            f"and that {assumed}.",
        ]


def plan_power(
    dataset: Dataset, sought: SoughtEffect, settings: PlanSettings, progress: Progress = silent
) -> PowerPlan:
    if dataset.has_sources:
        raise InputError(
            "--effect is for a property of excerpts, not for a difference between systems. Leave it out: "
            "with --test rating or mushra, the plan gives the smallest difference that each size detects."
        )
    n_items = len(as_newcomers_get_it(dataset).items)
    own = dataset.design.comparisons if dataset.design else 30
    people, pairs = sorted(set(settings.participants or (12, 24, 48, 96))), n_items * (n_items - 1) // 2
    counts = sorted({min(count, pairs) for count in settings.comparisons or [pairs if own == "all" else own]})
    if n_items < 4 or people[0] < LEAST_PEOPLE:
        raise InputError(f"To plan a test, try at least 4 excerpts and {LEAST_PEOPLE} participants.")
    # A study's error varies with the excerpts that it drew, so small catalogues are simulated more often.
    repeats = settings.repeats or int(np.clip(320 // n_items, 2, 16))
    if (answers := repeats * people[-1] * sum(counts)) > limits.SIMULATED_ANSWERS:
        raise LimitError(
            f"This plan would simulate {answers:,} answers. The most is {limits.SIMULATED_ANSWERS:,}."
        )
    studies = [
        replace(settings, participants=people, comparisons=[count], seed=settings.seed * repeats + repeat)
        for count in counts
        for repeat in range(repeats)
    ]
    runs = fan_out(
        partial(run_for_power, n_items, sought), studies, what="Simulating studies", progress=progress
    )
    found = np.reshape(runs, (len(counts), repeats, len(people), 2))
    hours = settings.dimensions * settings.seconds_per_comparison / 3600
    rows = [
        (size, count, size * count * hours, power_of(sought, settings, *found[place, :, at].T))
        for place, count in enumerate(counts)
        for at, size in enumerate(people)
    ]
    curves = pd.DataFrame(rows, columns=["participants", "comparisons", "hours_in_all", "power"])
    return PowerPlan(sought, settings, n_items, curves.round(3))
