"""Reading a table of comparisons, ratings or ABX trials: who answered what, and on which dimension."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path, PurePath

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.analysis.dataset import Dataset, with_conditions
from antiphon.errors import InputError, LimitError
from antiphon.formats import usual_names
from antiphon.formats.answers import read_answers
from antiphon.formats.cells import name_key
from antiphon.formats.choices import BLANK
from antiphon.formats.identifiers import PARTICIPANT_COLUMNS, spelled_alike, usual_spellings
from antiphon.formats.layout import NONE, Layout
from antiphon.formats.named_cells import notes_on_names, pattern_apart, split_by
from antiphon.formats.own_exports import descriptions, is_own_export, without_descriptions
from antiphon.formats.platforms import as_written_by_its_tool, only_responses
from antiphon.formats.ratings import are_few_groups, as_ratings, read_ratings
from antiphon.formats.sources import source_columns, system_columns, with_sources
from antiphon.formats.tables import Source, Table, read_table
from antiphon.formats.variants import notes_on_variants
from antiphon.formats.void_rows import without_rejected
from antiphon.formats.wide import with_a_row_per_pair
from antiphon.judgements.facets import CONDITION, Cohort
from antiphon.judgements.table import MUSHRA, POOLED, REASONS, UNCOUNTED, Judgements
from antiphon.phrases import listing

UNNAMED_DIMENSION = "preference"
_REFERENCES = set(map(name_key, usual_names.REFERENCES))


def read_comparisons(source: Source, layout: Layout | None = None) -> Dataset:
    pattern, layout = pattern_apart(layout or Layout())
    whole = read_table(source, expect=[*usual_names.EXPECTED, *layout.columns], sheet=layout.sheet)
    table = without_descriptions(whole, layout)
    table, layout = as_written_by_its_tool(
        *with_a_row_per_pair(without_rejected(only_responses(table), layout), layout)
    )
    notes: list[str] = []
    rated = as_ratings(table, layout)
    table, layout = rated or (table, layout)
    who, facet = _participant(table, layout, notes), _facet(table, layout, notes)
    answers = read_ratings(table, layout, notes) if rated else read_answers(table, layout, facet, notes)
    table, rows, sides_known, sides = answers
    task = "rating" if rated else "abx" if "correct" in rows else UNNAMED_DIMENSION
    rows = _answered(rows, table.name, "rating" if rated else "comparison", notes)

    def names(columns: list[str], unnamed: str) -> np.ndarray | str:
        answered = replace(table, frame=table.frame.loc[rows.index, columns])
        return np.asarray(answered.names(columns)) if columns else unnamed

    rows = rows.assign(participant=names(who, POOLED))
    columns = [] if pattern else source_columns(table, layout, rows, sides, facet, notes)
    if pattern:
        rows = split_by(pattern, rows, table.name)
    elif rated and not (columns or layout.source or is_own_export(table)):
        notes += notes_on_names(rows["item_a"])
    elif columns:
        systems = zip(("system_a", "system_b"), system_columns(table, sides), strict=False)
        rows = rows.assign(source=names(columns, ""), **{side: names([own], "") for side, own in systems})
    if not (layout.dimension or table.find(*usual_names.DIMENSIONS)):
        facet = list(dict.fromkeys([*_questions(table, rows, notes), *facet]))
    rows = rows.assign(dimension=names(facet[:1], task), split=names(facet[1:], ""))
    reasons = {*REASONS, *UNCOUNTED, MUSHRA, "rating", "abx"}
    is_export = is_own_export(table)
    if (reason := table.find("reason")) and reasons.intersection(table.frame[reason].unique()):
        rows["reason"], is_export = table.frame.loc[rows.index, reason].to_numpy(), True
    if sides[1] and not (is_export or pattern):
        notes += notes_on_variants(table, layout, rows, sides, facet, [*who, *columns])
    rows[CONDITION] = _conditions(table, rows, [*who, *facet, *sides[0]], is_export)
    if (rows[CONDITION] != "").any():  # the export for pwcmp has it in the scene too
        named = zip(rows["dimension"], rows[CONDITION], strict=True)
        rows["dimension"] = [name.removesuffix(f"/{condition}") for name, condition in named]
    rows = rows.reset_index(drop=True)
    if not layout.match_case:
        _merge_spellings(rows, notes)
    rows, origins = with_sources(rows, table.name) if "source" in rows else (rows, {})
    if not sides_known:  # or else the side would give the answer away
        a, b, grade = rows["item_a"], rows["item_b"], rows["grade"]
        rows = rows.assign(
            item_a=a.where(a < b, b), item_b=b.where(a < b, a), grade=grade.where(a < b, -grade)
        )
    judgements = Judgements.from_columns(rows.assign(sides_known=sides_known))
    judged = {origin.system for origin in origins.values()} or judgements.items
    if (count := len(judged)) > limits.EXCERPTS:
        raise LimitError(f"{table.name} names {count:,} excerpts. The limit is {limits.EXCERPTS:,}.")
    people = with_conditions(descriptions(whole, "participant"), judgements.conditions)
    if (layout.split or "").lower() == NONE:
        judgements = judgements.across_conditions()
    elif judgements.conditions:
        notes.append("Each condition has a consensus of its own. To pool them, add --split none.")
    return Dataset(
        _name(source),
        judgements,
        questionnaire=people,
        notes=(*table.notes, *notes),
        cohort=Cohort(_is_simulated(table)),
        origins=origins,
        details=descriptions(whole, "item", "item_a", "item_b"),
        reference=_reference(table, sides[0] if rated else [], judged),
    )


def _reference(table: Table, naming: list[str], systems: Collection[str]) -> str | None:
    """The one system that is marked, or else one that is named so."""
    if naming and (column := table.find("is_reference")):
        marked = set(replace(table, frame=table.frame[table.flags(column)]).names(naming))
        if len(marked := marked.intersection(systems)) == 1:
            return str(marked.pop())
    return min((name for name in systems if name_key(name) in _REFERENCES), default=None)


def _conditions(table: Table, rows: pd.DataFrame, used: list[str], is_export: bool) -> "pd.Series[str] | str":
    """A column `condition` holds them if it divides the participants into a few groups.

    Elsewhere it may name excerpts, or number each participant's own order of trials.
    """
    column = table.find(CONDITION)
    if column is None or column in used:
        return ""
    given = spelled_alike(table.frame.loc[rows.index, column])
    each_ones = given.groupby(rows["participant"].to_numpy()).nunique()
    are_groups = are_few_groups(given.nunique(), len(each_ones))
    return given if (each_ones == 1).all() and (are_groups or is_export) else ""


def _name(source: Source) -> str:
    """The file's name, or its folder's if the file is just called `comparisons` or the like."""
    stem = PurePath(source.name).stem
    return (
        source.absolute().parent.name
        if isinstance(source, Path) and stem in ("comparisons", "ratings", "trials")
        else ""
    ) or stem


def _is_simulated(table: Table) -> bool:
    if (column := table.find("simulated")) is None:
        return False
    marked = table.flags(column)
    if marked.any() and not marked.all():
        line = marked.ne(marked.iloc[0]).idxmax()
        raise table.error(line, "simulated listeners and people are mixed. Analyse them in separate files.")
    return bool(marked.all())


def _participant(table: Table, layout: Layout, notes: list[str]) -> list[str]:
    if named := layout.participant or table.find(*PARTICIPANT_COLUMNS):
        return table.spanning(named)
    notes.append(
        f"No column names participants, so all answers count as those of {POOLED!r}. "
        "If one does, name it with --participant-column."
    )
    return []


def _facet(table: Table, layout: Layout, notes: list[str]) -> list[str]:
    """The columns of the dimension and of the split, as far as there are any."""
    dimension = None if layout.dimension else table.find(*usual_names.DIMENSIONS)
    if layout.dimension and layout.dimension.lower() != NONE:
        dimension = table.require(layout.dimension)
    split: list[str] = []
    if layout.split is None and table.find("is_a_selected") and (scene := table.find("scene")):
        split = [scene]
        notes.append("Each scene is analysed apart. To pool them, add --split none.")
    elif layout.split is not None and layout.split.lower() != NONE:
        split = table.spanning(layout.split)
    return [column for column in dict.fromkeys((dimension, *split)) if column is not None]


def _questions(table: Table, rows: pd.DataFrame, notes: list[str]) -> list[str]:
    """A column `question` names dimensions if it asks several things about the same excerpts, in words."""
    for column in filter(None, map(table.find, usual_names.PERHAPS_DIMENSIONS)):
        given = table.frame.loc[rows.index, column]
        asked = given.unique()
        if "" in asked or not 1 < len({re.sub(r"\d", "", each) for each in asked}) <= limits.DIMENSIONS:
            continue
        judged = np.sort(rows[["item_a", "item_b"]].fillna("").to_numpy(object), axis=1)
        sources = [rows["source"].to_numpy()] if "source" in rows else []
        if (given.groupby([*judged.T, *sources]).nunique() > 1).mean() > 0.5:
            notes.append(f"Each {column!r} is analysed apart. To pool them, add --dimension-column none.")
            return [column]
    return []


def _answered(rows: pd.DataFrame, name: str, noun: str, notes: list[str]) -> pd.DataFrame:
    itself = (rows["item_a"] == rows["item_b"]).to_numpy()
    blank = ~itself & (rows["grade"] == BLANK).to_numpy()
    counts = {"blank answers": blank.sum(), "pairs of an excerpt with itself": itself.sum()}
    summary = "; ".join(f"{kind}: {count:,}" for kind, count in counts.items() if count)
    answered = rows[~itself & ~blank]
    if answered.empty:
        raise InputError(f"{name} holds no answered {noun}{f' ({summary})' if summary else ''}.")
    if summary:
        notes.append(f"Set aside {len(rows) - len(answered):,} of {len(rows):,} {noun}s ({summary}).")
    return answered


def _merge_spellings(rows: pd.DataFrame, notes: list[str]) -> None:
    """Names that differ only in case or spacing get the commonest spelling, unless they were compared."""
    names = (
        ["dimension"],
        ["split"],
        ["participant"],
        ["item_a", "item_b"],
        ["source"],
        ["system_a", "system_b"],
    )
    for columns in filter(None, ([column for column in each if column in rows] for each in names)):
        usual = usual_spellings(pd.concat([rows[column] for column in columns]).value_counts().to_dict())
        if not usual:
            continue
        merged = rows[columns].map(lambda name, usual=usual: usual.get(name, name))
        if len(columns) == 2 and (merged[columns[0]] == merged[columns[1]]).any():
            continue
        rows[columns] = merged
        notes.append(
            f"Read {listing(usual)} as {listing(usual.values())}. To keep them apart, add --match-case."
        )
