"""Excerpts on two dimensions, or ranked on one."""

from antiphon.analysis.figures.page import Paragraph
from antiphon.analysis.figures.scores import av_plot, ranked_plot
from antiphon.progress import Progress
from antiphon.studies import Json
from antiphon.studies.results.cache import ResultRequest
from antiphon.studies.results.fitted import fitted
from antiphon.studies.results.showing import shown


def make(wanted: ResultRequest, progress: Progress) -> Json:
    """Options: `axes` (one dimension or two), and those of `fitted`."""
    models = fitted(wanted)
    axes = [name for name in wanted.options["axes"] if models.has_answers(name)]
    scores = []
    for done, name in enumerate(axes):
        progress("Fitting", done, len(axes))
        scores.append(models.scores(name))
    if not scores:
        return {}
    notes = [
        *(f"There are no answers on {name} yet." for name in wanted.options["axes"] if name not in axes),
        *models.dataset.notes,
        *(note for name in axes for note in models.fit(name).notes),
    ]
    chart = av_plot(*scores) if len(scores) == 2 else ranked_plot(scores[0])
    return {
        "support": [(each.dimension, each.basis, int(each.n_comparisons.sum()) // 2) for each in scores],
        "blocks": shown([*(Paragraph(note, note=True) for note in notes), chart], wanted.simulated),
    }
