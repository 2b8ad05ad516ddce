"""Noticing that what a table names as one item comes in variants, such as a codec at several bitrates."""

from collections.abc import Collection, Iterator

import pandas as pd

from antiphon.formats import usual_names
from antiphon.formats.answers import Sides
from antiphon.formats.cells import MISSING, words
from antiphon.formats.layout import Layout, parts
from antiphon.formats.sources import system_columns
from antiphon.formats.tables import Table
from antiphon.phrases import quoted

_MOST_LEVELS = 12
"""A setting has a few, which recur. Ids and measurements have many."""
_FILE = r".*\.[a-z][a-z0-9]{1,3}|\w+://.*"


def notes_on_variants(
    table: Table, layout: Layout, rows: pd.DataFrame, sides: Sides, facet: list[str], used: Collection[str]
) -> Iterator[str]:
    """One for each unused pair of columns that divides an item's answers."""
    rows = rows[~rows.index.duplicated()]
    used = [*used, *facet, *sides[0], *sides[1]]
    split = [c for c in facet if c in map(table.find, parts(layout.split or "scene"))]
    if "system_a" in rows:  # the sides name files, and it is their systems that get scores
        a, b = system_columns(table, sides)
        rows, sides = rows.assign(item_a=rows["system_a"], item_b=rows["system_b"]), ([a], [b])
    is_ranked = layout.winner or "winner" in words(sides[0][0])
    unused = [c for c in table.frame.columns if c not in used]
    unused = [c for c in unused if is_ranked or "winner" not in words(c)]  # as in winner_model_a
    for a, b in usual_names.twins(unused, {"winner": "loser"} if is_ranked else usual_names.SIDES):
        first, second = (table.frame.loc[rows.index, column] for column in (a, b))
        both = [rows.assign(item=rows["item_a"], level=first), rows.assign(item=rows["item_b"], level=second)]
        is_shared = first.equals(second)
        if usual_names.SETTINGS.isdisjoint(words(a)) and _describe_people(rows, first, second):
            continue
        if (item := _divided_item(pd.concat(both, ignore_index=True), a, is_shared=is_shared)) is None:
            continue
        for_a, for_b = ("--winner", "--loser") if is_ranked else ("--item-a", "--item-b")
        options = f"{for_a} {_option([*sides[0], a])} {for_b} {_option([*sides[1], b])}"
        if is_shared:  # the option takes the place of any split in use
            options = f"--split {_option([*split, a])}"
        yield (
            f"Columns {quoted(a)} and {quoted(b)} were not used, so {quoted(item)} is pooled over their "
            f"values. To keep those apart, add {options}."
        )


def _describe_people(rows: pd.DataFrame, *columns: pd.Series) -> bool:
    """As L1 and L2 do, or hearing_left and hearing_right."""
    who = rows["participant"]
    return 1 < who.nunique() < len(who) and all(each.groupby(who).nunique().max() == 1 for each in columns)


def _divided_item(cells: pd.DataFrame, column: str, *, is_shared: bool) -> str | None:
    """`cells` has a row for each side of each answer. What both sides share is usually the source."""
    name = set(words(column))
    cells = cells[~cells["level"].str.lower().isin(MISSING)]
    item = ["item", "dimension", "split"]
    levels = cells.groupby(item)["level"].nunique()
    if not (levels > 1).any() or name & usual_names.OF_FILES_AND_ANSWERS:
        return None
    if not name & usual_names.SETTINGS:
        if is_shared or levels.max() > _MOST_LEVELS or 2 * levels.sum() > len(cells):
            return None
        is_file = cells["level"].drop_duplicates().str.fullmatch(_FILE, case=False).any()
        if is_file or ("source" in cells and cells.groupby([*item, "source"])["level"].nunique().max() == 1):
            return None
    return str(levels.index[levels.argmax()][0])


def _option(columns: list[str]) -> str:
    joined = "+".join(columns)
    return f'"{joined}"' if " " in joined else joined
