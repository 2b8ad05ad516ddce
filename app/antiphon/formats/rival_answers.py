"""A table may have several columns that are named like answers. Which was read must be clear."""

import pandas as pd

from antiphon.arrays import Integers
from antiphon.errors import InputError
from antiphon.formats import usual_names
from antiphon.formats.choices import BLANK, read_choices
from antiphon.formats.identifiers import PARTICIPANT_COLUMNS
from antiphon.formats.platforms import pressed_key
from antiphon.formats.tables import Table
from antiphon.judgements.tasks import CHOICES
from antiphon.phrases import quoted


def rival_of(
    table: Table, chosen: str, choices: Integers, pairs: pd.DataFrame, titles: tuple[str, str]
) -> str | None:
    """Another column that could hold the answers, and would give different ones."""
    recorded = [pressed_key(table), table.find("trial_type") and table.find("response")]
    for column in dict.fromkeys([*recorded, *map(table.find, usual_names.CHOICES)]):
        if not column or column == chosen:
            continue
        try:
            theirs = read_choices(table, column, pairs, titles, "auto")
            differs = ((theirs != choices) & (theirs != BLANK) & (choices != BLANK)).any()
        except InputError:
            differs = column in recorded and _keys_differ(table, table.frame[column], choices)
        if differs:
            return column
    return None


def _keys_differ(table: Table, keys: pd.Series, choices: Integers) -> bool:
    """Whatever a key means, it means the same to one person each time. Many keys answer something else."""
    who = table.find(*PARTICIPANT_COLUMNS)
    given = pd.DataFrame({"who": table.frame[who] if who else "", "key": keys, "choice": choices})
    given = given[(choices != BLANK) & (keys != "")]
    meanings = given.groupby(["who", "key"])["choice"].nunique()
    return bool(1 < given["key"].nunique() <= len(CHOICES) and meanings.max() > 1)


def settle(table: Table, chosen: str, rival: str, notes: list[str], *, is_vague: bool) -> None:
    """A column named `chosen` or the like has the answers. One named `answer` may have the expected ones."""
    both = f"{quoted(chosen)} and {quoted(rival)} give different answers"
    if is_vague:
        raise InputError(f"{table.name}: the columns {both}. Name the one to read with --chosen.")
    notes.append(f"The columns {both}, and the first was read. --chosen names another.")
