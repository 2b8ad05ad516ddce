"""Tables whose only column for an excerpt names its system and its source, as ours/001.wav does."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from antiphon.errors import InputError
from antiphon.formats.audio_sources import without_ending
from antiphon.formats.layout import Layout
from antiphon.formats.sources import FEWEST_SOURCES
from antiphon.judgements.origins import Origin
from antiphon.judgements.patterns import Pattern, tidy_pattern
from antiphon.phrases import listing

_USUAL = ("{system}/{source}", "{system}_{source}")


def pattern_apart(layout: Layout) -> tuple[str | None, Layout]:
    """`system` may be a pattern in place of a column."""
    if not (isinstance(layout.system, str) and "{" in layout.system):
        return None, layout
    try:
        return tidy_pattern(layout.system), replace(layout, system=None)
    except ValueError as error:
        raise InputError(f"--system {str(error).removesuffix(' Or write details.')}") from None


def split_by(pattern: str, rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """With the columns `source`, `system_a` and, for pairs, `system_b`."""
    sides = "ab" if rows["item_b"].notna().any() else "a"
    items = pd.concat(rows[f"item_{side}"] for side in sides).unique()
    cells = _cells(pattern, items)
    if unfit := [item for item in items if item not in cells.index]:
        raise InputError(f"In {name}, the pattern {pattern} does not fit {listing(unfit)}.")
    first, last = (rows[f"item_{side}"].map(cells["source"]) for side in (sides[0], sides[-1]))
    if (mixed := first != last).any():
        pair = listing(rows[mixed].iloc[0][["item_a", "item_b"]])
        raise InputError(
            f"In {name}, {pair} were compared, but by the pattern {pattern} they share no source."
        )
    systems = {f"system_{side}": rows[f"item_{side}"].map(cells["system"]) for side in sides}
    return rows.assign(source=first, **systems)


def notes_on_names(items: "pd.Series[str]") -> list[str]:
    """Of what was rated, where nothing else names a source."""
    names = items.unique()
    for pattern in _USUAL:
        cells = _cells(pattern, names)
        systems, sources = cells.nunique()
        if len(cells) == len(names) > _size(cells) / 2 and systems > 1 and sources >= FEWEST_SOURCES:
            return [
                f"Each file is ranked by itself. To rank {listing(cells['system'].unique(), 3)} on "
                f'{sources:,} sources, add --system "{pattern}".'
            ]
    return []


def _cells(pattern: str, items: Iterable[str]) -> pd.DataFrame:
    """Of the items that fit. opus_32_001 is split at its first place or its last, for the smaller grid."""
    fitting = Pattern(pattern)
    ways = {
        item: found for item in items if (found := fitting.readings(without_ending(item.replace("\\", "/"))))
    }
    splits = (
        pd.DataFrame([each[end] for each in ways.values()], list(ways), Origin._fields, dtype=object)
        for end in (0, -1)
    )
    return min(splits, key=lambda cells: (_size(cells), cells.nunique().sum()))


def _size(cells: pd.DataFrame) -> int:
    return int(cells.nunique().prod())
