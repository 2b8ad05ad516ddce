"""Ratings as other tools save them: with labels, among other events, or in the grids of a form."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd

from antiphon.formats import usual_names
from antiphon.formats.cells import MISSING, name_key, words
from antiphon.formats.layout import Layout
from antiphon.formats.platforms import is_from_a_form
from antiphon.formats.rating_columns import numeric_columns
from antiphon.formats.tables import Table

# ITU-T P.800's scales of quality and of degradation.
_WORDS = {
    name_key(word): str(grade)
    for scale in (
        ("bad", "poor", "fair", "good", "excellent"),
        ("very annoying", "annoying", "slightly annoying", "audible but not annoying", "inaudible"),
    )
    for grade, word in enumerate(scale, 1)
}
# A dash needs its spaces, since 4-May is what Excel makes of 4.5.
_LABELLED = re.compile(r"([-+]?\d+)(?: [-–] | ?[:=(] ?)[^\W\d]\D*|[^\W\d]\D*(?: [-–] |[:=(] ?)([-+]?\d+)\)?")
_EXPLAINED = re.compile(r"(?: [-–] |: | \().*")
"""As in `Excellent - Completely natural speech`."""
_MOST_LABELS = 25
_IN_GRID = re.compile(r"(.*?)\s*\[([^\[\]]+)\]|(.*) - (.+)", re.DOTALL)
_NOT_ASKED = re.compile(r"Timing - |Display Order| - Text$")


def point_named(title: str) -> str | None:
    """The rating that a label such as `Good` or `4 - Good` stands for."""
    found = _LABELLED.fullmatch(title)
    return found[1] or found[2] if found and _WORDS.keys() & words(title) else _WORDS.get(name_key(title))


def with_labels_as_numbers(table: Table, naming: Collection[str] = (), scores: Collection[str] = ()) -> Table:
    """`5 - Excellent`, `Excellent (5)` and, if they are a column's only words, those of P.800."""
    labelled, worded = {}, {}
    for column, cells in table.frame.items():
        if column in naming or len(distinct := cells.unique()) > _MOST_LABELS:
            continue
        given = [cell for cell in distinct if cell.lower() not in MISSING]
        numbers = {cell: found[1] or found[2] for cell in given if (found := _LABELLED.fullmatch(cell))}
        if numbers and all(cell in numbers or cell.isdigit() for cell in given):
            labelled[str(column)] = cells.replace(numbers)
        elif given and all(grades := [_WORDS.get(name_key(_EXPLAINED.sub("", cell))) for cell in given]):
            worded[str(column)] = cells.replace(dict(zip(given, grades, strict=True)))
    usual = map(table.find, (*usual_names.SCORES, *usual_names.PERHAPS_SCORES, *usual_names.SCALES))
    if worded and worded.keys().isdisjoint([*scores, *usual]):
        has_numbers = not is_from_a_form(table) and len(numeric_columns(table, {*naming})) > 1
        if len(worded) == 1 or has_numbers:  # such as how good their English is
            worded = {}
    notes = ["Words were read by the scales of ITU-T P.800, from 1 to 5."] if worded else []
    return replace(table, frame=table.frame.assign(**labelled, **worded), notes=(*table.notes, *notes))


def only_rated_trials(table: Table, layout: Layout) -> tuple[Table, Layout]:
    """jsPsych, PsychoPy and Gorilla write a row for every screen, and have their own name for the answer."""
    plugin, frame = table.find("trial_type"), table.frame
    is_from_jspsych = plugin is not None and frame[plugin].str.endswith("-response").any()
    sliders = [c for c in frame.columns if c.endswith((".response", ".rating")) and any(frame[c])]
    if not (is_from_jspsych or sliders or table.find("participant_private_id")):
        return table, layout
    usual = table.find(*usual_names.SCORES, "response") or (sliders[0] if len(sliders) == 1 else None)
    named = layout.system or table.find(*usual_names.SYSTEMS, *usual_names.RATED)
    if not ((score := layout.score or usual) and named):
        return table, replace(layout, score=score or sliders or None)
    other = frame[table.spanning(named)[0]].str.lower().isin(("", "null", "undefined"))
    if is_from_jspsych:
        played = frame[plugin].str.match("audio-|video-")
        is_numbered = frame[table.spanning(score)[0]].str.fullmatch(r"[-\d.]+")
        other |= ~played & (played & is_numbered).any()
    table = table.without(other, "Rows of other screens")
    if is_from_jspsych and score == "response" and table.frame[plugin].str.contains("button").any():
        note = "The ratings are jsPsych's numbers for its buttons, which start at 0. A MOS is 1 higher."
        table = replace(table, notes=(*table.notes, note))
    return table, replace(layout, score=score)


def grid_cells(table: Table, columns: Sequence[str]) -> pd.DataFrame:
    """By column: the system, and any source and dimension, that `How natural is it? [ours]` names.

    It looks at these columns, or else at all that hold numbers.
    """
    cells = {}
    for column in columns or [c for c in table.frame.columns if table.numeric_share(c) > 0.5]:
        title = table.questions.get(column, column)
        if (found := _IN_GRID.fullmatch(title)) and not _NOT_ASKED.search(title):
            question = found[1] or found[3] or ""
            asked = " ".join(re.sub(r"\d+[.)]?", "", question).split()) or "rating"
            number = column.rpartition("_")[0] if table.questions else ""
            cells[column] = found[2] or found[4], number or question, asked
    grid = pd.DataFrame(list(cells.values()), list(cells), ["system", "source", "dimension"], dtype=object)
    grid = grid[grid.groupby("source")["system"].transform("nunique") > 1]  # others ask about one thing
    return grid.loc[:, (grid.nunique() > 1) | (grid.columns == "system")]
