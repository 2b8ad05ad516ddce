"""Which columns of a wide table hold ratings, and which of its rows only sum the others up."""

from dataclasses import replace

import numpy as np
import pandas as pd

from antiphon.errors import InputError
from antiphon.formats.cells import name_key, number_readings, words
from antiphon.formats.tables import Table
from antiphon.phrases import listing, quoted

_MEANS = {"mean", "means", "average", "avg", "mos", "total", "mittelwert", "mw", "moyenne", "media", "média"}
_MEANS |= {"gemiddelde", "promedio", "среднее", "平均", "平均值", "평균"}
_STATISTICS = {*_MEANS, "median", "sd", "std", "stdev", "deviation", "sem", "variance", "ci"}
_STATISTICS |= {"n", "count", "sum"}
_BESIDE_A_MEAN = {"standard", "dev", "error", "se", "var", "lower", "upper", "95"}
"""Elsewhere these may name a system or a listener."""
_PERHAPS_NAMES = {*_STATISTICS, "training", "ms"}
"""A system, or a listener's initials, may be called so too."""
# A column whose name has only these words holds numbers that are no ratings.
_ABOUT_THE_ROW = {
    *("id", "no", "nr", "number", "index", "trial", "order", "page", "block", "session", "repeat"),
    *("repetition", "time", "timestamp", "duration", "seconds", "rt", "age", "kept", "simulated", "version"),
    *("dmos", "gender", "sex", "response", "reaction", "start", "end", "elapsed", "in", "of", "years"),
    *("experience", "hearing", "musical", "group", "bitrate", "snr", *_PERHAPS_NAMES),
}
_SCALES_END = (10, 100)
_FEWEST_PLACES = 8
"""Fewer ratings may look like places by chance."""


def numeric_columns(table: Table, used: set[str]) -> list[str]:
    """Those that could each hold a system's or a listener's ratings."""
    rest = [c for c in table.frame.columns if c and c not in used and words(c)[-1:] != ("id",)]
    numeric = [c for c in rest if table.numeric_share(c) > 0.5]
    plain = [c for c in numeric if not _is_named_by(_ABOUT_THE_ROW, c)]
    if not plain:
        return []
    rated = [c for c in plain if not _is_named_by(_ABOUT_THE_ROW | _BESIDE_A_MEAN, c)]
    if any(name_key(c) in _MEANS and is_their_mean(table, c, rated, within=0.051) for c in numeric):
        return rated
    doubtful = [c for c in numeric if name_key(c) in _PERHAPS_NAMES and _looks_like(table, c, plain)]
    return [c for c in numeric if c in plain or c in doubtful]


def _is_named_by(vocabulary: set[str], title: str) -> bool:
    return not title.isdigit() and vocabulary.issuperset(words(title) or [""])


def _first_numbers(table: Table, columns: list[str]) -> pd.DataFrame:
    """With anything else as missing: a stray word matters only once its column is read."""
    return (
        table.frame[columns].head(200).map(lambda cell: min(number_readings(cell).values(), default=np.nan))
    )


def _has_fine_steps(values: pd.DataFrame) -> pd.Series:
    return (2 * values % 1 > 0).sum() > values.count() / 3


def _looks_like(table: Table, column: str, ratings: list[str]) -> bool:
    """It varies, about as far and in steps as coarse as they do, and does not count them."""
    values = _first_numbers(table, [column, *ratings])
    own, theirs, is_fine = values[column].dropna(), values[ratings], _has_fine_steps(values)
    return bool(
        own.nunique() > 1
        and own.between(theirs.min().min() - 2, 2 * theirs.max().max()).all()
        and (not is_fine[column] or is_fine[ratings].any())
        and not (own == theirs.count(axis=1)[own.index]).all()
    )


def is_their_mean(table: Table, column: str, others: list[str], within: float = 0.5) -> bool:
    numbers = _first_numbers(table, [column, *others])
    return bool(others) and not ((numbers[column] - numbers[others].mean(axis=1)).abs() > within).any()


def require_one_scale(table: Table, columns: list[str]) -> None:
    """An age goes further than ratings do, and a mean has finer steps, whatever their columns are called."""
    if doubtful := [column for column in columns if name_key(column) in _PERHAPS_NAMES]:
        raise InputError(
            f"{table.name}: {listing(doubtful)} could hold ratings, or something else by its name. Name the "
            f"columns of ratings with --score, as in --score {','.join(columns[:12])}."
        )
    values = pd.DataFrame(table.answers(columns, []), columns=columns)
    reach = pd.Series(np.searchsorted(_SCALES_END, values.abs().max()), columns)
    is_fine = _has_fine_steps(values)
    # Ratings out of 100 may stay under 10, as an anchor's do.
    odd = (reach > reach.median()) & (reach.median() % 1 == 0) | is_fine & (is_fine.mean() < 0.5)
    if odd.any():
        raise InputError(
            f"{table.name}: {listing(values.columns[odd])} seems not to be on the scale of "
            f"{listing(values.columns[~odd], 12)}. Remove what holds no ratings, or name those that do with "
            "--score A,B,C."
        )


def without_summaries(table: Table, naming: list[str], scores: list[str]) -> Table:
    """A row that is named Mean and holds one, and the statistics right below it."""
    means = statistics = pd.Series(False, table.frame.index)
    notes = []
    for column in naming:
        cells = table.frame[column]
        labels = [cell for cell in cells.unique() if _is_named_by(_STATISTICS | _BESIDE_A_MEAN, cell)]
        statistics = statistics | cells.isin(labels)
        for label in (label for label in labels if name_key(label) in _MEANS):
            named, rest = cells == label, table.frame[~cells.isin(labels)]
            # Beside Mean may stand the system that it is of, or a word such as all.
            shared = [c for c in naming if set(table.frame[c][named]) <= set(rest[c]) - {""}]
            values = pd.DataFrame(table.numbers(scores), table.frame.index)
            others = values[~cells.isin(labels)].reindex(values.index)
            expected = others.groupby([table.frame[c] for c in shared] or (lambda _: 0)).transform("mean")
            rounding = 0.5 if others.max().max() > _SCALES_END[0] else 0.051
            fits = ((values - expected).abs() <= rounding) | values.isna()
            is_finer = _has_fine_steps(values[named]).any() and not _has_fine_steps(others).any()
            if is_finer or fits[named].all(axis=None):
                means = means | named
            else:
                notes.append(
                    f"{quoted(label)} in column {quoted(column)} was read as a name, since its numbers are "
                    "not the means of the others. If it sums them up, remove its rows."
                )
    table = replace(table, notes=(*table.notes, *notes))
    return table.without(means.groupby((~statistics).cumsum()).cummax(), "Rows of means and the like")


def refuse_rank_orders(table: Table, values: pd.DataFrame, cells: pd.DataFrame) -> None:
    """1 is the best place and the worst rating. `cells` has, by column, the system and its question."""
    questions = cells.assign(system="")
    for _, question in questions.groupby(list(questions.columns)):
        given, n = np.sort(values[question.index].dropna().to_numpy()), len(question)
        is_within = values[question.index].max(axis=None) <= n
        if len(given) * n > _FEWEST_PLACES and is_within and (given == np.arange(1, n + 1)).all():
            raise InputError(
                f"{table.name}: every row numbers {listing(question.index)} from 1 to {n}, as a ranking "
                f"does. If 1 is the best, add --scale {n}..1. If it is the worst, add --scale 1..{n}."
            )
