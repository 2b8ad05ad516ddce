"""Reading features or embeddings: a row per excerpt and a column per number."""

import re
from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from antiphon import limits
from antiphon.errors import InputError, LimitError
from antiphon.formats.cells import number_readings
from antiphon.formats.embeddings import ARRAY_ENDINGS, read_arrays
from antiphon.formats.identifiers import ITEM_COLUMNS, match_names, row_names
from antiphon.formats.tables import Source, Table, contents_of, read_table
from antiphon.phrases import listing

# A list, or as PyTorch and NumPy print one.
_VECTOR = re.compile(r"(?:tensor\(|array\()?\[(.*)\](?:$|[,)])", re.DOTALL)
_DISGUISED = r"\([\d.,]+\)|[\d.,]+-|[-−]?[\d.,]+( ?%| [A-Za-zµ]{1,5})"


def read_features(source: Source, items: Collection[str] = ()) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Features indexed by excerpt, with NaN for an empty cell, and notes on what was left out."""
    if source.name.lower().endswith(ARRAY_ENDINGS):
        features, notes = read_arrays(source.name, contents_of(source), items)
    else:
        features, notes = _from_cells(source, items)
    if (empty := features.isna().sum()).any():
        notes.append(
            f"{source.name}: empty cells count as their column's average: {empty.sum():,}, "
            f"in {listing(empty.index[empty > 0])}."
        )
    return features, tuple(notes)


def _from_cells(source: Source, items: Collection[str]) -> tuple[pd.DataFrame, list[str]]:
    table = read_table(source, expect=[*ITEM_COLUMNS, "features"])
    if len(table.frame) > limits.EXCERPTS:
        raise LimitError(f"{table.name} has {len(table.frame):,} excerpts. The limit is {limits.EXCERPTS:,}.")
    if table.find("frameTime") is not None and table.find(*ITEM_COLUMNS) is None:
        raise InputError(
            f"{table.name} holds the frames of one recording. A table of features needs a row per excerpt, "
            "with its id in a column named item."
        )
    notes = list(table.notes)
    table = _with_vectors_spread(table)
    id_column, names = row_names(table, ITEM_COLUMNS, items)
    if table.find(id_column) != table.find(*ITEM_COLUMNS) and all(
        "." in n and _is_number(n) for n in names[:20]
    ):
        raise InputError(f"{table.name} has no column of excerpts' ids. Add one named item.")
    if {*match_names([id_column], items)} & {*items} and all(
        "." in title and number_readings(title) for title in table.frame.columns[1:]
    ):
        raise InputError(f"{table.name} has no header. Add a first row that names the columns.")
    bookkeeping = {id_column, "", *map(table.find, ("frameTime", "frameIndex", "id", "item_id", "song_id"))}
    bookkeeping |= {c for c in map(table.find, ("start", "end")) if c and table.holds_durations(c)}
    shares = {c: table.numeric_share(c) for c in table.frame.columns if c not in bookkeeping}
    # Numbers in disguise count, so that reading them fails and the feature is not just left out.
    numeric = [
        c
        for c, share in shares.items()
        if share >= 0.5 or table.frame[c][:30].str.fullmatch(_DISGUISED).mean() > 0.4
    ]
    if not numeric:
        raise InputError(f"{table.name} has no column of numbers to use as a feature.")
    features = pd.DataFrame(table.numbers(numeric), index=names.rename("item"), columns=numeric)
    if unused := sorted(shares.keys() - set(numeric), key=table.frame.columns.get_loc):
        notes.append(f"{table.name}: columns that hold no numbers were left out: {listing(unused)}.")
    return features, notes


def read_every_row(source: Source, items: Collection[str]) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """As `read_features`, but refuse a table that lacks any of these excerpts."""
    features, notes = read_features(source, items)
    if missing := [item for item in items if item not in features.index]:
        raise InputError(f"{source.name} has no row for {len(missing)} of the excerpts: {listing(missing)}.")
    return features, notes


def _is_number(text: str) -> bool:
    return text.lstrip("-").replace(".", "", 1).isdigit()


def _with_vectors_spread(table: Table) -> Table:
    """Give a column to each number of an embedding that was saved in one cell, as `[0.1, 0.2]`."""
    parts = []
    for column, first in table.frame.iloc[0].items():
        if _VECTOR.match(first) and _is_number(_vector(first)[0].partition("e")[0]):
            vectors = [_vector(cell) for cell in table.frame[column]]
            for line, vector in zip(table.frame.index, vectors, strict=True):
                if "..." in vector:
                    raise table.error(line, f"{column!r} was cut short with '...'. Save it with .tolist().")
                if len(vector) != len(vectors[0]):
                    raise table.error(line, f"{column!r} holds {len(vector)} numbers, not {len(vectors[0])}.")
            titles = [f"{column}.{position}" for position in range(len(vectors[0]))]
            parts.append((column, pd.DataFrame(vectors, table.frame.index, titles, dtype=object)))
    if not parts:
        return table
    rest = table.frame.drop(columns=[column for column, _ in parts])
    return replace(table, frame=pd.concat([rest, *(part for _, part in parts)], axis=1))


def _vector(cell: str) -> list[str]:
    numbers = found[1] if (found := _VECTOR.match(cell)) else cell
    return re.sub(r"np\.\w+\(|[][(),]", " ", numbers).split() or [""]
