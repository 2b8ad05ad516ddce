"""How to read a table of comparisons, where the table itself does not say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

NONE = "none"
"""In place of a column: do not look for one."""

Columns: TypeAlias = str | Sequence[str]
"""One column, or several whose cells make a name together: a list, or `codec+bitrate`."""

Choice: TypeAlias = str | Mapping[str, object]
"""The name of a reading, or the values that mean a, b, tie and blank: a mapping, or `a=f,b=j,tie=space`."""


@dataclass(frozen=True)
class Layout:
    """Which column is which, and what its values mean. All are optional."""

    participant: Columns | None = None
    dimension: str | None = None
    item_a: Columns | None = None
    item_b: Columns | None = None
    chosen: str | None = None
    winner: Columns | None = None
    loser: Columns | None = None
    choice: Choice = "auto"
    grade: str | None = None
    scale: str | Sequence[float] | None = None
    """The grade that favours A most, and the one that favours B most: `1..7` or (1, 7).

    Of ratings, the worst and the best.
    """
    count: str | None = None
    """The column that says how often each row's answer was given, or `none`."""
    split: str | None = None
    """A column whose every value is analysed apart, or `none` to pool pwcmp's scenes."""
    sheet: str | None = None
    match_case: bool = False
    """Keep names apart that differ only in letter case."""
    system: Columns | None = None
    """What was rated, or a pattern such as `{system}/{source}` by which its name holds both."""
    source: Columns | None = None
    """What the systems rendered, or `none` to take all answers for repeats."""
    score: Columns | None = None
    """The column of ratings, or one for each system or listener."""

    @property
    def columns(self) -> list[str]:
        """The names given, which help to find the header."""
        given = (self.participant, self.dimension, self.item_a, self.item_b, self.winner, self.loser)
        answers = (self.chosen, self.grade, self.system, self.score)
        return [name for each in (*given, *answers) if each for name in parts(each)]


def parts(columns: Columns) -> list[str]:
    if not isinstance(columns, str):
        return list(columns)
    return [part.strip() for part in columns.replace(",", "+").split("+")]
