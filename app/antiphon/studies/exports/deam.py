"""Continuous ratings laid out as the DEAM data set is, with the clips that were rated."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

from antiphon.errors import InputError
from antiphon.formats.writing import csv_chunks
from antiphon.studies.collected.answers import included
from antiphon.studies.collected.curves import Passage, mean_curves, passages
from antiphon.studies.exports.scope import Scope
from antiphon.tracking.reading.curves import deam_table

File = tuple[str, Iterable[bytes]]


def deam_files(scope: Scope) -> Iterator[File]:
    """Times run from the start of each clip. Warm-ups and excluded participants are left out."""
    rated = passages(scope.site, included(scope.study.id, simulated=scope.simulated))
    if not rated:
        raise InputError(f"The study “{scope.study.slug}” has no continuous ratings yet.")
    return _files(scope, rated)


def _files(scope: Scope, rated: list[Passage]) -> Iterator[File]:
    for dimension, curves in mean_curves(rated).items():
        yield f"mean/{_file_name(dimension)}.csv", csv_chunks(*deam_table(curves))
    for passage in rated:
        for dimension, raters in passage.scored.items():
            header, rows = deam_table(raters)
            path = f"raters/{_file_name(dimension)}/{_file_name(passage.name)}.csv"
            yield path, csv_chunks(["WorkerId", *header[1:]], rows)
        yield f"audio/{_file_name(passage.name)}.flac", [scope.site.store.get(passage.clip)]


def _file_name(name: str) -> str:
    """Users' names cannot reach outside their folder."""
    safe = "".join(quote(letter, safe="") if letter in "/\\:" or letter < " " else letter for letter in name)
    return f"%2E{safe[1:]}" if safe.startswith(".") else safe
