"""Turning counts of wins, ties and repeated answers into single comparisons."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.arrays import Floats
from antiphon.errors import InputError, LimitError
from antiphon.formats import usual_names
from antiphon.formats.cells import MISSING, name_key, words
from antiphon.formats.choices import BLANK, TIE, A, B
from antiphon.formats.identifiers import PARTICIPANT_COLUMNS
from antiphon.formats.layout import NONE
from antiphon.formats.tables import Table
from antiphon.phrases import quoted

_LONE_HALF = "half a win is a tie only if the other excerpt has the other half."
_NEVER_COUNTS = {"grade", "time", "rt", "ms", "seconds", "duration", "id", "trial", "session", "block"}
_COUNTS_RATINGS = {"count", "counts", "n", "votes", "nvotes"}
_ONLY_IN_A_TALLY = ("size", "cnt", "reps", "n_obs", "wt", "proportion", "prop", "percent", "share")
_FEWEST_SPLIT_PAIRS = 3
_SHORT_SCALE = 10
"""On a longer one, single ratings all differ by chance, and look like a tally."""


def from_matrix(table: Table, column: str, losers: Mapping[str, str]) -> pd.DataFrame:
    """A cell counts the wins of its row over its column."""
    names = table.frame[column].to_numpy()
    titles, excerpts = list(losers), np.array(list(losers.values()), object)
    cells = table.frame[titles].mask(names[:, None] == excerpts, "")  # people put anything on the diagonal
    counts = _counts(Table(table.name, cells, table.separator), titles)
    rows, columns = np.nonzero(counts)
    pairs = pd.DataFrame({"item_a": names[rows], "item_b": excerpts[columns]}, index=table.frame.index[rows])
    wins = counts[rows, columns]
    # A tie is half a win in two cells: count it in one of them.
    halves, upper = wins % 1 > 0, (pairs["item_a"] < pairs["item_b"]).to_numpy()
    if halves[upper].sum() != halves[~upper].sum():
        raise table.error(pairs.index[halves.argmax()], _LONE_HALF)
    return _expand(table, pairs, np.column_stack([wins, 0 * wins, halves & upper]))


def from_columns(table: Table, pairs: pd.DataFrame, wins: Sequence[str]) -> pd.DataFrame:
    """A row counts the wins of a, and perhaps those of b and the ties."""
    counts = np.zeros((len(pairs), 3))
    for position, column in enumerate(wins):
        if (empty := table.frame[column].str.lower().isin(MISSING)).any():
            raise table.error(empty.idxmax(), f"{quoted(column)} has no count. Write 0 for no wins.")
        is_flag = table.frame[column].str.lower().isin(["true", "false"]).all()
        counts[:, position] = table.flags(column) if is_flag else _counts(table, [column])[:, 0]
    if (lone := counts[:, 0] % 1 != counts[:, 1] % 1).any():
        raise table.error(pairs.index[lone.argmax()], _LONE_HALF)
    counts[:, 2] = counts[:, 0] % 1 > 0
    for column in filter(usual_names.counts_ties, table.frame.columns):
        counts[:, 2] += _whole(table, column, "")
    for column in table.frame.columns:
        if usual_names.counts_ties(column, "flag"):  # A flag counts only where the row counts nothing else.
            counts[(counts.sum(1) == 0) & (_whole(table, column, "") > 0), 2] = 1
    return _expand(table, pairs, counts)


def _unnamed_count(table: Table, rows: pd.DataFrame, others: Sequence[str], who: str | None) -> str | None:
    """Where pairs went both ways, but no outcome has two rows, a column of numbers may count them."""
    a, b, grade = rows["item_a"], rows["item_b"], rows["grade"]
    either_way = {
        "item_a": a.where(a < b, b),
        "item_b": b.where(a < b, a),
        "grade": grade.where(a < b, -grade),
    }
    own = rows.assign(who=table.frame[who] if who else "")
    # Somebody who hears a few pairs twice may answer them all differently, above all with grades.
    least = max(_FEWEST_SPLIT_PAIRS, len(rows) / 10) * grade[grade != BLANK].abs().max() if who else 1
    if not any(
        each.drop(columns="grade").duplicated().sum() >= least and not each.duplicated().any()
        for each in (own, own.assign(**either_way))
    ):
        return None
    return next(_possible_counts(table, others), None)


def _possible_counts(table: Table, columns: Sequence[str]) -> Iterator[str]:
    unknown = (column for column in columns if _NEVER_COUNTS.isdisjoint(words(column)))
    counts = (column for column in unknown if table.frame[column].str.fullmatch(r"\d+|0[.,]\d+|1[.,]0").all())
    return (column for column in counts if not _numbers_the_rows(table.numbers([column])[:, 0]))


def _numbers_of_answers(columns: Iterable[str]) -> Iterator[str]:
    """Such as `n_votes`."""
    return (column for column in columns if usual_names.NUMBER_OF_ANSWERS.fullmatch(name_key(column)))


def _numbers_the_rows(values: Floats) -> bool:
    return len(values) > 3 and bool((np.diff(values) == 1).mean() > 0.6)


def _count_column(table: Table, rows: pd.DataFrame, read: Sequence[str]) -> str | None:
    """The column that says how often each row's answer was given."""
    who = table.find(*PARTICIPANT_COLUMNS)
    others = [column for column in table.frame.columns if column and column not in (*read, who)]
    # A tally has each answer once, and nothing but its number.
    is_tally = len(others) == 1 and not table.frame.duplicated([*read, *filter(None, [who])]).any()
    is_pooled = is_tally and not who
    telling = {*usual_names.COUNTS, *usual_names.PERHAPS_COUNTS} if is_pooled else {"weight", "weights"}
    sure, likely = table.find(*usual_names.COUNTS), table.find(*usual_names.PERHAPS_COUNTS)
    column = sure or likely or next((other for other in others if telling.intersection(words(other))), None)
    people = table.frame.groupby(table.frame[who] if who else np.zeros(len(table.frame)))
    # The same number in all of somebody's rows is the length of their session.
    column = column or next((c for c in _numbers_of_answers(others) if people[c].nunique().max() > 1), None)
    column = column or (table.find(*_ONLY_IN_A_TALLY) if is_tally else None)
    varying = [c for c in others if people[c].nunique().max() > 1] if who and column is None else others
    if column is None and varying and (not who or len(varying) == 1):
        column = _unnamed_count(table, rows, varying, who)
    if column is None or not table.numeric_share(column) > 0.5:
        return None
    values = pd.Series(table.numbers([column])[:, 0], table.frame.index)
    describes_people = (
        who and "weight" in name_key(column) and values.groupby(table.frame[who]).std().max() == 0
    )
    return _confirmed(table, column, is_sure=bool(sure or (likely and is_pooled)) and not describes_people)


def count_of_ratings(
    table: Table, scored: Sequence[str], score: Sequence[str], scores: Floats, *, is_pooled: bool
) -> str:
    """The column that counts each row's rating, or NONE. A table that `is_pooled` names no participants."""
    read = [*scored, *score]
    others = [column for column in table.frame.columns if column and column not in read]
    numeric = [column for column in others if table.numeric_share(column) == 1]
    if not numeric:
        return NONE
    # Among other scales, a weight is one more.
    spare = [column for column in numeric if _NEVER_COUNTS.isdisjoint(words(column))]
    found = [table.find("weight", "weights") if len(spare) == table.rows_per_line == 1 else None]
    # A tally has a row for each whole rating of what is scored. Beside means, a count is their sample's size.
    is_tally = not (np.any(scores % 1 > 0) or table.frame.duplicated(read).any())
    is_short = np.nanmax(scores, initial=0) - np.nanmin(scores, initial=np.inf) <= _SHORT_SCALE
    is_plain = is_pooled and is_short and len(others) == 1
    if is_tally and table.frame.duplicated(scored).any():
        found.append(table.find("count", "counts"))
        if is_pooled:
            found += [table.find(*usual_names.PERHAPS_COUNTS, "n_ratings", "num_ratings")]
            found += [*_numbers_of_answers(numeric), *_possible_counts(table, numeric if is_plain else [])]
    if (column := next((column for column in found if column in numeric), None)) is None:
        return NONE
    is_sure = is_plain and name_key(column) in _COUNTS_RATINGS and np.ptp(table.numbers([column])) > 0
    return _confirmed(table, column, is_sure=bool(is_sure)) or NONE


def _confirmed(table: Table, column: str, *, is_sure: bool) -> str | None:
    """A column guessed to count, unless it would change nothing. In doubt, the user is asked."""
    counts = table.numbers([column])[:, 0]
    if (counts == 1).all():
        return None
    if is_sure and not _numbers_the_rows(counts):
        return column
    raise InputError(
        f"{table.name}: if column {quoted(column)} says how often each answer was given, add "
        f"--count {shlex.quote(column)}. If it is something else, add --count none."
    )


def repeated(
    table: Table, rows: pd.DataFrame, named: str | None, read: Sequence[str], notes: list[str]
) -> pd.DataFrame:
    """Each row as often as its line's count says. `read` are the columns that make up an answer."""
    if named is not None and named.lower() == NONE:
        return rows
    if (column := table.require(named) if named else _count_column(table, rows, read)) is None:
        return rows
    if (empty := table.frame[column].str.lower().isin(MISSING)).any():
        raise table.error(empty.idxmax(), f"{quoted(column)} has no count. Write 1 for a single answer.")
    advice = " Antiphon counts whole answers and cannot weight them. To count each once, add --count none."
    times = pd.Series(_whole(table, column, advice), table.frame.index)[rows.index].to_numpy()
    notes.append(f"Column {column!r} was read as the number of times that each answer was given.")
    return _taken(table, rows, times)


def _whole(table: Table, column: str, advice: str) -> Floats:
    if table.numeric_share(column) == 0:
        return np.asarray(table.flags(column), float)
    counts = np.nan_to_num(table.numbers([column])[:, 0])
    if (wrong := (counts < 0) | (counts % 1 != 0)).any():
        line = table.frame.index[wrong.argmax()]
        raise table.error(line, f"{table.frame[column][line]} in {quoted(column)} is not a count.{advice}")
    return counts


def _counts(table: Table, columns: list[str]) -> Floats:
    counts = np.nan_to_num(table.numbers(columns))
    if len(wrong := np.argwhere((counts < 0) | (counts % 0.5 != 0))):
        row, column = wrong[0]
        raise table.error(
            table.frame.index[row],
            f"{table.frame[columns[column]].iloc[row]} in {quoted(columns[column])} is not a count of wins. "
            "Proportions cannot be used: multiply them by the number of answers.",
        )
    return counts


def _expand(table: Table, pairs: pd.DataFrame, counts: Floats) -> pd.DataFrame:
    """`counts` has a column each for A's wins, B's wins and ties."""
    rows = pairs.iloc[np.repeat(np.arange(len(pairs)), 3)].assign(grade=np.tile([A, B, TIE], len(pairs)))
    return _taken(table, rows, np.floor(counts).ravel())


def _taken(table: Table, rows: pd.DataFrame, times: Floats) -> pd.DataFrame:
    if times.sum() > limits.TABLE_ROWS:
        raise LimitError(f"{table.name} counts more than the limit of {limits.TABLE_ROWS:,} comparisons.")
    return rows.iloc[np.repeat(np.arange(len(rows)), times.astype(np.intp))]
