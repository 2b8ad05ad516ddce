"""The ranking of a study's systems."""

from dataclasses import dataclass, replace

from antiphon.analysis.ranking.methods import methods
from antiphon.analysis.ranking.results import rank_dataset
from antiphon.formats.spreadsheets import csv_chunks, frame_rows
from antiphon.studies.results.fitted import fitted
from antiphon.studies.results.request import ResultKind, ResultScope
from antiphon.studies.results.showing import Shown, shown
from antiphon.workflows.rank import blocks, latex


@dataclass(frozen=True)
class RankingResult:
    blocks: Shown
    methods: list[str]
    files: list[str]


def ranking(scope: ResultScope) -> RankingResult | None:
    dataset = fitted(scope).dataset
    table = dataset.judgements
    # The comparisons of excerpts have their own pages, and may be of more than a ranking takes.
    ours = table.rated | table.abx | (table.compared & bool(dataset.origins))
    if not ours.any():
        return None
    found = rank_dataset(replace(dataset, judgements=table.take(ours)), progress=scope.progress)
    scope.files["ranking.tex"] = latex(found)
    for kind in found.kinds:
        scope.files[f"{kind}.csv"] = b"".join(csv_chunks(*frame_rows(found.table(kind)), bom=True)).decode()
    return RankingResult(
        shown(blocks(found, plays=True), scope.cohort), list(methods(found)), list(scope.files)
    )


RANKING = ResultKind(ranking)
