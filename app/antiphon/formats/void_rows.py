"""The rows of a table that do not count: rejected work, previews and practice."""

import re
from dataclasses import replace

import pandas as pd

from antiphon.formats.cells import MISSING, NO, YES, name_key, words
from antiphon.formats.identifiers import PARTICIPANT_COLUMNS
from antiphon.formats.layout import Layout
from antiphon.formats.platforms import is_from_qualtrics
from antiphon.formats.tables import Table
from antiphon.phrases import listing

_LEFT_OUT = {"reject", "rejected", "exclude", "excluded", "exclusion", "invalid", "discard", "discarded"}
_FLAGS_OF_TOOLS = {"tainted", "wascancelled"}  # Appen's and Label Studio's
_VOID = {*_LEFT_OUT, "expired", "skipped", "returned", "timedout", "screenedout"}  # MTurk, Toloka, Prolific
_LET_IN = {"include", "included", "accepted", "approved"}
_KEPT = {*_LET_IN, "keep", "kept", "ok", "valid", "accept", "approve", "not excluded", "not rejected"}
_OF_WHAT = {"is", "was", "participant", "subject", "worker", "listener", "rater", "trial", "row", "flag"}
"""Beside one of those in a column's name."""
# Qualtrics exports a status as words, or as a sum in which a preview is 1, a test 2 and spam 8.
_PREVIEW_WORDS, _PREVIEW_BITS = re.compile("(?i)preview|survey test|spam"), 1 | 2 | 8
_PHASES = {"phase", "task", "block", "stage", "part", "testpart", "display", "trialtype", "procedure"}
_OF_PHASES = {*_PHASES, "trial", "test", "type", "name", "label", "kind", "session", "condition"}
"""Without one of the first, a column that says `training` may name a treatment."""
_PRACTICE = re.compile(
    r"(prac|practi[cs]e|training|warmup|familiari[sz]ation)(trials?|block|phase|round|loop|proc)?\d*"
)
_LOOP = "thisn"
"""PsychoPy counts a loop's trials in the column NAME.thisN."""


def without_previews(table: Table) -> Table:
    if is_from_qualtrics(table) and not table.find("Status") and (way := table.find("DistributionChannel")):
        return table.without(table.frame[way].isin(["preview", "test"]), "Previews and tests")
    if (status := table.find("Status")) is None:
        return table
    cells, numbered = table.frame[status], is_from_qualtrics(table)
    void = [
        cell
        for cell in cells.unique()
        if _PREVIEW_WORDS.search(cell) or (numbered and cell.isdecimal() and int(cell) & _PREVIEW_BITS)
    ]
    return table.without(cells.isin(void), "Previews, tests and spam")


def without_rejected(table: Table, layout: Layout) -> Table:
    """Leave out work that was rejected or excluded, previews, practice, and Toloka's control tasks."""
    table = without_previews(table)
    named = set(map(name_key, replace(layout, dimension=None).columns))
    for column in (column for column in table.frame.columns if name_key(column) not in named):
        key, cells = name_key(column).removeprefix("is"), table.frame[column]
        verdict = "".join(word for word in words(column) if word not in _OF_WHAT).removeprefix("is")
        if key.endswith("status") or verdict in ("review", "qc"):
            void = cells.isin([cell for cell in cells.unique() if name_key(cell) in _VOID])
        elif verdict in _LEFT_OUT and not (verdict == "invalid" and _holds_scores(table, column)):
            void = ~cells.str.lower().isin(NO | MISSING | _KEPT)  # MTurk's holds the reason
            if not _is_flag(cells) and (void.all() or _names_losers(table.frame, void, column)):
                continue  # it names the excerpt that lost
        elif key in _FLAGS_OF_TOOLS:
            void = cells.str.lower().isin(YES)
        elif verdict in _LET_IN or (verdict in ("keep", "valid") and not _holds_scores(table, column)):
            void = cells.str.lower().isin(NO)
        elif key.startswith("prac") and _is_practice(key) and _is_flag(cells):
            void = _within_people(table, layout, cells.str.lower().isin(YES))
        elif key in _PHASES or _OF_PHASES.issuperset(words(column) or [""]):
            start = "" if _PHASES & {key, *words(column)} else "prac"
            marks = [cell for cell in cells.unique() if _is_practice(cell) and cell.lower().startswith(start)]
            void = _within_people(table, layout, cells.isin(marks))
        elif key.endswith(_LOOP) and _is_practice(key.removesuffix(_LOOP)):
            loops = table.frame.loc[cells == "", [c for c in table.frame if name_key(c).endswith(_LOOP)]]
            void = (cells != "") & (loops != "").any(axis=None)
        elif column.startswith("GOLDEN:"):
            void = cells != ""
        else:
            continue
        table = table.without(
            void, f"Rows that column {column!r} marks as {listing(cells[void].unique(), 3)}"
        )
    return table


def _is_flag(cells: pd.Series) -> bool:
    return bool(cells.str.lower().isin(YES | NO | MISSING).all())


def _holds_scores(table: Table, column: str) -> bool:
    return table.numeric_share(column) == 1 and not _is_flag(table.frame[column])


def _names_losers(rows: pd.DataFrame, filled: pd.Series, column: str) -> bool:
    """Most rows then repeat one of their pair in it. A reason may repeat a group's name, but in few rows."""
    if not name_key(column).startswith(("reject", "discard")) or filled.mean() <= 0.5:
        return False
    return bool(rows.drop(columns=column).eq(rows[column], axis=0).any(axis=1)[filled].all())


def _is_practice(name: str) -> bool:
    return bool(_PRACTICE.fullmatch(name_key(name)))


def _within_people(table: Table, layout: Layout, marked: pd.Series) -> pd.Series:
    """No rows, unless someone has rows of both kinds: otherwise the mark describes people."""
    named = layout.participant or table.find(*PARTICIPANT_COLUMNS)
    if marked.any() and named:
        return marked & (marked.groupby([table.frame[c] for c in table.spanning(named)]).nunique() > 1).any()
    return marked & (not marked.all())
