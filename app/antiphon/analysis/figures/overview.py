"""What the answers say, as parts of a page: scores, the AV space, agreement and consistency."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from antiphon.analysis.agreement import agreement
from antiphon.analysis.av_space import default_axes, rankings
from antiphon.analysis.dataset import Dataset
from antiphon.analysis.disagreement import disagreement
from antiphon.analysis.figures import spread
from antiphon.analysis.figures.agreement import agreement_plot
from antiphon.analysis.figures.base import Chart
from antiphon.analysis.figures.disagreement import disagreement_charts
from antiphon.analysis.figures.names import Names
from antiphon.analysis.figures.page import Block, DataTable, Heading, Paragraph
from antiphon.analysis.figures.scores import av_plot, ranked_plot
from antiphon.analysis.scores import DimensionFit, fit_dimension
from antiphon.analysis.summary import dimension_summary, participant_summary
from antiphon.progress import Progress, silent

# The paper's partial models saw 9 to 23% of a full design. An adaptive study has little to spare.
_SHARE_OF_FULL_DESIGN, _SHARE_OF_STUDY = 0.15, 0.5
_MOST_SELECTED, _MOST_EXCERPTS_TO_SELECT_AMONG = 60, 100
_SUMMARY_TITLES = {
    "dimension": "Dimension",
    "participants": "Participants",
    "excerpts": "Excerpts",
    "n_comparisons": "Comparisons",
    "reliability": "Reliability",
    "halves_of": "Halves of",
    "agreement": "Agreement",
    "circular_share": "Circular triads",
    "tie_share": "Ties",
}
_PARTICIPANT_TITLES = {
    "participant": "Participant",
    "n_comparisons": "Comparisons",
    "agreement": "Agreement",
    "triads": "Complete triads",
    "circular": "Circular",
    "circular_share": "Circular share",
}


def overview(
    dataset: Dataset, fits: Mapping[str, DimensionFit] | None = None, progress: Progress = silent
) -> list[Block]:
    fits = fits or {dimension: fit_dimension(dataset, dimension) for dimension in dataset.dimensions}
    axes = default_axes(dataset.judgements.on(*fits).facets)
    views = [*([axes] if axes else []), *((name,) for name in fits if name not in (axes or ()))]
    what, total = "Drawing the figures", len(fits) + len(views)
    summaries = []
    spaces: list[Block] = []
    for done, fit in enumerate(fits.values()):
        progress(what, done, total)
        summaries.append(dimension_summary(dataset, fit))
    for done, view in enumerate(views, len(fits)):
        progress(what, done, total)
        spaces += reference_charts(dataset, *view)
    if spaces:
        spaces[:0] = Heading("Rankings"), Paragraph(_rankings_basis(fits))
    splits = [found for fit in fits.values() if (found := disagreement(fit))]
    blocks: list[Block] = [
        Heading("Scores"),
        *(Paragraph(note, note=True) for fit in fits.values() for note in fit.notes),
        *(Paragraph(found.describe(), note=True) for found in splits),
        DataTable(
            pd.DataFrame(summaries).filter(_SUMMARY_TITLES).rename(columns=_SUMMARY_TITLES),
            "Reliability is split-half (Spearman–Brown), from halves fitted apart and without features. "
            "By chance, agreement is 0.5 and a quarter of triads are circular.",
        ),
        *([av_plot(fits[axes[0]].consensus, fits[axes[1]].consensus)] if axes else []),
        *(ranked_plot(fit.consensus) for fit in fits.values()),
        *([Heading("Disagreement")] if splits else []),
        *(chart for found in splits for chart in disagreement_charts(found)),
        *spaces,
        Heading("Agreement and consistency"),
        *_agreement_blocks(dataset, fits),
    ]
    progress(what, total, total)
    return blocks


def _rankings_basis(fits: Mapping[str, DimensionFit]) -> str:
    basis = "These figures use each participant's own answers, without the panel."
    if any(fit.has_features for fit in fits.values()):
        return f"{basis} Features help, and place the excerpts that a participant did not hear."
    return basis


def reference_charts(dataset: Dataset, x: str, y: str | None = None) -> list[Chart]:
    """The spread and the shift of rankings, for two dimensions or one, where the answers support them."""
    names = [x] if y is None else [x, y]
    exposure = np.bincount(
        dataset.judgements.on(*names).observations().pairs.ravel(), None, len(dataset.items)
    )
    most_heard_first = [dataset.items[item] for item in np.argsort(-exposure, kind="stable")]
    full = [rankings(dataset, name)[most_heard_first] for name in names]
    ranked = full[0].notna().mul(full[-1].notna(), fill_value=False).astype(bool).sum()
    if (ranked > 0).sum() < 3:
        return []
    partial = {
        label: [rankings(dataset, name, share, selection) for name in names]
        for label, share, selection in _partial_models(dataset, names)
    }
    varied = (ranked >= spread.LEAST_PARTICIPANTS).sum() >= 3
    named = Names(dataset.items, dataset.titles)
    if y is None:
        shift = spread.shift_scatter(full[0], {label: part[0] for label, part in partial.items()}, x, named)
        return [spread.spread_strip(full[0], x, named), shift] if varied else [shift]
    shift = spread.shift_plot(
        (full[0], full[1]), {label: (a, b) for label, (a, b) in partial.items()}, x, y, named
    )
    return [spread.spread_plot(full[0], full[1], x, y, named), shift] if varied else [shift]


def _partial_models(dataset: Dataset, dimensions: list[str]) -> list[tuple[str, float, str]]:
    if dataset.design or any(dataset.with_reasons(name).adaptive for name in dimensions):
        return [(f"First {_SHARE_OF_STUDY:.0%}", _SHARE_OF_STUDY, "first")]
    most = max(np.bincount(dataset.on(name).who).max() for name in dimensions)
    share = _SHARE_OF_FULL_DESIGN
    cheap = share * most <= _MOST_SELECTED and len(dataset.items) <= _MOST_EXCERPTS_TO_SELECT_AMONG
    chosen = [(f"{share:.0%} by {name.upper()}", share, name) for name in ("evoi", "voi") if cheap]
    return [*chosen, (f"{share:.0%} at random", share, "random")]


def _agreement_blocks(dataset: Dataset, fits: Mapping[str, DimensionFit]) -> Iterator[Block]:
    if any(dataset.with_reasons(name).adaptive for name in fits):
        yield Paragraph(
            "Close pairs were asked more often than chance would have it. So agreement rests on the pairs "
            "that were drawn at random, and circular triads are commoner than they would be among those.",
            note=True,
        )
    for dimension, fit in fits.items():
        agreed = agreement(dataset, dimension)
        if pd.isna(agreed.share):
            yield Paragraph(
                f"Participants shared too few random pairs on {dimension} to measure their agreement."
            )
        else:
            yield agreement_plot(agreed)
        people = participant_summary(dataset, fit)[list(_PARTICIPANT_TITLES)]
        caption = f"Participants on {dimension}. A triad is circular if A beat B, B beat C and C beat A."
        yield DataTable(people.rename(columns=_PARTICIPANT_TITLES), caption)
