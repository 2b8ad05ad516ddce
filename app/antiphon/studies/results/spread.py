"""How participants' own rankings differ."""

from antiphon.analysis.figures.overview import reference_charts
from antiphon.analysis.figures.page import Block, Paragraph
from antiphon.analysis.figures.spread import LEAST_PARTICIPANTS
from antiphon.progress import Progress
from antiphon.studies import Json
from antiphon.studies.results.cache import ResultRequest
from antiphon.studies.results.fitted import fitted
from antiphon.studies.results.showing import shown


def make(wanted: ResultRequest, progress: Progress) -> Json:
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
    return {"blocks": shown(blocks, wanted.simulated)}
