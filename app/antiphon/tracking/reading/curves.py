"""Ratings over time: DEAM's wide tables, averaged or per rater, and long tables."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pandas as pd

from antiphon import limits
from antiphon.arrays import Floats
from antiphon.audio.source import excerpt_id
from antiphon.errors import InputError, LimitError
from antiphon.formats.cells import name_key
from antiphon.formats.identifiers import spelled_alike
from antiphon.formats.layout import Layout
from antiphon.formats.tables import Table, read_table
from antiphon.formats.void_rows import without_rejected
from antiphon.phrases import listing, quoted
from antiphon.tracking.frames import FRAME_SECONDS
from antiphon.tracking.ratings import mean_curve, on_grid
from antiphon.tracking.reading.song_tables import ITEM, TIME, item_ids, seconds, table_files

Curves = dict[str, dict[str, Floats]]
"""By dimension and excerpt: a rating every half second from time 0, with NaN where there is none."""

_RATER = ("participant", "rater", "worker_id", "listener", "annotator", "subject", "participant_id")
_VALUE = ("value", "rating")
_SAMPLE = re.compile(r"sample(\d+)ms")
_SPREAD = re.compile(r"(?<![a-z])(std|sd|stdev|se|var)$")
_KNOWN_DIMENSIONS = ("arousal", "valence")

# dimension, excerpt, rater, times, values
_Series = tuple[str, str, str, Floats, Floats]


def read_curves(paths: Sequence[Path], notes: list[str] | None = None) -> Curves:
    """Read files, or folders of them. Several raters of one excerpt are averaged."""
    found: dict[str, dict[str, list[Floats]]] = defaultdict(lambda: defaultdict(list))
    origins: dict[tuple[str, str, str], Path] = {}
    spellings: dict[str, str] = {}
    frames = 0
    for path in (file for given in paths for file in table_files(given)):
        table = read_table(path, expect=(*ITEM, *TIME, *_RATER, *_VALUE, "dimension"))
        table = without_rejected(table, Layout(participant=table.find(*_RATER)))
        if notes is not None:
            notes.extend(table.notes)
        samples = {c: int(m[1]) / 1000 for c in table.frame.columns if (m := _SAMPLE.fullmatch(name_key(c)))}
        for dimension, name, rater, times, values in _wide(table, samples, path) if samples else _long(table):
            item = spellings.setdefault(name.casefold(), name)
            if (first := origins.get((dimension, item, rater))) is not None:
                where = f"{path} twice" if first == path else f"both {first} and {path}"
                raise InputError(f"The {dimension} curve of {quoted(item)} is in {where}. Keep one.")
            origins[dimension, item, rater] = path
            if not np.isnan(values).all():
                found[dimension][item].append(curve := on_grid(times, values))
                if (frames := frames + len(curve)) > 10 * limits.TRACK_FRAMES:
                    raise LimitError(f"The ratings pass the limit of {10 * limits.TRACK_FRAMES:,} frames.")
    if not found:
        raise InputError(f"There are no ratings in {listing(path.name for path in paths)}.")
    return {
        dimension: {item: mean_curve(raters) for item, raters in sorted(items.items())}
        for dimension, items in sorted(found.items())
    }


def deam_table(curves: Mapping[str, Floats]) -> tuple[list[str], Iterator[list[Any]]]:
    """One dimension's curves as DEAM lays them out: a row per song, and a column per half second."""
    rated = [np.flatnonzero(~np.isnan(curve)) for curve in curves.values()]
    first = min((frames[0] for frames in rated if len(frames)), default=0)
    last = max((frames[-1] + 1 for frames in rated if len(frames)), default=0)
    header = ["song_id", *(f"sample_{round(frame * FRAME_SECONDS * 1000)}ms" for frame in range(first, last))]
    padded = ((item, np.r_[curve, np.full(last, np.nan)][first:last]) for item, curve in curves.items())
    return header, ([item, *curve.round(6).tolist()] for item, curve in padded)


def _dimension(label: str) -> str:
    """`Arousal(mean)` and `arousal_cont_average` are both arousal."""
    named = [name for name in _KNOWN_DIMENSIONS if name in re.split(r"[^a-z]+", label.lower())]
    return named[0] if len(named) == 1 else label.strip().lower()


def _wide(table: Table, samples: dict[str, float], path: Path) -> Iterator[_Series]:
    """The dimension is the file's name. DEAM's per-rater files are DIMENSION/SONG.csv, with a row a rater."""
    times, values = np.array(list(samples.values())), table.numbers(list(samples))
    if times.max() > limits.AUDIO_SECONDS:
        raise LimitError(f"{table.name} has samples past the limit of {limits.AUDIO_SECONDS:,} s.")
    rater = table.find(*_RATER)
    column = table.find(*ITEM, "id")
    others = [c for c in table.frame.columns if c and c not in samples and c != rater]
    if column is None and others:
        raise InputError(f"{table.name} has {listing(others)}, but no song_id column.")
    if column is None:
        items, label = [excerpt_id(path.name)] * len(values), path.absolute().parent.name
    else:
        items, label = list(item_ids(table, column)), path.stem
    if _SPREAD.search(label.lower()):
        raise InputError(f"{table.name} seems to hold the ratings' spread. Give the file of their means.")
    lines = table.frame.index.astype(str)
    raters = spelled_alike(table.filled(rater)) if rater else lines if column is None else [""] * len(values)
    named = table.find("dimension")
    labels = spelled_alike(table.filled(named)) if named else [label] * len(values)
    for label, item, who, row in zip(labels, items, raters, values, strict=True):
        yield _dimension(label), item, who, times, row


def _long(table: Table) -> Iterator[_Series]:
    item = table.find(*ITEM)
    if item is None:
        raise InputError(
            f"{table.name} is not a table of curves. It needs item, time_s and a column for each dimension, "
            f"or DEAM's song_id and sample_…ms. It has {listing(table.frame.columns, 8)}."
        )
    rater, named, value = table.find(*_RATER), table.find("dimension"), table.find(*_VALUE)
    rows = pd.DataFrame(
        {
            "item": item_ids(table, item),
            "rater": spelled_alike(table.filled(rater)) if rater else "",
            "time": seconds(table),
        }
    )
    if named or value:
        value = value or table.require("value")
        stem = _dimension(PurePath(table.name).stem)
        rows["dimension"] = spelled_alike(table.filled(named)).str.lower() if named else stem
        rows["value"] = table.numbers([value])[:, 0]
    else:
        columns = _dimension_columns(table, {item, rater, table.find(*TIME)})
        numbers = table.numbers(list(columns.values())).T
        rows = pd.concat(rows.assign(dimension=d, value=v) for d, v in zip(columns, numbers, strict=True))
    if scored := table.find("scored"):  # our export marks the warm-up
        table.filled(scored)
        rows = rows[table.flags(scored)[rows.index].to_numpy()]
    rows = rows.dropna().drop_duplicates()
    if (again := rows.duplicated(["dimension", "item", "rater", "time"])).any():
        advice = "" if rater else " If the rows are from several people, add a participant column."
        raise table.error(again.idxmax(), f"this excerpt already has another rating at this time.{advice}")
    times, values = rows["time"].to_numpy(), rows["value"].to_numpy()
    for (dimension, name, who), at in rows.groupby(["dimension", "item", "rater"]).indices.items():
        yield dimension, name, who, times[at], values[at]


def _dimension_columns(table: Table, taken: set[str | None]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for column in table.frame.columns:
        spread = _SPREAD.search(column.lower().rstrip(")"))
        if column in taken or spread or name_key(column) in ("", "scored", "excluded"):
            continue
        known = _dimension(column) in _KNOWN_DIMENSIONS
        if (known or table.numeric_share(column) > 0.5) and (
            other := columns.setdefault(_dimension(column), column)
        ) != column:
            raise InputError(f"{table.name}: {listing([other, column])} could each be {_dimension(column)}.")
    if not columns:
        raise InputError(f"{table.name} has no column of ratings. Name one after its dimension.")
    return columns
