"""Excerpts on two dimensions or ranked on one, and how participants' own rankings differ."""

from antiphon.analysis.disagreement import disagreement
from antiphon.analysis.figures.disagreement import disagreement_charts
from antiphon.analysis.figures.overview import reference_charts
from antiphon.analysis.figures.page import Block, Paragraph
from antiphon.analysis.figures.scores import av_plot, ranked_plot
from antiphon.analysis.figures.spread import LEAST_PARTICIPANTS
from antiphon.analysis.scores import CONSENSUS
from antiphon.progress import Progress
from antiphon.studies import Json
from antiphon.studies.results.fitted import fitted
from antiphon.studies.results.request import ResultRequest
from antiphon.studies.results.showing import shown


def scores(wanted: ResultRequest, progress: Progress) -> Json:
    """Options: `axes` (one dimension or two), and those of `fitted`."""
    models = fitted(wanted)
    axes = [name for name in wanted.options["axes"] if models.has_answers(name)]
    found = []
    for done, name in enumerate(axes):
        progress("Fitting", done, len(axes))
        found.append(models.scores(name))
    if not found:
        return {}
    shared = [models.fit(each.dimension) for each in found if each.basis == CONSENSUS]
    splits = list(filter(None, map(disagreement, shared)))
    notes = [
        *(f"There are no answers on {name} yet." for name in wanted.options["axes"] if name not in axes),
        *models.dataset.notes,
        *(note for name in axes for note in models.fit(name).notes),
        *(split.describe() for split in splits),
    ]
    titles = models.dataset.titles
    chart = av_plot(*found) if len(found) == 2 else ranked_plot(found[0])
    return {
        "support": [(each.dimension, each.basis, int(each.n_comparisons.sum()) // 2) for each in found],
        "splits": shown(
            (each for split in splits for each in disagreement_charts(split)), wanted.cohort, titles
        ),
        "blocks": shown([*(Paragraph(note, note=True) for note in notes), chart], wanted.cohort, titles),
    }


def spread(wanted: ResultRequest, progress: Progress) -> Json:
    """Options: `axes`."""
    progress("Ranking for each participant", 0, 1)
    dataset = fitted(wanted).dataset
    axes = [name for name in wanted.options["axes"] if name in dataset.dimensions]
    if not axes:
        return {}
    charts = reference_charts(dataset, *axes)
    blocks: list[Block] = [*charts]
    if not any(chart.name.startswith("spread") for chart in charts):
        needed = f"The spread needs {LEAST_PARTICIPANTS} participants who have each ranked the same excerpts."
        blocks.insert(0, Paragraph(needed, note=True))
    return {"blocks": shown(blocks, wanted.cohort, dataset.titles)}
