"""Exports that hold several tables: a workbook, JSON and a Psych-DS archive."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from antiphon import __version__
from antiphon.formats.spreadsheets import cell_value, csv_chunks
from antiphon.formats.writing import xlsx_chunks
from antiphon.formats.zip_stream import zip_chunks
from antiphon.phrases import counted, joined
from antiphon.studies.authoring.drafts import without_paths
from antiphon.studies.collected.answers import excerpts_rated, of_cohort
from antiphon.studies.exports.scope import Column, ExportTable, Scope
from antiphon.studies.study_file import write_study_file
from antiphon.studies.versions import load_version

JSON_FORMAT = 1
_CODEBOOK = ("table", "column", "description")
_ROWS_PER_CHUNK = 500


class Part(NamedTuple):
    name: str
    about: str
    table: ExportTable


def workbook(parts: Iterable[Part]) -> Iterator[bytes]:
    every = list(parts)
    sheets = {part.name: (part.table.header, part.table.rows) for part in every}
    codebook = [(part.name, *column) for part in every for column in part.table.columns]
    yield from xlsx_chunks({**sheets, "codebook": (_CODEBOOK, codebook)})


def json_document(scope: Scope, parts: Iterable[Part]) -> Iterator[bytes]:
    """An object with a list of records under each table's name."""
    about = {
        "format": JSON_FORMAT,
        "software": f"Antiphon {__version__}",
        "study": scope.study.slug,
        "simulated": scope.simulated,
    }
    yield _json(about).removesuffix(b"}")
    for name, _, table in parts:
        yield b",\n%s: [" % _json(name)
        header, rows, before = table.header, iter(table.rows), b"\n"
        while batch := list(islice(rows, _ROWS_PER_CHUNK)):
            yield before + b",\n".join(
                _json(dict(zip(header, map(cell_value, row), strict=True))) for row in batch
            )
            before = b",\n"
        yield b"]"
    yield b"}\n"


def psych_ds(scope: Scope, parts: Iterable[Part]) -> Iterator[bytes]:
    """A zip that follows https://psych-ds.github.io."""
    return zip_chunks((f"{scope.study.slug}/{name}", chunks) for name, chunks in _archive_files(scope, parts))


def _archive_files(scope: Scope, parts: Iterable[Part]) -> Iterator[tuple[str, Iterable[bytes]]]:
    study = re.sub("[^A-Za-z0-9]", "", scope.study.slug)
    marked = "_condition-simulated" if scope.simulated else ""
    files: dict[str, Part] = {}
    for part in parts:
        name = f"data/study-{study}{marked}_description-{part.name.replace('_', '')}_data.csv"
        files[name] = part
        yield name, csv_chunks(part.table.header, part.table.rows)
    for version_id, number in scope.version_numbers.items():
        design, _ = without_paths(load_version(scope.site, version_id).design)
        text = write_study_file(design, resolved=True, secrets=False)
        yield (
            f"materials/study-{f'version-{number}' if number else f'draft-{version_id}'}.yaml",
            [text.encode()],
        )
    codebook = [(name, *column) for name, part in files.items() for column in part.table.columns]
    yield "documentation/codebook.csv", csv_chunks(("file", *_CODEBOOK[1:]), codebook)
    summary = _summary(scope)
    contents = "".join(f"- `{name}`: {part.about}\n" for name, part in files.items())
    readme = (
        f"# {scope.study.slug}\n\n{summary}\n\n{contents}"
        "- `materials/`: the study file of each version, without the recruiter's codes.\n"
        "- `documentation/codebook.csv`: what each column means.\n"
    )
    yield "README.md", [readme.encode()]
    variables: dict[str, Column] = {}
    for part in files.values():
        for column in part.table.columns:
            variables.setdefault(column.name, column)
    description = {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": f"{scope.version.design.title} ({scope.study.slug})",
        "description": summary,
        "variableMeasured": [{"@type": "PropertyValue", **column._asdict()} for column in variables.values()],
    }
    yield "dataset_description.json", [_json(description, indent=2)]


def _summary(scope: Scope) -> str:
    rated = excerpts_rated(scope.site, of_cohort(scope.study.id, scope.cohort))
    counting = [p for p in scope.people if p.exclusion is None and (p.n_comparisons or p.id in rated)]
    given = {
        "pairwise comparisons": any(person.n_comparisons for person in counting),
        "ratings": any(person.id in rated for person in counting),
    }
    what = joined([name for name, is_given in given.items() if is_given] or ["a study"]).capitalize()
    who = counted(len(counting), "SIMULATED listener" if scope.simulated else "participant")
    text = (
        f"{what} of {len(scope.version.items):,} excerpts on {joined(scope.version.design.dimension_names)}, "
        f"from {who}{', not people' * scope.simulated}."
    )
    if others := len(scope.people) - len(counting):
        text += (
            f" The table of participants lists {others:,} more, who are excluded, withdrew or gave no answer."
        )
    if imported := sum(person.outcome == "imported" for person in scope.people):
        text += (
            f" The answers of {imported:,} were collected elsewhere, and keep the names that they came with."
        )
    return f"{text} Exported by Antiphon {__version__}."


def _json(value: Any, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent).encode(errors="replace")
