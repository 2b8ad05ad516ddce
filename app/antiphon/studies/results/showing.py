"""Figures and text as a results page takes them."""

from collections.abc import Iterable
from dataclasses import replace

from antiphon.analysis.figures.base import Chart
from antiphon.analysis.figures.page import Block
from antiphon.formats.pages import portable
from antiphon.judgements.facets import Cohort
from antiphon.studies import Json


def shown(blocks: Iterable[Block], cohort: Cohort) -> list[Json]:
    """Blocks for a page. A figure of simulated listeners says so itself, since it may be passed on."""
    return portable(
        _marked(each) if cohort.simulated and isinstance(each, Chart) else each for each in blocks
    )


def _marked(chart: Chart) -> Chart:
    corner = {"x": 1, "xanchor": "right", "y": 0, "yanchor": "bottom", "pad": {"r": 6, "b": 4, "t": 4}}
    mark = {"text": "Simulated listeners", "font": {"size": 11}, "automargin": True}
    chart.figure.update_layout(title=mark | corner)
    return replace(chart, name=f"simulated-{chart.name}", data=chart.data.assign(simulated=True))
