"""Figures and text as a results page takes them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from antiphon.analysis.figures.base import Chart
from antiphon.analysis.figures.page import Block
from antiphon.formats.pages import portable
from antiphon.judgements.facets import Cohort
from antiphon.studies import Json


def shown(blocks: Iterable[Block], cohort: Cohort, titles: Mapping[str, str] | None = None) -> list[Json]:
    """Blocks for a page. A figure of simulated listeners says so itself, since it may be passed on."""
    return portable(_finished(each, cohort, titles) if isinstance(each, Chart) else each for each in blocks)


def _finished(chart: Chart, cohort: Cohort, titles: Mapping[str, str] | None) -> Chart:
    if titles and "item" in chart.data:
        chart = replace(
            chart, data=chart.data.assign(title=[titles.get(item, item) for item in chart.data["item"]])
        )
    if not cohort.simulated:
        return chart
    marked = chart.data.assign(simulated=True)
    return replace(chart, name=f"simulated-{chart.name}", title=f"{chart.title} (simulated)", data=marked)
