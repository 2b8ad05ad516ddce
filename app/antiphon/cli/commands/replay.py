"""`antiphon replay`: how many answers each method would have needed."""

from typing import Annotated

import typer

from antiphon.cli.outputs import FiguresFile, TableFile
from antiphon.cli.source import DataSource, takes_source
from antiphon.cli.terminal import progress_bars, remark
from antiphon.cli.values import listed, whole_numbers


@takes_source
def replay(
    source: DataSource,
    answers: Annotated[
        str,
        typer.Option(
            metavar="N,N", help="Answers per participant to try. By default 5, 7.5, 15 and 40% of the pairs."
        ),
    ] = "",
    arms: Annotated[
        str,
        typer.Option(
            metavar="NAME,NAME",
            help="By default paper, paper-untuned, individual, panel and live. Also random and panel-random.",
        ),
    ] = "",
    seeds: Annotated[int, typer.Option(help="Runs to average.")] = 5,
    seed: Annotated[int, typer.Option(help="The first run's seed.")] = 0,
    out: TableFile = None,
    plot: FiguresFile = None,
) -> None:
    """Replay a near-full study as if it had been adaptive."""
    from antiphon.analysis.figures.page import Block, Paragraph
    from antiphon.analysis.figures.planning import replay_charts
    from antiphon.formats.pages import html_page
    from antiphon.formats.writing import frame_rows, write_file, write_table
    from antiphon.workflows.replay import DEFAULT_ARMS, replay_dataset, verdicts

    source.refuse_to_overwrite(out, plot)
    counts, names = whole_numbers(answers, "--answers"), listed(arms.lower())
    with progress_bars() as progress:
        dataset = source.load(progress)
        table = replay_dataset(
            dataset,
            arms=names or DEFAULT_ARMS,
            answers=counts,
            seeds=seeds,
            first_seed=seed,
            progress=progress,
        )
    write_table(out, *frame_rows(table))
    lines = verdicts(table)
    remark(*lines)
    if plot is not None:
        blocks: list[Block] = [*map(Paragraph, lines), *replay_charts(table)]
        subtitle = "Simulated listeners" if dataset.cohort.simulated else ""
        page = html_page(f"Replay of {dataset.name}", blocks, dataset.cohort, subtitle=subtitle)
        write_file(plot, [page.encode()])
