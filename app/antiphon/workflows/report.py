"""Reports: one HTML file that needs no network."""

from collections.abc import Iterable, Iterator

from antiphon.analysis.dataset import Dataset
from antiphon.analysis.evaluation import Evaluation, Protocol, findings
from antiphon.analysis.evaluation.methods import PAPER, extent, methods
from antiphon.analysis.figures.overview import overview
from antiphon.analysis.figures.page import Block, Heading, Paragraph
from antiphon.formats.pages import html_page
from antiphon.progress import Progress, silent
from antiphon.workflows.evaluate import evaluate


def report(
    dataset: Dataset,
    protocol: Protocol | None = None,
    *,
    evaluation: Evaluation | None = None,
    progress: Progress = silent,
) -> str:
    """Scores, AV space, agreement, the evaluation and methods. A given `evaluation` is not run again."""
    evaluation = evaluation or evaluate(dataset, protocol, progress=progress)
    return _page(dataset.name, dataset, evaluation, overview(dataset, progress=progress))


def evaluation_page(dataset: Dataset, evaluation: Evaluation) -> str:
    """The evaluation and its methods, without the scores."""
    return _page(f"Evaluation of {dataset.name}", dataset, evaluation, ())


def _page(title: str, dataset: Dataset, evaluation: Evaluation, scores: Iterable[Block]) -> str:
    def blocks() -> Iterator[Block]:
        if dataset.cohort.simulated:
            yield Paragraph("These answers come from simulated listeners, not from people.", note=True)
        yield Heading("Summary")
        yield from findings.summary(evaluation)
        yield from (Paragraph(note, note=True) for note in dataset.notes)
        yield from scores
        yield from findings.details(evaluation)
        yield Heading("Methods")
        yield from map(Paragraph, methods(dataset, evaluation))
        yield Paragraph(PAPER)

    return html_page(title, blocks(), dataset.cohort, subtitle=" · ".join(filter(None, extent(dataset))))
