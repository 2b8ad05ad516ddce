"""`antiphon report`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from antiphon.cli.outputs import page_option
from antiphon.cli.protocol import takes_protocol
from antiphon.cli.source import DataSource, takes_source
from antiphon.cli.terminal import progress_bars, remark

if TYPE_CHECKING:
    from antiphon.analysis.evaluation import Protocol


@takes_source
@takes_protocol
def report(
    source: DataSource,
    protocol: "Protocol",
    out: Annotated[Path, page_option("The file to write.")] = Path("report.html"),
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Instead of the data's name.")] = None,
) -> None:
    """Write scores, figures, evaluation and methods as one page."""

    from antiphon.formats.writing import write_file
    from antiphon.workflows import report as workflow

    with progress_bars() as progress:
        dataset = source.load(progress)
        page = workflow.report(replace(dataset, name=title or dataset.name), protocol, progress=progress)
    write_file(out, [page.encode()])
    remark(f"Wrote {out}.")
