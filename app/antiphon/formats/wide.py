"""Tables with several comparisons in a row, as MTurk and Qualtrics write them, made into a row for each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from antiphon import limits
from antiphon.errors import InputError, LimitError
from antiphon.formats import usual_names
from antiphon.formats.cells import name_key, words
from antiphon.formats.identifiers import PARTICIPANT_COLUMNS
from antiphon.formats.layout import Layout
from antiphon.formats.matrices import matrix_in
from antiphon.formats.platforms import (
    INPUT,
    OUTPUT,
    is_from_qualtrics,
    with_respondents,
    with_task_answers_spread,
)
from antiphon.formats.rating_tools import grid_cells, with_labels_as_numbers
from antiphon.formats.tables import Table
from antiphon.formats.titles import pairs_in_titles
from antiphon.phrases import listing

_NUMBER = re.compile(r"[_ -]?([0-9]{1,4})(?![0-9])")
_QUALTRICS_QUESTION = re.compile(r"(\d+_)?Q(ID)?[\d_.#]*")
_OF_THE_ROW = {name_key(name) for name in (*PARTICIPANT_COLUMNS, *usual_names.DIMENSIONS, "simulated")}

_Part = dict[str, "pd.Series | str"]
"""One of the comparisons in every row: its columns."""


def with_a_row_per_pair(table: Table, layout: Layout) -> tuple[Table, Layout]:
    table = with_task_answers_spread(table)
    if is_from_qualtrics(table):
        table, layout = with_respondents(table, layout)
    if _has_one_pair_per_row(table, layout):
        return table, layout
    if parts := _numbered_pairs(table, layout):
        paired = {column for pair in usual_names.twins(parts[0]) for column in pair}
        others = [column for column in parts[0] if column not in paired]
        if len(others) == 1 and not (layout.chosen or layout.grade or OUTPUT.match(others[0])):
            is_usual = name_key(others[0]) in map(name_key, ("grade", *usual_names.CHOICES))
            layout = layout if is_usual else replace(layout, chosen=others[0])
        return _stacked(table, layout, parts, f"in the numbered columns {listing(parts[0])}"), layout
    if _item_twins(list(table.frame.columns)) and table.find("grade", *usual_names.CHOICES):
        return table, layout
    if parts := _titled_pairs(table):
        table, layout = with_respondents(table, layout)
        a, b = parts[0]["item_a"], parts[0]["item_b"]
        how = f"a column for each, whose title names A and then B, as {a!r} and {b!r}"
        return _stacked(table, layout, parts, how), replace(layout, chosen="chosen")
    if is_from_qualtrics(table) and not (_item_twins(list(table.frame.columns)) or _is_rated(table, layout)):
        raise InputError(
            f"{table.name} is a Qualtrics export that does not say which two excerpts each question "
            "compared. Rename each pair's column to their names, A first, as in 'harp vs oboe'. If the pairs "
            "differ between people, save them as embedded data item_a_1, item_b_1, item_a_2 and so on, "
            "beside answers named choice_1, choice_2. If it holds ratings, name their columns with --score."
        )
    return table, layout


def _is_rated(table: Table, layout: Layout) -> bool:
    return bool(layout.score) or len(grid_cells(with_labels_as_numbers(table), ())) > 1


def _has_one_pair_per_row(table: Table, layout: Layout) -> bool:
    """Or is a matrix, whose names may be numbered too."""
    columns = list(table.frame.columns)
    keys = {name_key(INPUT.sub("", column)) for column in columns}
    usual = [*usual_names.PAIRS, ("winner", "loser")]
    named = replace(layout, participant=None, dimension=None).columns
    return (
        any({name_key(a), name_key(b)} <= keys for a, b in usual)
        or (bool(named) and all(map(table.find, named)))
        or matrix_in(table, columns[:4] + columns[-1:]) is not None
    )


def _item_twins(columns: Sequence[str]) -> list[tuple[str, str]]:
    return usual_names.twins(c for c in columns if not (OUTPUT.match(c) or _QUALTRICS_QUESTION.fullmatch(c)))


def _numbered_pairs(table: Table, layout: Layout) -> list[_Part]:
    """audio_a_1, audio_b_1 and choice_1, then audio_a_2 and so on, wherever the number stands."""
    unanswered: list[str] = []
    for series in _series(table):
        stems = list(dict(series))
        named = [(a, b) for a in stems if a == layout.item_a for b in stems if b == layout.item_b]
        is_answered = any(word in usual_names.ANSWERS for stem in stems for word in words(stem))
        # Beside a C and no answer, A and B are systems that were rated.
        twins = [
            (a, b) for a, b in _item_twins(stems) if is_answered or not usual_names.has_a_third(b, stems)
        ]
        if pairs := named or twins:
            columns = [column for _, each in series for column in each]
            sides = {_NUMBER.sub("", stem) for pair in pairs for stem in pair}
            has_answer = any(_NUMBER.sub("", stem) not in sides for stem in stems)
            if has_answer and len(set(columns)) == len(columns):
                places = range(len(series[0][1]))
                return [{stem: table.frame[each[at]] for stem, each in series} for at in places]
            unanswered = columns
    if unanswered and not _item_twins([c for c in table.frame.columns if not _NUMBER.search(c)]):
        raise InputError(
            f"{table.name} has several pairs in a row ({listing(dict.fromkeys(unanswered))}), but does not "
            "say which answer belongs to which. Give each pair and its answer one number, as in audio_a_1, "
            "audio_b_1 and choice_1."
        )
    return []


def _series(table: Table) -> list[list[tuple[str, list[str]]]]:
    """Columns that differ in one number, under their name without it, grouped by which numbers they have."""
    numbered: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for column in table.frame.columns:
        for found in _NUMBER.finditer(column):
            numbered[column[: found.start()], column[found.end() :]][int(found[1])] = column
    groups = defaultdict(list)
    for (before, after), columns in numbered.items():
        if len(numbers := sorted(columns)) > 1:
            stem = (before + after).replace("._", ".").strip("_ -")
            groups[tuple(numbers)].append((stem, [columns[number] for number in numbers]))
    return list(groups.values())


def _titled_pairs(table: Table) -> list[_Part]:
    titled = pairs_in_titles(table)
    several = len({each.question for each in titled.values()}) > 1
    return [
        {"item_a": a, "item_b": b, "chosen": table.frame[column]}
        | ({"dimension": question or "preference"} if several else {})
        for column, (a, b, question) in titled.items()
    ]


def _stacked(table: Table, layout: Layout, parts: Sequence[_Part], how: str) -> Table:
    """Of a row's other columns only those about all its pairs stay, so that none passes for an answer."""
    if len(parts) * len(table.frame) > limits.TABLE_ROWS:
        raise LimitError(f"{table.name} is over the limit of {limits.TABLE_ROWS:,} comparisons.")
    wanted = _OF_THE_ROW | {name_key(name or "") for name in (*layout.columns, layout.split, layout.count)}
    kept = [c for c in table.frame.columns if {name_key(c), name_key(INPUT.sub("", c))} & wanted]
    notes = (*table.notes, f"Pairs read from each row: {len(parts)}, {how}.")
    return replace(table.stacked(kept, parts), notes=notes)
