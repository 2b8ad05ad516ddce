"""The formats of export, and the one function that makes any of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from antiphon.errors import InputError, LostFileError
from antiphon.formats.spreadsheets import csv_chunks
from antiphon.formats.zip_stream import zip_chunks
from antiphon.judgements.facets import PEOPLE, Cohort
from antiphon.progress import Progress, silent
from antiphon.storage.audit import log_copying
from antiphon.storage.rows import Study
from antiphon.storage.site import Site
from antiphon.studies.design.options import plain_name, suggest
from antiphon.studies.design.schema import Design
from antiphon.studies.exports import (
    bundles,
    comparisons,
    materials,
    other_tools,
    people,
    ratings,
    responses,
    scores,
    tracking,
)
from antiphon.studies.exports.bundles import Part
from antiphon.studies.exports.for_analysis import analysis_files
from antiphon.studies.exports.payment import payment_list
from antiphon.studies.exports.scope import Column, ExportTable, Scope
from antiphon.studies.trials.task import compares


class Format(NamedTuple):
    ending: str
    media_type: str


_TABLES = (
    comparisons.comparisons_table,
    comparisons.set_aside_table,
    ratings.ratings_table,
    ratings.abx_table,
    ratings.ratings_set_aside_table,
    people.participants_table,
    responses.questionnaire_table,
    responses.responses_table,
    tracking.curves_table,
    materials.excerpts_table,
    materials.features_table,
    people.problems_table,
    people.steps_table,
    materials.versions_table,
    scores.scores_table,  # last, because fitting is the one slow part and a download should begin at once
)
TABLES = {kind.name: kind for kind in _TABLES}
_NEED_FEATURES = ("features", "scores")
_CSV = Format(".csv", "text/csv; charset=utf-8")
FORMATS = {
    "csv": _CSV,
    "tsv": Format(".tsv", "text/tab-separated-values; charset=utf-8"),
    "xlsx": Format(".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "json": Format(".json", "application/json"),
    "psych-ds": Format(".zip", "application/zip"),
    "analysis": Format(".zip", "application/zip"),
    "pwcmp": _CSV,
    "win-counts": _CSV,
    "deam": Format(".zip", "application/zip"),
    "payment": _CSV,
}
_FIXED_LAYOUTS = {"pwcmp": other_tools.pwcmp, "win-counts": other_tools.win_counts, "payment": payment_list}


@dataclass(frozen=True)
class Export:
    file_name: str
    media_type: str
    chunks: Iterator[bytes]
    damage: str | None = None
    """Why something is left out."""


def export(
    site: Site,
    study: Study,
    form: str = "csv",
    table: str | None = None,
    *,
    actor: str,
    cohort: Cohort = PEOPLE,
    progress: Progress = silent,
) -> Export:
    """Begin an export and log it. CSV holds one table, by default the answers; others hold them all."""
    if form not in FORMATS:
        raise InputError(f"There is no format “{form}”. The formats are {', '.join(FORMATS)}.")
    if table is not None and (form in _FIXED_LAYOUTS or form in ("psych-ds", "analysis", "deam")):
        raise InputError(f"The format {form} has a layout of its own, so it takes no table.")
    if form == "payment" and cohort.simulated:
        raise InputError("Simulated listeners are not paid.")
    scope = Scope(site, study, cohort, progress)
    scope.version_numbers  # noqa: B018 (fixes the export's moment, and fails now if nothing is prepared)
    if form == "analysis" and scope.version.design.systems:
        raise InputError(
            "The format analysis is for excerpts. Among systems, csv names each system and source."
        )
    if form in ("csv", "tsv"):
        table = table or _main_table(scope.version.design)
    only = None if table is None else _one_table(scope, table)
    parts = _every_table(scope) if only is None else [only]
    if form in _FIXED_LAYOUTS:
        fixed = scope.with_conditions(_FIXED_LAYOUTS[form](scope))
        chunks = csv_chunks(fixed.header, fixed.rows)
    elif form == "analysis":
        chunks = zip_chunks(analysis_files(scope))
    elif form == "deam":
        chunks = zip_chunks(tracking.deam_files(scope))
    elif form == "xlsx":
        chunks = bundles.workbook(parts)
    elif form == "json":
        chunks = bundles.json_document(scope, parts)
    elif only is None:
        chunks = bundles.psych_ds(scope, parts)
    else:
        chunks = csv_chunks(only.table.header, only.table.rows, separator="\t" if form == "tsv" else ",")
    holds = only.name if only else None if form in ("xlsx", "json") else form
    name = "-".join(filter(None, (study.slug, "simulated" * cohort.simulated, holds))) + FORMATS[form].ending
    log_copying(site.database, actor, "exported", study.id, name)
    is_bundle = only is None and form in ("xlsx", "json", "psych-ds", "analysis")
    return Export(name, FORMATS[form].media_type, chunks, scope.damage if is_bundle else None)


def _main_table(design: Design) -> str:
    """The comparisons, unless a study of systems asks for none."""
    others = (name for name in ("ratings", "abx") if TABLES[name].applies(design))
    return "comparisons" if compares(design) or not design.systems else next(others, "comparisons")


def _one_table(scope: Scope, name: str) -> Part:
    name = plain_name(name)
    if name not in TABLES:
        raise InputError(f"There is no table “{name}”. {suggest(name, TABLES)}")
    if name in _NEED_FEATURES and scope.damage:
        raise LostFileError(scope.damage)
    table = TABLES[name].make(scope)
    if table is None:
        raise InputError(f"The study “{scope.study.slug}” has no data for the table {name}.")
    return Part(name, TABLES[name].about, table)


def _every_table(scope: Scope) -> Iterator[Part]:
    left_out = _NEED_FEATURES if scope.damage else ()
    if left_out:
        columns = Column("table", "A table that this export lacks."), Column("cause", "What is damaged.")
        rows = [(name, scope.damage) for name in left_out]
        yield Part("damage", "The tables that could not be made.", ExportTable(columns, rows))
    for name, kind in TABLES.items():
        if name not in left_out and (table := kind.make(scope)) is not None:
            yield Part(name, kind.about, table)
