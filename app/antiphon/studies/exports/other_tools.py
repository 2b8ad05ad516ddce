"""The comparisons that count, laid out for pwcmp and for BradleyTerry2."""

from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from antiphon.studies.exports.comparisons import every_comparison
from antiphon.studies.exports.scope import SIMULATED, Column, ExportTable, Scope

_PWCMP = (
    Column("observer", "The participant's code."),
    Column("session", "The sitting."),
    Column("scene", "The dimension, since pwcmp scales each scene apart."),
    Column("condition_A", "The excerpt played as A."),
    Column("condition_B", "The excerpt played as B."),
    Column("is_A_selected", "1 if A was chosen, else 0."),
)
_WIN_COUNTS = (
    Column("dimension", "What the excerpts were compared on."),
    Column("player1", "One excerpt's id."),
    Column("player2", "The other's."),
    Column("win1", "How often player1 was chosen."),
    Column("win2", "How often player2 was chosen."),
)


def pwcmp(scope: Scope) -> ExportTable:
    cells = itemgetter("participant", "sitting", "dimension", "item_a", "item_b")
    rows = (
        (*cells(row), int(row["chosen"] == row["item_a"])) for row in every_comparison(scope) if row["counts"]
    )
    return _marked(scope, ExportTable(_PWCMP, rows))


def win_counts(scope: Scope) -> ExportTable:
    """Each pair once, pooled over participants. Memory grows with the distinct pairs, not the answers."""

    def rows() -> Iterator[tuple[Any, ...]]:
        wins: dict[tuple[str, str, str], list[int]] = defaultdict(lambda: [0, 0])
        for row in every_comparison(scope):
            if row["counts"]:
                first, second = sorted((row["item_a"], row["item_b"]))
                wins[row["dimension"], first, second][row["chosen"] == second] += 1
        yield from ((*key, *wins[key]) for key in sorted(wins))

    return _marked(scope, ExportTable(_WIN_COUNTS, rows()))


def _marked(scope: Scope, table: ExportTable) -> ExportTable:
    """These tools' layouts gain a column only where the listeners are simulated."""
    if not scope.simulated:
        return table
    return ExportTable([*table.columns, SIMULATED], ((*row, True) for row in table.rows))
