"""`antiphon rank`: systems against each other."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from antiphon.cli.outputs import FiguresFile, TableFile, text_option
from antiphon.cli.source import DataSource, takes_source
from antiphon.cli.terminal import progress_bars, remark


@takes_source
def rank(
    source: DataSource,
    out: TableFile = None,
    table: Annotated[
        Literal["systems", "pairs", "cmos", "sources", "abx", "listeners", "screening"] | None,
        typer.Option(
            help="The systems' scores, which is the default; a test of each pair; each pair's mean grade; "
            "each system by source; ABX for the group; ABX for each listener; or MUSHRA's screening."
        ),
    ] = None,
    plot: FiguresFile = None,
    latex: Annotated[Path | None, text_option("FILE.tex", "Also write the ranking as a LaTeX table.")] = None,
    methods: Annotated[Path | None, text_option("FILE.txt", "Also write a methods paragraph.")] = None,
    reference: Annotated[
        str | None,
        typer.Option(metavar="SYSTEM", help="MUSHRA's hidden reference, if its name does not say."),
    ] = None,
    screen: Annotated[
        bool, typer.Option("--screen", help="Leave out listeners who fail MUSHRA's screening.")
    ] = False,
) -> None:
    """Rank systems from comparisons or ratings, or test ABX trials."""

    from threadpoolctl import threadpool_limits

    from antiphon.analysis.ranking.results import rank_dataset
    from antiphon.formats.writing import frame_rows, write_file, write_table
    from antiphon.workflows import rank as workflow

    source.refuse_to_overwrite(out, plot, latex, methods)
    with progress_bars() as progress, threadpool_limits(1):
        dataset = source.load(progress, with_features=False)
        found = rank_dataset(dataset, reference=reference, screen=screen, progress=progress)
        remark(*found.remarks())
        if table is None and found.rankings and found.discriminations:
            remark("There are ABX trials too. See --table abx.")
        header, rows = frame_rows(found.table(table))
        for path, text in (
            (plot, workflow.rank_page),
            (latex, workflow.latex),
            (methods, workflow.methods_text),
        ):
            if path is not None:
                write_file(path, [text(found).encode()])
    write_table(out, header, rows)
