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

FEWEST_SOURCES, _MANY_REPEATS = 3, 0.4
_OF_SOURCES = {
    *("source", "src", "sentence", "sent", "utterance", "utt", "text", "transcript", "prompt", "piece"),
    *("mixture", "segment", "stim", "audio", "wav", *usual_names.RATED),
    *("sentences", "phrase", "recording", "passage", "melody", "line"),
}
_OF_SOURCES_OR_THEIR_KINDS = {"content", "material", "signal"}
_OF_NAMES = {"name", "label", "key", "path", "url", "title", "input", "ref", "reference", "target", "test"}
_NUMBERED = {"id", "idx", "index", "no", "nr", "number"}
_NO_SOURCE = {
    *("trial", "order", "position", "page", "block", "session", "rep", "repeat", "repetition", "row"),
    *("time", "timestamp", "date", "comment", "comments", "question", "scale", "aspect", "measure"),
    *("node", "screen", "loser", *usual_names.CHOICES, *usual_names.SCORES, *usual_names.DIMENSIONS),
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
        return _under_another_name(table, layout, rows, sides, facet, notes) if is_sought else []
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


def _under_another_name(
    table: Table, layout: Layout, rows: pd.DataFrame, sides: Sides, facet: list[str], notes: list[str]
) -> list[str]:
    """A column that recurs among systems and people, if its name hints at sources or it explains repeats."""
    frame, read = table.frame.loc[rows.index], {*sides[0], *sides[1], *facet, *layout.columns}
    twins = usual_names.twins(frame.columns)
    read.update(column for a, b in twins if not frame[a].equals(frame[b]) for column in (a, b))
    asked = rows[["participant", "item_a", "item_b"]].fillna("")
    trials = pd.concat([asked, frame[facet]], axis=1, ignore_index=True)
    repeats = trials.duplicated().mean() if asked["participant"].nunique() > 1 else 0
    merits = {}
    for column in (column for column in frame.columns if column not in read):
        given, named = frame[column], set(words(column))
        is_text = table.numeric_share(column) < 1 or named & _NUMBERED
        hints = named - _NUMBERED - _OF_NAMES
        is_hinted = bool(hints) and hints <= _OF_SOURCES | _OF_SOURCES_OR_THEIR_KINDS
        is_other = named & _NO_SOURCE and not is_hinted
        if is_text and not is_other and given.nunique() <= len(given) / 2 and _is_crossed(given, asked):
            explains = repeats > _MANY_REPEATS and trials.assign(own=given).duplicated().mean() < repeats / 8
            is_plain = is_hinted and bool(named & (_OF_SOURCES | _NUMBERED))
            # Of an id, its text and each version's file, the one with the fewest values leaves out no doubt.
            merits[column] = is_plain, bool(explains), is_hinted, -given.nunique()
    if not merits:
        return []
    if any(merits[best := max(merits, key=merits.__getitem__)][:-1]):
        notes.append(f"Read {best!r} as the sentences or pieces. --source names another column, or none.")
        return [best]
    notes.append(
        f"Not used: {listing(merits)}. If a column names the sentences or pieces, give it to --source."
    )
    return []


def _is_crossed(given: "pd.Series[str]", rows: pd.DataFrame) -> bool:
    """Sentences are. A website goes with the participant, and a corpus with the excerpts."""
    by = (rows["item_a"] + "\n" + rows["item_b"], rows["participant"])
    is_shared = all((given.groupby(each.to_numpy()).nunique() > 1).mean() > 0.5 for each in by)
    return is_shared and given.nunique() >= FEWEST_SOURCES and all(given != "")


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
