"""Which source each answer of a table is about, where the things judged are systems."""

import numpy as np
import pandas as pd

from antiphon.errors import InputError
from antiphon.formats import usual_names
from antiphon.formats.answers import Sides
from antiphon.formats.cells import words
from antiphon.formats.layout import NONE, Layout
from antiphon.formats.tables import Table
from antiphon.judgements.origins import Origin
from antiphon.phrases import listing

_FEWEST_SOURCES, _MOST_REPEATS = 3, 0.25
_NUMBERED = {"id", "idx", "index", "no", "nr", "number"}
_NO_SOURCE = {
    *("trial", "order", "position", "page", "block", "session", "rep", "repeat", "repetition", "row"),
    *("time", "timestamp", "date", "comment", "comments", "question", "scale", "aspect", "measure"),
}


def source_columns(
    table: Table, layout: Layout, rows: pd.DataFrame, sides: Sides, facet: list[str], notes: list[str]
) -> list[str]:
    """None, where the table's `source` is something else, such as where the participants came from."""
    if layout.source:
        named = [] if layout.source == NONE else table.spanning(layout.source)
        return [] if set(named) <= set(facet) else named
    is_of_systems = system_columns(table, sides) or {"system", "model"} & {*words("_".join(sides[0]))}
    column = table.find(*usual_names.SOURCES, *(usual_names.PROMPTS if is_of_systems else ()))
    if column is None:
        is_of_rated_systems = not sides[1] and sides[0] == [table.find(*usual_names.SYSTEMS)]
        is_sought = is_of_systems or is_of_rated_systems
        return _by_their_values(table, layout, rows, sides, facet, notes) if is_sought else []
    if column in (*sides[0], *sides[1], *facet):
        return []
    given = table.frame.loc[rows.index, column]
    if is_of_systems:
        return [column] if (given != "").any() else []
    if not _is_crossed(given, rows):
        return []
    notes.append(
        f"Read as systems, compared on the sentences or pieces in {column!r}. If not, add --source none."
    )
    return [column]


def _by_their_values(
    table: Table, layout: Layout, rows: pd.DataFrame, sides: Sides, facet: list[str], notes: list[str]
) -> list[str]:
    """Under any name, sources recur among systems and people, and tell one person's answers apart."""
    frame, read = table.frame.loc[rows.index], {*sides[0], *sides[1], *facet, *layout.columns}
    asked = frame[facet].assign(**{f"\n{key}": rows[key] for key in ("participant", "item_a", "item_b")})
    twins = usual_names.twins(frame.columns)
    read.update(column for a, b in twins if not frame[a].equals(frame[b]) for column in (a, b))
    is_named = rows["participant"].nunique() > 1
    found = [
        column
        for column in frame.columns
        if column not in read
        and _NO_SOURCE.isdisjoint(words(column))
        and not any(table.find(*names) == column for names in (usual_names.ANSWERS, usual_names.DIMENSIONS))
        and (table.numeric_share(column) < 1 or _NUMBERED.intersection(words(column)))
        and frame[column].nunique() <= len(frame) / 2
        and _is_crossed(frame[column], rows.assign(item_b=rows["item_b"].fillna("")))
        and not (is_named and asked.assign(**{"\n": frame[column]}).duplicated().mean() > _MOST_REPEATS)
    ]
    # A sentence's text, and the file of each version, follow its id.
    found.sort(key=lambda column: frame[column].nunique())
    if found and all(frame.groupby(column)[found[0]].nunique().max() == 1 for column in found[1:]):
        notes.append(f"Read {found[0]!r} as the sentences or pieces. If it is not, add --source none.")
        return found[:1]
    if found:
        raise InputError(
            f"{table.name}: {listing(found)} could each name the sentences or pieces. Say which with "
            "--source, or add --source none."
        )
    return []


def _is_crossed(given: "pd.Series[str]", rows: pd.DataFrame) -> bool:
    """Sentences are. A website goes with the participant, and a corpus with the excerpts."""
    by = (rows["item_a"] + "\n" + rows["item_b"], rows["participant"])
    is_shared = all((given.groupby(each.to_numpy()).nunique() > 1).mean() > 0.5 for each in by)
    return is_shared and given.nunique() >= _FEWEST_SOURCES and all(given != "")


def system_columns(table: Table, sides: Sides) -> list[str]:
    """Those that name each side's system, where other columns name the excerpts, as in an export."""
    found = [column for column in map(table.find, ("system_a", "system_b")) if column]
    return found if len(found) == 2 and found[0] not in sides[0] else []


def with_sources(rows: pd.DataFrame, name: str) -> tuple[pd.DataFrame, dict[str, Origin]]:
    """Unless `rows` has `system_a` and `system_b`, its items are the systems, and become their excerpts."""
    origins: list[pd.DataFrame] = []
    ending = "/" + rows["source"] if rows["source"].nunique() > 1 else ""
    for side in "ab" if rows["item_b"].notna().any() else "a":
        item, system = f"item_{side}", f"system_{side}"
        if system not in rows:
            rows = rows.assign(**{system: rows[item], item: rows[item] + ending})
        origins.append(rows[[item, system, "source"]].set_axis(["item", *Origin._fields], axis=1))
    known = pd.concat(origins).drop_duplicates()
    if len(twice := np.unique(known["item"][known["item"].duplicated()])):
        raise InputError(f"In {name}, {listing(twice)} stands for more than one system and source.")
    return rows, {item: Origin(*origin) for item, *origin in known.to_numpy().tolist()}
