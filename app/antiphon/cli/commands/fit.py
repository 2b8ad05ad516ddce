"""`antiphon fit`: scores from comparisons."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from antiphon.cli.outputs import FiguresFile, TableFile
from antiphon.cli.source import DataSource, takes_source
from antiphon.cli.terminal import progress_bars, remark
from antiphon.errors import InputError


@takes_source
def fit(
    source: DataSource,
    out: TableFile = None,
    table: Annotated[
        Literal["scores", "pairs", "participants", "tastes", "summary"],
        typer.Option(
            help="Scores; the chance that one excerpt beats another; each participant's agreement, "
            "circular triads and place; what a split panel differs on; or each dimension's reliability."
        ),
    ] = "scores",
    consensus: Annotated[bool, typer.Option("--consensus", help="Give only the consensus.")] = False,
    participant: Annotated[str | None, typer.Option(metavar="ID", help="Give only this participant.")] = None,
    heard_only: Annotated[bool, typer.Option("--heard-only", help="Leave out predicted scores.")] = False,
    excerpt: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Give only this excerpt's pairs. May be repeated.")
    ] = None,
    no_panel: Annotated[
        bool,
        typer.Option("--no-panel", help="Fit each participant apart."),
    ] = False,
    no_features: Annotated[bool, typer.Option("--no-features", help="Use no features.")] = False,
    method: Annotated[
        Literal["panel", "individual", "paper"] | None,
        typer.Option(help="By default the study's, or panel for a file."),
    ] = None,
    plot: FiguresFile = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE.antiphon", help="Also save the model, for predict.")
    ] = None,
) -> None:
    """Score every excerpt, for each participant and for the panel."""

    from threadpoolctl import threadpool_limits

    from antiphon.analysis.prediction import Model
    from antiphon.formats.writing import write_file, write_table
    from antiphon.workflows import fit as workflow

    if consensus and participant is not None:
        raise InputError("Give either --consensus or --participant, not both.")
    source.refuse_to_overwrite(out, plot, save)
    with progress_bars() as progress, threadpool_limits(1):
        dataset = source.load(progress, with_features=not no_features)
        dataset = replace(dataset, method=method or dataset.method)
        dataset = replace(dataset, features=None) if no_features else dataset
        wanted = workflow.FitTable(table, not consensus, participant, not heard_only, excerpt or ())
        wanted.check(dataset, as_sheet=out is not None and out.suffix.lower() == ".xlsx")
        fits = workflow.fit_dataset(dataset, use_panel=not no_panel, progress=progress)
        remark(*workflow.remarks(fits))
        header, rows = workflow.fit_table(dataset, fits, wanted, progress)
        if save is not None:
            write_file(save, [Model.of(dataset, fits, people=not consensus, progress=progress).to_bytes()])
        if plot is not None:
            write_file(plot, [workflow.fit_page(dataset, fits, progress).encode()])
        if out is not None or not sys.stdout.isatty():
            write_table(out, header, rows)
            return
    # Rows and progress bars would garble each other on a terminal, so the bars have ended.
    write_table(None, header, rows)
