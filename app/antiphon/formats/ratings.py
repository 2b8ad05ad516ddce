"""The ratings in a table: one in each row, or a column for each system, listener or question."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.errors import InputError
from antiphon.formats import usual_names
from antiphon.formats.answers import Answers, holds_pairs
from antiphon.formats.cells import name_key
from antiphon.formats.choices import BLANK
from antiphon.formats.grades import ends_of, on_scale, refuse_strays
from antiphon.formats.histograms import as_counted_ratings
from antiphon.formats.identifiers import PARTICIPANT_COLUMNS, id_key, spelled_alike
from antiphon.formats.layout import NONE, Columns, Layout
from antiphon.formats.own_exports import is_own_export
from antiphon.formats.platforms import is_from_a_form, with_respondents
from antiphon.formats.rating_columns import (
    is_their_mean,
    numeric_columns,
    refuse_rank_orders,
    require_one_scale,
    without_summaries,
)
from antiphon.formats.rating_tools import grid_cells, only_rated_trials, with_labels_as_numbers
from antiphon.formats.tables import Table
from antiphon.formats.win_counts import count_of_ratings, repeated
from antiphon.judgements.facets import CONDITION
from antiphon.phrases import listing

_VOTE = re.compile(r"vote_\d+")
"""The P.808 toolkit's columns, which are not one listener's."""


def as_ratings(table: Table, layout: Layout) -> tuple[Table, Layout] | None:
    """If it holds ratings: with one in each row, and with the columns of the system and the score named."""
    if not layout.score and holds_pairs(table, layout):
        return None
    table, layout = only_rated_trials(table, layout)
    who = layout.participant or table.find(*PARTICIPANT_COLUMNS)
    layout = replace(layout, participant=who)
    if not layout.system:
        table, layout = _with_system(table, layout)
    naming = _with_source(table, layout)
    table = with_labels_as_numbers(table, _used(table, naming), _spanned(table, layout.score))
    if is_from_a_form(table) and not layout.system and (rated := _from_grids(table, naming)):
        return rated
    scores = _spanned(table, layout.score) or _score_columns(table, naming)
    if not scores:
        return None
    is_of_votes = all(map(_VOTE.fullmatch, scores))
    if (len(scores) == 1 or is_of_votes) and not layout.system:
        naming = _with_source(table, replace(layout, system=_rated_column(table)))
    table = without_summaries(table, _spanned(table, who, naming.source, naming.system), scores)
    if len(scores) == 1:
        return _with_shared_sources(table, replace(naming, score=scores[0]))
    if is_of_votes:
        return _with_shared_sources(*_stacked(table, naming, pd.DataFrame(index=scores), "vote"))
    if (
        naming.system
        and not (layout.score or layout.count)
        and (counted := as_counted_ratings(table, naming, scores))
    ):
        return _with_shared_sources(*counted)
    are_scales = who or not usual_names.SCALES.isdisjoint(map(name_key, scores))
    titles = "system" if not naming.system else "dimension" if are_scales else "participant"
    if not layout.score:
        require_one_scale(table, scores)
        _require_a_row_each(table, naming, scores, titles)
    if not (naming.system or naming.source):
        table, naming = with_respondents(table, naming)
    return _with_shared_sources(*_stacked(table, naming, pd.DataFrame({titles: scores}, scores), titles))


def _with_system(table: Table, layout: Layout) -> tuple[Table, Layout]:
    """Many tools call the system `condition`. Beside rated excerpts it may be the participant's group."""
    system = table.find(*usual_names.SYSTEMS)
    as_system = table, replace(layout, system=system)
    if not system or name_key(system) != CONDITION or not (rated := table.find(*usual_names.RATED)):
        return as_system
    if is_own_export(table) or name_key(layout.split or "") == CONDITION:
        return table, replace(layout, system=rated)
    who = _spanned(table, layout.participant)
    if not who or rated in _spanned(table, layout.source):
        return as_system
    rows = table.frame[(table.frame[[*who, rated]] != "").all(axis=1)]
    given, people = spelled_alike(rows[system]), [rows[column] for column in who]
    if given.nunique() < 2 or (given.groupby(people).nunique() > 1).any():
        return as_system
    are_shared = (given.groupby(rows[rated]).nunique() > 1).mean() > 0.5
    if not (are_shared and are_few_groups(given.nunique(), rows.groupby(who).ngroups)):
        raise InputError(
            f"{table.name}: each participant has one {system!r}, which could be their group or the system "
            f"that they heard. Say what was rated, with --system {rated} or --system {system}."
        )
    note = (
        f"Each participant has one {system!r}, so it was read as their group, and {rated!r} as what was "
        f"rated. If it names systems, add --system {system}."
    )
    return replace(table, notes=(*table.notes, note)), replace(layout, system=rated)


def are_few_groups(groups: int, participants: int) -> bool:
    return 1 < groups <= min(participants / 2, limits.CONDITIONS)


def _ends(layout: Layout) -> tuple[float, ...]:
    return () if layout.scale is None else ends_of(layout.scale)


def _spanned(table: Table, *known: Columns | None) -> list[str]:
    return [column for each in known if each and each != NONE for column in table.spanning(each)]


def _used(table: Table, layout: Layout) -> set[str]:
    dimension = layout.dimension or table.find(*usual_names.DIMENSIONS)
    return set(_spanned(table, layout.participant, layout.system, layout.source, dimension, layout.split))


def _score_columns(table: Table, layout: Layout) -> list[str]:
    usual = [*filter(None, [table.find(*usual_names.SCORES)])]
    who, system = layout.participant, layout.system
    several = [column for column in numeric_columns(table, _used(table, layout)) if column not in usual]
    if votes := list(filter(_VOTE.fullmatch, several)):
        return votes
    if who and system:
        answer = table.find(*usual_names.PERHAPS_SCORES)
        scales = [column for column in several if name_key(column) in usual_names.SCALES]
        return usual or scales or ([answer] if answer and table.numeric_share(answer) > 0.5 else [])
    is_wide = (who or system or layout.source) and len(several) > 1
    return several if is_wide and (not usual or is_their_mean(table, usual[0], several)) else usual


def _rated_column(table: Table) -> str:
    if not (column := table.find(*usual_names.RATED)):
        raise InputError(
            f"{table.name} holds ratings, but no column 'system' says of what. Name it with --system: "
            f"it has {listing(table.frame.columns, 12)}."
        )
    return column


def _require_a_row_each(table: Table, layout: Layout, scores: list[str], titles: str) -> None:
    """With a column for each listener, a system's version of a source is not in row after row."""
    has_sources = titles == "participant" and layout.source not in (None, NONE)
    if has_sources and table.frame.duplicated(list(_used(table, layout))).mean() > 0.5:
        raise InputError(
            f"{table.name}: name the column of ratings with --score, and that of the listeners with "
            f"--participant-column. It has numbers in {listing(scores, 12)}."
        )


def _from_grids(table: Table, layout: Layout) -> tuple[Table, Layout] | None:
    cells = grid_cells(table, named := _spanned(table, layout.score))
    if len(cells) < max(len(named), 2):
        return None
    return _stacked(*with_respondents(table, layout), cells, "system")


def _with_source(table: Table, layout: Layout) -> Layout:
    if layout.source:
        return layout
    taken = _spanned(table, layout.system)
    if {*taken} & {*map(table.find, usual_names.FILES)}:  # its other names are no sources
        taken += filter(None, map(table.find, usual_names.FILES))
    found = map(table.find, (*usual_names.SOURCES, *usual_names.PROMPTS, *usual_names.RATED, "trial_id"))
    return replace(layout, source=next((column for column in found if column and column not in taken), None))


def _with_shared_sources(table: Table, layout: Layout) -> tuple[Table, Layout]:
    """ours/s1.wav and natural_s1.wav are versions of one source, once their systems' names are taken out."""
    columns = _spanned(table, layout.system, layout.source)
    if len(columns) != 2 or not layout.source or layout.source == NONE:
        return table, layout
    files = table.frame[columns].drop_duplicates()
    if files[columns[1]].duplicated().any():
        return table, layout
    bare = {
        name: re.sub(rf"(?<![^\W_]){re.escape(system.casefold())}(?![^\W_])", "", id_key(name)).strip("_- ./")
        for system, name in files.to_numpy()
    }
    if not all(bare.values()) or len(set(bare.values())) > len(bare) / 2:
        return table, layout
    note = f"The sources were read from {columns[1]!r}: {listing(dict.fromkeys(bare.values()), 3)}."
    frame = table.frame.assign(**{columns[1]: table.frame[columns[1]].map(bare).astype(object)})
    return replace(table, frame=frame, notes=(*table.notes, note)), layout


def _stacked(table: Table, layout: Layout, cells: pd.DataFrame, each: str) -> tuple[Table, Layout]:
    """A row for each rating. `cells` says, by column, what its ratings share."""
    columns, notes = list(cells.index), list(table.notes)
    by_column = pd.DataFrame(table.answers(columns, notes, _ends(layout)), columns=columns)
    if "system" in cells and layout.scale is None:
        refuse_rank_orders(table, by_column, cells)
    values = by_column.to_numpy().ravel()
    rest = table.frame.drop(columns=columns)
    frame = rest.loc[rest.index.repeat(len(columns))].assign(
        **{str(title): np.tile(own.to_numpy(object), len(rest)) for title, own in cells.items()},
        score=values.astype(str).astype(object),
    )
    frame.index = frame.index * len(columns) + np.tile(np.arange(len(columns)), len(rest))
    notes.append(
        f"Read as ratings, with a column for each {each}: {listing(columns, 12)}. Name others with --score."
    )
    stacked = Table(table.name, frame[~np.isnan(values)], notes=tuple(notes), rows_per_line=len(columns))
    return stacked, replace(layout, score="score", **{title: title for title in cells.columns})


def read_ratings(table: Table, layout: Layout, notes: list[str]) -> Answers:
    """Of what `as_ratings` gives."""
    system, score = _spanned(table, layout.system), _spanned(table, layout.score)
    table = table.without(
        (table.frame[system + score] == "").all(axis=1), "Rows without a system or a rating"
    )
    # A wide table's codes were read as it was stacked, and an export has none.
    is_plain = table.rows_per_line > 1 or is_own_export(table)
    scores = (table.numbers(score) if is_plain else table.answers(score, notes, _ends(layout)))[:, 0]
    if layout.scale is not None:
        scores = on_scale(table, scores, layout.scale, notes)
    elif not is_own_export(table):
        refuse_strays(table, scores)
    rows = pd.DataFrame(
        {"item_a": table.names(system), "item_b": None, "grade": np.where(np.isnan(scores), BLANK, 0)}
    )
    count = layout.count or count_of_ratings(
        table, list(_used(table, layout)), score, scores, is_pooled=not layout.participant
    )
    return Answers(table, repeated(table, rows.assign(score=scores), count, [], notes), True, (system, []))
