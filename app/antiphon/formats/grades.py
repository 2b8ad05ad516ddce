"""Scales: grades from -3, which favours A most, to 3, and ratings with the best on top."""

import re
from collections.abc import Sequence

import numpy as np

from antiphon.arrays import Floats, Integers
from antiphon.errors import InputError
from antiphon.formats.choices import BLANK
from antiphon.formats.tables import Table
from antiphon.phrases import quoted

_STRONGEST = 3
_USUAL_TOPS, _GAP, _FEWEST_TO_SHOW_A_SCALE = (5, 7, 9, 10), 3, 30
_ENDS = re.compile(r"\s*([-+]?\d+(?:\.\d+)?)\s*(?:\.{2,3}|…|:|,|to|-)\s*([-+]?\d+(?:\.\d+)?)\s*")


def are_seven_points(values: Floats) -> bool:
    """Without a negative one, 1, 2 and 3 could as well be the start of a scale from 1 to 5."""
    given = values[~np.isnan(values)]
    return bool(np.isin(given, range(-_STRONGEST, _STRONGEST + 1)).all() and (given < 0).any())


def read_grades(table: Table, column: str, scale: str | Sequence[float] | None, notes: list[str]) -> Integers:
    """Each row's grade, or BLANK. A longer scale keeps its middle as the tie, and has three bands a side."""
    values = table.numbers([column])[:, 0]
    given = values[~np.isnan(values)]
    if scale is None and len(given) and not are_seven_points(values):
        raise InputError(
            f"{table.name}: column {quoted(column)} runs from {given.min():g} to {given.max():g}, which does "
            "not show its scale. Give the value that favours A most and the one that favours B most, with "
            "--scale A..B. Antiphon's own grades are --scale=-3..3."
        )
    for_a, for_b = (-_STRONGEST, _STRONGEST) if scale is None else ends_of(scale)
    reach = abs(for_b - for_a) / 2
    lean = ((values - (for_a + for_b) / 2) * np.sign(for_b - for_a)).round(9)
    if (outside := np.abs(lean) > reach + 1e-9).any():
        line = table.frame.index[outside.argmax()]
        raise table.error(
            line, f"the grade {quoted(table.frame[column][line])} is not between {for_a:g} and {for_b:g}."
        )
    steps = np.abs(lean)
    if reach > _STRONGEST or (given % 1).any():
        steps = (steps * _STRONGEST / reach).round(9)
        notes.append(
            f"Column {quoted(column)} was cut into seven grades: {(for_a + for_b) / 2:g} is a tie, "
            "and each side has three equal bands."
        )
    grades: Integers = np.nan_to_num(np.sign(lean) * np.ceil(steps), nan=BLANK).astype(np.intp)
    return grades


def on_scale(table: Table, ratings: Floats, scale: str | Sequence[float], notes: list[str]) -> Floats:
    """Ratings in which higher is better, from a scale that is given from its worst end to its best."""
    worst, best = ends_of(scale)
    low, high = sorted((worst, best))
    if (outside := (ratings < low) | (ratings > high)).any():
        row = outside.argmax()
        problem = f"the rating {ratings[row]:g} is not between {worst:g} and {best:g}."
        raise table.error(table.frame.index[row], problem)
    if worst < best:
        return ratings
    notes.append(f"The ratings were reversed, so that higher is better: {best:g} counts as {worst:g}.")
    return low + high - ratings


def refuse_strays(table: Table, ratings: Floats) -> None:
    """A rare 9 or 55 among ratings from 1 to 5 is a code or a slip, and would move its system's mean."""
    given = ratings[~np.isnan(ratings)]
    if len(given) < _FEWEST_TO_SHOW_A_SCALE or (given % 1).any():
        return
    for top in _USUAL_TOPS:
        is_on, strays = (given >= 0) & (given <= top), (ratings < -1) | (ratings > top + _GAP)
        if is_on.mean() >= 0.9 and top in given and is_on.sum() + strays.sum() == len(given) > is_on.sum():
            stray = ratings[strays.argmax()]
            raise table.error(
                table.frame.index[strays.argmax()],
                f"the rating {stray:g} is far off the others, which run from {given[is_on].min():g} to "
                f"{top}. Mend or empty its cell. If it is meant, give the scale's ends with --scale.",
            )


def ends_of(scale: str | Sequence[float]) -> tuple[float, float]:
    if isinstance(scale, str):
        ends = [float(end) for end in found.groups()] if (found := _ENDS.fullmatch(scale)) else []
    else:
        ends = [float(end) for end in np.atleast_1d(scale)]
    if len(ends) != 2 or ends[0] == ends[1]:
        raise InputError(f"A scale is its two ends, A's first, such as 1..7 or 100..-100, not {scale!r}.")
    return ends[0], ends[1]
