"""Reading comparisons: a choice per row, winner and loser, counts of wins, or pwcmp's layout."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePath

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.analysis.dataset import Dataset
from antiphon.errors import InputError, LimitError
from antiphon.formats import usual_names, win_counts
from antiphon.formats.choices import Outcome, read_choices
from antiphon.formats.identifiers import PARTICIPANT_COLUMNS
from antiphon.formats.tables import Source, Table, read_table
from antiphon.judgements.facets import Cohort
from antiphon.judgements.table import REASONS, Judgements
from antiphon.phrases import listing

POOLED = "everyone"
UNNAMED_DIMENSION = "preference"

_YES = ("1", "true", "yes")


@dataclass(frozen=True)
class Layout:
    """What cannot be told from a file: which column is which, and how to read it. All are optional."""

    participant: str | None = None
    dimension: str | None = None
    item_a: str | None = None
    item_b: str | None = None
    chosen: str | None = None
    winner: str | None = None
    loser: str | None = None
    choice: str = "auto"
    split: str | None = None
    """A column whose every value is analysed apart, or `none` to pool pwcmp's scenes."""
    sheet: str | None = None
    match_case: bool = False
    """Keep names apart that differ only in letter case."""


def read_comparisons(source: Source, layout: Layout | None = None) -> Dataset:
    layout = layout or Layout()
    named = (layout.participant, layout.dimension, layout.item_a, layout.item_b, layout.chosen)
    named_columns = [name for name in (*named, layout.winner, layout.loser) if name]
    table = read_table(source, expect=[*usual_names.EXPECTED, *named_columns], sheet=layout.sheet)
    notes = list(table.notes)
    rows, sides_known = _outcomes(table, layout, notes)
    rows = _set_aside_undecided(rows, table.name, notes)
    rows = _with_context(rows, table, layout, notes).reset_index(drop=True)
    if not layout.match_case:
        _merge_spellings(rows, notes)
    a, b = rows["item_a"], rows["item_b"]
    rows["chosen"] = a.where(rows["outcome"] == Outcome.A, b)
    if not sides_known:  # or else the side would give the answer away
        rows["item_a"], rows["item_b"] = a.where(a < b, b), b.where(a < b, a)
    judgements = Judgements.from_columns(rows.assign(sides_known=sides_known))
    if (count := len(judgements.items)) > limits.EXCERPTS:
        raise LimitError(f"{table.name} names {count:,} excerpts. The limit is {limits.EXCERPTS:,}.")
    return Dataset(_name(source), judgements, notes=tuple(notes), cohort=Cohort(_is_simulated(table)))


def _name(source: Source) -> str:
    """The file's name, or its folder's if the file is just called `comparisons`."""
    stem = PurePath(source.name).stem
    return (
        source.absolute().parent.name if isinstance(source, Path) and stem == "comparisons" else ""
    ) or stem


def _is_simulated(table: Table) -> bool:
    if (column := table.find("simulated")) is None:
        return False
    marked = table.frame[column].str.lower().isin(_YES)
    if marked.any() and not marked.all():
        line = marked.ne(marked.iloc[0]).idxmax()
        raise table.error(line, "simulated listeners and people are mixed. Analyse them in separate files.")
    return bool(marked.all())


def _column(table: Table, named: str | None, usual: tuple[str, ...]) -> str | None:
    return table.find(*usual) if named is None else table.require(named)


def _column_pair(
    table: Table, named: tuple[str | None, str | None], usual: list[tuple[str, str]]
) -> tuple[str, str] | None:
    for usual_a, usual_b in usual:
        a, b = _column(table, named[0], (usual_a,)), _column(table, named[1], (usual_b,))
        if a is not None and b is not None:
            return a, b
    return None


def _outcomes(table: Table, layout: Layout, notes: list[str]) -> tuple[pd.DataFrame, bool]:
    """item_a, item_b and outcome, indexed by line, and whether the order of a and b is the file's own."""
    ranked = _column_pair(table, (layout.winner, layout.loser), [("winner", "loser")])
    if not (layout.winner or layout.loser):
        matrix = None if ranked or layout.item_a or layout.chosen else win_counts.matrix_labels(table)
        # A column of `left` and `right`, before columns of those names, holds choices.
        if matrix and not (len(matrix[1]) == 2 and matrix[0] == table.find(*usual_names.CHOICES)):
            notes.append("Read as a matrix: each cell counts the wins of its row over its column.")
            return win_counts.from_matrix(table, *matrix), False
        if pair := _column_pair(table, (layout.item_a, layout.item_b), usual_names.PAIRS):
            if layout.chosen is None and (wins := _column_pair(table, (None, None), usual_names.WINS)):
                return win_counts.from_columns(table, *pair, *wins, table.find("ties", "draws")), False
            side = table.find("side")  # an export leaves it empty for imported answers that had none
            return _from_choices(table, *pair, layout, notes), side is None or all(table.frame[side])
    if ranked is None:
        raise InputError(
            f"{table.name} has the columns {listing(table.frame.columns, 12)}. Comparisons need item_a, "
            "item_b and chosen; or winner and loser; or player1, player2, win1 and win2; or a matrix of wins "
            "whose rows and columns have the same names. "
            "Name other columns with --item-a, --item-b and --chosen, or --winner and --loser."
        )
    if count := table.find(*usual_names.COUNTS):
        notes.append(f"Column {count!r} was read as the number of times that each answer was given.")
        return win_counts.from_columns(table, *ranked, count, None, None), False
    rows = _pairs(table, *ranked, notes).assign(outcome=Outcome.A)
    if tie := table.find("tie", "tied", "draw", "is_tie"):
        tied = table.frame.loc[rows.index, tie].str.lower().isin(_YES)
        rows["outcome"] = np.where(tied, Outcome.TIE, Outcome.A)
    return rows, False


def _pairs(table: Table, a: str, b: str, notes: list[str]) -> pd.DataFrame:
    no_pair = (table.frame[a] == "") & (table.frame[b] == "")
    if no_pair.any():
        notes.append(f"Rows that name no excerpts were set aside: {no_pair.sum():,}.")
    trials = Table(table.name, table.frame.loc[~no_pair, list({a, b})])
    return pd.DataFrame({"item_a": trials.filled(a), "item_b": trials.filled(b)})


def _from_choices(table: Table, a: str, b: str, layout: Layout, notes: list[str]) -> pd.DataFrame:
    column = _column(table, layout.chosen, (*usual_names.A_CHOSEN, *usual_names.CHOICES))
    if column is None:
        raise InputError(
            f"{table.name} has no column 'chosen'. Name the one that holds the choice with --chosen: "
            f"it has {listing(table.frame.columns, 12)}."
        )
    reading = (
        "10" if layout.choice == "auto" and column == table.find(*usual_names.A_CHOSEN) else layout.choice
    )
    rows = _pairs(table, a, b, notes)
    if rows.empty:
        raise InputError(f"{table.name} holds no comparison: columns {a!r} and {b!r} are empty.")
    return rows.assign(outcome=read_choices(table, column, rows["item_a"], rows["item_b"], reading))


def _set_aside_undecided(rows: pd.DataFrame, name: str, notes: list[str]) -> pd.DataFrame:
    itself = (rows["item_a"] == rows["item_b"]).to_numpy()
    outcome = rows["outcome"].to_numpy()
    counts = {
        "ties": (~itself & (outcome == Outcome.TIE)).sum(),
        "blank answers": (~itself & (outcome == Outcome.BLANK)).sum(),
        "pairs of an excerpt with itself": itself.sum(),
    }
    summary = "; ".join(f"{kind}: {count:,}" for kind, count in counts.items() if count)
    decided = rows[~itself & (outcome <= Outcome.B)]
    if decided.empty:
        raise InputError(f"{name} holds no comparison with a winner{f' ({summary})' if summary else ''}.")
    if summary:
        notes.append(f"Set aside {len(rows) - len(decided):,} of {len(rows):,} comparisons ({summary}).")
    return decided


def _with_context(rows: pd.DataFrame, table: Table, layout: Layout, notes: list[str]) -> pd.DataFrame:
    """Add who answered, on which dimension, and why the pair was asked."""

    def cells(column: str) -> np.ndarray:
        return np.asarray(Table(table.name, table.frame.loc[rows.index, [column]]).filled(column))

    participant = _column(table, layout.participant, PARTICIPANT_COLUMNS)
    if participant is None:
        notes.append(
            f"No column names participants, so all answers count as those of {POOLED!r}. "
            "If one does, name it with --participant-column."
        )
    dimension = _column(table, layout.dimension, usual_names.DIMENSIONS)
    split = None
    if layout.split is None and table.find("is_a_selected") and (split := table.find("scene")):
        notes.append("Each scene is analysed apart. To pool them, add --split none.")
    elif layout.split is not None and layout.split.lower() != "none":
        split = table.require(layout.split)
    parts = [cells(column) for column in dict.fromkeys((dimension, split)) if column is not None]
    rows = rows.assign(
        participant=POOLED if participant is None else cells(participant),
        dimension=parts[0] if parts else UNNAMED_DIMENSION,
        split=parts[1] if len(parts) == 2 else "",
    )
    if (reason := table.find("reason")) and set(REASONS).intersection(table.frame[reason].unique()):
        rows["reason"] = table.frame.loc[rows.index, reason].to_numpy()
    return rows


def _spelling(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")


def _merge_spellings(rows: pd.DataFrame, notes: list[str]) -> None:
    """Names that differ only in case or spacing get the commonest spelling, unless they were compared."""
    for columns in (["dimension"], ["split"], ["participant"], ["item_a", "item_b"]):
        spellings = defaultdict(list)
        counts = pd.concat([rows[column] for column in columns]).value_counts().to_dict()
        for name in sorted(counts, key=lambda name: (-counts[name], name != _spelling(name), name)):
            spellings[_spelling(name)].append(name)
        usual = {name: names[0] for names in spellings.values() for name in names[1:]}
        if not usual:
            continue
        merged = rows[columns].map(lambda name, usual=usual: usual.get(name, name))
        if len(columns) == 2 and (merged["item_a"] == merged["item_b"]).any():
            continue
        rows[columns] = merged
        notes.append(
            f"Read {listing(usual)} as {listing(usual.values())}. To keep them apart, add --match-case."
        )
