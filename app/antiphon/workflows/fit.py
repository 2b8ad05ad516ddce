"""Fitting every dimension of a dataset, and the tables and page that come of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from math import comb
from typing import Any

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.analysis.consensus import beats_columns, beats_rows
from antiphon.analysis.dataset import Dataset
from antiphon.analysis.disagreement import TASTE_COLUMNS, disagreement
from antiphon.analysis.ranking.results import rank_dataset
from antiphon.analysis.scores import SCORE_COLUMNS, DimensionFit, Scores, fit_dimension
from antiphon.analysis.summary import dimension_summary, participant_summary
from antiphon.errors import InputError, LimitError
from antiphon.formats.spreadsheets import Rows, frame_rows
from antiphon.judgements.table import Judgements
from antiphon.phrases import listing
from antiphon.progress import Progress, silent
from antiphon.workflows import rank

Fits = Mapping[str, DimensionFit]

_WAYS_OUT = {
    "scores": "Nearly all would be predictions for excerpts that a participant never heard. "
    "Ask for --heard-only, --consensus or one --participant.",
    "pairs": "Ask for the pairs of the excerpts that matter, with --excerpt ID for each.",
}


def fit_dataset(
    dataset: Dataset, *, use_panel: bool = True, progress: Progress = silent
) -> dict[str, DimensionFit]:
    """The models of each dimension, from the dataset's answers alone and whatever their order.

    Systems on several sources get none: their tables and page come from the ranking.
    """
    if not dataset.only_compared().dimensions:
        raise dataset.lacking("comparisons yet")
    if dataset.has_sources:
        return {}
    fits = {}
    for done, dimension in enumerate(dataset.dimensions):
        progress("Fitting", done, len(dataset.dimensions))
        fit = fits[dimension] = fit_dimension(dataset, dimension, use_panel=use_panel)
        if fit.unfitted.method == "panel":
            fit.panel  # noqa: B018 (the slow part, done here so that progress shows it)
    progress("Fitting", len(fits), len(fits))
    return fits


def remarks(fits: Fits) -> Iterator[str]:
    """What a reader of the scores must know."""
    if not fits:
        yield "Of systems on several sources, only the consensus is given. `antiphon rank` tells more."
    for fit in fits.values():
        yield from fit.notes
        if found := disagreement(fit):
            yield found.describe()


def all_scores(
    fits: Fits, *, people: bool = True, participant: str | None = None, progress: Progress = silent
) -> Iterator[Scores]:
    """Each participant's scores, or one's, and then the consensus, made one at a time."""
    wanted = [
        (fit, name)
        for fit in fits.values()
        for name in fit.participants
        if people and participant in (None, name)
    ]
    for done, (fit, name) in enumerate(wanted, 1):
        yield fit.person(name)
        progress("Scoring participants", done, len(wanted))
    if participant is None:
        yield from (fit.consensus for fit in fits.values() if not people or len(fit.participants) > 1)


def score_rows(chosen: Iterable[Scores], *, unheard: bool = True) -> Iterator[tuple[Any, ...]]:
    """Rows of SCORE_COLUMNS."""
    for scores in chosen:
        yield from compress(zip(*scores.columns(), strict=True), unheard | ~scores.predicted)


def fit_page(dataset: Dataset, fits: Fits, progress: Progress = silent) -> str:
    """The scores, the AV space and agreement, as one HTML file."""
    from antiphon.analysis.figures.overview import overview
    from antiphon.analysis.figures.page import Paragraph
    from antiphon.formats.pages import html_page

    dataset = dataset.only_compared()
    if dataset.has_sources:
        return rank.rank_page(rank_dataset(dataset))
    notes = [Paragraph(note, note=True) for note in dataset.notes]
    who = "Simulated listeners" if dataset.cohort.simulated else "Participants"
    subtitle = f"{who}: {len(dataset.participants):,}. Comparisons: {len(dataset.judgements):,}."
    blocks = [*notes, *overview(dataset, fits, progress)]
    return html_page(dataset.name, blocks, dataset.cohort, subtitle=subtitle)


@dataclass(frozen=True)
class FitTable:
    """Which of a fit's tables, and how much of it."""

    kind: str = "scores"
    """Or `pairs`, `participants`, `tastes` or `summary`."""
    people: bool = True
    participant: str | None = None
    unheard: bool = True
    excerpts: Sequence[str] = ()
    """For `pairs`: only those that hold one of these."""

    def check(self, dataset: Dataset, *, as_sheet: bool = False) -> None:
        """Refuse, before anything is fitted, a table that would fill the disk."""
        if self.excerpts and self.kind != "pairs":
            raise InputError("--excerpt goes with --table pairs.")
        if self.kind not in ("scores", "pairs") or self.participant is not None:
            dataset.refuse_sources()
        known = (
            sorted({own.system for own in dataset.origins.values()}) if dataset.has_sources else dataset.items
        )
        if unknown := sorted(set(self.excerpts).difference(known)):
            raise InputError(f"No excerpt is named {listing(unknown)}. They are {listing(known)}.")
        if dataset.has_sources:
            return
        rows = sum(self._rows(dataset, dataset.on(dimension)) for dimension in dataset.dimensions)
        if rows > limits.RESULT_ROWS:
            raise LimitError(
                f"The table of {self.kind} would have {rows:,} rows. The limit is {limits.RESULT_ROWS:,}. "
                + _WAYS_OUT[self.kind]
            )
        if as_sheet and rows >= limits.SHEET_ROWS:
            raise LimitError(f"The table would have {rows:,} rows, which is too many for a sheet. Use CSV.")

    def _rows(self, dataset: Dataset, answers: Judgements) -> int:
        excerpts = len(dataset.items)
        if self.kind == "pairs" and self.excerpts:
            return len(self.excerpts) * excerpts
        if self.kind == "pairs":
            linked = answers.groups() if dataset.features is None else np.zeros(excerpts, int)
            return sum(comb(size, 2) for size in np.bincount(linked[linked >= 0]))
        is_everyone = self.kind == "scores" and self.people and self.participant is None
        return len(answers.participants) * excerpts if is_everyone and self.unheard else 0


def fit_table(
    dataset: Dataset, fits: Fits, wanted: FitTable, progress: Progress = silent
) -> tuple[Sequence[str], Rows]:
    wanted.check(dataset)
    kind, participant = wanted.kind, wanted.participant
    if dataset.has_sources:
        rankings = rank_dataset(dataset.only_compared()).rankings
        if kind == "scores":
            return SCORE_COLUMNS, (row for each in rankings for row in rank.consensus_rows(each))
        header = beats_columns(dataset.scale)
        return header, (
            row[: len(header)] for each in rankings for row in rank.chance_rows(each, wanted.excerpts)
        )
    is_known = participant is None or any(participant in fit.answers for fit in fits.values())
    if kind in ("scores", "pairs", "participants") and not is_known:
        raise InputError(f"No participant is named {participant!r}.")
    if kind == "scores":
        chosen = all_scores(fits, people=wanted.people, participant=participant, progress=progress)
        return SCORE_COLUMNS, score_rows(chosen, unheard=wanted.unheard)
    if kind == "pairs":
        chosen = all_scores(fits, people=participant is not None, participant=participant)
        rows = (row for scores in chosen for row in beats_rows(scores, dataset.scale, wanted.excerpts))
        return beats_columns(dataset.scale), rows
    if kind == "tastes":
        tables = (found.tastes().round(6) for fit in fits.values() if (found := disagreement(fit)))
        return TASTE_COLUMNS, (row for table in tables for row in frame_rows(table)[1])
    if kind == "participants":
        table = pd.concat(participant_summary(dataset, fit) for fit in fits.values())
        return frame_rows(
            (table if participant is None else table[table["participant"] == participant]).round(6)
        )
    return frame_rows(pd.DataFrame(dimension_summary(dataset, fit) for fit in fits.values()).round(6))
